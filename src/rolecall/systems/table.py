"""The table of systems. Another package adds one by an entry point in `rolecall.systems`."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from rolecall.errors import InputError, ModelError, missing_extra
from rolecall.runtime.annotator import Annotator, Options
from rolecall.runtime.folder import CONFIG, ModelFolder

ENTRY_POINTS = "rolecall.systems"
COREFERENCE = "coreference"
"""In a recipe, the head that is trained over a finished model. It labels nothing by itself."""


@dataclass(frozen=True)
class SystemEntry:
    """Where a system's code is, as `module:name`, so that it is imported only when needed."""

    load_annotator: str
    """A function of `(folder, device, options, threads)` that returns an `Annotator`."""
    system: str
    """A subclass of `System`, for the trainer."""
    recipe: Path | None = None
    """What `rolecall train NAME` runs, where no bundled recipe has that name."""


def _published(folder: str, system: str) -> SystemEntry:
    package = f"rolecall.systems.published.{folder}"
    return SystemEntry(f"{package}.annotator:load_annotator", f"{package}.system:{system}")


_BUILT_IN = {
    "one-pass": SystemEntry(
        "rolecall.systems.one_pass.onnx_network:load_annotator",
        "rolecall.systems.one_pass.train.system:OnePassSystem",
    ),
    "highway": _published("highway", "HighwaySystem"),
    "dependency-lstm": _published("dependency_lstm", "DependencySystem"),
    "lisa": _published("lisa", "LisaSystem"),
    "features": _published("features", "FeatureSystem"),
}


def find_system(name: str) -> SystemEntry | None:
    """A built-in name always means the built-in system, as model folders rely on that."""
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    from importlib.metadata import entry_points

    for point in entry_points(group=ENTRY_POINTS, name=name):
        if not isinstance(entry := _imported(point.value), SystemEntry):
            raise ModelError(f"the entry point of the system {name!r} is not a SystemEntry")
        return entry
    return None


def system_class(name: str) -> Any:
    """The named system's subclass of `System`."""
    from importlib.metadata import entry_points

    if name == COREFERENCE:
        return _imported("rolecall.systems.coreference.network:CoreferenceNetwork")
    if (entry := find_system(name)) is None:
        names = sorted({*_BUILT_IN, *entry_points(group=ENTRY_POINTS).names})
        raise InputError(f"there is no system {name!r}; choose from {', '.join(names)}")
    return _imported(entry.system)


def open_annotator(
    folder: ModelFolder, device: str, options: Options, threads: int | None
) -> Annotator:
    """Open a model folder with the code of the system that wrote it."""
    if device not in ("cpu", "cuda"):
        raise InputError(f"the device must be cpu or cuda, not {device!r}")
    if (entry := find_system(folder.config.system)) is None:
        raise ModelError(
            f"{folder.path / CONFIG}: there is no system {folder.config.system!r}; "
            "upgrade rolecall, or install the package that has it"
        )
    annotator: Annotator = _imported(entry.load_annotator)(folder, device, options, threads)
    return annotator


def _imported(place: str) -> Any:
    try:
        return resolve_name(place)
    except (ImportError, AttributeError) as error:
        if isinstance(error, ModuleNotFoundError) and place.startswith("rolecall."):
            raise missing_extra("train", error) from None
        raise ModelError(f"cannot import {place}: {error}") from error
