"""Text for a teacher to label, less everything that is tested on."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rolecall.corpora import archives, ewt, frames, masc
from rolecall.corpora.corpus import Corpus, HeldOut, fingerprint, sentences_of
from rolecall.document import Sentence, document_of_words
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


_ARTICLES = """
    11319941 11597317 11897010 12546709 12925238 14611657 14675480 14723793 15005800 15040800
    15070402 15238161 15314659 15328533 15345036 15550985 15588329 15619330 15676071 15784609
    15836427 15876356 15917436 15938754 16027110 16103912 16110338 16121256 16221973 16279840
    16410827 16462940 16504174 16517939 16579849 16628246 16700629 16800892 16968134 17020410
    17029558 17078885 17194222 17206865 17425782 17465682 17565376 17608565 17696610
"""
_MASC = _Source(archives.MASC, r"metadata/FULL_MASC/.*\.txt")
_OTHERS = (
    _Source(archives.NEWS, r"Texts-SeparatedByReadingLevel/(Adv|Ele)-Txt/[^/]+\.txt"),
    _Source(archives.WIKIPEDIA, r"(test|tune|validation)\.tsv", _first_column),
    _Source(archives.NOVELS, r"original/(541|543|1155|2005)_[^/]+\.txt", _novel),
    _Source(archives.CRAFT, rf"articles/txt/({'|'.join(_ARTICLES.split())})\.txt"),
    _Source(archives.POLICIES, r"Policies/.*\.md", _markdown),
    _Source(archives.RECIPES, r"content/[^/]+\.md", _markdown),
)


def masc_text(folder: Path | None) -> Corpus:
    return _build(folder, [_MASC], needs_carb=False)


def open_text(folder: Path | None) -> Corpus:
    return _build(folder, [_MASC, *_OTHERS], needs_carb=True)


def _tested_sentences(folder: Path | None, needs_carb: bool) -> Iterator[Sentence]:
    for other in (ewt, masc, frames):
        splits = other.build(folder).splits
        yield from sentences_of(chain(splits["dev"], splits["test"]))
    if needs_carb or archives.CARB.is_at_hand(folder):
        for text in archives.CARB.read(folder, r"data/(dev|test)\.txt").values():
            yield from _first_column(text)


def _build(folder: Path | None, sources: Iterable[_Source], *, needs_carb: bool) -> Corpus:
    corpus, seen = Corpus(), set[str]()
    held_out = HeldOut(_tested_sentences(folder, needs_carb))
    for source in sources:
        for path, text in source.archive.read(folder, source.files).items():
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
