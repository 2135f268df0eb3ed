"""CoNLL-2005: props files, and the joined form with words, tags and trees before the props."""

import re
from collections.abc import Sequence
from typing import ClassVar

from rolecall.document import Constituent, Frame, document_of_words
from rolecall.errors import RowError
from rolecall.formats.corpora import losses
from rolecall.formats.corpora.brackets import (
    frame_of_spans,
    is_bracket_cell,
    read_spans,
    read_tree,
    spans_of_frame,
    write_spans,
    write_tree,
)
from rolecall.formats.corpora.dialect import (
    NO_WORD,
    Dialect,
    Draft,
    Parsed,
    Row,
    cell,
    check_column_count,
    columns_of,
    known,
    rows_of,
)

Columns = Sequence[Sequence[str]]

_ENTITIES = ("PER", "LOC", "ORG", "MISC")
_SENSE = re.compile(r"\d+|LV|XX|-")


class Conll05(Dialect):
    name, title, aligned = "conll05", "CoNLL-2005", True
    layouts: ClassVar = {"props": True, "words": True}

    def holds(self, layout: str) -> set[str]:
        more = {losses.WORDS, losses.POS, losses.CONSTITUENTS, losses.SENSES}
        return {losses.SPANS, losses.PARTICLES} | (more if layout == "words" else set())

    def is_comment(self, line: str) -> bool:
        # The pound sign is a word in the Wall Street Journal.
        return line.startswith("#") and not {"*", "-"} & set(self.cells(line)) and "*" not in line

    def parse(self, rows: list[Row], comments: list[str], layout: str | None) -> Parsed:
        columns = columns_of(rows)
        target = _target_column(columns)
        sense = _sense_column(columns, target)
        predicates = [row for row, lemma in enumerate(columns[target]) if lemma != "-"]
        role_spans = [read_spans(column) for column in columns[target + 1 :]]
        if predicates or any(role_spans):
            check_column_count(predicates, len(role_spans))
        if target > 2 and columns[2] == tuple(map(str, range(len(rows)))):
            raise RowError("the third column numbers the tokens, as in CoNLL-2012")
        if target > 12 and columns[0] == tuple(map(str, range(1, len(rows) + 1))):
            raise RowError("the first column numbers the tokens, as in CoNLL-2009")

        document = document_of_words([columns[0] if target else [NO_WORD] * len(rows)])
        sentence = document.sentences[0]
        between = columns[1 : sense or target]
        if tags := next((column for column in between if not _is_brackets(column)), None):
            for token, pos in zip(sentence.tokens, tags, strict=True):
                token.pos = known(pos, ("-",))
        # Entities, chunks and clauses have brackets too. The full tree has the most, and a root.
        trees = [read_tree(column) for column in reversed(between) if _is_brackets(column)]
        rooted = [tree for tree in trees if tree and _is_root(tree[0], len(rows))]
        sentence.constituents = max(rooted, key=len, default=[])
        for index, spans in zip(predicates, role_spans, strict=False):
            lemma = columns[target][index]
            number = known(columns[sense][index], ("-", "XX")) if sense else None
            roleset = number and f"{lemma}.{number}"
            frame = frame_of_spans(document.text, sentence.tokens, index, roleset, spans)
            frame.predicate.lemma = lemma
            sentence.frames.append(frame)
        return Parsed(document, "words" if target else "props")

    def render(self, draft: Draft) -> list[Row]:
        sentence, note = draft.sentence, draft.note
        count = len(sentence.tokens)
        columns: list[Sequence[str]] = []
        old_lemmas: Sequence[str] = ["-"] * count
        has_senses = draft.layout == "words"
        if draft.old:
            old = columns_of(draft.old)
            target = _target_column(old)
            sense = _sense_column(old, target)
            columns, old_lemmas, has_senses = [*old[: sense or target]], old[target], bool(sense)
        elif draft.layout == "words":
            columns = [
                [cell(token.text, "_", note) for token in sentence.tokens],
                [cell(token.pos, "-", note) for token in sentence.tokens],
                write_tree(sentence),
                ["*"] * count,  # Named entities.
            ]
        lemmas, senses = ["-"] * count, ["-"] * count
        for frame in sentence.frames:
            index = frame.predicate.index
            lemma, number = lemma_and_sense(frame)
            # The scorer discards a predicate whose lemma differs from gold's, so a given one stays.
            # A new one must look like neither an empty cell nor a bracket.
            new = known(cell(lemma, "_", note).replace("*", "_"), ("-",)) or "_"
            lemmas[index] = known(old_lemmas[index], ("-",)) or new
            senses[index] = number if _SENSE.fullmatch(number) else "XX"
        roles = [write_spans(spans_of_frame(frame, note), count) for frame in sentence.frames]
        return rows_of([*columns, *[senses] * has_senses, lemmas, *roles])


def lemma_and_sense(frame: Frame) -> tuple[str, str]:
    """The two halves of the roleset. XX is the field's mark for a sense that is not known."""
    predicate = frame.predicate
    lemma, _, sense = (predicate.roleset or "").rpartition(".")
    return lemma or predicate.lemma or predicate.text.lower(), sense or "XX"


def _is_root(phrase: Constituent, length: int) -> bool:
    is_whole = phrase.tokens == [0, length] and phrase.label not in _ENTITIES
    return is_whole or phrase.label in ("S1", "TOP", "ROOT", "S")


def _is_brackets(column: Sequence[str]) -> bool:
    return "*" in column[0] and all(map(is_bracket_cell, column))


def _target_column(columns: Columns) -> int:
    """The column of lemmas: the last in which most cells have no star."""
    for number in range(len(columns) - 1, 0, -1):
        column = columns[number]
        if "-" in column or 2 * "".join(column).count("*") < len(column):
            return number
    return 0


def _sense_column(columns: Columns, target: int) -> int | None:
    before = columns[target - 1]
    is_senses = target > 1 and all(
        sense == "-" if lemma == "-" else _SENSE.fullmatch(sense)
        for sense, lemma in zip(before, columns[target], strict=True)
    )
    return target - 1 if is_senses else None
