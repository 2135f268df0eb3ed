"""Entities: their accuracy on test, their share of the time, and their growth with a document."""

import json
import subprocess
import tempfile
import time
from collections import deque
from itertools import pairwise
from pathlib import Path

from harness import ROLECALL, corpus, measure, report, size, start

import rolecall
from rolecall.corpora.archives import NOVELS
from rolecall.evaluation.scoring.coreference import TITLES

NOVEL = "original/1155_the_secret_adversary.txt"


def accuracy(archives: Path | None) -> None:
    for model in size(("small", "base"), ("small",)):
        for name in ("gum", "litbank", "gap"):
            test = corpus(name, archives) / "test.jsonl"
            command = [*ROLECALL, "evaluate", test, "--model", model, "--json"]
            figures = json.loads(subprocess.check_output(command))["coreference"]
            for key, title in TITLES.items():
                if figures[key] is not None:
                    report(f"{model}, {name} test: {title}", f"{figures[key]:.1f}")


def cost(archives: Path | None) -> None:
    """They take turns at each document, so that a busy machine slows all alike."""
    settings = (False, False), (True, False), (True, True)
    labelers = [rolecall.load(trees=t, entities=e, threads=1) for t, e in settings]
    seconds = [0.0] * len(labelers)
    turns = deque(enumerate(labelers))
    for document in rolecall.read(corpus("gum", archives) / "dev.jsonl"):
        turns.rotate()  # The first to meet a word pays for looking it up.
        for number, labeler in turns:
            began = time.process_time()
            labeler(document.text)
            seconds[number] += time.process_time() - began
    for name, (before, after) in zip(("trees", "entities"), pairwise(seconds), strict=True):
        report(f"processor time that {name} add, on GUM dev", f"{after / before - 1:.1%}")


def growth(archives: Path | None) -> None:
    text = NOVELS.read(archives, NOVEL)[NOVEL]
    with tempfile.TemporaryDirectory() as scratch:
        for times in size((1, 10), (1,)):
            (path := Path(scratch, "novel.txt")).write_text(text * times, "utf-8")
            run = measure("label", path, "--to", "jsonl", "-q")
            name = f"one document of {len(text) * times:,} characters"
            report(name, f"{run.seconds:.0f} s, {run.megabytes:.0f} MB")


if __name__ == "__main__":
    # Growth comes first, as a child's peak memory starts from its parent's.
    parts = {"growth": growth, "cost": cost, "accuracy": accuracy}
    arguments = start(__doc__, list(parts))
    for name, part in parts.items():
        if name in arguments.only:
            part(arguments.archives)
