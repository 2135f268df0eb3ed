"""Making a result that is not there yet: train or resume its models, then label."""

import json
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from rolecall.decoding.astar import ConstrainedDecoder, Penalties
from rolecall.document import Document, Sentence
from rolecall.evaluation.labelling import hide_answers
from rolecall.experiments import costs, trees
from rolecall.experiments.catalogue import CHART_PARSER, Labelling, Run
from rolecall.experiments.results import Cost, Decoding, Result, Training
from rolecall.labeler import Labeler, load
from rolecall.runtime import annotator
from rolecall.runtime.annotator import Options, Syntax, TagScores
from rolecall.runtime.folder import CONFIG, DEFAULT_MODEL, ModelFolder
from rolecall.runtime.tagging import fill_frame, phrases_of
from rolecall.training.data import DataPlan
from rolecall.training.publish import HISTORY, RECIPE, History, publish
from rolecall.training.recipe import load_recipe
from rolecall.training.trainer import CHECKPOINT_FOLDER, Observer, Trainer

_VECTOR_FILES = ("vectors", "sense_vectors")
_SYNTAX: dict[str | None, Syntax] = {"own": "own", "gold": "input", "bundled": "input"}


@dataclass(frozen=True)
class Producer:
    data: Path
    runs: Path
    vectors: Path | None
    changes: Sequence[str]
    """To every recipe. One that begins `NAME:` is only for the recipe or the run of that name."""
    threads: int | None
    device: str
    observer: Observer

    def __call__(self, labelling: Labelling, gold: Sequence[Document]) -> Result:
        trainings = list(map(self._train, labelling.runs))
        labeler = self._load(labelling)
        documents = [hide_answers(labeler, document, labelling.predicates) for document in gold]
        if labelling.trees == "bundled":
            trees.give_dependencies(documents, DEFAULT_MODEL, self.threads)
        elif labelling.trees == "chart":
            trainings.append(self._train(CHART_PARSER))
            trees.give_constituents(documents, self.runs / CHART_PARSER.name, self.threads)
        if labelling.constraints:
            decoding = _label_and_time_decoding(labeler, documents, dict(labelling.constraints))
            return Result.of(trainings, documents, decoding)
        if labelling.timed:
            speed = costs.label_on_one_core(labeler, documents)
            result, (run,) = Result.of(trainings, documents, None), labelling.runs
            size = costs.megabytes(ModelFolder.find(self._model(run)))
            result.cost = Cost(speed, size, self._core_minutes(run))
            return result
        result = Result.of(trainings, list(labeler.engine.stream(documents)), None)
        if labelling.trees:
            measure = trees.attachment if labeler.engine.annotator.gives_trees else trees.bracketing
            result.trees = measure(gold, documents)
        return result

    def _model(self, run: Run) -> str | Path:
        return self.runs / run.name if run.recipe else run.name

    def _load(self, labelling: Labelling) -> Labeler:
        models, syntax = list(map(self._model, labelling.runs)), _SYNTAX.get(labelling.trees)
        threads = 1 if labelling.timed else self.threads
        if labelling.program:
            return load(models, syntax=syntax, threads=threads)
        with tempfile.TemporaryDirectory() as scratch:
            ignore = shutil.ignore_patterns(CHECKPOINT_FOLDER)
            copy = shutil.copytree(models[0], Path(scratch, "model"), ignore=ignore)
            config = json.loads((copy / CONFIG).read_bytes())
            config["settings"]["decoding"]["program"] = False
            (copy / CONFIG).write_text(json.dumps(config), "utf-8")
            return load(copy, syntax=syntax, threads=threads)

    def _trainer(self, run: Run, name: str) -> Trainer:
        scoped = (change.partition(":") for change in self.changes)
        own = [change for scope, _, change in scoped if scope in (name, run.name)]
        general = [change for change in self.changes if ":" not in change.partition("=")[0]]
        recipe = load_recipe(name, changes=[*general, *run.changes, *own])
        if self.vectors:
            files = [key for key in recipe.settings().__struct_fields__ if key in _VECTOR_FILES]
            recipe.model |= dict.fromkeys(files, str(self.vectors))
        out, plan = self.runs / run.name, DataPlan([self.data / "ewt"], limit=run.limit)
        return Trainer(recipe, plan, out, device=self.device, observer=self.observer)

    def _train(self, run: Run) -> Training:
        if run.recipe is None:
            recipe = json.loads((ModelFolder.find(run.name).path / RECIPE).read_bytes())
            history = _history(run.name)
            return Training(recipe, None, history.dev_f1, history.minutes)
        self.observer.message(f"Model {run.name}:")
        trainer, out = self._trainer(run, run.recipe), self.runs / run.name
        if trainer.state.progress < 1 or not (out / CONFIG).is_file():
            trainer.fit()
            publish(trainer, out)
        settings = msgspec.to_builtins(trainer.recipe.settings())
        if self.vectors:  # Results are shared, and a folder means nothing on another machine.
            settings |= dict.fromkeys(settings.keys() & _VECTOR_FILES, self.vectors.name)
        history = History.of(trainer)
        whole = msgspec.to_builtins(trainer.recipe) | {"model": settings}
        return Training(whole, run.limit, history.dev_f1, history.minutes)

    def _core_minutes(self, run: Run) -> float:
        if run.recipe:
            return costs.training_on_one_core(self._trainer(run, run.recipe))
        history = _history(run.name)
        return history.minutes * history.threads


def _history(model: str) -> History:
    return msgspec.json.decode((ModelFolder.find(model).path / HISTORY).read_bytes(), type=History)


def _label_and_time_decoding(
    labeler: Labeler, documents: Sequence[Document], constraints: Mapping[str, float]
) -> Decoding:
    """The same frames as `load(constraints=...)` gives, with the search apart from the network."""
    model, heard = labeler.engine.annotator, dict[tuple[int, int], TagScores]()

    def hear(sentence: Sentence, predicate: int, scores: TagScores) -> None:
        heard[id(sentence), predicate] = scores

    pairs = [(document.text, sentence) for document in documents for sentence in document.sentences]
    annotator.run(model, pairs, Options(on_tags=hear))
    penalties = Penalties.of(constraints)
    decode, decoding = ConstrainedDecoder(model.bio_roles, penalties), Decoding(0, 0)
    for text, sentence in pairs:
        sentence.frames.sort(key=lambda frame: frame.predicate.index)
        for frame in sentence.frames:
            scores = heard[id(sentence), frame.predicate.index]
            phrases, started = phrases_of(sentence, scores), time.perf_counter()
            spans = decode(scores.tags, phrases)
            decoding.seconds += time.perf_counter() - started
            if not penalties.bio:
                strays = (scores.tags[first].argmax() % 2 == 0 for _, first, _ in spans)
                decoding.stray_inside_tags += sum(map(int, strays))
            fill_frame(text, sentence, frame, scores, model.bio_roles, spans)
    return decoding
