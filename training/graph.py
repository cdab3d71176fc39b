"""Writes ONNX graphs by hand, which keeps quantisation independent of a batch's other rows."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from torch import Tensor, nn

Value = str | NDArray[Any] | Tensor


def array(tensor: Tensor) -> NDArray[Any]:
    return tensor.detach().cpu().numpy()


def quantise(matrix: NDArray[Any], axis: int, most: int = 127) -> tuple[NDArray[Any], NDArray[Any]]:
    """Bytes, and the scales that restore them; one scale serves each run along `axis`."""
    scales = np.maximum(np.abs(matrix).max(axis, keepdims=True), 1e-8) / most
    return np.round(matrix / scales).astype(np.int8), scales.squeeze(axis).astype(np.float32)


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, dtype: type, *shape: int | str) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def _name(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        name = f"c{len(self._constants)}"
        data = array(value) if isinstance(value, Tensor) else np.asarray(value)
        self._constants.append(numpy_helper.from_array(data, name))
        return name

    def __call__(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        output = f"v{len(self._nodes)}"
        names = [self._name(value) for value in inputs]
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def reshape(self, x: str, *shape: int) -> str:
        return self("Reshape", x, np.array(shape))

    def columns(self, x: str, start: int, end: int) -> str:
        return self("Slice", x, np.array([start]), np.array([end]), np.array([1]))

    def product(self, x: str, weight: Tensor) -> str:
        """The weight is stored at half precision."""
        stored = array(weight).T.astype(np.float16)
        return self("MatMul", x, self("Cast", stored, to=onnx.TensorProto.FLOAT))

    def linear(self, x: str, layer: nn.Linear) -> str:
        return self("Add", self.product(x, layer.weight), layer.bias)

    def lookup(self, table: Tensor, indices: str) -> str:
        values, scales = quantise(array(table), 0)
        rows = self("Cast", self("Gather", values, indices), to=onnx.TensorProto.FLOAT)
        return self("Mul", rows, scales)

    def save(self, path: Path, *outputs: str) -> None:
        results = [helper.make_tensor_value_info(o, onnx.TensorProto.FLOAT, None) for o in outputs]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, results, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        path.parent.mkdir(parents=True, exist_ok=True)
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=9), path)
