"""MASC's unlabelled text, for a teacher to label, less everything that is tested on."""

from itertools import chain
from pathlib import Path, PurePosixPath

from rolecall.corpora import ewt, frames, masc
from rolecall.corpora.archives import MASC
from rolecall.corpora.corpus import Corpus, HeldOut, sentences_of
from rolecall.document import document_of_words
from rolecall.text.english.sentences import segment


def build(folder: Path | None) -> Corpus:
    splits = [other.build(folder).splits for other in (ewt, masc, frames)]
    held_out = HeldOut(sentences_of(chain(*(s[name] for s in splits for name in ("dev", "test")))))
    corpus = Corpus()
    for path, text in MASC.read(folder, r"metadata/FULL_MASC/.*\.txt").items():
        if (name := PurePosixPath(path).stem) in masc.DOCUMENTS:
            corpus.losses["documents that are labelled for testing"].append(name)
            continue
        kept = []
        for number, sentence in enumerate(segment(text), 1):
            if sentence in held_out:
                corpus.losses["sentences in a dev or test set"].append(f"{name} #{number}")
            else:
                kept.append(sentence.words)
        corpus.splits["train"].append(document_of_words(kept))
        corpus.splits["train"][-1].id = name
    return corpus
