"""The encoder's graph: packed and in int8 for BERT's family, and as PyTorch traces any other."""

import copy
import logging
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import torch
from torch import Tensor, nn

from rolecall.errors import ModelError
from rolecall.systems.common.pretrained import first_position, is_bert, most_pieces
from rolecall.systems.one_pass.network import EncoderInput, EncoderOutput
from rolecall.systems.one_pass.train.adapter import merge_adapters
from rolecall.systems.one_pass.train.export_adapter import write_adapter
from rolecall.systems.one_pass.train.onnx_graph import Graph, array
from rolecall.systems.one_pass.vocabulary import ENCODER

if TYPE_CHECKING:
    from rolecall.systems.one_pass.train.system import OnePassSystem

ENCODER_CONFIG = "encoder.json"
"""Read only to fine-tune."""

_SIZES = (
    *("vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads"),
    *("intermediate_size", "layer_norm_eps"),
)


def write_encoder(graph: Graph, system: "OnePassSystem", folder: Path) -> None:
    encoder = system.encoder.pretrained
    if not is_bert(encoder):
        _trace(system, folder / ENCODER)
        return
    outputs = dict(zip(EncoderOutput._fields, _bert(graph, system), strict=True))
    graph.save(folder / ENCODER, outputs, write_adapter(encoder, graph, folder))
    sizes = {name: getattr(encoder.config, name) for name in _SIZES}
    sizes["max_position_embeddings"] = most_pieces(encoder)
    (folder / ENCODER_CONFIG).write_bytes(msgspec.json.encode(sizes))


def _bert(graph: Graph, system: "OnePassSystem") -> list[str]:
    bert: Any = system.encoder.pretrained
    pieces, traits, positions = (
        graph.input(name, [1, "pieces"]) for name in ("pieces", "traits", "places")
    )
    word_starts = graph.input("word_starts", ["words"])
    groups = graph.input("groups", ["groups", 3])

    embeddings = bert.embeddings
    table = embeddings.position_embeddings.weight[first_position(bert) :]
    table = table + embeddings.token_type_embeddings.weight[0]
    hidden = graph.sum(  # [1, pieces, width]
        graph.lookup(embeddings.word_embeddings.weight, "word_embeddings", pieces),
        graph.op("Gather", graph.weight(system.encoder.traits, "weight"), traits),
        graph.op("Gather", graph.constant(array(table), "positions"), positions),
    )
    hidden = graph.layer_norm(hidden, embeddings.LayerNorm)
    for layer in bert.encoder.layer:
        own, merge = layer.attention.self, layer.attention.output
        projected = graph.linear(hidden, own.query, own.key, own.value)
        mixed = _attend(graph, projected, groups, bert.config)
        if layer is bert.encoder.layer[-1]:  # From here on, only words' first pieces are read.
            mixed, hidden = (graph.op("Gather", x, word_starts, axis=1) for x in (mixed, hidden))
        (attended,) = graph.linear(mixed, merge.dense)
        hidden = graph.layer_norm(graph.sum(attended, hidden), merge.LayerNorm)
        (widened,) = graph.linear(hidden, layer.intermediate.dense)
        (narrowed,) = graph.linear(graph.gelu(widened), layer.output.dense)
        hidden = graph.layer_norm(graph.sum(narrowed, hidden), layer.output.LayerNorm)

    states = graph.reshape(hidden, -1, bert.config.hidden_size)  # [words, width]
    if system.encoder.projection:
        (states,) = graph.linear(states, system.encoder.projection)
    return [states, *graph.linear(states, *system.word_heads)]


def _attend(graph: Graph, projected: list[str], groups: str, config: Any) -> str:
    """Attention within each sentence, for a group of equally long ones at a time.

    It needs no padding and no mask, so a sentence's sums are the same whatever its neighbours.
    """
    heads, width = config.num_attention_heads, config.hidden_size

    def in_group(group: str) -> str:
        first, stop, length = graph.op_outputs("Split", 3, group)
        shape = graph.op(
            "Concat", graph.integers(-1), length, graph.integers(heads, width // heads), axis=0
        )
        query, key, value = (
            graph.op(
                "Transpose",
                graph.op("Reshape", graph.op("Slice", rows, first, stop, graph.integers(1)), shape),
                perm=order,
            )
            for rows, order in zip(
                projected, ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]), strict=True
            )
        )
        scale = graph.constant((width // heads) ** -0.5)
        weights = graph.op("Softmax", graph.op("Mul", graph.op("MatMul", query, key), scale))
        mixed = graph.op("MatMul", weights, value)  # [sentences, heads, pieces, head width]
        return graph.reshape(graph.op("Transpose", mixed, perm=[0, 2, 1, 3]), 1, -1, width)

    joined = graph.op("ConcatFromSequence", graph.for_each(groups, in_group), axis=1)
    return graph.reshape(joined, 1, -1, width)  # Fusing later operators needs a known shape.


class _Unpadded(nn.Module):
    def __init__(self, system: "OnePassSystem") -> None:
        super().__init__()
        self.encoder = system.encoder
        self.heads = nn.ModuleList(system.word_heads)

    def forward(self, pieces: Tensor, traits: Tensor, word_starts: Tensor) -> tuple[Tensor, ...]:
        states = self.encoder(pieces, traits, word_starts)
        return states, *(head(states) for head in self.heads)


def _trace(system: "OnePassSystem", path: Path) -> None:
    network = copy.deepcopy(_Unpadded(system)).cpu().eval()
    merge_adapters(network)
    example = EncoderInput.of([[system.words("a")] * 3] * 2, system.words.special)
    free = torch.export.Dim.DYNAMIC
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about PyTorch's own insides.
            torch.onnx.export(
                network,
                tuple(map(torch.from_numpy, example)),
                path,
                input_names=EncoderInput._fields,
                output_names=EncoderOutput._fields,
                dynamic_shapes=[dict.fromkeys(range(values.ndim), free) for values in example],
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        cause = str(error.__cause__ or error).splitlines()[0]
        raise ModelError(f"PyTorch cannot export this encoder to ONNX ({cause})") from None
