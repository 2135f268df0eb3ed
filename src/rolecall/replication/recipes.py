"""Each run's recipe: the preset, the experiment's own settings, and then the user's."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from rolecall.errors import InputError
from rolecall.replication.catalogue import EXPERIMENTS
from rolecall.replication.design import CPU, Run
from rolecall.training.recipe import Recipe, load_recipe

_VECTOR_FILES = ("vectors", "sense_vectors")


@dataclass(frozen=True)
class Recipes:
    changes: Sequence[str]
    """To every recipe. One that begins `NAME:` is only for the recipe or the run of that name."""
    vectors: Path | None

    def check(self, runs: Iterable[Run]) -> None:
        """Refuse any change that one of the runs, or the run that it names, cannot take."""
        if self.vectors and not self.vectors.expanduser().is_file():
            raise InputError(f"{self.vectors}: there is no such file of vectors")
        listed = (r for e in EXPERIMENTS.values() for one in e.labellings for r in one.all_runs)
        planned = [run for run in runs if not run.is_bundled]
        named = {n: run for run in (*listed, *planned) if not run.is_bundled for n in _names(run)}
        for run in planned:
            self.of(run)
        for scope in {scope for scope, _ in map(_scoped, self.changes) if scope is not None}:
            if scope not in named:
                names = ", ".join(sorted({run.family for run in named.values()}))
                raise InputError(f"--set names no recipe or run {scope!r}; choose from {names}")
            if not any(scope in _names(run) for run in planned):
                Recipes([c for c in self.changes if _scoped(c)[0]], None).of(named[scope])

    def of(self, run: Run) -> Recipe:
        scoped = list(map(_scoped, self.changes))
        shared = [change for scope, change in scoped if scope in (None, run.model)]
        own = [change for scope, change in scoped if scope in _names(run) - {run.model}]
        defaults = (*run.variant.changes, *run.shortcut.changes)
        changes = [*defaults, *shared, *run.ablation.changes, *own]
        recipe = load_recipe(run.model, run.preset or CPU, changes)
        recipe.seed += run.seed
        if self.vectors:
            settings = msgspec.structs.asdict(recipe.settings())
            recipe.model.setdefault("vectors", str(self.vectors))
            if settings.get("sense_vectors", "") is None:
                recipe.model["sense_vectors"] = recipe.model["vectors"]
                recipe.model["sense_vector_width"] = settings["vector_width"]
        return recipe

    def differences(self, run: Run, stored: dict[str, Any]) -> Iterator[str]:
        """How a recipe that `described` gave differs from the one that the run would get."""
        then, now = map(described, (msgspec.convert(stored, Recipe), self.of(run)))
        for recipe in (then, now):  # The same vectors may be in a file of another name.
            recipe["model"] |= {key: bool(recipe["model"].get(key)) for key in _VECTOR_FILES}
        if then["seed"] != now["seed"]:
            yield "seed"
        for table in ("model", "training"):
            yield from (
                f"{table}.{k}" for k, value in now[table].items() if then[table][k] != value
            )


def described(recipe: Recipe) -> dict[str, Any]:
    """With every setting, and no folders, which mean nothing on another machine."""
    settings = msgspec.to_builtins(recipe.settings())
    settings |= {key: Path(settings[key]).name for key in _VECTOR_FILES if settings.get(key)}
    whole: dict[str, Any] = msgspec.to_builtins(recipe)
    return whole | {"model": settings}


def _names(run: Run) -> set[str]:
    return {run.model, run.family, run.name}


def _scoped(change: str) -> tuple[str | None, str]:
    if ":" not in change.partition("=")[0]:
        return None, change
    scope, _, rest = change.partition(":")
    return scope, rest
