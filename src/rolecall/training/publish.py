"""Turning a finished run into a model folder: weights, configuration and card."""

import shutil
import tempfile
from pathlib import Path

import msgspec

from rolecall.evaluation.labelling import Evaluation, evaluate
from rolecall.labeler import load
from rolecall.runtime import coreference
from rolecall.runtime.folder import CARD, CONFIG, FORMAT_VERSION, Config, checksum
from rolecall.training.card import card_text, known_card
from rolecall.training.recipe import RECIPE
from rolecall.training.report import compare
from rolecall.training.trainer import Trainer

HISTORY = "history.json"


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
    recipe = msgspec.structs.replace(trainer.recipe, card=known_card(trainer))
    # A model already in `out` is replaced only by one that has loaded and labelled.
    with tempfile.TemporaryDirectory(dir=out, prefix=".export-") as name:
        staged = Path(name)
        settings = msgspec.to_builtins(trainer.system.export(staged, trainer.data))
        if trainer.start and trainer.data.fine_tuning:
            # The head for entities reads the encoder's states, which fine-tuning hardly moves.
            for file in trainer.start.config.sha256.keys() & coreference.FILES:
                shutil.copyfile(trainer.start.file(file), staged / file)
        checksums = {path.name: checksum(path) for path in sorted(staged.iterdir())}
        config = Config(
            FORMAT_VERSION,
            recipe.system,
            recipe.name,
            recipe.version,
            settings,
            checksums,
            recipe.language,
        )
        whole_recipe = msgspec.structs.replace(recipe, model=msgspec.to_builtins(recipe.settings()))
        described = {CONFIG: config, RECIPE: whole_recipe, HISTORY: History.of(trainer)}
        for file, content in described.items():
            (staged / file).write_bytes(msgspec.json.format(msgspec.json.encode(content)) + b"\n")
        scores = evaluate(load(staged), trainer.data.dev)
        changes = None
        if trainer.start and trainer.data.fine_tuning:
            report = compare(trainer.start, staged, trainer.data)
            changes = report.table
            for line in report.lines():
                trainer.observer.message(line)
        (staged / CARD).write_text(card_text(trainer, recipe.card, scores, changes), "utf-8")
        for path in sorted(staged.iterdir(), key=lambda path: path.name == CONFIG):
            path.replace(out / path.name)
    return scores
