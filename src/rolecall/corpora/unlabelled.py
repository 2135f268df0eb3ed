"""Text for a teacher to label, less everything that is tested on."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rolecall.corpora import archives, ewt, frames, gap, gum, masc
from rolecall.corpora.corpus import Corpus, HeldOut, fingerprint, sentences_of
from rolecall.document import Sentence, document_of_words
from rolecall.errors import InputError
from rolecall.formats.documents import markdown
from rolecall.lang.languages import ENGLISH


def _markdown(text: str) -> list[Sentence]:
    return ENGLISH.segment(text, markdown.layout_of(text))


def _novel(text: str) -> list[Sentence]:
    """Less Project Gutenberg's header and licence, and the underscores that stand for italics."""
    text = re.split(r"\*\*\* ?START OF .*", text)[-1]
    return ENGLISH.segment(re.split(r"\*\*\* ?END OF ", text)[0].replace("_", ""))


def _first_column(text: str) -> list[Sentence]:
    """Its sentences are already split into tokens."""
    return document_of_words(row.partition("\t")[0].split() for row in text.splitlines()).sentences


class _Source(NamedTuple):
    archive: archives.Archive
    files: str
    """A pattern narrow enough that a whole download gives the same corpus."""
    split: Callable[[str], list[Sentence]] = ENGLISH.segment
    names: Sequence[str] = ()
    """Where files are chosen one by one, what stands for the pattern's `{}` in each."""

    def read(self, folder: Path | None) -> dict[str, str]:
        if not self.names:
            return self.archive.read(folder, self.files)
        files = self.archive.read(folder, self.files.format(f"(?:{'|'.join(self.names)})"))
        for name in self.names:
            if not any(re.fullmatch(self.files.format(name), path) for path in files):
                raise InputError(f"the {self.archive.name} archive lacks {name}; fetch it again")
        return files


# Those whose own copyright note names the Creative Commons Attribution License. CRAFT's licence
# covers its annotations alone.
_ARTICLES = """
    15314659 15328533 15550985 15588329 15619330 15676071 15836427 15938754 16103912 16110338
    16121256 16279840 16410827 16462940 16504174 16579849 16628246 16700629 16800892 16968134
    17020410 17029558 17078885 17194222 17206865 17425782 17465682 17565376 17608565 17696610
"""
# The event rows are measured on the three articles that are left out.
_NEWS = r"Texts-SeparatedByReadingLevel/(Adv|Ele)-Txt/(?!(Amazon|Blackberry|Starbucks)-)[^/]+\.txt"
_MASC = _Source(archives.MASC, r"metadata/FULL_MASC/.*\.txt")
_OTHERS = (
    _Source(archives.NEWS, _NEWS),
    _Source(archives.WIKIPEDIA, r"{}\.tsv", _first_column, ("test", "tune", "validation")),
    _Source(archives.NOVELS, r"original/{}_[^/]+\.txt", _novel, ("541", "543", "1155", "2005")),
    _Source(archives.CRAFT, r"articles/txt/{}\.txt", names=_ARTICLES.split()),
    _Source(archives.POLICIES, r"Policies/.*\.md", _markdown),
    _Source(archives.RECIPES, r"content/[^/]+\.md", _markdown),
)


def masc_text(folder: Path | None) -> Corpus:
    return _build(folder, [_MASC], is_whole=False)


def open_text(folder: Path | None) -> Corpus:
    return _build(folder, [_MASC, *_OTHERS], is_whole=True)


def _tested_sentences(folder: Path | None, is_whole: bool) -> Iterator[Sentence]:
    for other in (ewt, masc, frames):
        splits = other.build(folder).splits
        yield from sentences_of(chain(splits["dev"], splits["test"]))
    if is_whole:  # These have Wikipedia's sentences too.
        for splits in (gum.build(folder).splits, gap.build(folder).splits):
            for document in chain(splits["dev"], splits["test"]):
                yield from document.sentences or ENGLISH.segment(document.text)
    if is_whole or archives.CARB.is_at_hand(folder):
        for text in archives.CARB.read(folder, r"data/(dev|test)\.txt").values():
            yield from _first_column(text)


def _build(folder: Path | None, sources: Iterable[_Source], *, is_whole: bool) -> Corpus:
    corpus, seen = Corpus(), set[str]()
    held_out = HeldOut(_tested_sentences(folder, is_whole))
    for source in sources:
        for path, text in source.read(folder).items():
            name = PurePosixPath(path).stem
            if source is _MASC and name in masc.DOCUMENTS:
                corpus.losses["documents that are labelled for testing"].append(name)
                continue
            kept = []
            for number, sentence in enumerate(source.split(text), 1):
                if sentence in held_out:
                    corpus.losses["sentences in a dev or test set"].append(f"{name} #{number}")
                elif (key := fingerprint(sentence)) in seen:
                    corpus.losses["repeated sentences"].append(f"{name} #{number}")
                else:
                    seen.add(key)
                    kept.append(sentence.words)
            document = document_of_words(kept)
            document.id, document.extra["source"] = name, source.archive.name
            corpus.splits["train"].append(document)
    return corpus
