"""What depth and width are worth: prune the encoder, retrain briefly, then score and time it."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
from harness import ROLECALL, report

START, RUNS = Path("runs/first"), Path("runs/depths")
"""`rolecall train small --out runs/first` makes the first. Runs found in the second are kept."""

SHAPES = ((12, 1536), (9, 1536), (8, 1536), (7, 1536), (6, 1536), (12, 768))
SCHEDULE = ("epochs=1", "warmup_epochs=0.1", "decay_epochs=0.9", "batch_size=750", "rate_scale=0.5")


def pruned(layers: int, width: int, ewt: Path) -> Path:
    out = RUNS / f"{layers}x{width}"
    if not (out / "config.json").is_file():
        changes = [f"model.layers={layers}", f"model.feed_forward_width={width}"]
        changes += [f"fine_tuning.{change}" for change in SCHEDULE]
        command = ["train", "small", "--init", START, "--data", ewt, "--limit", 5000, "--out", out]
        command += [f"--set={change}" for change in changes]
        subprocess.run([*ROLECALL, *map(str, command)], check=True, stdout=sys.stderr)
    return out


if __name__ == "__main__":
    archives = harness.start(__doc__).archives
    ewt, texts = harness.corpus("ewt", archives), harness.training_texts(archives)[::2]
    for shape, model in [(shape, pruned(*shape, ewt)) for shape in SHAPES]:
        command = [*ROLECALL, "evaluate", str(ewt / "dev.jsonl"), "--model", str(model), "--json"]
        f1 = json.loads(subprocess.check_output(command))["f1"]
        with tempfile.TemporaryDirectory() as scratch:
            rate = harness.command_line_rate(texts, Path(scratch), model)
        report("{} layers, {} neurons".format(*shape), f"dev F1 {f1:.1f}, {rate:.0f} sentences/s")
