"""Saving and restoring a run. Each file is replaced whole, so a kill at any moment is safe."""

from pathlib import Path
from typing import Any

import msgspec
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from rolecall.errors import InputError, ModelError
from rolecall.files import replacing


class DevScore(msgspec.Struct):
    epoch: float
    f1: float
    roleset_accuracy: float
    predicate_f1: float | None = None


class RunState(msgspec.Struct):
    settings: dict[str, Any]
    """Everything that decides the weights. A run resumes only under the same."""
    epoch: int = 0
    batch: int = 0
    """How many of this epoch's batches are done."""
    steps: int = 0
    progress: float = 0.0
    """From 0 to 1."""
    scored_at: float = 0.0
    seconds: float = 0.0
    threads: int = 1
    history: list[DevScore] = []

    @property
    def epochs_without_gain(self) -> float:
        """Since the first epoch to reach the best F1 so far."""
        return self.history[-1].epoch - max(self.history, key=lambda score: score.f1).epoch


class Checkpoints:
    def __init__(self, folder: Path, model: torch.nn.Module, optimiser: torch.optim.Optimizer):
        self._last = folder / "last.safetensors"
        self._best = folder / "best.safetensors"
        self._best_detector = folder / "best-detector.safetensors"
        self._model = model
        self._optimiser = optimiser
        folder.mkdir(parents=True, exist_ok=True)
        for abandoned in folder.glob(".*.part"):
            abandoned.unlink()

    def save(self, state: RunState) -> None:
        tensors = self._weights()
        for number, moments in self._optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{number}/{name}": value for name, value in moments.items()}
        _write(self._last, tensors, {"state": msgspec.json.encode(state).decode()})

    def resume(self, settings: dict[str, Any]) -> RunState:
        """Restore the last checkpoint, if there is one, and say where the run stands."""
        if not self._last.exists():
            self._best_detector.unlink(missing_ok=True)
            return RunState(settings)
        tensors, metadata = _read(self._last)
        state = msgspec.json.decode(metadata["state"], type=RunState)
        as_stored = msgspec.json.decode(msgspec.json.encode(settings))  # Tuples become lists.
        if changed := _differences(state.settings, as_stored):
            raise InputError(
                f"{self._last.parent} holds a run with another {', '.join(changed)}; "
                "restore what it was started with, or choose another --out"
            )
        state.settings = settings
        saved = self._optimiser.state_dict()
        for key in [key for key in tensors if key.startswith("optimiser/")]:
            _, number, name = key.split("/")
            saved["state"].setdefault(int(number), {})[name] = tensors.pop(key)
        self._optimiser.load_state_dict(saved)
        self._model.load_state_dict(tensors)
        return state

    def save_best(self) -> None:
        _write(self._best, self._weights(), {})

    def save_best_detector(self, prefixes: tuple[str, ...]) -> None:
        weights = {name: w for name, w in self._weights().items() if name.startswith(prefixes)}
        _write(self._best_detector, weights, {})

    def restore_best(self) -> None:
        detector = _read(self._best_detector)[0] if self._best_detector.exists() else {}
        self._model.load_state_dict(_read(self._best)[0] | detector)

    def _weights(self) -> dict[str, torch.Tensor]:
        # Copied, since an LSTM's weights on a GPU are views of one buffer.
        return {k: value.to("cpu", copy=True) for k, value in self._model.state_dict().items()}


def _write(path: Path, tensors: dict[str, torch.Tensor], metadata: dict[str, str]) -> None:
    with replacing(path) as scratch:
        save_file(tensors, scratch, metadata or None)


def _read(path: Path) -> tuple[dict[str, torch.Tensor], dict[str, str]]:
    try:
        with safe_open(path, "pt") as file:
            names = file.keys()
            return {name: file.get_tensor(name).clone() for name in names}, file.metadata() or {}
    except (SafetensorError, OSError) as error:
        raise ModelError(f"{path}: the checkpoint is damaged ({error})") from None


def _differences(old: dict[str, Any], new: dict[str, Any], prefix: str = "") -> list[str]:
    """A key that only one side has is a setting that a later release added or dropped."""
    changed = []
    for key in sorted(old.keys() & new.keys()):
        if isinstance(old[key], dict) and isinstance(new[key], dict):
            changed += _differences(old[key], new[key], f"{prefix}{key}.")
        elif old[key] != new[key]:
            changed.append(prefix + key)
    return changed
