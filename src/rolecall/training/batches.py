"""Each epoch's batches. They depend on the seed and the epoch alone, so a run can resume."""

import math
from collections.abc import Sequence
from random import Random

from rolecall.document import Sentence
from rolecall.systems.system import System, TrainingData
from rolecall.training.noise import add_noise
from rolecall.training.recipe import Recipe


def epoch_batches(
    data: TrainingData, recipe: Recipe, epoch: int, system: System
) -> list[list[Sentence]]:
    schedule, random = recipe.training, Random(f"{recipe.seed} epoch {epoch}")
    own = data.train * max(math.ceil(schedule.least_sentences / len(data.train)), 1)
    sentences = own + _examples(data.examples, schedule.example_share, recipe.seed, epoch)
    if data.soft_labels and recipe.teaching:
        sentences += _examples(
            data.soft_labels.sentences, recipe.teaching.share, recipe.seed, epoch
        )
    if data.replay:
        count = min(round(schedule.replay_ratio * len(own)), len(data.replay))
        sentences += random.sample(data.replay, count)
    noisy = [add_noise(sentence, schedule.noise, random) for sentence in sentences]
    instances = [instance for sentence in noisy for instance in system.instances(sentence)]
    random.shuffle(instances)
    batches: list[list[Sentence]] = [[]]
    for size, sentence in sorted(((system.size(s), s) for s in instances), key=lambda p: p[0]):
        if batches[-1] and system.cost(size) * (len(batches[-1]) + 1) > schedule.batch_size:
            batches.append([])
        batches[-1].append(sentence)
    random.shuffle(batches)
    return batches


def _examples(examples: Sequence[Sentence], share: float, seed: int, epoch: int) -> list[Sentence]:
    """The next share of one shuffled cycle, so that all examples are seen equally often."""
    cycle = Random(seed).sample(examples, len(examples))
    count = round(share * len(cycle))
    return [cycle[position % len(cycle)] for position in range(epoch * count, (epoch + 1) * count)]
