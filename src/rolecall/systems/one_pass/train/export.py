"""Writing the one-pass network as int8 ONNX graphs. A test holds them to PyTorch's outputs."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import torch
from onnx import TensorProto
from safetensors.torch import save

from rolecall.document import Sentence
from rolecall.systems.one_pass.network import (
    MAX_FACTUALITY,
    NO_CANDIDATE,
    EncoderInput,
    ParserOutput,
    Query,
    RoleInput,
    RoleOutput,
)
from rolecall.systems.one_pass.train.composed import ComposedRoles
from rolecall.systems.one_pass.train.export_encoder import write_encoder
from rolecall.systems.one_pass.train.network import IMPOSSIBLE, FactualityHead, SenseHead
from rolecall.systems.one_pass.train.onnx_graph import Graph, Ranges, array, recording_ranges
from rolecall.systems.one_pass.vocabulary import (
    FACTUALITY,
    PARSER,
    ROLES,
    VOCABULARY,
    save_tokenizer,
)

if TYPE_CHECKING:
    from rolecall.systems.one_pass.train.system import OnePassSystem

RANGES = "ranges.safetensors"
"""Read only to fine-tune. A few new sentences alone would give ranges too narrow for other text."""
FUNCTIONS = "roles.composed.functions"

_CALIBRATION_SENTENCES = 400


def export(system: "OnePassSystem", folder: Path, sentences: Sequence[Sentence]) -> None:
    ranges = _calibrate(system, sentences)
    write_encoder(Graph(system, ranges), system, folder)
    _write_roles(Graph(system, ranges), system, folder / ROLES)
    _write_parser(Graph(system, ranges), system, folder / PARSER)
    if system.factuality:
        write_factuality(Graph(system, ranges), system.factuality, folder / FACTUALITY)
    (folder / VOCABULARY).write_bytes(msgspec.json.encode(system.vocabulary))
    save_tokenizer(system.words.tokenizer, folder)
    (folder / RANGES).write_bytes(save({name: ends.half() for name, ends in ranges.items()}))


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
            system.label(states, batch := RoleInput.of(queries))
            system.score_factuality(states, batch)
            system.parse(states)
    return ranges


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

    choose = _choose_from_all if senses.is_open else _choose_from_candidates
    sense_scores, rolesets, chosen = choose(graph, senses, query, candidates)
    chosen = graph.reshape(chosen, 0, 1, -1)
    (sense_term,) = graph.linear(chosen, head.sense)

    token_term, token_factor = _token_halves(graph, states, head.token, tokens)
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
    hidden = graph.op("Relu", hidden)
    tags, heads = graph.linear(hidden, head.tags, head.span_head)
    if head.composed:
        tags = graph.sum(tags, _composed(graph, head.composed, hidden, chosen, rolesets))
    graph.save(path, dict(zip(RoleOutput._fields, [sense_scores, tags, heads], strict=True)))


def _choose_from_candidates(
    graph: Graph, senses: SenseHead, query: str, candidates: str
) -> tuple[str, str, str]:
    """The senses' scores, and the best one's number and vector."""
    table, priors = _sense_tables(graph, senses)
    vectors = graph.lookup(table, "senses.vectors", candidates)
    products = graph.op("ReduceSum", graph.op("Mul", vectors, query), graph.integers(2), keepdims=0)
    scores = graph.op(  # [predicates, rolesets]
        "Where",
        graph.op("Equal", candidates, graph.constant(np.int64(NO_CANDIDATE))),
        graph.constant(IMPOSSIBLE),
        graph.sum(products, graph.op("Gather", priors, candidates)),
    )
    best = graph.op("ArgMax", scores, axis=1)
    roleset, vector = (graph.op("GatherND", x, best, batch_dims=1) for x in (candidates, vectors))
    return scores, roleset, vector


def _choose_from_all(graph: Graph, senses: SenseHead, query: str, _: str) -> tuple[str, str, str]:
    table, priors = _sense_tables(graph, senses)
    vectors = graph.lookup(table, "senses.vectors", graph.constant(np.arange(len(table))))
    products = graph.op("MatMul", query, graph.op("Transpose", vectors))
    scores = graph.sum(graph.reshape(products, 0, -1), priors)
    best = graph.op("ArgMax", scores, axis=1, keepdims=0)
    return scores, best, graph.op("Gather", vectors, best)


def _sense_tables(graph: Graph, senses: SenseHead) -> tuple[torch.Tensor, str]:
    everything = torch.arange(len(senses.own), device=senses.own.device)
    return senses.vectors(everything), graph.constant(array(senses.priors(everything)), "priors")


def _composed(graph: Graph, head: ComposedRoles, hidden: str, senses: str, rolesets: str) -> str:
    table = graph.constant(head.functions.cpu().numpy().astype(np.int8), FUNCTIONS)
    functions = graph.op("Cast", graph.op("Gather", table, rolesets), to=TensorProto.INT64)
    parts = graph.sum(  # [predicates, roles, sense width]
        senses,
        graph.weight(head.role, "weight"),
        graph.op("Gather", graph.weight(head.function, "weight"), functions),
    )
    (weights,) = graph.linear(graph.op("Relu", parts), head.weights)
    weights = graph.op("Transpose", graph.reshape(weights, 0, len(head.tags), -1), perm=[0, 2, 1])
    scores = graph.op("MatMul", hidden, weights)  # [predicates, tokens, 2 * roles]
    return graph.op("MatMul", scores, graph.constant(array(head.tags)))


def write_factuality(graph: Graph, head: FactualityHead, path: Path) -> None:
    states = graph.input("states", ["words", head.token.in_features], floats=True)
    predicates = graph.input("predicates", ["predicates"])
    tokens = graph.input("tokens", ["predicates", "tokens"])
    distances = graph.input("distances", ["predicates", "tokens"])

    own_state = graph.reshape(graph.op("Gather", states, predicates), 0, 1, -1)
    own_term, own_factor = graph.op_outputs(  # [predicates, 1, width]
        "Split", 2, *graph.linear(own_state, head.predicate), axis=2
    )
    token_term, token_factor = _token_halves(graph, states, head.token, tokens)
    cues = graph.sum(
        token_term,
        graph.op("Mul", token_factor, own_factor),
        graph.op("Gather", graph.weight(head.distance, "weight"), distances),
    )
    pooled = graph.op("Concat", graph.op("ReduceMax", cues, axes=[1]), own_term, axis=2)
    (scores,) = graph.linear(graph.op("Relu", *graph.linear(pooled, head.hidden)), head.score)
    ends = graph.constant(-MAX_FACTUALITY), graph.constant(MAX_FACTUALITY)
    graph.save(path, {"factuality": graph.op("Clip", graph.reshape(scores, -1), *ends)})


def _token_halves(graph: Graph, states: str, layer: torch.nn.Linear, tokens: str) -> list[str]:
    """The halves of a layer's output for each word, each [predicates, tokens, width]."""
    halves = graph.op_outputs("Split", 2, *graph.linear(states, layer), axis=1)
    return [graph.op("Gather", half, tokens) for half in halves]


def _write_parser(graph: Graph, system: "OnePassSystem", path: Path) -> None:
    parser = system.parser
    states = graph.input("states", ["words", system.encoder.width], floats=True)
    dependents, heads, relations = graph.linear(
        states, parser.dependent, parser.head, parser.relation
    )
    (dependents,) = graph.linear(graph.gelu(dependents), parser.bilinear)
    arcs = graph.op("MatMul", dependents, graph.op("Transpose", graph.gelu(heads)))
    graph.save(path, dict(zip(ParserOutput._fields, [arcs, relations], strict=True)))
