"""The weights that an adapter's graph leaves out: the hub's encoder, with the adapter merged in."""

import errno
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from rolecall.errors import ModelError
from rolecall.runtime.folder import ModelFolder, checksum
from rolecall.runtime.quantising import TABLE_LEVELS, WEIGHT_LEVELS, quantise_rows

ADAPTER, PRETRAINED = "adapter.safetensors", "pretrained.json"
HUB_FILE = "model.safetensors"
GRAPH_PREFIX = "encoder.pretrained."
_TABLE_ROWS_AT_ONCE = 16_384

Constants = dict[str, NDArray[Any]]


class Pretrained(msgspec.Struct):
    """The very file that the adapter was trained over."""

    repository: str
    revision: str
    sha256: str
    prefix: str
    """Of its tensors' names."""
    first_position: int
    size: int | None = None
    """In bytes."""


def missing_constants(folder: ModelFolder) -> Constants:
    """By their names in the encoder's graph. A folder with a whole encoder lacks none."""
    if PRETRAINED not in folder.config.sha256:
        return {}
    source = folder.read_json(PRETRAINED, Pretrained)
    adapter, path = load_file(folder.file(ADAPTER)), _fetch(source, folder.config.name)
    with ThreadPoolExecutor(1) as pool:  # Hashing takes about as long as merging.
        merging = pool.submit(merged, path, source, adapter)
        if checksum(path) != source.sha256:
            raise ModelError(
                f"{path.resolve()}: damaged or cut short; delete it, and "
                f"{source.repository} will be downloaded again"
            )
        return merging.result()


def _fetch(source: Pretrained, model: str) -> Path:
    from huggingface_hub import constants, hf_hub_download

    try:
        return Path(hf_hub_download(source.repository, HUB_FILE, revision=source.revision))
    except Exception as error:  # The hub's client passes on the errors of its HTTP library.
        size = f" ({source.size / 1e6:,.0f} MB)" if source.size else ""
        cause = f"which failed or was cut short ({type(error).__name__}); run it again online"
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            cause = (
                f"for which {constants.HF_HUB_CACHE} has no room; free some, or set HF_HOME to a "
                "folder on another disk"
            )
        raise ModelError(
            f"the model {model} needs one download of {source.repository}{size} from the Hugging "
            f"Face hub, {cause}, or use the default model, which needs no download"
        ) from None


def _quantised_table(path: Path, name: str) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Read in parts, since a multilingual encoder's table is most of a gigabyte."""
    with safe_open(path, "np") as file:
        count, width = file.get_slice(name).get_shape()
    rows, scales = np.empty((count, width), np.int8), np.empty(count, np.float32)
    for first in range(0, count, _TABLE_ROWS_AT_ONCE):
        part = slice(first, min(first + _TABLE_ROWS_AT_ONCE, count))
        with safe_open(path, "np") as file:
            floats = np.asarray(file.get_slice(name)[part], np.float32)
        rows[part], scales[part] = quantise_rows(floats, TABLE_LEVELS)
    return rows, scales


def factors(adapter: Constants) -> Iterator[tuple[str, NDArray[np.float32], NDArray[np.float32]]]:
    """Each adapted layer's name, and its up and down in floats, each [rank, width]."""

    def factor(name: str) -> NDArray[np.float32]:
        return np.asarray(adapter[f"{name}.int8"] * adapter[f"{name}.scale"][:, None])

    for layer in (key.removesuffix(".up.int8") for key in adapter if key.endswith(".up.int8")):
        yield layer, factor(f"{layer}.up"), factor(f"{layer}.down")


def merged(path: Path, source: Pretrained, adapter: Constants) -> Constants:
    def frozen(name: str) -> NDArray[np.float32]:
        # Opened each time, so that the pages of those already read do not count as our memory.
        with safe_open(path, "np") as file:
            return np.asarray(file.get_tensor(source.prefix + name), np.float32)

    rows, scales = _quantised_table(path, source.prefix + "embeddings.word_embeddings.weight")
    positions = frozen("embeddings.position_embeddings.weight")[source.first_position :]
    constants: Constants = {
        "word_embeddings.int8": rows,
        "word_embeddings.scale": scales[:, None],
        "positions": positions + frozen("embeddings.token_type_embeddings.weight")[0],
    }
    for layer, up, down in factors(adapter):
        input_scale = adapter[f"{layer}.input_scale"]
        weight = up.T @ down  # [outputs, inputs]
        weight += frozen(f"{layer}.weight")
        weight /= input_scale
        rows, scales = quantise_rows(weight, WEIGHT_LEVELS)
        name = GRAPH_PREFIX + layer
        constants[f"{name}.weight.int8"] = np.ascontiguousarray(rows.T)
        constants[f"{name}.weight.scale"] = scales
        constants[f"{name}.bias"] = frozen(f"{layer}.bias")
        if not layer.endswith((".key", ".value")):  # The graph uses the query's for all three.
            constants[f"{name}.input_scale"] = input_scale
    return constants
