"""Writing an adapter alone, where labelling can fetch the encoder beneath it from the hub."""

from collections.abc import Collection
from pathlib import Path

import msgspec
import torch
from huggingface_hub import try_to_load_from_cache
from safetensors import safe_open
from safetensors.numpy import save
from transformers import PreTrainedModel

from rolecall.runtime.folder import checksum
from rolecall.runtime.quantising import TABLE_LEVELS, quantise_rows
from rolecall.systems.common.pretrained import first_position
from rolecall.systems.one_pass import adapter as files
from rolecall.systems.one_pass.adapter import Constants, Pretrained
from rolecall.systems.one_pass.train.adapter import AdaptedLinear
from rolecall.systems.one_pass.train.onnx_graph import Graph, array

_FIRST_TENSOR = "embeddings.word_embeddings.weight"


def write_adapter(encoder: PreTrainedModel, graph: Graph, folder: Path) -> Collection[str]:
    """Return the names of the constants that the graph can then leave out, which may be none."""
    layers = {name: m for name, m in encoder.named_modules() if isinstance(m, AdaptedLinear)}
    if not layers or (found := _on_the_hub(encoder)) is None:
        return ()
    path, source = found
    adapter: Constants = {}
    for name, layer in layers.items():
        up, down = layer.factors
        rank = len(down) if up.any() else 1  # A layer that was not trained needs only zeros.
        for part, factor in (("up", up.T[:rank]), ("down", down[:rank])):  # Each [rank, width]
            rows, scales = quantise_rows(array(factor.contiguous()), TABLE_LEVELS)
            adapter |= {f"{name}.{part}.int8": rows, f"{name}.{part}.scale": scales}
        adapter[f"{name}.input_scale"] = graph.value_of(f"{files.GRAPH_PREFIX}{name}.input_scale")
    (folder / files.ADAPTER).write_bytes(save(adapter))
    (folder / files.PRETRAINED).write_bytes(msgspec.json.format(msgspec.json.encode(source)))
    return files.merged(path, source, adapter).keys()


def _on_the_hub(encoder: PreTrainedModel) -> tuple[Path, Pretrained] | None:
    """None for a folder, which may move, and for weights that NumPy cannot read from one file."""
    name = encoder.name_or_path
    if not name or Path(name).is_dir():
        return None
    if not isinstance(cached := try_to_load_from_cache(name, files.HUB_FILE), str):
        return None
    with safe_open(path := Path(cached), "pt") as file:
        keys = file.keys()
        if (key := next((key for key in keys if key.endswith(_FIRST_TENSOR)), None)) is None:
            return None
        table = file.get_tensor(key)
    own = encoder.get_parameter(_FIRST_TENSOR).cpu()
    if table.dtype == torch.bfloat16 or not own.equal(table.float()):
        return None
    prefix = key.removesuffix(_FIRST_TENSOR)
    position, size = first_position(encoder), path.stat().st_size
    return path, Pretrained(name, path.parent.name, checksum(path), prefix, position, size)
