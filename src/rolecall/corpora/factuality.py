"""Universal Decompositional Semantics' judgements of whether EWT's events happened."""

import io
import zipfile
from pathlib import Path
from statistics import fmean

import msgspec

from rolecall.corpora.archives import DECOMP

_JUDGEMENTS = "decomp/data/2.0/raw/sentence/annotations/factuality.zip"
_IDS = "decomp/data/ud_ids.json"

Scores = dict[str, dict[int, float]]
"""By the treebank's `sent_id` and then by token index, a score from -3 to 3."""


class _Answers(msgspec.Struct):
    """By person."""

    value: dict[str, int]
    confidence: dict[str, int]


class _Node(msgspec.Struct):
    factuality: dict[str, _Answers] = {}


class _File(msgspec.Struct):
    data: dict[str, dict[str, _Node]]


def read_scores(folder: Path | None) -> Scores:
    files = DECOMP.read_bytes(folder, f"{_JUDGEMENTS}|{_IDS}")
    ids = msgspec.json.decode(files[_IDS])
    with zipfile.ZipFile(io.BytesIO(files[_JUDGEMENTS])) as archive:
        judged = msgspec.json.decode(archive.read(archive.namelist()[0]), type=_File)
    return {
        ids[sentence]["sentence_id"]: {
            int(name.rpartition("-")[2]) - 1: _score(node.factuality["factual"])
            for name, node in predicates.items()
            if node.factuality
        }
        for sentence, predicates in judged.data.items()
    }


def _score(answers: _Answers) -> float:
    signed = ((2 * value - 1) * answers.confidence[who] for who, value in answers.value.items())
    return round(0.75 * fmean(signed), 3)
