"""Gives a one-pass model a factuality head over its frozen encoder. Its frames stay as they are.

python experiments/add_factuality.py MODEL_FOLDER PREPARED_EWT
"""

import argparse
import copy
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
import torch

import rolecall
from rolecall.corpora.corpus import sentences_of
from rolecall.runtime.annotator import length_batches
from rolecall.runtime.folder import CONFIG, ModelFolder, checksum
from rolecall.systems.one_pass.network import EncoderInput, Query, RoleInput
from rolecall.systems.one_pass.onnx_network import OnnxNetwork
from rolecall.systems.one_pass.train.export import write_factuality
from rolecall.systems.one_pass.train.network import FactualityHead
from rolecall.systems.one_pass.train.onnx_graph import Graph, recording_ranges
from rolecall.systems.one_pass.vocabulary import FACTUALITY, VOCABULARY, Vocabulary, load_tokenizer
from rolecall.training.constructions import denial

WIDTH, DROPOUT, EPOCHS, RATE, BATCH_TOKENS = 96, 0.15, 10, 2e-3, 400


class Batch(NamedTuple):
    states: torch.Tensor
    queries: dict[str, torch.Tensor]
    wanted: torch.Tensor


def encoded(folder: ModelFolder, path: Path, *, rewrites: bool) -> list[Batch]:
    vocabulary, network = folder.read_json(VOCABULARY, Vocabulary), OnnxNetwork(folder)
    words = vocabulary.word_encoder(load_tokenizer(folder))
    sentences = [
        sentence
        for sentence in sentences_of(rolecall.read(path))
        if any(frame.predicate.factuality is not None for frame in sentence.frames)
    ]
    if rewrites:  # The treebank has few verbs that "nobody" or "no" denies.
        random = Random(0)
        sentences += filter(None, [denial(sentence, random) for sentence in sentences])
    batches = []
    for group in length_batches(sentences, lambda s: len(s.tokens), BATCH_TOKENS):
        queries, wanted, first = [], [], 0
        for sentence in group:
            for predicate in (frame.predicate for frame in sentence.frames):
                if predicate.factuality is not None:
                    queries.append(Query(first + predicate.index, first, len(sentence.tokens), []))
                    wanted.append(predicate.factuality)
            first += len(sentence.tokens)
        pieces = EncoderInput.of([words.of_sentence(s.words) for s in group], words.special)
        states = torch.from_numpy(network.encode(pieces).states)
        tensors = {name: torch.from_numpy(a) for name, a in RoleInput.of(queries)._asdict().items()}
        batches.append(Batch(states, tensors, torch.tensor(wanted)))
    return batches


@torch.no_grad()
def correlation(head: FactualityHead, batches: list[Batch]) -> float:
    head.eval()
    scores = torch.cat([head(batch.states, batch.queries) for batch in batches])
    return float(np.corrcoef(scores, torch.cat([batch.wanted for batch in batches]))[0, 1])


def fit(train: list[Batch], dev: list[Batch]) -> FactualityHead:
    torch.manual_seed(0)
    head, random = FactualityHead(train[0].states.shape[1], WIDTH, DROPOUT), Random(0)
    optimiser = torch.optim.AdamW(head.parameters(), RATE, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, EPOCHS * len(train))
    results = []
    for epoch in range(1, EPOCHS + 1):
        head.train()
        for states, queries, wanted in random.sample(train, len(train)):
            head.loss(head.dropout(states), queries, wanted).backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        results.append((correlation(head, dev), copy.deepcopy(head)))
        print(f"Epoch {epoch}: Pearson r on dev {results[-1][0]:.3f}", flush=True)
    return max(results, key=lambda result: result[0])[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="A model folder, which is changed in place.")
    parser.add_argument("corpus", type=Path)
    given = parser.parse_args()
    folder = ModelFolder.find(given.model)
    train, dev = (
        encoded(folder, given.corpus / f"{split}.jsonl", rewrites=split == "train")
        for split in ("train", "dev")
    )
    head = fit(train, dev)
    named = torch.nn.ModuleDict({"factuality": head})  # The name that it has in the system.
    with recording_ranges(named, {}) as ranges:
        correlation(head, train)
    write_factuality(Graph(named, ranges), head, folder.path / FACTUALITY)
    folder.config.sha256[FACTUALITY] = checksum(folder.path / FACTUALITY)
    config = msgspec.json.format(msgspec.json.encode(folder.config))
    (folder.path / CONFIG).write_bytes(config + b"\n")


if __name__ == "__main__":
    main()
