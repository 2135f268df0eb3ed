"""Making a result that is not there yet: train or resume its models, then label."""

import json
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from rolecall.decoding.astar import ConstrainedDecoder, Penalties
from rolecall.document import Document, Sentence
from rolecall.evaluation.labelling import hide_answers
from rolecall.labeler import Device, Labeler, load
from rolecall.replication import costs, trees
from rolecall.replication.corpora import Corpus
from rolecall.replication.design import DEV, Labelling, Run
from rolecall.replication.recipes import Recipes, described
from rolecall.replication.results import Cost, Decoding, Result, Training
from rolecall.runtime import annotator
from rolecall.runtime.annotator import Options, Syntax, TagScores
from rolecall.runtime.folder import CONFIG, DEFAULT_MODEL, ModelFolder
from rolecall.runtime.tagging import fill_frame, phrases_of
from rolecall.syntax.from_constituents import with_dependencies
from rolecall.training.data import DataPlan
from rolecall.training.publish import HISTORY, History, publish
from rolecall.training.recipe import RECIPE
from rolecall.training.trainer import CHECKPOINT_FOLDER, Observer, Trainer

_SYNTAX: dict[str | None, Syntax] = {"own": "own", "gold": "input", "bundled": "input"}


@dataclass(frozen=True)
class Producer:
    corpus: Corpus
    runs: Path
    recipes: Recipes
    threads: int | None
    device: Device
    observer: Observer
    _trained: dict[Run, Training] = field(default_factory=dict)

    def __call__(self, labelling: Labelling) -> Result:
        for run in labelling.all_runs:
            if run not in self._trained:
                self._trained[run] = self._train(run)
        trainings = [self._trained[run] for run in labelling.all_runs]
        labeler, gold = self._load(labelling), self.corpus.gold(labelling.corpus)
        is_converted = not self.corpus.is_default and trees.lack_dependencies(gold)
        if is_converted and labeler.engine.annotator.gives_trees:
            gold = [replace(d, sentences=list(map(with_dependencies, d.sentences))) for d in gold]
        documents = [hide_answers(labeler, document, labelling.predicates) for document in gold]
        if labelling.trees == "bundled":
            trees.give_dependencies(documents, DEFAULT_MODEL, self.threads)
        elif labelling.trees == "chart":
            trees.give_constituents(documents, self.runs / labelling.parser.name, self.threads)
        if labelling.constraints:
            decoding = _label_and_time_decoding(labeler, documents, dict(labelling.constraints))
            return Result.of(trainings, documents, decoding)
        if labelling.timed:
            speed = costs.label_on_one_core(labeler, documents)
            result, run = Result.of(trainings, documents, None), labelling.run
            size = costs.megabytes(ModelFolder.find(self._model(run)))
            minutes = 0 if run.is_bundled else costs.training_on_one_core(self._trainer(run))
            result.cost = Cost(speed, size, minutes)
            return result
        labelled = list(labeler.engine.stream(documents))
        has_dependencies = labeler.engine.annotator.gives_trees
        if labelling.heads:
            labelled = trees.as_own_heads(labelled, by_dependencies=has_dependencies)
        result = Result.of(trainings, labelled, None)
        if labelling.heads:
            return result
        if labelling.trees and has_dependencies:
            result.trees = trees.attachment(gold, documents)
            if is_converted:  # Its relations are phrase labels, which no other parser has.
                result.trees.pop("LAS", None)
        elif labelling.trees:
            result.trees = trees.bracketing(gold, documents)
        return result

    def _model(self, run: Run) -> str | Path:
        return run.model if run.is_bundled else self.runs / run.name

    def _load(self, labelling: Labelling) -> Labeler:
        models, syntax = list(map(self._model, labelling.runs)), _SYNTAX.get(labelling.trees)
        threads = 1 if labelling.timed else self.threads
        roles_alone = partial(load, syntax=syntax, trees=False, entities=False, threads=threads)
        if labelling.ilp:
            device = "cpu" if labelling.timed or labelling.run.is_bundled else self.device
            return roles_alone(models, device=device)
        with tempfile.TemporaryDirectory() as scratch:
            ignore = shutil.ignore_patterns(CHECKPOINT_FOLDER)
            copy = shutil.copytree(models[0], Path(scratch, "model"), ignore=ignore)
            config = json.loads((copy / CONFIG).read_bytes())
            config["settings"]["decoding"] = {"ilp": False}
            (copy / CONFIG).write_text(json.dumps(config), "utf-8")
            return roles_alone(copy)

    def _trainer(self, run: Run) -> Trainer:
        dev = self.corpus.files[self.corpus.names[DEV]]
        plan, out = DataPlan([self.corpus.train], dev, limit=run.limit), self.runs / run.name
        return Trainer(self.recipes.of(run), plan, out, device=self.device, observer=self.observer)

    def _train(self, run: Run) -> Training:
        if run.is_bundled:
            folder = ModelFolder.find(run.model).path
            recipe, history = (json.loads((folder / f).read_bytes()) for f in (RECIPE, HISTORY))
            return Training(recipe, None, history["dev_f1"], history["minutes"])
        self.observer.message(f"Model {run.name}:")
        trainer, out = self._trainer(run), self.runs / run.name
        if trainer.state.progress < 1 or not (out / CONFIG).is_file():
            trainer.fit()
            publish(trainer, out)
        history = History.of(trainer)
        return Training(described(trainer.recipe), run.limit, history.dev_f1, history.minutes)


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
            fill_frame(text, sentence, frame, scores, model.bio_roles, spans, model.thresholds)
    return decoding
