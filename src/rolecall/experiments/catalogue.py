"""Every experiment: the models that it trains, and what each row of its table labels."""

import math
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rolecall.evaluation import Predicates


class Run(Struct, frozen=True):
    name: str
    recipe: str
    changes: tuple[str, ...] = ()
    limit: int | None = None


class Labelling(Struct, frozen=True):
    """One model, or an ensemble, on one corpus."""

    runs: tuple[Run, ...]
    corpus: str = "ewt/dev"
    predicates: Predicates = "given"
    constraints: tuple[tuple[str, float], ...] = ()

    @property
    def name(self) -> str:
        parts = ["+".join(run.name for run in self.runs), self.corpus.replace("/", "-")]
        parts += [self.predicates, *(f"{name}={value:g}" for name, value in self.constraints)]
        return ".".join(parts)


class Row(Struct, frozen=True):
    title: str
    labelling: Labelling
    inside: bool = False
    """Count a head as right anywhere inside a gold span of its role."""


class Experiment(Struct, frozen=True):
    rows: tuple[Row, ...]
    columns: tuple[Literal["change", "curve", "structure"], ...] = ()
    """What the table has besides scores. A change is against the first row."""


_DEPENDENCY, _HIGHWAY = Run("dependency-lstm", "dependency-lstm"), Run("highway", "highway")
_SECOND_HIGHWAY = Run("highway-seed-1", "highway", ("seed=1",))
_SHORT_SCHEDULE, _SHORT_SENTENCES = ("training.epochs=5", "training.decay_epochs=3"), 3000


def _ablations(recipe: str, changes: dict[str, str]) -> tuple[Row, ...]:
    whole = Run(f"{recipe}-short", recipe, _SHORT_SCHEDULE, _SHORT_SENTENCES)
    runs = {"The whole model": whole}
    for title, change in changes.items():
        name = f"{whole.name}-no-{change.partition('=')[0]}"
        runs[title] = replace(whole, name=name, changes=(*whole.changes, f"model.{change}"))
    return tuple(Row(title, Labelling((run,))) for title, run in runs.items())


def _decoded(title: str, **penalties: float) -> Row:
    return Row(title, Labelling((_HIGHWAY,), constraints=tuple(penalties.items())))


EXPERIMENTS = {
    "dependency-domains": Experiment(
        (
            Row("EWT test, exact heads", Labelling((_DEPENDENCY,), "ewt/test")),
            Row("EWT test, inside a span", Labelling((_DEPENDENCY,), "ewt/test"), inside=True),
            Row("MASC, inside a span", Labelling((_DEPENDENCY,), "masc/test"), inside=True),
        )
    ),
    "dependency-ablations": Experiment(
        _ablations(
            "dependency-lstm",
            {"Without POS": "pos=false", "Without the predicate flag": "flag=false"},
        ),
        ("change",),
    ),
    "highway-ensemble": Experiment(
        tuple(
            Row(f"{title}, predicates {predicates}", Labelling(runs, "ewt/test", predicates))
            for predicates in ("given", "predicted")
            for title, runs in (("One model", (_HIGHWAY,)), ("Two", (_HIGHWAY, _SECOND_HIGHWAY)))
        ),
        ("change",),
    ),
    "highway-ablations": Experiment(
        _ablations(
            "highway",
            {
                "Without highways": "highway=false",
                "Without recurrent dropout": "dropout=0",
                "Without orthonormal initialisation": "orthonormal=false",
            },
        ),
        ("change", "curve"),
    ),
    "highway-decoding": Experiment(
        (
            _decoded("BIO", bio=math.inf),
            _decoded("Greedy", bio=0),
            _decoded("BIO and roles", unique=math.inf, continuation=math.inf),
            _decoded("BIO and gold syntax", syntax=10_000),
        ),
        ("change", "structure"),
    ),
}
