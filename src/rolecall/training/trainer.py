"""The training loop that every system shares."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import torch

from rolecall.document import Sentence
from rolecall.errors import InputError, RolecallError
from rolecall.runtime.folder import ModelFolder
from rolecall.training.batches import epoch_batches
from rolecall.training.checkpoint import Checkpoints, DevScore, RunState
from rolecall.training.data import DataPlan, digest
from rolecall.training.fine_tuning import is_fine_tuning, tuning_recipe, with_own_replay
from rolecall.training.preparing import Step, ahead, prepare_step, workers_for
from rolecall.training.recipe import Recipe, Schedule
from rolecall.training.teaching import Teacher
from rolecall.training.validation import answers, gold_of, scores_of

CHECKPOINT_FOLDER = "checkpoints"

_CHECKPOINT_SECONDS = 120
_LEAST_PROGRESS_BETWEEN_SCORES = 0.025
# A small corpus has many short epochs under a time limit, and scoring eats into that time.
_LEAST_TIMED_PROGRESS_BETWEEN_SCORES = 0.1
# Scoring takes little of the time once this many sentences are trained on for each one of dev.
_TRAINED_FOR_EACH_SCORED = 4
_SECONDS_TO_FINISH = 30


@dataclass(frozen=True)
class Observer:
    """Hears how a run is going."""

    message: Callable[[str], None] = lambda text: None
    step: Callable[[float, str], None] = lambda progress, status: None


def rate_factor(schedule: Schedule, progress: float, step: int = 1) -> float:
    """The share of the peak learning rate: a rise, a plateau, then a fall to zero."""
    if schedule.warmup_steps:
        return min(step / schedule.warmup_steps, math.sqrt(schedule.warmup_steps / step))
    epoch = progress * schedule.epochs
    rising = epoch / schedule.warmup_epochs if schedule.warmup_epochs else 1
    falling = (schedule.epochs - epoch) / schedule.decay_epochs if schedule.decay_epochs else 1
    return max(min(rising, 1, falling), 0)


class Trainer:
    """One run of a recipe, which goes on from the checkpoint in `out` if there is one."""

    def __init__(
        self,
        recipe: Recipe,
        plan: DataPlan,
        out: Path,
        *,
        init: str | None = None,
        teacher: Teacher | None = None,
        max_minutes: float | None = None,
        device: str = "cpu",
        observer: Observer | None = None,
    ) -> None:
        self._started = time.monotonic()
        if device == "cuda" and not torch.cuda.is_available():
            raise RolecallError(
                "PyTorch finds no CUDA device; install a CUDA build of torch, or use --device cpu"
            )
        if recipe.teaching and not teacher:
            raise InputError("this recipe distils a teacher; name one, as in --teacher base")
        if (teacher or plan.unlabelled) and not recipe.teaching:
            raise InputError("--teacher and --unlabelled need a recipe with a [teaching] table")
        if recipe.teaching and recipe.teaching.choose == "doubted" and init is None:
            raise InputError('teaching.choose = "doubted" needs a student to ask; add --init')
        self._teacher = teacher
        self.start = None if init is None else ModelFolder.find(init)
        if self.start:
            _check_start(recipe, self.start, out)
        self.parents = ([self.start] if self.start else []) + (teacher.folders if teacher else [])
        tuned = self.start if is_fine_tuning(recipe, init) else None
        if tuned:
            recipe = tuning_recipe(recipe, tuned)
        self.recipe, self.observer = recipe, observer or Observer()
        self._device = torch.device(device)
        self._budget = None
        if max_minutes is not None:
            self._budget = max(60 * max_minutes - _SECONDS_TO_FINISH, 45 * max_minutes)

        self.plan, cache = plan, out / CHECKPOINT_FOLDER
        self.data = plan.load(self.observer.message, recipe.language, fine_tuning=tuned is not None)
        if teacher and recipe.teaching:
            most = recipe.teaching.most_sentences
            student = self.start if recipe.teaching.choose == "doubted" else None
            self.data = teacher.teach(self.data, cache, self.observer.message, most, student)
        elif tuned and recipe.training.own_replay and not plan.replay:
            self.data = with_own_replay(self.data, tuned, device, cache)
        torch.manual_seed(recipe.seed)
        self.system = recipe.system_class()(recipe.settings(), self.data, self.start)
        self.system.to(self._device)
        self.parents += self.system.guides
        self._optimiser = self.system.optimiser()
        self._peak_rates = [
            g["lr"] * recipe.training.rate_scale for g in self._optimiser.param_groups
        ]
        self._checkpoints = Checkpoints(cache, self.system, self._optimiser)
        self.state: RunState = self._checkpoints.resume(self._settings(plan.limit, max_minutes))
        self._started -= self.state.seconds
        self._adapt_sentences()
        self._dev = gold_of(self.data.dev)

    def _settings(self, limit: int | None, max_minutes: float | None) -> dict[str, Any]:
        model = msgspec.to_builtins(self.recipe.settings())
        model.pop("decoding", None)  # It shapes no weight, so it can be tuned on a finished run.
        return {
            "system": self.recipe.system,
            "seed": self.recipe.seed,
            "model": model,
            "training": msgspec.to_builtins(self.recipe.training),
            "--data": digest(self.data),
            "--init": self.start and self.start.config.sha256,
            "--teacher": self._teacher and self._teacher.identity,
            "teaching": msgspec.to_builtins(self.recipe.teaching),
            "--limit": limit,
            "--max-minutes": max_minutes,
        }

    def _fits(self, sentence: Sentence) -> bool:
        return self.system.size(sentence) <= self.system.max_size

    def _adapt_sentences(self) -> None:
        examples = self.data.examples if self.recipe.training.example_share else []
        groups = [self.data.train, examples, self.data.replay]
        train, examples, replay = kept = [
            [self.system.adapt(sentence) for sentence in group if self._fits(sentence)]
            for group in groups
        ]
        if not any(sentence.frames for sentence in train):
            raise InputError("no labelled training sentence is short enough for this system")
        if dropped := sum(map(len, groups)) - sum(map(len, kept)):
            self.observer.message(f"Left out {dropped} sentences that are too long to train on.")
        self.data = replace(self.data, train=train, examples=examples, replay=replay)

    def fit(self) -> None:
        """Train to the end of the schedule, and leave the system with the weights to export."""
        state = self.state
        if state.progress > 0:
            self.observer.message(f"Resuming at {state.progress:.0%} of the schedule.")
        self._saved_at = self._fit_started = time.monotonic()
        self._progress_before = state.progress
        while state.progress < 1:
            self._run_epoch()
        if self.recipe.training.keep == "best":
            self._checkpoints.restore_best()
        self.system.eval()

    def _run_epoch(self) -> None:
        state = self.state
        batches = epoch_batches(self.data, self.recipe, state.epoch, self.system)
        self.system.train()
        losses = []
        for step in ahead(
            lambda number: self._prepare(batches[number], number),
            range(state.batch, len(batches)),
            workers_for(self.system, self._device),
        ):
            losses.append(self._learn(step, self._progress(state.batch + 0.5, len(batches))))
            state.batch += 1
            state.progress = self._progress(state.batch, len(batches))
            if state.progress >= 1 or state.batch == len(batches):
                break
            if time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS:
                self._save()
            recent = losses[-50:]
            status = f"epoch {state.epoch + 1}, loss {sum(recent) / len(recent):.3f}"
            self.observer.step(state.progress, status)
        epochs_done = state.epoch + state.batch / len(batches)
        state.epoch, state.batch = state.epoch + 1, 0
        if self._dev_is_due():
            self._score_dev(epochs_done)
            patience = self.recipe.training.patience
            if patience and state.progress < 1 and state.epochs_without_gain >= patience:
                self.observer.message(f"Stopping: dev has not improved for {patience} epochs.")
                state.progress = 1
            self._save()

    def _dev_is_due(self) -> bool:
        state, schedule, timed = self.state, self.recipe.training, self._budget is not None
        if schedule.keep == "last" and not schedule.patience:
            return state.progress >= 1  # Nothing depends on the scores before then.
        gap = _LEAST_TIMED_PROGRESS_BETWEEN_SCORES if timed else _LEAST_PROGRESS_BETWEEN_SCORES
        epochs = state.epoch - (state.history[-1].epoch if state.history else 0)
        trained, scored = epochs * len(self.data.train), len(self._dev)
        return state.progress >= min(state.scored_at + gap, 1) or (
            trained >= _TRAINED_FOR_EACH_SCORED * scored
        )

    def _progress(self, batches_done: float, batches: int) -> float:
        if self._budget is None:
            return (self.state.epoch + batches_done / batches) / self.recipe.training.epochs
        left = self._started + self._budget - self._fit_started
        spent = (time.monotonic() - self._fit_started) / left if left > 0 else 1
        return 1.0 if spent >= 1 else self._progress_before + (1 - self._progress_before) * spent

    def _step(self, batch: list[Sentence], progress: float) -> float:
        return self._learn(self._prepare(batch, self.state.batch), progress)

    def _prepare(self, batch: list[Sentence], number: int) -> Step:
        random = Random(f"{self.recipe.seed} step {self.state.epoch} {number}")
        return prepare_step(self.system, batch, random)

    def _learn(self, step: Step, progress: float) -> float:
        schedule = self.recipe.training
        torch.manual_seed(step.seed)
        self.state.steps += 1
        for group, peak in zip(self._optimiser.param_groups, self._peak_rates, strict=True):
            group["lr"] = peak * rate_factor(schedule, progress, self.state.steps)
        if step.prepared is None:
            return 0.0
        with self._precision():
            loss = self.system.prepared_loss(step.prepared) / schedule.batch_size
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.system.parameters(), schedule.gradient_norm)
        self._optimiser.step()
        self._optimiser.zero_grad()
        if not math.isfinite(value := loss.item()):  # Read last, since it waits for a GPU.
            raise RolecallError("the loss is no longer finite; lower the recipe's learning rates")
        return value

    def _precision(self) -> torch.autocast:
        wanted = self.recipe.training.precision
        if self._device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        enabled = native if wanted == "auto" else wanted == "bfloat16"
        return torch.autocast(self._device.type, torch.bfloat16, enabled)

    def _score_dev(self, epoch: float) -> None:
        history, system = self.state.history, self.system
        annotator = system.eval().annotator()
        whole = [(text, sentence) for text, sentence in self._dev if not sentence.partial]
        with self._precision():
            scores = scores_of(self._dev, answers(annotator, self._dev, given=True))
            found = answers(annotator, whole, given=False) if system.finds_predicates else []
        score = DevScore(round(epoch, 2), scores.arguments.f1, scores.rolesets.value)
        line = f"Epoch {score.epoch:g}: dev F1 {score.f1:.2f}, rolesets {scores.rolesets.value:.2f}"
        if found:
            f1 = score.predicate_f1 = scores_of(whole, found).predicates.f1
            line += f", predicates {f1:.2f}"
            if system.detector_weights and all(f1 >= (old.predicate_f1 or 0) for old in history):
                self._checkpoints.save_best_detector(system.detector_weights)
        if self.recipe.training.keep == "best" and all(score.f1 >= old.f1 for old in history):
            self._checkpoints.save_best()
            line += " (best)"
        history.append(score)
        self.state.scored_at = self.state.progress
        self.observer.message(line)

    def _save(self) -> None:
        self.state.seconds = time.monotonic() - self._started
        self.state.threads = torch.get_num_threads()
        self._checkpoints.save(self.state)
        self._saved_at = time.monotonic()


def _check_start(recipe: Recipe, start: ModelFolder, out: Path) -> None:
    if start.config.system != recipe.system:
        raise InputError(f"{start.path} is a {start.config.system} model, not {recipe.system}")
    if start.path.resolve() == out.resolve():
        raise InputError("--out is the folder of --init, whose model would be lost; choose another")
