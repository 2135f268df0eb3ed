"""Reading training data: prepared corpora, and a user's own files in any format."""

import hashlib
import re
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

import msgspec

from rolecall.corpora.corpus import EXAMPLES, HeldOut, fingerprint, first_sentences, sentences_of
from rolecall.document import Constituent, Document, Sentence
from rolecall.errors import InputError
from rolecall.evaluation.parses import Parses
from rolecall.formats.inputs import Inputs, read
from rolecall.lang.languages import language_named
from rolecall.lexicon import rolesets
from rolecall.runtime.folder import DEFAULT_LANGUAGE
from rolecall.syntax.dependencies import has_tree
from rolecall.systems.system import MENTION, TrainingData

_NO_FRAMES = "no sentence has a labelled frame"
_HELD_OUT_PARTS = 10
_FEWEST_TO_HOLD_OUT = 50
# Whoever corrects a few dozen sentences wants every one of them learned.
_FEWEST_TO_HOLD_OUT_OF_FINE_TUNING = 200


@dataclass(frozen=True)
class DataPlan:
    """Where a run's sentences come from."""

    data: Sequence[Path]
    """Prepared folders, and other files or folders of labelled sentences."""
    dev: Path | None = None
    replay: Path | None = None
    """A corpus of which each epoch takes a sample, so that fine-tuning does not forget it."""
    format: str | None = None
    """Of whatever is not a prepared folder."""
    encoding: str | None = None
    limit: int | None = None
    """Keeps the first sentences of train and of dev, and no further examples."""
    unlabelled: Sequence[Path] = ()
    """Prepared folders, or text in any format, for a teacher to label."""
    parses: Sequence[Path] = ()
    """For each of `data`, a CoNLL-U file with its training sentences' dependency trees."""

    def load(
        self,
        say: Callable[[str], None],
        language: str = DEFAULT_LANGUAGE,
        *,
        fine_tuning: bool = False,
    ) -> TrainingData:
        if self.parses and len(self.parses) != len(self.data):
            raise InputError("give --parses once for each --data, in the same order")
        fewest = _FEWEST_TO_HOLD_OUT_OF_FINE_TUNING if fine_tuning else _FEWEST_TO_HOLD_OUT
        train: list[Document] = []
        dev = self._read(self.dev, "dev") if self.dev else []
        examples: list[Document] = []
        for path, parses in zip_longest(self.data, self.parses):
            own, held_out = self._read(path, "train"), []
            if parses:
                self._give_trees(own, parses)
            if not any(document.frames for document in own):
                train += map(_for_syntax, own)
                continue
            if self.dev is None and _has(path, "dev"):
                held_out = self._read(path, "dev")
            elif self.dev is None:
                own, held_out = _hold_out(own, fewest)
                if held_out:
                    say(f"Holding out {len(held_out):,} sentences of {path} as dev.")
            train, dev = train + own, dev + held_out
            if self.limit is None and _has(path, EXAMPLES):
                examples += self._read(path, EXAMPLES)
        if not any(document.frames for document in train):
            raise InputError.at(self.data[0], None, _NO_FRAMES)
        train = list(first_sentences(train, self.limit))
        if not (has_dev := any(document.frames for document in dev)):
            say("There are no dev sentences, so scores on dev are on the training ones.")
            dev = train
        lexicons = [p / rolesets.FILE_NAME for p in (*self.data, self.replay) if p is not None]
        lexicon = next((path for path in lexicons if path.is_file()), None)
        return TrainingData(
            train=_with_tokens(train),
            dev=list(first_sentences(dev, self.limit)),
            examples=_with_tokens(examples),
            replay=_with_tokens(self._read(self.replay, "train")) if self.replay else [],
            rolesets=rolesets.load_rolesets(lexicon) if lexicon else [],
            unlabelled=self._unlabelled(dev, language, say) if self.limit is None else [],
            fine_tuning=fine_tuning,
            has_dev=has_dev,
        )

    def _give_trees(self, documents: list[Document], path: Path) -> None:
        parses = Parses(path, self.encoding)
        for document in documents:
            parses.give(document)
        if self.limit is None:
            parses.check_used_up()

    def _unlabelled(
        self, dev: list[Document], language: str, say: Callable[[str], None]
    ) -> list[Sentence]:
        if not self.unlabelled:
            return []
        tests = [self._read(path, "test") for path in self.data if _has(path, "test")]
        held_out = HeldOut(sentences_of(chain(dev, *tests)))
        paths = [p / "train.jsonl" if _has(p, "train") else p for p in self.unlabelled]
        documents = (d for path in paths for d in read(path, encoding=self.encoding))
        segment = language_named(language).segment
        split = (d.sentences or segment(d.text, d.layout) for d in documents)
        found = [sentence for sentences in split for sentence in sentences if sentence.tokens]
        kept = [sentence for sentence in found if sentence not in held_out]
        if dropped := len(found) - len(kept):
            say(f"Left out {dropped:,} unlabelled sentences that are in a dev or test set.")
        return kept

    def _read(self, path: Path, split: str) -> list[Document]:
        form = self.format
        if (path / "train.jsonl").is_file():
            path, form = path / f"{split}.jsonl", "jsonl"
        elif not path.exists():
            raise InputError(f"{path} does not exist; `rolecall data prepare ewt` makes a corpus")
        inputs = Inputs([path], form, encoding=self.encoding, needs_words=True)
        files = [source.path for source in inputs.sources]
        if split != "dev" and len(files) > 1 and any(map(_is_held_out, files)):
            raise InputError(f"{path} has dev or test files; give --data and --dev their own")
        documents = []
        for document in first_sentences(inputs, self.limit):
            if document.text.strip() and not document.sentences:
                raise inputs.error("this record has only text, and training needs labelled frames")
            documents.append(document)
        has_trees = split != "dev" and any(has_tree(s.tokens) for s in sentences_of(documents))
        if not (has_trees or any(document.frames for document in documents)):
            raise InputError.at(path, None, _NO_FRAMES)
        return documents


def _for_syntax(document: Document) -> Document:
    """A treebank's document, which teaches tags, trees and mentions' types but no predicates."""
    mentions = sorted(
        (start, -end, entity.type)
        for entity in document.entities or ()
        for start, end in entity.mentions
        if entity.type
    )
    for sentence in document.sentences:
        sentence.partial = True
        starts = [token.start for token in sentence.tokens]
        own = slice(*(bisect_left(mentions, (edge,)) for edge in (sentence.start, sentence.end)))
        spans = (
            (kind, bisect_left(starts, at), bisect_left(starts, -to))
            for at, to, kind in mentions[own]
        )
        typed = [
            Constituent(MENTION + kind, [first, stop])
            for kind, first, stop in spans
            if first < stop
        ]
        sentence.constituents = typed or sentence.constituents
    return document


def _is_held_out(path: Path | None) -> bool:
    words = re.split(r"[\W_]", path.stem.lower()) if path else []
    return not {"dev", "devel", "development", "test"}.isdisjoint(words)


def _has(folder: Path, split: str) -> bool:
    path = folder / f"{split}.jsonl"
    return (folder / "train.jsonl").is_file() and path.is_file() and path.stat().st_size > 0


def _hold_out(documents: list[Document], fewest: int) -> tuple[list[Document], list[Document]]:
    """About a tenth of the sentences, chosen by their words so that repeats stay on one side."""
    single = [Document(d.text, [sentence]) for d in documents for sentence in d.sentences]
    kept: list[Document] = []
    held_out: list[Document] = []
    for document in single:
        part = zlib.adler32(fingerprint(document.sentences[0]).encode()) % _HELD_OUT_PARTS
        (held_out if part == 0 else kept).append(document)
    return (kept, held_out) if len(single) >= fewest and kept else (single, [])


def _with_tokens(documents: Iterable[Document]) -> list[Sentence]:
    return [sentence for sentence in sentences_of(documents) if sentence.tokens]


def digest(data: TrainingData) -> str:
    parts = (data.train, list(sentences_of(data.dev)), data.examples, data.replay, data.rolesets)
    more = [data.unlabelled] if data.unlabelled else []
    return hashlib.sha256(msgspec.json.encode([*parts, *more])).hexdigest()
