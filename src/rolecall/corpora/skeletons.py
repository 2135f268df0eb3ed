"""PropBank's skeleton files: tags, trees and roles for words that are published elsewhere."""

import re

from rolecall.document import Constituent, Sentence
from rolecall.errors import InputError
from rolecall.formats.brackets import frame_of_spans, read_spans

Rows = list[list[str]]

_POS, _TREE, _ROLESET, _FIRST_PREDICATE = 4, 5, 7, 8


def blocks(text: str) -> list[list[str]]:
    """The lines of each sentence, in a file with blank lines between sentences."""
    return [re.split(r"\r?\n", block) for block in re.split(r"\r?\n\s*\n", text.strip()) if block]


def read_skeleton(text: str) -> list[Rows]:
    return [[line.split() for line in block] for block in blocks(text)]


def apply_skeleton(text: str, sentence: Sentence, rows: Rows) -> None:
    """Give `sentence`, which has a token for each row, its tags, tree and frames."""
    if len({len(row) for row in rows}) != 1 or len(rows[0]) < _FIRST_PREDICATE:
        raise InputError("the skeleton's columns are ragged")
    columns = list(zip(*rows, strict=True))
    for token, pos in zip(sentence.tokens, columns[_POS], strict=True):
        token.pos = pos
    sentence.constituents = [
        Constituent(label, [first, stop]) for label, first, stop in read_spans(columns[_TREE])
    ]
    predicates = [(i, roleset) for i, roleset in enumerate(columns[_ROLESET]) if roleset != "-"]
    role_columns = columns[_FIRST_PREDICATE:] if predicates else []
    if len(predicates) != len(role_columns):
        raise InputError("the skeleton does not have one column a predicate")
    sentence.frames = [
        frame_of_spans(text, sentence.tokens, index, roleset, read_spans(cells))
        for (index, roleset), cells in zip(predicates, role_columns, strict=True)
    ]
