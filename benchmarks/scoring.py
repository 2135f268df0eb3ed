"""Time and memory of `rolecall score` and `rolecall convert`, at 50,000 and 500,000 predicates."""

import math
import subprocess
import tempfile
from pathlib import Path

import harness
from harness import ROLECALL, measure, report

SIZES = harness.size({"conll05": (50_000, 500_000), "conll09": (50_000,)}, {"conll05": (50,)})


def main(archives: Path | None, scratch: Path) -> None:
    dev = harness.corpus("ewt", archives) / "dev.jsonl"
    predicates = sum(len(sentence["frames"]) for _, sentence in harness.sentences(dev))
    labelled = scratch / "labelled.jsonl"
    measure("label", dev, "--predicates", "given", "-q", "-o", labelled)
    for form, sizes in SIZES.items():
        once = [
            subprocess.check_output(
                [*ROLECALL, "convert", path, "--to", form], stderr=subprocess.DEVNULL
            )
            for path in (dev, labelled)
        ]
        files = [scratch / f"{name}.{form}" for name in ("gold", "predicted")]
        for size in sizes:
            copies = math.ceil(size / predicates)
            for file, content in zip(files, once, strict=True):
                with file.open("wb") as stream:
                    stream.writelines([content] * copies)
            for name, arguments in (("score", files), ("convert", files[:1])):
                run = measure(name, *arguments)
                report(
                    f"{name}, {form}, {copies * predicates:,} predicates",
                    f"{run.seconds:.1f} s, {run.megabytes:.0f} MB",
                )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(harness.start(__doc__).archives, Path(folder))
