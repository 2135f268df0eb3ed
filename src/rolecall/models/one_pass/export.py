"""Writing the one-pass network as int8 ONNX graphs. A test holds them to PyTorch's outputs."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
import torch
from safetensors.torch import save

from rolecall.document import Sentence
from rolecall.models.one_pass.network import IMPOSSIBLE
from rolecall.models.onnx_graph import Graph, Ranges, array, recording_ranges
from rolecall.runtime.one_pass.network import (
    NO_CANDIDATE,
    EncoderInput,
    EncoderOutput,
    ParserOutput,
    Query,
    RoleInput,
    RoleOutput,
)
from rolecall.runtime.one_pass.vocabulary import ENCODER, PARSER, ROLES, TOKENIZER, VOCABULARY

if TYPE_CHECKING:
    from rolecall.models.one_pass.system import OnePassSystem

ENCODER_CONFIG, RANGES = "encoder.json", "ranges.safetensors"
"""Read only to fine-tune. A few new sentences alone would give ranges too narrow for other text."""

_ENCODER_SIZES = (
    *("vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads"),
    *("intermediate_size", "max_position_embeddings", "layer_norm_eps"),
)
_CALIBRATION_SENTENCES = 400


def export(system: "OnePassSystem", folder: Path, sentences: Sequence[Sentence]) -> None:
    ranges = _calibrate(system, sentences)
    _write_encoder(Graph(system, ranges), system, folder / ENCODER)
    _write_roles(Graph(system, ranges), system, folder / ROLES)
    _write_parser(Graph(system, ranges), system, folder / PARSER)
    (folder / VOCABULARY).write_bytes(msgspec.json.encode(system.vocabulary))
    system.words.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    sizes = {name: getattr(system.encoder.pretrained.config, name) for name in _ENCODER_SIZES}
    (folder / ENCODER_CONFIG).write_bytes(msgspec.json.encode(sizes))
    (folder / RANGES).write_bytes(save(ranges))


def _calibrate(system: "OnePassSystem", sentences: Sequence[Sentence]) -> Ranges:
    """Run some training sentences, to see what range each layer's input has."""
    inventory = system.vocabulary.inventory
    labelled = [sentence for sentence in sentences if sentence.frames]
    with recording_ranges(system, system.old_ranges) as ranges:
        for sentence in Random(0).sample(labelled, min(len(labelled), _CALIBRATION_SENTENCES)):
            words = [system.words(token.text) for token in sentence.tokens]
            states = system.encode(EncoderInput.of([words], system.words.special)).states
            queries = [
                Query(i, 0, len(words), inventory.candidates(inventory.lemmas(words[i].form)))
                for i in (frame.predicate.index for frame in sentence.frames)
            ]
            system.label(states, RoleInput.of(queries))
            system.parse(states)
    return ranges


def _write_encoder(graph: Graph, system: "OnePassSystem", path: Path) -> None:
    bert: Any = system.encoder.pretrained
    pieces = graph.input("pieces", ["sentences", "pieces"])
    traits = graph.input("traits", ["sentences", "pieces"])
    word_starts = graph.input("word_starts", ["words"])

    embeddings = bert.embeddings
    positions = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
    length = graph.op("Shape", pieces, start=1)
    hidden = graph.sum(  # [sentences, pieces, width]
        graph.lookup(embeddings.word_embeddings.weight, "word_embeddings", pieces),
        graph.op("Gather", graph.weight(system.encoder.traits, "weight"), traits),
        graph.op("Slice", graph.constant(array(positions), "positions"), graph.integers(0), length),
    )
    hidden = graph.layer_norm(hidden, embeddings.LayerNorm)
    for layer in bert.encoder.layer:
        hidden = _bert_layer(graph, layer, hidden, bert.config.num_attention_heads)

    states = graph.op("Gather", graph.reshape(hidden, -1, system.encoder.width), word_starts)
    taggers: Any = system.taggers
    scores = graph.flat_linear(states, system.detector, taggers["pos"], taggers["lemma"])
    graph.save(path, dict(zip(EncoderOutput._fields, [states, *scores], strict=True)))


def _bert_layer(graph: Graph, layer: Any, hidden: str, heads: int) -> str:
    """There is no attention mask, since the runtime never pads."""
    attention = layer.attention.self
    query, key, value = (
        graph.op("Transpose", graph.reshape(projected, 0, 0, heads, -1), perm=order)
        for projected, order in zip(
            graph.linear(hidden, attention.query, attention.key, attention.value),
            ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]),
            strict=True,
        )
    )
    scale = graph.constant((attention.query.out_features // heads) ** -0.5)
    weights = graph.op("Softmax", graph.op("Mul", graph.op("MatMul", query, key), scale))
    mixed = graph.op("MatMul", weights, value)  # [sentences, heads, pieces, head width]
    context = graph.reshape(graph.op("Transpose", mixed, perm=[0, 2, 1, 3]), 0, 0, -1)
    (attended,) = graph.linear(context, layer.attention.output.dense)
    hidden = graph.layer_norm(graph.sum(attended, hidden), layer.attention.output.LayerNorm)
    (widened,) = graph.linear(hidden, layer.intermediate.dense)
    (narrowed,) = graph.linear(graph.gelu(widened), layer.output.dense)
    return graph.layer_norm(graph.sum(narrowed, hidden), layer.output.LayerNorm)


def _write_roles(graph: Graph, system: "OnePassSystem", path: Path) -> None:
    senses, head = system.senses, system.roles
    states = graph.input("states", ["words", system.encoder.width], floats=True)
    predicates = graph.input("predicates", ["predicates"])
    tokens = graph.input("tokens", ["predicates", "tokens"])
    distances = graph.input("distances", ["predicates", "tokens"])
    lengths = graph.input("lengths", ["predicates"])
    candidates = graph.input("candidates", ["predicates", "rolesets"])

    own_state = graph.reshape(graph.op("Gather", states, predicates), 0, 1, -1)
    query, own = graph.linear(own_state, senses.query, head.predicate)  # [predicates, 1, width]

    everything = torch.arange(len(senses.own), device=senses.own.device)
    vectors = graph.lookup(senses.vectors(everything), "senses.vectors", candidates)
    last_axis = graph.integers(2)
    sense_scores = graph.op(  # [predicates, rolesets]
        "Where",
        graph.op("Equal", candidates, graph.constant(np.int64(NO_CANDIDATE))),
        graph.constant(IMPOSSIBLE),
        graph.sum(
            graph.op("ReduceSum", graph.op("Mul", vectors, query), last_axis, keepdims=0),
            graph.op(
                "Gather", graph.constant(array(senses.priors(everything)), "priors"), candidates
            ),
        ),
    )
    chosen = graph.op("GatherND", vectors, graph.op("ArgMax", sense_scores, axis=1), batch_dims=1)
    (sense_term,) = graph.linear(graph.reshape(chosen, 0, 1, -1), head.sense)

    token_term, token_factor = (  # [predicates, tokens, role width]
        graph.op("Gather", half, tokens)
        for half in graph.op_outputs("Split", 2, *graph.flat_linear(states, head.token), axis=1)
    )
    own_term, own_factor = graph.op_outputs("Split", 2, own, axis=2)
    pairs = graph.sum(
        *graph.linear(graph.op("Mul", token_factor, own_factor), head.product),
        token_term,
        graph.sum(own_term, sense_term),
        graph.op("Gather", graph.weight(head.distance, "weight"), distances),
    )
    pairs = graph.layer_norm(pairs, head.norm)
    context = graph.bilstm(pairs, lengths, head.lstm.forwards, head.lstm.backwards)
    (hidden,) = graph.linear(graph.op("Concat", pairs, context, axis=2), head.hidden)
    scores = graph.linear(graph.op("Relu", hidden), head.tags, head.span_head)
    graph.save(path, dict(zip(RoleOutput._fields, [sense_scores, *scores], strict=True)))


def _write_parser(graph: Graph, system: "OnePassSystem", path: Path) -> None:
    parser = system.parser
    states = graph.input("states", ["words", system.encoder.width], floats=True)
    dependents, heads, relations = graph.linear(
        states, parser.dependent, parser.head, parser.relation
    )
    (dependents,) = graph.flat_linear(graph.gelu(dependents), parser.bilinear)
    arcs = graph.op("MatMul", dependents, graph.op("Transpose", graph.gelu(heads)))
    graph.save(path, dict(zip(ParserOutput._fields, [arcs, relations], strict=True)))
