"""A model's card, which states only what is known of its run."""

from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import msgspec

from rolecall.corpora.prepare import REPORT_NAME
from rolecall.evaluation.labelling import Evaluation
from rolecall.runtime.folder import ModelFolder
from rolecall.training.recipe import RECIPE, Card, bundled_tables
from rolecall.training.trainer import Trainer

_EWT = "ewt"
_EWT_CREDIT = (
    f"`{_EWT}` is the English Web Treebank with PropBank's frames, under CC BY-SA 4.0. "
    "rolecall's `NOTICE` credits the people who made and labelled it."
)


def known_card(trainer: Trainer) -> Card:
    """The recipe's card, less any text of a bundled recipe that may not be true of this run.

    That text is known by its words, since users copy those recipes as well as extend them.
    """
    card, bundled = trainer.recipe.card, [t for t in bundled_tables() if "card" in t]
    if _is_as_bundled(trainer, bundled):
        return card
    own = {
        key: text
        for key, text in msgspec.structs.asdict(card).items()
        if all(text != tables["card"].get(key) for tables in bundled)
    }
    if trainer.start and trainer.data.fine_tuning:
        own["summary"] = own.get("summary") or f"Fine-tuned from {_title(trainer.start)}."
    return Card(**own)


def _is_as_bundled(trainer: Trainer, bundled: list[dict[str, Any]]) -> bool:
    """Whether the run has a bundled recipe's pretrained parts, and only our open corpora."""
    plan, recipe = trainer.plan, trainer.recipe
    corpora = [_corpus_name(path) for path in (*plan.data, *plan.unlabelled)]
    if _EWT not in corpora or any(not name or name.startswith("conll") for name in corpora):
        return False
    if trainer.data.fine_tuning or plan.replay or plan.limit:
        return False
    licences = [tables["card"].get("licence") for tables in bundled]
    if any(_licence(parent) not in licences for parent in trainer.parents):
        return False
    named = {key: value for key, value in recipe.model.items() if isinstance(value, str)}
    same = [tables for tables in bundled if tables["card"].get("summary") == recipe.card.summary]
    return any(named.items() <= tables["model"].items() for tables in same)


def card_text(trainer: Trainer, card: Card, evaluation: Evaluation, changes: str | None) -> str:
    recipe, scores, history = trainer.recipe, evaluation.scores, trainer.state.history
    best = max(reversed(history), key=lambda score: score.f1)
    kept = f"those that scored best on dev, from epoch {best.epoch:g}"
    sections = {
        f"# {recipe.name}, version {recipe.version}": card.summary
        or "A semantic role labeller for rolecall. Load it with `rolecall.load(FOLDER)`.",
        "## Data": _data(trainer, card),
        "## Licence": card.licence,
        "## Recipe": (
            f"The `{recipe.system}` system, with every setting in `{RECIPE}`. The weights are "
            + (f"{kept}." if recipe.training.keep == "best" else "the last epoch's.")
        ),
        "## Scores on dev" if trainer.data.has_dev else "## Scores on its training data": (
            f"The exported model on {evaluation.sentence_count:,} sentences, predicates given: "
            f"argument F1 {scores.arguments.f1:.2f}"
            + (f", roleset accuracy {scores.rolesets.value:.2f}." if scores.rolesets.total else ".")
        ),
        "## Before and after fine-tuning": changes,
        "## Known weaknesses": "\n".join(f"- {weakness}" for weakness in card.weaknesses)
        or "None have been recorded.",
    }
    return "\n\n".join(f"{key}\n\n{text.strip()}" for key, text in sections.items() if text) + "\n"


def _data(trainer: Trainer, card: Card) -> str:
    plan, data = trainer.plan, trainer.data
    text = f"{len(data.train):,} training sentences from {_names(*plan.data)}"
    if data.examples:
        text += f", and {len(data.examples):,} further examples"
    if data.soft_labels and trainer.recipe.teaching:
        text += f", with {len(data.soft_labels.sentences):,} sentences model-labelled by a teacher"
        text += f" (text from {_names(*plan.unlabelled)})" if plan.unlabelled else ""
    if plan.replay:
        text += f", with samples of {_names(plan.replay)}"
    elif data.replay:
        text += f", with {len(data.replay):,} bundled sentences that its starting model labelled"
    parts = [f"{text}."]
    for parent in trainer.parents:
        verb = "began from" if parent is trainer.start else "was taught by"
        verb = "was guided by" if parent in trainer.system.guides else verb
        parts.append(f"It {verb} {_title(parent)}.")
    has_ewt = _EWT in map(_corpus_name, filter(None, (*plan.data, plan.replay)))
    return " ".join([*parts, card.data or _EWT_CREDIT * has_ewt])


def _names(*paths: Path) -> str:
    """Without their folders, as a card is for sharing."""
    return ", ".join(f"`{_corpus_name(path) or path.resolve().name}`" for path in paths)


def _title(model: ModelFolder) -> str:
    return f"the model {model.config.name}, version {model.config.version}"


def _corpus_name(path: Path) -> str | None:
    """Of a prepared corpus, whatever its folder is called."""
    return _entry(path / REPORT_NAME, "corpus")


def _licence(model: ModelFolder) -> str | None:
    return _entry(model.path / RECIPE, "card", "licence")


def _entry(path: Path, *keys: str) -> str | None:
    try:
        return str(reduce(getitem, keys, msgspec.json.decode(path.read_bytes())))
    except (OSError, LookupError, TypeError, msgspec.DecodeError):
        return None
