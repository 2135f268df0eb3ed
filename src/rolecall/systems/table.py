"""Opening a model folder with the code of the system that wrote it."""

from importlib import import_module

from rolecall.errors import InputError, ModelError, missing_extra
from rolecall.runtime.annotator import Annotator, Options
from rolecall.runtime.folder import CONFIG, ModelFolder

# The module with each system's `load_annotator`. By name, since some need heavy imports.
_RUNTIMES = {
    "one-pass": "rolecall.systems.one_pass.onnx_network",
    "highway": "rolecall.systems.published.highway.annotator",
    "dependency-lstm": "rolecall.systems.published.dependency_lstm.annotator",
    "lisa": "rolecall.systems.published.lisa.annotator",
    "features": "rolecall.systems.published.features.annotator",
}


def open_annotator(
    folder: ModelFolder, device: str, options: Options, threads: int | None
) -> Annotator:
    if device not in ("cpu", "cuda"):
        raise InputError(f"the device must be cpu or cuda, not {device!r}")
    if (runtime := _RUNTIMES.get(folder.config.system)) is None:
        raise ModelError(
            f"{folder.path / CONFIG}: there is no system {folder.config.system!r}; upgrade rolecall"
        )
    try:
        module = import_module(runtime)
    except ModuleNotFoundError as error:
        raise missing_extra("train", error) from None
    annotator: Annotator = module.load_annotator(folder, device, options, threads)
    return annotator
