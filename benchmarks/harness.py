"""What the benchmarks share: their corpora, and measuring a whole command. For Linux and macOS."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from rolecall.files import data_folder
from rolecall.labeler import usable_cores
from rolecall.runtime.folder import DEFAULT_MODEL, bundled_names

ROLECALL = [sys.executable, "-m", "rolecall"]

Size = TypeVar("Size")


class Run(NamedTuple):
    seconds: float
    first_output: float
    """Seconds until the first byte."""
    megabytes: float
    """Peak resident memory."""


def start(
    description: str | None,
    parts: Sequence[str] = (),
    options: Mapping[str, Mapping[str, Any]] | None = None,
) -> argparse.Namespace:
    """Read the benchmark's arguments, and say what machine this is."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--archives", type=Path, help="a folder to read, in place of downloads")
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    if parts:
        parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    for name, settings in (options or {}).items():
        parser.add_argument(name, **settings)
    arguments = parser.parse_args()
    print(f"{platform.system()}, {processor()}, {usable_cores()} cores", flush=True)
    return arguments


def processor() -> str:
    """Its name, and whether it has VNNI, which about doubles the rate of int8 products."""
    if not (info := Path("/proc/cpuinfo")).is_file():
        return platform.processor()
    name = re.search(r"model name\s*: (.*)", text := info.read_text())
    return f"{name[1] if name else platform.machine()} with{'out' * ('vnni' not in text)} VNNI"


def size(full: Size, tiny: Size) -> Size:
    """The tests run every benchmark with `--tiny`, on corpora of a few sentences."""
    return tiny if "--tiny" in sys.argv else full


def models() -> list[str]:
    return size(list(bundled_names()), [DEFAULT_MODEL])


def corpus(name: str, archives: Path | None) -> Path:
    """The folder of a prepared corpus, which is prepared now if it is not there."""
    folder = data_folder() / name
    if not (folder / "report.json").is_file():
        source = ["--from", str(archives)] if archives else []
        subprocess.run([*ROLECALL, "data", "prepare", name, *source], check=True, stdout=sys.stderr)
    return folder


def sentences(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each sentence of a file of records, with its raw text."""
    with path.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            for sentence in record["sentences"]:
                yield record["text"][sentence["start"] : sentence["end"]], sentence


def training_texts(archives: Path | None) -> list[str]:
    """The raw text of EWT's 12,515 training sentences."""
    return [text for text, _ in sentences(corpus("ewt", archives) / "train.jsonl")]


def write_lines(path: Path, lines: Sequence[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def measure(*arguments: object) -> Run:
    """Run `rolecall`, and drop its output.

    A child's peak memory starts from its parent's, so callers must not hold much themselves.
    """
    started = time.perf_counter()
    with subprocess.Popen([*ROLECALL, *map(str, arguments)], stdout=subprocess.PIPE) as process:
        assert process.stdout
        process.stdout.read(1)
        first_output = time.perf_counter() - started
        while process.stdout.read(1 << 16):
            pass
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"rolecall {arguments[0]} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(time.perf_counter() - started, first_output, usage.ru_maxrss * unit / 1e6)


def command_line_rate(
    texts: Sequence[str],
    scratch: Path,
    model: object = "small",
    options: Sequence[str] = ("--to", "jsonl"),
) -> float:
    """Sentences a second for the whole command, from raw lines."""
    lines = write_lines(scratch / "lines.txt", texts)
    run = measure("label", lines, "--from", "lines", "-q", "--model", model, *options)
    return len(texts) / run.seconds


def report(name: str, value: str) -> None:
    print(f"{name:<52} {value}", flush=True)
