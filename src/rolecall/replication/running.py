"""Running experiments: use the results that are kept, make the others, and write the tables."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rolecall.errors import InputError
from rolecall.formats.documents import jsonl
from rolecall.replication.comparing import compare
from rolecall.replication.corpora import Corpus
from rolecall.replication.design import Experiment, Labelling
from rolecall.replication.measures import Outcome
from rolecall.replication.results import Result
from rolecall.replication.tables import tables
from rolecall.source import Source

if TYPE_CHECKING:  # It needs PyTorch, and rebuilding a table does not.
    from rolecall.replication.producing import Producer

LISTING = "experiments.txt"


def listed_in(results: Path) -> list[str]:
    """The experiments that a folder of results is published for, if it says."""
    path = results / LISTING
    return Source(path).read(1 << 16).split() if path.is_file() else []


@dataclass(frozen=True)
class Runner:
    corpus: Corpus
    results: Path
    runs: Path
    producer: Callable[[], "Producer"]
    say: Callable[[str], None]

    def check(self, experiments: Iterable[Experiment], *, has_settings: bool) -> None:
        """Refuse now whatever would stop a later run, or make a table of unlike runs."""
        groups = [experiment.labellings for experiment in experiments]
        every = list(dict.fromkeys(labelling for group in groups for labelling in group))
        for labelling in every:
            self.corpus.gold(labelling.corpus)
        missing = {labelling for labelling in every if not self._path(labelling).is_file()}
        if not (missing or has_settings):
            return
        self.producer().recipes.check(run for labelling in every for run in labelling.all_runs)
        untrained = {labelling for labelling in missing if not labelling.run.is_bundled}
        for group in groups:
            if has_settings or not untrained.isdisjoint(group):
                for labelling in group:
                    if labelling not in missing:
                        self._check_settings(labelling)
        if missing:
            runs = {run.name for one in missing for run in one.all_runs if not run.is_bundled}
            self.say(
                f"{self.results} lacks {len(missing)} of {len(every)} results. "
                f"Models to train or resume: {', '.join(sorted(runs)) or 'none'}."
            )

    def _check_settings(self, labelling: Labelling) -> None:
        path, recipes = self._path(labelling), self.producer().recipes
        result = Result.load(path, self.corpus.gold(labelling.corpus))
        for run, training in zip(labelling.all_runs, result.trainings, strict=True):
            if not run.is_bundled and (keys := list(recipes.differences(run, training.recipe))):
                raise InputError(
                    f"{path} was made with another {', '.join(keys)}; give the same --set and "
                    "--vectors, or choose another --results and --runs"
                )

    def run(self, name: str, experiment: Experiment) -> str:
        """Write the experiment's tables, and return them."""
        for folder in (self.results, self.runs):
            folder.mkdir(parents=True, exist_ok=True)
        outcomes = {
            labelling: list(map(self._outcome, labelling.for_seeds(experiment.seeds)))
            for labelling in dict.fromkeys(one for r in experiment.rows for one in r.labellings)
        }
        text = tables(experiment, outcomes, self.corpus.titles["other"])
        if "errors" in experiment.columns:
            text += "\n" + compare(experiment, outcomes, self.runs / name)
        (self.runs / f"{name}.md").write_text(text, "utf-8")
        return text

    def _path(self, labelling: Labelling) -> Path:
        return self.results / f"{labelling.name}.json.xz"

    def _outcome(self, labelling: Labelling) -> Outcome:
        path, gold = self._path(labelling), self.corpus.gold(labelling.corpus)
        if path.is_file():
            self.say(f"Using {path}.")
        else:
            self.producer()(labelling).save(path)
        result = Result.load(path, gold)
        jsonl.save(predicted := result.documents(gold), self.runs / f"{labelling.name}.jsonl")
        return Outcome(gold, predicted, result)
