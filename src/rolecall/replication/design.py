"""What an experiment is made of: training runs, what they label, and the rows of its table."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rolecall.evaluation.labelling import Predicates

CPU, PAPER = PRESETS = ("cpu", "paper")
DEV, TEST, OUT_OF_DOMAIN = "ewt/dev", "ewt/test", "masc/test"
DEFAULT_CORPUS = "ewt"

Trees = Literal["own", "gold", "bundled", "chart"]
Column = Literal[
    "change",
    "domains",
    "curve",
    "schedule",
    "structure",
    "breakdown",
    "distance",
    "attachment",
    "errors",
]


class Variant(Struct, frozen=True):
    """Changes to a recipe, and what they add to a run's name."""

    name: str = ""
    changes: tuple[str, ...] = ()


class Run(Struct, frozen=True):
    model: str
    """A recipe, or a bundled model, which is not trained again."""
    variant: Variant = Variant()
    shortcut: Variant = Variant()
    limit: int | None = None
    """These two make it affordable on a CPU, and the paper preset drops them."""
    ablation: Variant = Variant()
    """What its row tests, which a `--set` for all runs must therefore leave alone."""
    is_bundled: bool = False
    preset: str | None = None
    """None takes the command's."""
    corpus: str = DEFAULT_CORPUS
    seed: int = 0
    """Added to the recipe's."""

    @property
    def family(self) -> str:
        """Its name, whatever the corpus, preset and seed."""
        parts = (self.model, self.variant.name, self.shortcut.name, self.ablation.name)
        return "-".join(filter(None, parts))

    @property
    def name(self) -> str:
        parts = [self.family, *[self.corpus] * (self.corpus != DEFAULT_CORPUS)]
        parts += [PAPER] * (self.preset == PAPER) + [f"seed-{self.seed}"] * bool(self.seed)
        return "-".join(parts)


class Labelling(Struct, frozen=True):
    """One model, or an ensemble, on one part of a corpus."""

    run: Run
    corpus: str = DEV
    predicates: Predicates = "given"
    members: int = 1
    constraints: tuple[tuple[str, float], ...] = ()
    trees: Trees | None = None
    """Whose it uses: the default model has dependencies, and the chart parser constituents."""
    ilp: bool = True
    """Whether `features` solves its ILP."""
    timed: bool = False
    heads: bool = False
    """Whether its spans are cut down to their heads in the trees that it used."""

    @property
    def runs(self) -> list[Run]:
        return [replace(self.run, seed=self.run.seed + member) for member in range(self.members)]

    @property
    def parser(self) -> Run:
        """The run whose chart parser gives the trees."""
        return Run("features", preset=self.run.preset, corpus=self.run.corpus)

    @property
    def all_runs(self) -> list[Run]:
        return self.runs + [self.parser] * (self.trees == "chart")

    def for_seeds(self, count: int) -> list["Labelling"]:
        """Repeats that share no member. Only the first is timed."""
        seeds = range(self.members, count * self.members, self.members)
        more = (replace(self, run=replace(self.run, seed=seed), timed=False) for seed in seeds)
        return [self] if self.run.is_bundled else [self, *more]

    @property
    def name(self) -> str:
        """Of its file of results, so every part is spelled as stored folders have it."""
        first, *others = (run.name for run in self.runs)
        models = [first, *others] if len(others) < 2 else [first, f"{len(others)}-more"]
        parts = ["+".join(models), self.corpus.replace("/", "-"), self.predicates]
        parts += [f"{name}={value:g}" for name, value in self.constraints]
        parts += [f"{self.trees}-trees"] if self.trees else []
        parts += ["heads"] * self.heads + ["no-program"] * (not self.ilp)
        return ".".join(parts + ["timed"] * self.timed)


class Row(Struct, frozen=True):
    title: str
    """It may have `{test}` and `{other}` for the test sets, and `{members}` for their number."""
    labelling: Labelling
    inside: bool = False
    """Count a head as right anywhere inside a gold span of its role."""
    beside: Labelling | None = None
    """The same system out of domain, where heads are always counted so."""

    @property
    def labellings(self) -> list[Labelling]:
        return [self.labelling, *filter(None, [self.beside])]


class Experiment(Struct, frozen=True):
    rows: tuple[Row, ...]
    columns: tuple[Column, ...] = ()
    """What it shows besides scores. A change is against the first row that is scored alike."""
    seeds: int = 1

    @property
    def labellings(self) -> list[Labelling]:
        """Those of every row and seed."""
        every = (one for row in self.rows for one in row.labellings)
        return list(dict.fromkeys(again for one in every for again in one.for_seeds(self.seeds)))
