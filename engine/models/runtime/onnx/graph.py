"""Writing an ONNX graph node by node. Weights stream to a file beside it, so memory holds one at a time."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike, NDArray
from onnx import helper, numpy_helper

from engine.models.runtime.onnx.quantization import BLOCK, Floats, quantize, quantize_4_bits, rotate, rotation
from engine.models.runtime.onnx.session import prepack

OPSETS = {"": 23, "com.microsoft": 1}
IR_VERSION = 11
PAGE = 4096


class Graph:
    """Values are known by name. Wherever one is taken, an array serves too, and becomes a constant."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._spilt = path.with_suffix(".spilt")
        self._graph = onnx.GraphProto(name=path.stem)
        self._names = (f"_{number}" for number in count())

    def input(self, name: str, dtype: DTypeLike, shape: Sequence[int | str | None]) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, self.element(dtype), shape))
        return name

    def optional_input(self, name: str, default: NDArray[Any]) -> None:
        """An input that may be left out. Where `default` has length 0, it may have any."""
        self.input(name, default.dtype, [length or None for length in default.shape])
        self._graph.initializer.append(numpy_helper.from_array(default, name))

    def output(self, name: str, value: str, dtype: DTypeLike) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, self.element(dtype), None))

    def constant(self, value: ArrayLike) -> str:
        array, name = np.asarray(value), next(self._names)
        small = array.nbytes < PAGE
        self._graph.initializer.append(
            numpy_helper.from_array(array, name) if small else self._spill(array, name)
        )
        return name

    def op(self, kind: str, *inputs: ArrayLike, **attributes: Any) -> str:
        """Add an operator, such as "Softmax" or "com.microsoft.Gelu", and name its result."""
        return self.ops(1, kind, *inputs, **attributes)[0]

    def ops(self, results: int, kind: str, *inputs: ArrayLike, **attributes: Any) -> list[str]:
        """Add an operator that has several results."""
        domain, _, kind = kind.rpartition(".")
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = [next(self._names) for _ in range(results)]
        self._graph.node.append(helper.make_node(kind, names, outputs, domain=domain, **attributes))
        return outputs

    def rotated(self, x: str, width: int) -> str:
        """`x` as rows of that width, each in the basis that `rotate` gives."""
        op, (outer, inner) = self.op, rotation(width)
        x = op("MatMul", outer, op("MatMul", op("Reshape", x, [-1, len(outer), len(inner)]), inner))
        return op("Reshape", x, [-1, width])

    def linear(self, x: str, weight: Floats) -> str:
        """`x @ weight.T` in 8 bits, for any `x`: each row is rotated and scaled first. Spoils `weight`."""
        x = self.rotated(x, weight.shape[1])
        peak = self._peaks(x)
        return self.op("Mul", self.even_linear(self.op("Div", x, peak), rotate(weight)), peak)

    def even_linear(self, x: str, weight: Floats) -> str:
        """`x @ weight.T` in 8 bits with one scale for all of `x`, which must have no outliers."""
        codes, scales = quantize(weight)
        return self.op("com.microsoft.DynamicQuantizeMatMul", x, codes.T, scales)

    def rowwise_linear(self, x: str, weight: Floats, bits: int = 8) -> str:
        """The same with a scale for each row, whose result then depends on no other row, to the last bit."""
        op, (outputs, inputs) = self.op, weight.shape
        if bits == 4:
            sizes = {"K": inputs, "N": outputs, "bits": 4, "block_size": BLOCK}
            return op("com.microsoft.MatMulNBits", x, *quantize_4_bits(weight), accuracy_level=4, **sizes)
        (codes, scales), peak = quantize(weight), self._peaks(x)
        step, zero = np.float32(1 / 127), np.uint8(128)
        x = op("QuantizeLinear", op("Div", x, peak), step, zero)
        return op("Mul", op("com.microsoft.MatMulIntegerToFloat", x, codes.T, step, scales, zero), peak)

    def _peaks(self, x: str) -> str:
        return self.op("Max", self.op("ReduceMax", self.op("Abs", x), [1]), np.float32(1e-20))

    def embedding(self, tokens: str, table: Floats) -> str:
        """The tokens' rows of a table that is kept in 8 bits."""
        codes, scales = quantize(table)
        rows = self.op("Cast", self.op("Gather", codes, tokens), to=self.element(np.float32))
        return self.op("Mul", rows, self.op("Gather", scales[:, None], tokens))

    @staticmethod
    def element(dtype: DTypeLike) -> int:
        """ONNX's number for a NumPy type, as "Cast" wants it."""
        return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))

    def save(self) -> None:
        opsets = [helper.make_opsetid(domain, version) for domain, version in OPSETS.items()]
        model = helper.make_model(self._graph, opset_imports=opsets, ir_version=IR_VERSION)
        plain = self._path.with_suffix(".plain")
        plain.write_bytes(model.SerializeToString())
        prepack(plain, self._path)
        plain.unlink()
        self._spilt.unlink(missing_ok=True)

    def _spill(self, array: NDArray[Any], name: str) -> onnx.TensorProto:
        with self._spilt.open("ab") as file:
            file.write(bytes(-file.tell() % PAGE))
            place = {"location": self._spilt.name, "offset": file.tell(), "length": array.nbytes}
            file.write(np.ascontiguousarray(array).data)
        return onnx.TensorProto(
            name=name,
            dims=array.shape,
            data_type=self.element(array.dtype),
            data_location=onnx.TensorProto.EXTERNAL,
            external_data=[onnx.StringStringEntryProto(key=k, value=str(v)) for k, v in place.items()],
        )
