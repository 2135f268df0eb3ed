"""Making a result that is not there yet: train or resume its models, then label."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from rolecall.decoding.astar import ConstrainedDecoder, Penalties
from rolecall.document import Document, Sentence
from rolecall.evaluation import hide_answers
from rolecall.experiments.catalogue import Labelling, Run
from rolecall.experiments.results import Decoding, Result, Training
from rolecall.labeler import Labeler, load
from rolecall.runtime import annotator
from rolecall.runtime.annotator import Options, TagScores
from rolecall.runtime.folder import CONFIG
from rolecall.runtime.tagging import fill_frame, phrases_of
from rolecall.training.data import DataPlan
from rolecall.training.publish import publish
from rolecall.training.recipe import load_recipe
from rolecall.training.trainer import Observer, Trainer

_VECTOR_FILES = ("vectors", "sense_vectors")


@dataclass(frozen=True)
class Producer:
    data: Path
    runs: Path
    vectors: Path | None
    changes: Sequence[str]
    """To every recipe."""
    threads: int | None
    device: str
    observer: Observer

    def __call__(self, labelling: Labelling, gold: Sequence[Document]) -> Result:
        trainings = list(map(self._train, labelling.runs))
        labeler = load([self.runs / run.name for run in labelling.runs], threads=self.threads)
        documents = [hide_answers(labeler, document, labelling.predicates) for document in gold]
        if labelling.constraints:
            decoding = _label_and_time_decoding(labeler, documents, dict(labelling.constraints))
            return Result.of(trainings, documents, decoding)
        return Result.of(trainings, list(labeler._stream(documents)), None)

    def _train(self, run: Run) -> Training:
        self.observer.message(f"Model {run.name}:")
        recipe = load_recipe(run.recipe, changes=[*self.changes, *run.changes])
        files = [key for key in recipe.settings().__struct_fields__ if key in _VECTOR_FILES]
        if self.vectors:
            recipe.model |= dict.fromkeys(files, str(self.vectors))
        out, plan = self.runs / run.name, DataPlan([self.data / "ewt"], limit=run.limit)
        trainer = Trainer(recipe, plan, out, device=self.device, observer=self.observer)
        if trainer.state.progress < 1 or not (out / CONFIG).is_file():
            trainer.fit()
            publish(trainer, out)
        settings = msgspec.to_builtins(recipe.settings())
        if self.vectors:  # Results are shared, and a folder means nothing on another machine.
            settings |= dict.fromkeys(files, self.vectors.name)
        return Training(
            msgspec.to_builtins(recipe) | {"model": settings},
            run.limit,
            [round(score.f1, 2) for score in trainer.state.history],
            round(trainer.state.seconds / 60, 1),
        )


def _label_and_time_decoding(
    labeler: Labeler, documents: Sequence[Document], constraints: Mapping[str, float]
) -> Decoding:
    """The same frames as `load(constraints=...)` gives, with the search apart from the network."""
    model, heard = labeler._annotator, dict[tuple[int, int], TagScores]()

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
