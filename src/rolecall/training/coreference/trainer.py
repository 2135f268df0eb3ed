"""Fitting the coreference head, and keeping the weights that do best on dev."""

import copy
import time
from collections.abc import Sequence
from random import Random
from statistics import fmean

import msgspec
import numpy as np
import torch

from rolecall.entities.chains import LikelyAntecedents, Links, resolve
from rolecall.entities.features import OVERLAP, trait_vocabulary
from rolecall.entities.linking import Thresholds
from rolecall.entities.naming import Types
from rolecall.evaluation.scoring.coreference import TITLES, CoreferenceScores
from rolecall.runtime.coreference import HeadDescription
from rolecall.systems.coreference.network import CoreferenceNetwork, CoreferenceSettings
from rolecall.training.coreference.batches import (
    Block,
    blocks_of,
    epoch_batches,
    loss,
    run,
    type_weights,
)
from rolecall.training.coreference.examples import Example
from rolecall.training.recipe import Recipe
from rolecall.training.trainer import Observer, rate_factor

_CHECKS = (0.6, 0.8, 0.9, 1.0)
"""The shares of the run after which dev is scored."""
_DEV_BLOCKS = 64


class HeadTrainer:
    def __init__(
        self, recipe: Recipe, train: Sequence[Example], dev: Sequence[Example], device: str
    ) -> None:
        torch.manual_seed(recipe.seed)
        self.recipe, self.dev = recipe, dev
        self.settings = settings = msgspec.convert(recipe.model, CoreferenceSettings)
        traits = trait_vocabulary((m for one in train for m in one.mentions), settings.fewest)
        types = sorted({kind for one in train for kind in one.types if kind})
        whole = msgspec.structs.replace(recipe, model=msgspec.to_builtins(settings))
        self.description = HeadDescription(traits, types, Thresholds(), msgspec.to_builtins(whole))
        numbers = {trait: number for number, trait in enumerate(traits)}
        self._train = [block for one in train for block in blocks_of(one, numbers, types, device)]
        self._dev = [block for one in dev for block in blocks_of(one, numbers, types, device)]
        self._weights = type_weights(self._train, len(types) or 1)
        width = train[0].states.shape[1]
        self.network = CoreferenceNetwork(settings, width, len(traits), len(types) or 1).to(device)
        sample = torch.cat([block.states[:32] for block in self._train]).float()
        self.network.mean[:] = sample.mean(0)
        self.network.scale[:] = 1 / (sample.std(0, correction=0) + 0.01)

    def fit(self, observer: Observer, seconds: float | None) -> CoreferenceScores:
        """Follow the schedule in its epochs, or faster if that would take more than `seconds`."""
        schedule, settings, network = self.recipe.training, self.settings, self.network
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=settings.weight_decay)
        random, began, checks = Random(self.recipe.seed), time.monotonic(), list(_CHECKS)
        kept: list[tuple[CoreferenceScores, dict[str, torch.Tensor]]] = []
        for epoch in range(schedule.epochs):
            batches = epoch_batches(self._train, schedule.batch_size, random)
            for number, batch in enumerate(batches):
                done = (epoch + (number + 0.5) / len(batches)) / schedule.epochs
                done = max(done, (time.monotonic() - began) / seconds) if seconds else done
                rate = settings.rate * schedule.rate_scale * rate_factor(schedule, done)
                optimiser.param_groups[0]["lr"] = rate
                optimiser.zero_grad()
                (
                    loss(network.train(), batch, settings, self._weights) / schedule.batch_size
                ).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), schedule.gradient_norm)
                optimiser.step()
                observer.step(min(done, 1), f"epoch {epoch + 1}")
                is_over = done >= 1 or (epoch + 1 == schedule.epochs and batch is batches[-1])
                if is_over or done >= checks[0]:
                    checks = [check for check in checks if check > done]
                    kept.append((self.score(), copy.deepcopy(network.state_dict())))
                    observer.message(f"Epoch {epoch + 1}, on dev: {summary(kept[-1][0])}")
                if is_over:
                    scores, weights = (
                        kept[-1]
                        if schedule.keep == "last"
                        else max(kept, key=lambda k: _merit(k[0]))
                    )
                    network.load_state_dict(weights)
                    return scores
        raise AssertionError("the last batch ends the run")

    def score(self) -> CoreferenceScores:
        scores, thresholds = CoreferenceScores(), self.description.thresholds
        for example, links in zip(self.dev, self._links(self._dev), strict=True):
            labelled = example.labelled
            labelled.entities = resolve(labelled, example.mentions, links, thresholds)
            scores.add(example.gold, labelled)
        return scores

    @torch.no_grad()
    def _links(self, blocks: list[Block]) -> list[Links]:
        found: list[Links] = []
        for start in range(0, len(blocks), _DEV_BLOCKS):
            batch = blocks[start : start + _DEV_BLOCKS]
            lengths = [len(block.states) for block in batch]
            outputs = (part.cpu().split(lengths) for part in run(self.network.eval(), batch)[:2])
            for block, types, links in zip(batch, *outputs, strict=True):
                new = slice(OVERLAP if block.first else 0, None)
                candidates = block.antecedents[new].cpu().numpy()
                own = links[new, : 1 + candidates.shape[1]]  # A longer block has more candidates.
                antecedents = list(LikelyAntecedents(candidates, own.numpy(), block.first))
                chances = types[new].exp().numpy()
                if block.first:
                    before = found.pop()
                    antecedents = [*before.antecedents, *antecedents]
                    chances = np.concatenate([before.types.probabilities, chances])
                found.append(Links(antecedents, Types(self.description.types, chances)))
        return found


def _merit(scores: CoreferenceScores) -> float:
    pronouns = scores.rightly_named.value * scores.named.value / 100
    return fmean([scores.chains.f1, pronouns, scores.gap.f1])


def summary(scores: CoreferenceScores) -> str:
    figures = scores.to_dict()
    known = [f"{title}: {figures[k]:.1f}" for k, title in TITLES.items() if figures[k] is not None]
    return "; ".join(known) or "no chains to score"
