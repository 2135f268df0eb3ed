"""Every experiment: the models that it trains, and what each row of its table labels."""

import math
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rolecall.evaluation.labelling import Predicates

Trees = Literal["own", "gold", "bundled", "chart"]


class Run(Struct, frozen=True):
    name: str
    recipe: str | None
    """None for a bundled model, which is not trained again."""
    changes: tuple[str, ...] = ()
    limit: int | None = None


class Labelling(Struct, frozen=True):
    """One model, or an ensemble, on one corpus."""

    runs: tuple[Run, ...]
    corpus: str = "ewt/dev"
    predicates: Predicates = "given"
    constraints: tuple[tuple[str, float], ...] = ()
    trees: Trees | None = None
    """Whose it uses: the default model has dependencies, and the chart parser constituents."""
    program: bool = True
    """Whether `features` solves its integer program."""
    timed: bool = False

    @property
    def name(self) -> str:
        parts = ["+".join(run.name for run in self.runs), self.corpus.replace("/", "-")]
        parts += [self.predicates, *(f"{name}={value:g}" for name, value in self.constraints)]
        parts += [f"{self.trees}-trees"] if self.trees else []
        return ".".join(parts + ["no-program"] * (not self.program) + ["timed"] * self.timed)


class Row(Struct, frozen=True):
    title: str
    labelling: Labelling
    inside: bool = False
    """Count a head as right anywhere inside a gold span of its role."""
    beside: Labelling | None = None
    """The same system on another corpus."""

    @property
    def labellings(self) -> list[Labelling]:
        return [self.labelling, *filter(None, [self.beside])]


class Experiment(Struct, frozen=True):
    rows: tuple[Row, ...]
    columns: tuple[Literal["change", "curve", "structure", "errors"], ...] = ()
    """What the table has besides scores. A change is against the first row."""


_DEPENDENCY, _HIGHWAY = Run("dependency-lstm", "dependency-lstm"), Run("highway", "highway")
_SECOND_HIGHWAY = Run("highway-seed-1", "highway", ("seed=1",))
_SHORT_SCHEDULE, _SHORT_SENTENCES = ("training.epochs=5", "training.decay_epochs=3"), 3000


_FEATURES_TREES: tuple[tuple[str, Trees], ...] = (
    ("Gold trees", "gold"),
    ("Predicted trees", "own"),
)
CHART_PARSER = _FEATURES = Run("features", "features")
_CONTEXTUAL = (
    "model.encoder=intfloat/e5-small-v2",
    "training.epochs=10",
    "training.decay_epochs=8",
)
_LISA, _CONTEXTUAL_LISA = Run("lisa", "lisa"), Run("lisa-contextual", "lisa", _CONTEXTUAL)


def _ablations(recipe: str, changes: dict[str, str]) -> tuple[Row, ...]:
    whole = Run(f"{recipe}-short", recipe, _SHORT_SCHEDULE, _SHORT_SENTENCES)
    runs = {"The whole model": whole}
    for title, change in changes.items():
        name = f"{whole.name}-no-{change.partition('=')[0]}"
        runs[title] = replace(whole, name=name, changes=(*whole.changes, f"model.{change}"))
    return tuple(Row(title, Labelling((run,))) for title, run in runs.items())


def _decoded(title: str, **penalties: float) -> Row:
    return Row(title, Labelling((_HIGHWAY,), constraints=tuple(penalties.items())))


def _with_chart(penalty: float) -> Row:
    labelling = Labelling((_HIGHWAY,), constraints=(("syntax", penalty),), trees="chart")
    return Row(f"Predicted trees, penalty {penalty:,}", labelling)


def _syntax(sa: Run, lisa: Run) -> Experiment:
    own = Labelling((lisa,), "ewt/test", "predicted", trees="own")
    rows = (
        Row("SA", Labelling((sa,), "ewt/test", "predicted")),
        Row("LISA", own),
        Row("LISA, the default model's trees", replace(own, trees="bundled")),
        Row("LISA, gold trees", replace(own, trees="gold")),
    )
    return Experiment(rows, ("change",))


def _system(title: str, run: Run) -> Row:
    ewt = Labelling((run,), "ewt/test", trees="own" if run == _FEATURES else None)
    masc = replace(ewt, corpus="masc/test")
    return Row(title, replace(ewt, timed=True), inside=run == _DEPENDENCY, beside=masc)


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
    "highway-syntax": Experiment(
        (
            _decoded("No trees", bio=math.inf),
            *map(_with_chart, (1, 3, 10_000)),
            _decoded("Gold trees, penalty 10,000", syntax=10_000),
        ),
        ("change",),
    ),
    "lisa-static": _syntax(Run("sa", "sa"), _LISA),
    "lisa-contextual": _syntax(Run("sa-contextual", "sa", _CONTEXTUAL), _CONTEXTUAL_LISA),
    "features-inference": Experiment(
        tuple(
            Row(title + rest, Labelling((_FEATURES,), "ewt/test", trees=trees, program=program))
            for title, trees in _FEATURES_TREES
            for rest, program in (("", True), (", no program", False))
        ),
        ("change", "structure"),
    ),
    "systems": Experiment(
        (
            _system("`small`", Run("small", None)),
            _system("`base`", Run("base", None)),
            _system("`lisa`, frozen encoder", _CONTEXTUAL_LISA),
            _system("`lisa`", _LISA),
            _system("`sa`", Run("sa", "sa")),
            _system("`highway`", _HIGHWAY),
            _system("`features`", _FEATURES),
            _system("`dependency-lstm`, heads", _DEPENDENCY),
        ),
        ("errors",),
    ),
}
