"""Universal Decompositional Semantics' judgements of whether EWT's events happened."""

import io
import zipfile
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec

from rolecall.corpora.archives import DECOMP
from rolecall.document import Frame, Sentence
from rolecall.roles import is_core

_JUDGEMENTS = "decomp/data/2.0/raw/sentence/annotations/factuality.zip"
_IDS = "decomp/data/ud_ids.json"

_DENIALS = frozenset({"no", "nobody", "noone", "none", "nothing", "neither"})
_NO_DENIAL_BEFORE = frozenset({"only", "just", "merely", "less", "more", "fewer", "matter"})


class Judgement(NamedTuple):
    score: float
    """The usual one, from -3 to 3."""
    confidence: float
    """The people's mean, on the same scale, whichever way each of them answered."""

    def of(self, frame: Frame, sentence: Sentence) -> float:
        """The label of a verb's own event.

        Asked about "did not buy", half the people judged the buying and half the not buying. So
        where a verb is denied, only their confidence is used.
        """
        return -self.confidence if is_denied(frame, sentence) else self.score


Scores = dict[str, dict[int, Judgement]]
"""By the treebank's `sent_id`, and then by token index."""


def is_denied(frame: Frame, sentence: Sentence) -> bool:
    """Whether the verb is negated, or has a participant such as "nobody" or "no shares"."""
    words = [*(word.lower() for word in sentence.words), ""]
    for argument in frame.arguments:
        first, stop = argument.tokens
        if words[first + 1] in _NO_DENIAL_BEFORE:
            continue
        head = sentence.tokens[first if argument.head is None else argument.head]
        is_nominal = (head.pos or "").startswith(("N", "PRP", "DT", "CD")) and not any(
            token.relation == "cop" for token in sentence.tokens[first:stop]
        )
        # A bare "no" is an answer, as in "said no".
        denies = words[first] in _DENIALS and words[first:stop] != ["no"]
        if argument.role == "ARGM-NEG" or (denies and is_nominal and is_core(argument.role)):
            return True
    return False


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


def _score(answers: _Answers) -> Judgement:
    signed = [(2 * value - 1) * answers.confidence[who] for who, value in answers.value.items()]
    return Judgement(round(0.75 * fmean(signed), 3), round(0.75 * fmean(map(abs, signed)), 3))
