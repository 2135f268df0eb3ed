"""Tries changes to the one-pass role and sense heads, trained afresh over `small`'s frozen encoder.

python experiments/head_trials.py PREPARED_EWT
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from msgspec.structs import replace
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel

import rolecall
from rolecall.corpora.corpus import sentences_of
from rolecall.decoding import bio
from rolecall.document import Frame, Sentence
from rolecall.evaluation.labelling import hide_answers
from rolecall.runtime.annotator import length_batches
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.common.labels import IGNORED, numbered
from rolecall.systems.one_pass.arguments import decode_batch
from rolecall.systems.one_pass.network import EncoderInput, RoleInput, RoleOutput
from rolecall.systems.one_pass.onnx_network import OnnxNetwork
from rolecall.systems.one_pass.train import labels
from rolecall.systems.one_pass.train.network import IMPOSSIBLE, RoleHead, SenseHead
from rolecall.systems.one_pass.train.system import OnePassSystem
from rolecall.systems.system import TrainingData
from rolecall.training.data import DataPlan
from rolecall.training.recipe import load_recipe

SENTENCES, EPOCHS, RATE, BATCH_TOKENS = 3000, 4, 2e-3, 200
PARTICLES = numbered(["up", "out", "off", "on", "in", "down", "back", "over", "away", "around"])
THRESHOLDS = [0.3, 0.4, 0.5, 0.6, 0.7]
TRIALS = [("crf", 0), ("control", 0), ("control", 1), ("composed", 0), ("particles", 0)]


class Batch(NamedTuple):
    states: Tensor
    frames: dict[str, Tensor]


def particle_of(frame: Frame) -> int:
    found = [PARTICLES.get(p.text.lower(), len(PARTICLES)) for p in frame.predicate.particles]
    return found[0] + 1 if found else 0


def encoded(
    system: OnePassSystem, gold: Sequence[Sentence], seen: Sequence[Sentence]
) -> Iterator[Batch]:
    """The particles are those of `seen`: gold in training, and `small`'s own on dev."""
    network = OnnxNetwork(ModelFolder.find("small"), "cpu")
    pairs = [(system.adapt(s), other) for s, other in zip(gold, seen, strict=True) if s.frames]
    for group in length_batches(pairs, lambda pair: len(pair[0].tokens), BATCH_TOKENS):
        lesson = system.prepare([sentence for sentence, _ in group], Random(0))
        frames = {name: torch.from_numpy(array) for name, array in lesson.frames.items()}
        particles = []
        for sentence, other in group:
            found = {frame.predicate.index: particle_of(frame) for frame in other.frames}
            particles += [found[frame.predicate.index] for frame in sentence.frames]
        states = torch.from_numpy(network.encode(EncoderInput(**lesson.pieces)).states)
        yield Batch(states, frames | {"particles": torch.tensor(particles)})


class Heads(nn.Module):
    def __init__(self, system: OnePassSystem, data: TrainingData, change: str) -> None:
        super().__init__()
        settings = replace(system.settings, composed_roles=change == "composed")
        width, self.change = system.encoder.width, change
        features = labels.roleset_features(system.vocabulary.inventory, data.rolesets)
        self.senses = SenseHead(width, settings.sense_width, features, system.senses.glosses)
        self.roles = RoleHead(width, system.vocabulary, data.rolesets, settings)
        self.dropout = nn.Dropout(settings.head_dropout)
        self.particles = nn.Parameter(torch.zeros(len(PARTICLES) + 2, width))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        states, frames = self.dropout(batch.states), batch.frames
        own = states[frames["predicates"]]
        if self.change == "particles":
            own = own + 10 * self.particles[frames["particles"]]  # Few examples must move them.
        senses = self.senses(own, frames["candidates"], frames["natural"])
        return senses.scores, self.roles(states, frames, senses, frames["natural"])[0]

    def loss(self, batch: Batch) -> Tensor:
        (senses, tags), frames = self(batch), batch.frames
        counted = frames["shares"][:, :, 0]  # [predicates, tokens]
        gold = tags.gather(2, frames["tags"][:, :, :1])[:, :, 0]
        if self.change == "crf":
            everything = log_partition(tags, frames["lengths"]).sum()
        else:
            everything = (tags.logsumexp(2) * counted).sum()
        of_senses = functional.cross_entropy(senses, frames["senses"], reduction="sum")
        return of_senses + everything - (gold * counted).sum()


def log_partition(scores: Tensor, lengths: Tensor) -> Tensor:
    """Over the well-formed BIO sequences, which are what decoding chooses among."""
    outside, begins, insides = scores[:, :, :1], scores[:, :, 1::2], scores[:, :, 2::2]
    total, opened, totals = outside[:, 0] * 0, begins[:, 0] * 0 + IMPOSSIBLE, []
    for out, begin, inside in zip(*(x.unbind(1) for x in (outside, begins, insides)), strict=True):
        opened = torch.logaddexp(total + begin, opened + inside)  # [predicates, labels]
        total = torch.cat([total + out, opened], dim=1).logsumexp(1, keepdim=True)
        totals.append(total)
    return torch.cat(totals, dim=1).gather(1, lengths[:, None] - 1)


def log_marginals(scores: Tensor, lengths: Tensor) -> Tensor:
    """A CRF's scores as each token's log-probabilities, which confidences are made from."""
    with torch.enable_grad():
        (marginals,) = torch.autograd.grad(
            log_partition(scores.requires_grad_(), lengths).sum(), scores
        )
    return marginals.clamp(min=1e-20).log()


@torch.no_grad()
def score(heads: nn.Module, dev: list[Batch], roles: Sequence[str], change: str) -> str:
    heads.eval()
    answers: list[tuple[float, bool]] = []  # Each span's confidence, and whether it is right.
    wanted = senses_right = senses_known = 0
    for batch in dev:
        (senses, tags), frames = heads(batch), batch.frames
        senses_right += int((senses.argmax(1) == frames["senses"]).sum())
        senses_known += int((frames["senses"] != IGNORED).sum())
        if change == "crf":
            tags = log_marginals(tags, frames["lengths"])
        queries = RoleInput(*(frames[name].numpy() for name in RoleInput._fields))
        output = RoleOutput(senses.numpy(), tags.numpy(), tags.numpy())
        decoded = decode_batch(queries, output, 1, bio.core_labels(roles))
        for row, (scores, found) in zip(frames["tags"][:, :, 0].tolist(), decoded, strict=True):
            gold = arguments(bio.lenient_spans_of(row[: len(scores)]))
            answers += [(bio.confidence(scores, span), span in gold) for span in arguments(found)]
            wanted += len(gold)

    def f1(threshold: float) -> float:
        kept = [is_right for confidence, is_right in answers if confidence >= threshold]
        return 200 * sum(kept) / (len(kept) + wanted)

    return (
        f"span F1 {f1(0):.2f}, at the best threshold {max(map(f1, THRESHOLDS)):.2f}, "
        f"senses {100 * senses_right / senses_known:.2f}"
    )


def arguments(spans: list[bio.Span]) -> list[bio.Span]:
    return [span for span in spans if span[0] != bio.PREDICATE_LABEL]


def fit(heads: Heads, train: list[Batch], seed: int) -> AveragedModel:
    """Train `heads`, and give the mean of their weights over the second half."""
    random, steps, mean = Random(seed), EPOCHS * len(train), AveragedModel(heads)
    optimiser = torch.optim.AdamW(heads.parameters(), RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    batches = (batch for _ in range(EPOCHS) for batch in random.sample(train, len(train)))
    for step, batch in enumerate(batches):
        (heads.loss(batch) / BATCH_TOKENS).backward()
        nn.utils.clip_grad_norm_(heads.parameters(), 2)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if step > steps / 2 and step % 20 == 0:
            mean.update_parameters(heads)
    return mean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    data = DataPlan([parser.parse_args().corpus]).load(print)
    settings = load_recipe("small", changes=["model.word_dropout=0", "model.lexicon_dropout=0"])
    system = OnePassSystem(settings.settings(), data, ModelFolder.find("small"))
    system.requires_grad_(False)
    labeler, roles = rolecall.load(threads=1), system.vocabulary.roles
    found = labeler.engine.stream(hide_answers(labeler, d, "given") for d in data.dev)
    dev = list(encoded(system, list(sentences_of(data.dev)), list(sentences_of(found))))
    subset = Random(0).sample([sentence for sentence in data.train if sentence.frames], SENTENCES)
    train = list(encoded(system, subset, subset))
    for change, seed in TRIALS:
        torch.manual_seed(seed)
        mean = fit(heads := Heads(system, data, change), train, seed)
        print(f"{change}, seed {seed}: {score(heads, dev, roles, change)}", flush=True)
        if change == "control":
            print(f"averaged, seed {seed}: {score(mean, dev, roles, change)}", flush=True)


if __name__ == "__main__":
    main()
