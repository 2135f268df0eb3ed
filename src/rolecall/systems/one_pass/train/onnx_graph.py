"""Writing int8 ONNX graphs, in standard operators that any execution provider can run."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, external_data_helper, helper, numpy_helper
from torch import Tensor, nn

from rolecall.runtime.quantising import TABLE_LEVELS, WEIGHT_LEVELS, quantise_rows
from rolecall.systems.one_pass.train.adapter import AdaptedLinear

_OPSET, _IR_VERSION = 17, 8
_RUNTIME_DOMAIN = "com.microsoft"

# How much of an input channel's size moves into the weights (SmoothQuant, Xiao et al. 2023).
_SMOOTHING = 0.7

Ranges = dict[str, Tensor]
"""By linear layer's name, the least and greatest value seen in each input channel: [2, inputs]."""


@contextmanager
def recording_ranges(model: nn.Module, known: Ranges) -> Iterator[Ranges]:
    ranges = dict(known)

    def record(name: str, _: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        rows = inputs[0].detach().flatten(0, -2).float().cpu()
        rows = torch.cat([rows, ranges[name]]) if name in ranges else rows
        ranges[name] = torch.stack(list(rows.aminmax(dim=0)))

    hooks = [
        module.register_forward_pre_hook(partial(record, name))
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear | AdaptedLinear)
    ]
    try:
        yield ranges
    finally:
        for hook in hooks:
            hook.remove()


def array(tensor: Tensor) -> NDArray[np.float32]:
    return tensor.detach().float().cpu().numpy()


class Graph:
    """One graph being built. Values are names; weights are named after their PyTorch modules."""

    def __init__(self, model: nn.Module, ranges: Ranges) -> None:
        self._names = {module: name for name, module in model.named_modules()}
        self._ranges = ranges
        self._numbers = count()
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, shape: Sequence[str | int], *, floats: bool = False) -> str:
        kind = TensorProto.FLOAT if floats else TensorProto.INT64
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value: ArrayLike, name: str | None = None) -> str:
        name = name or f"constant{len(self._constants)}"
        values = np.asarray(value)
        values = values.astype(np.float32) if values.dtype == np.float64 else values
        self._constants.append(numpy_helper.from_array(values, name))
        return name

    def value_of(self, name: str) -> NDArray[Any]:
        return numpy_helper.to_array(next(c for c in self._constants if c.name == name))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.op_outputs(kind, 1, *inputs, **attributes)[0]

    def op_outputs(self, kind: str, results: int, *inputs: str, **attributes: Any) -> list[str]:
        outputs = [f"{kind}{next(self._numbers)}" for _ in range(results)]
        self._nodes.append(helper.make_node(kind, inputs, outputs, **attributes))
        return outputs

    def for_each(self, rows: str, body: Callable[[str], str]) -> str:
        """The sequence of the floats that `body` makes from each row."""
        names = turn, go_on, before = [f"loop{next(self._numbers)}" for _ in range(3)]
        outer, self._nodes = self._nodes, []
        after = self.op("SequenceInsert", before, body(self.op("Gather", rows, turn)))
        still = self.op("Identity", go_on)
        flag, sequence = helper.make_tensor_value_info, helper.make_tensor_sequence_value_info
        inputs = [flag(turn, TensorProto.INT64, []), flag(go_on, TensorProto.BOOL, [])]
        inputs.append(sequence(before, TensorProto.FLOAT, None))
        outputs = [flag(still, TensorProto.BOOL, []), sequence(after, TensorProto.FLOAT, None)]
        inner, self._nodes = helper.make_graph(self._nodes, names[0], inputs, outputs), outer
        turns = self.op("Squeeze", self.op("Shape", rows, end=1))
        return self.op("Loop", turns, self.constant(True), self.op("SequenceEmpty"), body=inner)

    def sum(self, first: str, *others: str) -> str:
        for other in others:
            first = self.op("Add", first, other)
        return first

    def reshape(self, value: str, *shape: int) -> str:
        """A 0 keeps that axis as it is, and -1 takes what is left."""
        return self.op("Reshape", value, self.integers(*shape))

    def gelu(self, value: str) -> str:
        """Spelled out in the form that ONNX Runtime fuses."""
        erf = self.op("Erf", self.op("Div", value, self.constant(2**0.5)))
        gated = self.op("Mul", value, self.op("Add", erf, self.constant(1.0)))
        return self.op("Mul", gated, self.constant(0.5))

    def layer_norm(self, value: str, layer: nn.LayerNorm) -> str:
        weights = (self.weight(layer, "weight"), self.weight(layer, "bias"))
        return self.op("LayerNormalization", value, *weights, epsilon=layer.eps)

    def weight(self, module: nn.Module, name: str) -> str:
        return self.constant(array(module.get_parameter(name)), f"{self._names[module]}.{name}")

    def lookup(self, table: Tensor, name: str, indices: str) -> str:
        """Rows of a large table that is stored in int8, with a scale for each row."""
        rows, scales = quantise_rows(array(table), TABLE_LEVELS)
        found = self.op("Gather", self.constant(rows, f"{name}.int8"), indices)
        scale = self.op("Gather", self.constant(scales[:, None], f"{name}.scale"), indices)
        return self.op("Mul", self.op("Cast", found, to=TensorProto.FLOAT), scale)

    def linear(self, value: str, *layers: nn.Linear) -> list[str]:
        """The outputs of linear layers that read the same value, which is quantised once.

        Its scale is fixed at export, so no row's result depends on the others in its batch.
        """
        low, high = array(self._ranges[self._names[layers[0]]])
        weights = [array(layer.weight) for layer in layers]  # each [outputs, inputs]
        # A few channels are far larger than the rest and would take all 256 levels. Dividing
        # them down and their weights up shares that burden (SmoothQuant, Xiao et al. 2023).
        reach = np.maximum(-low, high)
        reach = np.maximum(reach, max(float(np.median(reach)), 1e-3))
        heaviest = np.maximum(np.abs(np.concatenate(weights)).max(axis=0), 1e-3)
        divisors = reach**_SMOOTHING / heaviest ** (1 - _SMOOTHING)
        least, most = min((low / divisors).min(), 0), max((high / divisors).max(), 1e-6)
        size = np.float32((most - least) / 255)
        step, zero = self.constant(size), self.constant(np.uint8(round(-least / size)))
        # Stored under each layer's name, so that each one's weights can be read back alone.
        smoothing, *_ = [
            self.constant(1 / divisors, f"{self._names[x]}.input_scale") for x in layers
        ]
        quantised = self.op("QuantizeLinear", self.op("Mul", value, smoothing), step, zero)

        outputs = []
        for layer, weight in zip(layers, weights, strict=True):
            name = self._names[layer]
            rows, scales = quantise_rows(weight * divisors, WEIGHT_LEVELS)
            matrix = self.constant(rows.T, f"{name}.weight.int8")
            steps = step, self.constant(scales, f"{name}.weight.scale")
            # ONNX Runtime makes this operator of the standard ones, but leaves the bias out of it.
            inputs = quantised, matrix, *steps, zero, "", self.weight(layer, "bias")
            outputs.append(self.op("MatMulIntegerToFloat", *inputs, domain=_RUNTIME_DOMAIN))
        return outputs

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def bilstm(self, value: str, lengths: str, forwards: nn.LSTM, backwards: nn.LSTM) -> str:
        """[rows, steps, width] to [rows, steps, 2 * hidden]. Padding reaches neither direction."""

        def stacked(*names: str) -> str:
            def gates(lstm: nn.LSTM, name: str) -> Tensor:
                entry, forget, cell, output = lstm.get_parameter(name).chunk(4)
                return torch.cat([entry, output, forget, cell])  # The order that ONNX has.

            both = [
                torch.cat([gates(lstm, name) for name in names]) for lstm in (forwards, backwards)
            ]
            halves = array(torch.stack(both)).astype(np.float16)  # The cast is done at loading.
            stored = self.constant(halves, f"{self._names[forwards]}.{names[0]}")
            return self.op("Cast", stored, to=TensorProto.FLOAT)

        states = self.op(  # [steps, 2, rows, hidden]
            "LSTM",
            self.op("Transpose", value, perm=[1, 0, 2]),
            stacked("weight_ih_l0"),
            stacked("weight_hh_l0"),
            stacked("bias_ih_l0", "bias_hh_l0"),
            self.op("Cast", lengths, to=TensorProto.INT32),
            direction="bidirectional",
            hidden_size=forwards.hidden_size,
        )
        return self.reshape(self.op("Transpose", states, perm=[2, 0, 1, 3]), 0, 0, -1)

    def save(self, path: Path, outputs: Mapping[str, str], left_out: Collection[str] = ()) -> None:
        """Write the graph. `outputs` maps each output's name to its value.

        The constants that are left out keep their shapes, and a session must be given their values.
        """
        for constant in self._constants:
            if constant.name in left_out:
                external_data_helper.set_external_data(constant, "left-out")
                constant.ClearField("raw_data")
        renames = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(
            self._nodes + renames, path.stem, self._inputs, results, self._constants
        )
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        path.write_bytes(model.SerializeToString())
