"""Reading a prepared corpus for training."""

import hashlib
from pathlib import Path

import msgspec

from rolecall.corpora.corpus import EXAMPLES, first_sentences, sentences_of
from rolecall.document import Document, Sentence
from rolecall.errors import InputError
from rolecall.formats import jsonl
from rolecall.formats.source import Source
from rolecall.lexicon import rolesets
from rolecall.models.system import TrainingData


def load_data(folder: Path, limit: int | None) -> TrainingData:
    """With a `limit`, the first sentences of train and of dev, and no further examples."""

    def split(name: str) -> list[Document]:
        path = folder / f"{name}.jsonl"
        if not path.is_file():
            raise InputError(f"{path} does not exist; `rolecall data prepare ewt` makes a corpus")
        documents = list(first_sentences(jsonl.read(Source(path)), limit))
        if name != EXAMPLES and not any(document.frames for document in documents):
            raise InputError.at(path, None, "no sentence has a labelled frame")
        return documents

    def with_tokens(documents: list[Document]) -> list[Sentence]:
        return [sentence for sentence in sentences_of(documents) if sentence.tokens]

    has_examples = limit is None and (folder / f"{EXAMPLES}.jsonl").is_file()
    lexicon = folder / rolesets.FILE_NAME
    return TrainingData(
        train=with_tokens(split("train")),
        dev=split("dev"),
        examples=with_tokens(split(EXAMPLES)) if has_examples else [],
        rolesets=rolesets.load_rolesets(lexicon) if lexicon.is_file() else [],
    )


def digest(data: TrainingData) -> str:
    return hashlib.sha256(msgspec.json.encode(data)).hexdigest()
