"""Write a teacher's entities for part of `open-text`, for a smaller model's head to train on.

python experiments/taught_entities.py base data/open-text taught.jsonl
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import rolecall
from rolecall.document import Document, document_of_words
from rolecall.formats.documents import jsonl

_OPENING_SENTENCES, _WIKIPEDIA_STEP = 40, 2


def texts(corpus: Path) -> Iterator[Document]:
    """The genres that are rich in names: news, Wikipedia and the openings of MASC's documents."""
    for document in rolecall.read(corpus / "train.jsonl"):
        source, sentences = document.extra["source"], [s.words for s in document.sentences]
        if source == "OneStopEnglishCorpus":
            yield document_of_words(sentences)
        elif source == "masc":
            yield document_of_words(sentences[:_OPENING_SENTENCES])
        elif source == "wiki-split":  # Its sentences have nothing to do with each other.
            yield from (document_of_words([words]) for words in sentences[::_WIKIPEDIA_STEP])


def main(teacher: str, corpus: Path, out: Path) -> None:
    documents = list(texts(corpus))
    for document in documents:
        for sentence in document.sentences:
            sentence.predicates = []  # Entities need no frames.
    jsonl.save(rolecall.load(teacher).engine.stream(documents), out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path)
    main(**vars(parser.parse_args()))
