"""The speed and memory of a training step, for each published system."""

import resource
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path

import harness
from harness import report

SYSTEMS = ("dependency-lstm", "highway", "lisa", "features")
STEPS = harness.size({"cpu": 30, "paper": 4}, {"cpu": 1})


def measure(system: str, preset: str, corpus: Path) -> None:
    from rolecall.training.batches import epoch_batches
    from rolecall.training.data import DataPlan
    from rolecall.training.recipe import load_recipe
    from rolecall.training.timing import time_steps
    from rolecall.training.trainer import Trainer

    with tempfile.TemporaryDirectory() as out:
        trainer = Trainer(load_recipe(system, preset), DataPlan([corpus]), Path(out))
        batches = epoch_batches(trainer.data, trainer.recipe, 0, trainer.system)
        # The batch of the longest sentences sets the peak of memory.
        trainer._step(max(batches, key=lambda batch: sum(len(s.tokens) for s in batch)), 0.5)
        speed = time_steps(trainer, STEPS[preset]).tokens_a_second
    unit = 1 if sys.platform == "darwin" else 1024
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
    report(f"{system}, {preset} preset", f"{speed:,.0f} tokens/s, {megabytes:,.0f} MB")


if __name__ == "__main__":
    arguments = harness.start(__doc__, SYSTEMS)
    ewt = harness.corpus("ewt", arguments.archives)
    for name in arguments.only:
        for size in STEPS:
            # A process of its own, so that each has its own peak of memory.
            process = get_context("spawn").Process(target=measure, args=(name, size, ewt))
            process.start()
            process.join()
            if process.exitcode:
                raise SystemExit(f"{name} failed")
