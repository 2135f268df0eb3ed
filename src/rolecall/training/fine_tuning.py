"""Adjusting a trained model to a little new data, without its forgetting the rest."""

from dataclasses import replace
from pathlib import Path

import msgspec
import torch

from rolecall.corpora.corpus import fingerprint, sentences_of
from rolecall.document import Document
from rolecall.lang.languages import language_named
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.system import TrainingData
from rolecall.training.recipe import Recipe
from rolecall.training.teaching import Teacher

_TEXTS = {path.stem: path for path in (Path(__file__).parent / "replay").glob("*.txt")}
_UNSEEN_PARTS = 8


def is_fine_tuning(recipe: Recipe, init: str | None) -> bool:
    """A run from a trained model fine-tunes it, unless its recipe distils a teacher into it."""
    return init is not None and recipe.teaching is None


def tuned_name(recipe: Recipe) -> str:
    return f"{recipe.name}-tuned"


def tuning_recipe(recipe: Recipe, start: ModelFolder) -> Recipe:
    return msgspec.structs.replace(
        recipe,
        name=tuned_name(recipe),
        training=recipe.fine_tuning or recipe.training,
        language=start.config.language,
    )


def bundled_text(language: str) -> tuple[list[Document], list[Document]]:
    """Sentences to replay, and others that are kept back to show what was forgotten."""
    lines = _TEXTS[language].read_text("utf-8").splitlines() if language in _TEXTS else []
    replayed = [Document(line, language_named(language).segment(line)) for line in lines]
    unseen = replayed[::_UNSEEN_PARTS]
    del replayed[::_UNSEEN_PARTS]
    return replayed, unseen


def with_own_replay(
    data: TrainingData, start: ModelFolder, device: str, cache: Path
) -> TrainingData:
    """Replay the bundled text, with the starting model's own labels and doubts."""
    corrected = set(map(fingerprint, data.train))
    replayed, _ = bundled_text(start.config.language)
    text = [s for s in sentences_of(replayed) if fingerprint(s) not in corrected]
    teacher = Teacher([str(start.path)], torch.get_num_threads(), device)
    labels = teacher.label(text, [], cache, lambda _: None)
    return replace(data, replay=labels.sentences, soft_labels=labels)
