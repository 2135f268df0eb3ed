"""What the default model learns from thirty corrected sentences, and what it forgets."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import harness
from constructions import CONSTRUCTIONS, examples
from harness import report

import rolecall
from rolecall.document import Document, Frame
from rolecall.evaluation.labelling import evaluate
from rolecall.formats.documents import jsonl
from rolecall.formats.inputs import Inputs

TAUGHT, FRESH = harness.size((30, 50), (2, 2))
SCHEDULE = harness.size(
    [],
    [
        "--set=fine_tuning.least_sentences=0",
        "--set=fine_tuning.epochs=1",
        "--set=fine_tuning.own_replay=false",
    ],
)


def corrected(labeler: rolecall.Labeler, example: Document) -> Document:
    """What a user of the viewer would download: the model's frames, with one put right."""
    (wanted,), document = example.frames, labeler(example)
    (sentence,) = document.sentences
    others = [f for f in sentence.frames if f.predicate.index != wanted.predicate.index]
    sentence.frames = sorted([*others, wanted], key=lambda frame: frame.predicate.index)
    return document


def share_right(labeler: rolecall.Labeler, gold: Sequence[Document]) -> str:
    """The predicate must be found, with its roleset and exactly its arguments."""

    def key(frame: Frame) -> object:
        arguments = [(argument.role, argument.tokens) for argument in frame.arguments]
        return frame.predicate.index, frame.predicate.roleset, arguments

    pairs = zip(gold, labeler.pipe(gold), strict=True)
    right = sum(key(truth.frames[0]) in map(key, found.frames) for truth, found in pairs)
    return f"{right / len(gold):.0%}"


def dev_f1(labeler: rolecall.Labeler, dev: Sequence[Document]) -> str:
    given, found = (evaluate(labeler, dev, how).scores.arguments for how in ("given", "predicted"))
    return f"{given.f1:.2f} with predicates given, {found.f1:.2f} with them predicted"


def main(archives: Path | None, constructions: Sequence[str], scratch: Path) -> None:
    dev = list(Inputs([harness.corpus("ewt", archives) / "dev.jsonl"], "jsonl"))
    before = rolecall.load()
    report("EWT dev F1 before", dev_f1(before, dev))
    for name in constructions:
        taught, fresh = examples(name, TAUGHT, fresh=False), examples(name, FRESH, fresh=True)
        data, out = scratch / f"{name}.jsonl", scratch / name
        jsonl.save([corrected(before, example) for example in taught], data)
        run = harness.measure(
            "train", "small", "--init", "small", "--data", data, "--out", out, *SCHEDULE
        )
        report(f"{name}: fine-tuning", f"{run.seconds:.0f} s, {run.megabytes:.0f} MB")
        after = rolecall.load(out)
        for part, gold in (("taught", taught), ("fresh", fresh)):
            shares = (share_right(labeler, gold) for labeler in (before, after))
            report(f"{name}: {part} frames right", "{} before, {} after".format(*shares))
        report(f"{name}: EWT dev F1 after", dev_f1(after, dev))


if __name__ == "__main__":
    arguments = harness.start(__doc__, list(CONSTRUCTIONS))
    with tempfile.TemporaryDirectory() as folder:
        main(arguments.archives, arguments.only, Path(folder))
