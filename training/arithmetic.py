"""How the transformers' arithmetic is done: in which precision, and on which threads."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch
from threadpoolctl import threadpool_limits


def precision(device: torch.device) -> torch.dtype:
    """bfloat16 is three times as fast where the processor has it, and far slower elsewhere."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)
    return torch.bfloat16 if native else torch.float32


@contextmanager
def two_cores() -> Iterator[ThreadPoolExecutor]:
    """A batch on each of two threads is faster than two threads on each small product."""
    torch.set_num_threads(1)
    with threadpool_limits(1), ThreadPoolExecutor(2) as pool:
        yield pool
