"""How long training takes, from a sample of its steps."""

import time
from collections.abc import Callable
from typing import NamedTuple

from rolecall.training.batches import epoch_batches
from rolecall.training.trainer import Trainer


class Pace(NamedTuple):
    tokens_a_second: float
    minutes: float
    """For the whole schedule, without scoring on dev."""


def time_steps(
    trainer: Trainer, steps: int, clock: Callable[[], float] = time.perf_counter
) -> Pace:
    """This changes the weights in memory, and saves nothing."""
    batches = epoch_batches(trainer.data, trainer.recipe, 0, trainer.system)
    sample = batches[:steps]
    trainer.system.train()
    for _ in range(2):  # The first pass compiles kernels and fills caches, as a first epoch does.
        started = clock()
        for batch in sample:
            trainer._step(batch, 0.5)
        seconds = max(clock() - started, 1e-9)
    tokens = sum(len(sentence.tokens) for batch in sample for sentence in batch)
    all_steps = len(batches) * trainer.recipe.training.epochs
    return Pace(tokens / seconds, seconds / len(sample) * all_steps / 60)
