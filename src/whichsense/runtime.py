"""Where the shipped weights lie, and how a network is run."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

MODELS = Path(__file__).with_name("models")
_SILENCE = "ORT_DISABLE_TELEMETRY"


@cache
def _onnxruntime() -> Any:
    """ONNX Runtime without its telemetry, which would store a device id and report to its makers.

    It reads the variable once, as it is imported, and no call can stop its first report.
    """
    given = _SILENCE in os.environ
    os.environ.setdefault(_SILENCE, "1")
    try:
        import onnxruntime
    finally:
        if not given:
            os.environ.pop(_SILENCE, None)
    onnxruntime.disable_telemetry_events()  # for Windows, and a program that imported it first
    return onnxruntime


class Network:
    """An ONNX graph, run on one core. More cores are better spent on more workers."""

    def __init__(self, path: Path) -> None:
        onnxruntime = _onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every shape of input
        options.enable_cpu_mem_arena = False  # it would hold on to its largest batch
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        outputs: list[NDArray[Any]] = self._session.run(None, inputs)
        return outputs
