"""What fine-tuning the bundled model on a few hundred sentences gains, and what it forgets.

The sentences are frame-file examples of rolesets that EWT's training set lacks. They come from the
dev and test parts of the `frames` corpus, neither of which the bundled model has seen.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import harness
from harness import ROLECALL, report


def main(archives: Path | None, scratch: Path) -> None:
    ewt, frames = (harness.corpus(name, archives) for name in ("ewt", "frames"))
    known = {
        frame["predicate"].get("roleset")
        for _, sentence in harness.sentences(ewt / "train.jsonl")
        for frame in sentence["frames"]
    }
    own, held_out = scratch / "own.jsonl", scratch / "held-out.jsonl"
    for split, path in (("dev", own), ("test", held_out)):
        lines = [
            line
            for line in (frames / f"{split}.jsonl").read_text("utf-8").splitlines()
            if json.loads(line)["sentences"][0]["frames"][0]["predicate"]["roleset"] not in known
        ]
        harness.write_lines(path, lines)
        report(f"Sentences in {path.stem}", str(len(lines)))

    tuned = scratch / "tuned"
    run = harness.measure("train", "small", "--init", "small", "--data", own, "--out", tuned)
    report("Fine-tuning", f"{run.seconds / 60:.1f} min, {run.megabytes:.0f} MB")
    for name, gold in (("Held-out examples", held_out), ("EWT dev", ewt / "dev.jsonl")):
        before, after = (
            json.loads(subprocess.check_output([*ROLECALL, "evaluate", gold, "-m", m, "--json"]))
            for m in ("small", str(tuned))
        )
        for key in ("f1", "roleset_accuracy"):
            report(f"{name}, {key}", f"{before[key]:.2f} before, {after[key]:.2f} after")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(harness.start(__doc__).archives, Path(folder))
