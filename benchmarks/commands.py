"""The whole `label` command on a folder of raw documents, in turns with another checkout.

The documents are EWT's training sentences, fifty to a file. The other checkout, by default this
one, runs with the libraries that are installed here, and may be a release with no `--no-trees`.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import report, start, training_texts

HERE = Path(__file__).parents[1]
_SENTENCES_A_FILE = 50
# The command, which then tells the processor time of its own process and of its workers.
_PROGRAM = """
import os, sys
from rolecall.cli import main
try:
    main()
finally:
    own, system, *workers = os.times()[:4]
    print(own + system, sum(workers), file=sys.stderr)
"""


class Run(NamedTuple):
    seconds: float
    first_output: float
    own: float
    """Processor seconds in the command's own process."""
    workers: float


def run(checkout: Path, *arguments: object) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", _PROGRAM, "label", "--quiet", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(checkout / "src")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        assert process.stdout and process.stderr
        process.stdout.read(1)
        first_output = time.perf_counter() - started
        while process.stdout.read(1 << 16):
            pass
        said = process.stderr.read().decode()
    if process.returncode:
        raise SystemExit(said)
    return Run(time.perf_counter() - started, first_output, *map(float, said.split()[-2:]))


def write_documents(folder: Path, texts: Sequence[str]) -> Path:
    folder.mkdir()
    for first in range(0, len(texts), _SENTENCES_A_FILE):
        text = "\n\n".join(texts[first : first + _SENTENCES_A_FILE])
        (folder / f"{first:07}.txt").write_text(text, "utf-8")
    return folder


def main() -> None:
    arguments = start(
        __doc__,
        options={
            "--against": {"type": Path, "default": HERE, "help": "the other checkout"},
            "--turns": {"type": int, "default": 3},
            "--copies": {"type": int, "default": 2, "help": "of the documents"},
        },
    )
    texts = training_texts(arguments.archives) * arguments.copies
    turns = 1 if arguments.tiny else arguments.turns

    def compare(ours: Sequence[object], theirs: Sequence[object]) -> tuple[Run, Run]:
        pairs = [(run(HERE, *ours), run(arguments.against, *theirs)) for _ in range(turns)]
        new, old = (Run(*map(median, zip(*runs, strict=True))) for runs in zip(*pairs, strict=True))
        return new, old

    def say_ratio(name: str, new: Run, old: Run) -> None:
        rates = (
            f"{len(texts) / new.seconds:,.0f} sentences a second, {len(texts) / old.seconds:,.0f}"
        )
        effort = f"{(old.own + old.workers) / (new.own + new.workers):.2f} by processor time"
        report(name, f"{old.seconds / new.seconds:.2f} times as fast ({rates}; {effort})")

    with tempfile.TemporaryDirectory() as scratch:
        folder = write_documents(Path(scratch, "documents"), texts)
        records, events = [folder, "--to", "jsonl"], [folder, "--to", "events"]
        frames = compare([*records, "--no-trees", "--no-entities"], records)
        say_ratio("--no-trees --no-entities --to jsonl", *frames)
        new, old = compare(events, events)
        say_ratio("--to events", new, old)
        report("First row of the folder", f"{new.first_output:.2f} s, {old.first_output:.2f} s")
        one = ["--text", "Mia sold her bike."]
        quick, before = compare(one, one)
        report("One sentence", f"{quick.first_output:.2f} s, {before.first_output:.2f} s")
    # No core can help with the command's own process, nor with the start of a worker.
    serial = (new.own + quick.own * bool(new.workers)) / (new.own + new.workers)
    report("--to events, share that is not parallel", f"{serial:.1%}")


if __name__ == "__main__":
    main()
