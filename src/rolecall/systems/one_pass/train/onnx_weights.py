"""Reading float weights back out of the graphs that `onnx_graph.py` writes."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper
from torch import Tensor, nn


class StoredWeights:
    """The named constants of some graphs. What was rounded to int8 comes back rounded."""

    def __init__(self, paths: Iterable[Path], left_out: Mapping[str, NDArray[Any]]) -> None:
        arrays = {
            constant.name: numpy_helper.to_array(constant)
            for path in paths
            for constant in onnx.load(path, load_external_data=False).graph.initializer
            if constant.data_location != onnx.TensorProto.EXTERNAL
        }
        self._constants = {name: torch.tensor(a) for name, a in {**arrays, **left_out}.items()}

    def __getitem__(self, name: str) -> Tensor:
        return self._constants[name]

    def __contains__(self, name: str) -> bool:
        return name in self._constants

    def table(self, name: str) -> Tensor:
        return self[f"{name}.int8"] * self[f"{name}.scale"]

    def parameters(self, model: nn.Module) -> dict[str, Tensor]:
        """Those of the model's parameters that were stored as layers, by name."""
        found = {
            name: self[name] for name, _ in model.named_parameters() if name in self._constants
        }
        for name, _ in model.named_modules():
            if f"{name}.weight.int8" in self._constants:
                found[f"{name}.weight"] = (
                    self.table(f"{name}.weight").T * self[f"{name}.input_scale"]
                )
            if f"{name}.forwards.bias_ih_l0" in self._constants:
                found |= self._bilstm(name)
        return found

    def _bilstm(self, name: str) -> dict[str, Tensor]:
        bias_ih, bias_hh = self[f"{name}.forwards.bias_ih_l0"].chunk(2, dim=1)
        stacked = {
            kind: self[f"{name}.forwards.{kind}"] for kind in ("weight_ih_l0", "weight_hh_l0")
        }
        found = {}
        for kind, both in (stacked | {"bias_ih_l0": bias_ih, "bias_hh_l0": bias_hh}).items():
            for direction, gates in zip(("forwards", "backwards"), both, strict=True):
                entry, output, forget, cell = gates.chunk(4)
                found[f"{name}.{direction}.{kind}"] = torch.cat([entry, forget, cell, output])
        return found
