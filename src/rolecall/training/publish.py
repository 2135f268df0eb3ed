"""Turning a finished run into a model folder: weights, configuration and card."""

import tempfile
from pathlib import Path

import msgspec

from rolecall.evaluation.labelling import Evaluation, evaluate
from rolecall.labeler import load
from rolecall.runtime.folder import CARD, CONFIG, FORMAT_VERSION, Config, checksum
from rolecall.training.trainer import Trainer

RECIPE, HISTORY = "recipe.json", "history.json"


class History(msgspec.Struct, omit_defaults=True):
    minutes: float
    threads: int
    dev_f1: list[float]
    """Each time that dev was scored."""
    predicate_f1: list[float] = []
    """Likewise, for a system whose predicates are scored."""

    @classmethod
    def of(cls, trainer: Trainer) -> "History":
        state = trainer.state
        scores = [round(score.f1, 2) for score in state.history]
        found = [round(s.predicate_f1, 2) for s in state.history if s.predicate_f1 is not None]
        return cls(round(state.seconds / 60, 1), state.threads, scores, found)


def publish(trainer: Trainer, out: Path) -> Evaluation:
    """Export the system into `out`, and return the exported model's scores on dev."""
    recipe = trainer.recipe
    # A model already in `out` is replaced only by one that has loaded and labelled.
    with tempfile.TemporaryDirectory(dir=out, prefix=".export-") as name:
        staged = Path(name)
        settings = msgspec.to_builtins(trainer.system.export(staged, trainer.data))
        checksums = {path.name: checksum(path) for path in sorted(staged.iterdir())}
        config = Config(
            FORMAT_VERSION, recipe.system, recipe.name, recipe.version, settings, checksums
        )
        whole_recipe = msgspec.structs.replace(recipe, model=msgspec.to_builtins(recipe.settings()))
        described = {CONFIG: config, RECIPE: whole_recipe, HISTORY: History.of(trainer)}
        for file, content in described.items():
            (staged / file).write_bytes(msgspec.json.format(msgspec.json.encode(content)) + b"\n")
        scores = evaluate(load(staged), trainer.data.dev)
        (staged / CARD).write_text(_card(trainer, scores), "utf-8")
        for path in sorted(staged.iterdir(), key=lambda path: path.name == CONFIG):
            path.replace(out / path.name)
    return scores


def _card(trainer: Trainer, evaluation: Evaluation) -> str:
    recipe, data, scores = trainer.recipe, trainer.data, evaluation.scores
    best = max(reversed(trainer.state.history), key=lambda score: score.f1)
    examples = f" and {len(data.examples):,} further examples" if data.examples else ""
    if data.lessons:
        examples += f", with {len(data.lessons.sentences):,} sentences model-labelled by a teacher"
    sections = {
        f"# {recipe.name}, version {recipe.version}": recipe.card.summary
        or "A semantic role labeller for rolecall. Load it with `rolecall.load(FOLDER)`.",
        "## Data": f"{len(data.train):,} training sentences{examples}. {recipe.card.data}",
        "## Licence": recipe.card.licence,
        "## Recipe": (
            f"The `{recipe.system}` system, with every setting in `{RECIPE}`. The weights are "
            f"those that scored best on dev, from epoch {best.epoch:g}."
        ),
        "## Scores on dev": (
            f"The exported model on {evaluation.sentence_count:,} sentences, predicates given: "
            f"argument F1 {scores.arguments.f1:.2f}"
            + (f", roleset accuracy {scores.rolesets.value:.2f}." if scores.rolesets.total else ".")
        ),
        "## Known weaknesses": "\n".join(f"- {weakness}" for weakness in recipe.card.weaknesses)
        or "None have been recorded.",
    }
    return "\n\n".join(f"{title}\n\n{text.strip()}" for title, text in sections.items()) + "\n"
