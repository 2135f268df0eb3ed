"""Preparing each step's batch. On a GPU, other processes do so ahead, or it would mostly wait."""

import gc
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import torch
from torch.utils.data import DataLoader, Dataset

from rolecall.document import Sentence
from rolecall.systems.system import System

_MOST_WORKERS = 6


class Step(NamedTuple):
    seed: int
    """For PyTorch's own draws, such as dropout."""
    prepared: Any
    """None if the batch has nothing to learn from."""


def prepare_step(system: System, batch: Sequence[Sentence], random: Random) -> Step:
    seed = random.getrandbits(63)
    # Noise can lengthen a sentence that only just fitted.
    fitting = [sentence for sentence in batch if system.size(sentence) <= system.max_size]
    return Step(seed, system.prepare(fitting, random) if fitting else None)


def workers_for(system: System, device: torch.device) -> int:
    """Workers share the corpus by forking, which only Linux does safely."""
    if not (system.prepares_arrays and device.type == "cuda" and sys.platform == "linux"):
        return 0
    return min(torch.get_num_threads() - 1, _MOST_WORKERS)


def ahead(prepare: Callable[[int], Step], numbers: range, workers: int) -> Iterable[Step]:
    """The steps of these numbers, in order."""
    if not workers:
        return map(prepare, numbers)
    return DataLoader(
        _Steps(prepare),
        batch_size=None,
        sampler=numbers,
        num_workers=workers,
        collate_fn=lambda step: step,
        worker_init_fn=lambda _: gc.freeze(),  # Or collecting would copy the whole corpus.
        multiprocessing_context="fork",
    )


@dataclass
class _Steps(Dataset[Step]):
    prepare: Callable[[int], Step]

    def __getitem__(self, index: int) -> Step:
        return self.prepare(index)
