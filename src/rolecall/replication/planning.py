"""Fitting the catalogue to a command's corpus, preset and seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from rolecall.errors import InputError
from rolecall.replication.catalogue import EXPERIMENTS
from rolecall.replication.corpora import Corpus
from rolecall.replication.design import PAPER, PRESETS, Experiment, Labelling, Row, Variant

_PAPERS_ENSEMBLE = 5


@dataclass(frozen=True)
class Planner:
    corpus: Corpus
    preset: str
    seeds: int | None

    def __post_init__(self) -> None:
        if self.preset not in PRESETS:
            raise InputError(f"no preset {self.preset!r}; choose from {', '.join(PRESETS)}")

    def plan(self, names: Sequence[str], say: Callable[[str], None]) -> dict[str, Experiment]:
        """The named experiments, or with no names all that the corpus can serve."""
        if unknown := [name for name in names if name not in EXPERIMENTS]:
            raise InputError(f"no experiment {unknown[0]!r}; choose from {', '.join(EXPERIMENTS)}")
        planned = {}
        for name in names or EXPERIMENTS:
            experiment = EXPERIMENTS[name]
            # A bundled model learned other conventions than those of a user's corpus.
            rows = [
                row
                for row in experiment.rows
                if self.corpus.is_default or not row.labelling.run.is_bundled
            ]
            if lacking := next(filter(None, (self.corpus.lacks(r.labelling) for r in rows)), None):
                cause = f"{name} needs {lacking}, which {self.corpus.name} lacks"
                if names:
                    raise InputError(cause)
                say(f"{cause}, so it is left out.")
            else:
                seeds = self.seeds or experiment.seeds
                planned[name] = replace(experiment, rows=tuple(map(self._row, rows)), seeds=seeds)
        return planned

    def _row(self, row: Row) -> Row:
        labelling, beside = self._labelling(row.labelling), None
        if row.beside and row.beside.corpus in self.corpus.names:
            beside = self._labelling(row.beside)
        title = row.title.format(**self.corpus.titles, members=labelling.members)
        return replace(row, title=title, labelling=labelling, beside=beside)

    def _labelling(self, labelling: Labelling) -> Labelling:
        run, members = labelling.run, labelling.members
        if not run.is_bundled:
            run = replace(run, preset=run.preset or self.preset, corpus=self.corpus.name)
        if run.preset == PAPER:
            run = replace(run, shortcut=Variant(), limit=None)
            members = _PAPERS_ENSEMBLE if members > 1 else 1
        corpus = self.corpus.names[labelling.corpus]
        return replace(labelling, run=run, members=members, corpus=corpus)
