"""Speed, memory and size of `rolecall label`, each measured on the whole command."""

import json
import statistics
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import harness
from harness import measure, report, write_lines

import rolecall
from rolecall.corpora.archives import MASC

BASE = harness.size("base", "small")


def throughput(archives: Path | None, scratch: Path) -> None:
    script = Path(__file__).with_name("baseline.py")
    train = harness.corpus("ewt", archives) / "train.jsonl"
    baseline = float(subprocess.check_output([sys.executable, script, train]))
    report("bert-base-uncased, once a verb", f"{baseline:.1f} sentences/s")
    texts, frames = harness.training_texts(archives), ["--to", "jsonl", "--no-entities"]
    for name, some, model, options in (
        ("Frames alone", texts, "small", [*frames, "--no-trees"]),
        ("Frames and trees", texts, "small", frames),
        ("Event rows", texts, "small", ["--to", "events"]),
        ("base, on every sixth", texts[::6], BASE, frames),
    ):
        rate = harness.command_line_rate(some, scratch, model, options)
        report(name, f"{rate:.0f} sentences/s, ratio {rate / baseline:.1f}")


def startup(archives: Path | None, scratch: Path) -> None:
    text = "Alice gave Bob's mom a book yesterday."
    seconds = statistics.median(
        measure("label", "--text", text).first_output for _ in range(harness.size(7, 1))
    )
    report("First result, median of 7", f"{seconds:.2f} s")
    files = (path for path in Path(rolecall.__file__).parent.rglob("*") if path.is_file())
    files = (path for path in files if path.suffix != ".pyc")
    report("The package on disk", f"{sum(path.stat().st_size for path in files) / 1e6:.1f} MB")


def long_sentences(archives: Path | None, scratch: Path) -> None:
    words = " ".join(harness.training_texts(archives)).split()
    for count in harness.size((5_000, 20_000), (50,)):
        record = write_lines(scratch / "long.jsonl", [json.dumps({"tokens": words[:count]})])
        run = measure("label", record, "--to", "jsonl", "-q")
        report(f"One sentence of {count:,} tokens", f"{run.seconds:.1f} s, {run.megabytes:.0f} MB")


def many_lines(archives: Path | None, scratch: Path) -> None:
    # Short, because what must not add to memory is the number of records.
    texts = [text for text in harness.training_texts(archives) if len(text) <= 40]
    for count in harness.size((10_000, 100_000), (5,)):
        lines = write_lines(scratch / "lines.txt", list(islice(cycle(texts), count)))
        run = measure("label", lines, "--from", "lines", "--to", "jsonl", "-q")
        report(f"{count:,} short lines", f"{run.seconds:.0f} s, {run.megabytes:.0f} MB")


def book(archives: Path | None, scratch: Path) -> None:
    text = "\n\n".join(MASC.read(archives, r"metadata/FULL_MASC/.*\.txt").values())
    run = measure("label", write_lines(scratch / "book.txt", [text]), "--to", "jsonl", "-q")
    words = len(text.split())
    report(
        f"MASC's raw text as one document, {words:,} words",
        f"{run.seconds:.0f} s, {words / run.seconds:,.0f} words/s, {run.megabytes:.0f} MB",
    )


def models(archives: Path | None, scratch: Path) -> None:
    texts = harness.training_texts(archives)[::12]
    for model in harness.models():
        run = min(measure("label", "--text", texts[0], "--model", model) for _ in range(2))
        report(f"{model}, first result", f"{run.first_output:.1f} s, {run.megabytes:.0f} MB")
        rate = harness.command_line_rate(texts, scratch, model)
        report(f"{model}, on every twelfth", f"{rate:.0f} sentences/s")


PARTS = {
    part.__name__: part for part in (startup, throughput, models, long_sentences, many_lines, book)
}

if __name__ == "__main__":
    arguments = harness.start(__doc__, list(PARTS))
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.only:
            PARTS[name](arguments.archives, Path(folder))
