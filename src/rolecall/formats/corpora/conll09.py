"""CoNLL-2009: fourteen columns, then roles on head words in a column a predicate."""

from typing import ClassVar

from msgspec.structs import replace

from rolecall.document import Sentence, Token, document_of_words
from rolecall.errors import RowError
from rolecall.formats.corpora import heads, losses
from rolecall.formats.corpora.dialect import (
    Dialect,
    Draft,
    Parsed,
    Row,
    cell,
    check_numbering,
    columns_of,
    known,
    rows_of,
)

_ID, _FORM, _LEMMA, _POS, _HEAD, _RELATION, _FILLPRED, _PRED = 0, 1, 2, 4, 8, 10, 12, 13


class Conll09(Dialect):
    name, title, heads_only, has_trees = "conll09", "CoNLL-2009", True, True
    layouts: ClassVar = {"conll09": True}

    def __init__(self, *, trees: bool = True) -> None:
        """Scoring reads no trees, since the official scorer lets none affect a semantic score."""
        self._trees = trees

    def holds(self, layout: str) -> set[str]:
        return {losses.WORDS, losses.LEMMAS, losses.POS, losses.DEPENDENCIES, losses.SENSES}

    def cells(self, line: str) -> Row:
        by_tabs = line.strip().split("\t")
        # Spaces separate columns too, but in a file of tabs a word may have one within it.
        if len(by_tabs) > _FILLPRED and "" not in by_tabs and by_tabs[_FILLPRED] in ("Y", "_"):
            return [*by_tabs[:_PRED], *" ".join(by_tabs[_PRED:]).split()]
        return super().cells(line)

    def parse(self, rows: list[Row], comments: list[str], layout: str | None) -> Parsed:
        columns = columns_of(rows)
        heads.check_not_conll08(columns)
        if len(columns) < _PRED:
            raise RowError(f"{len(columns)} columns, where 14 and one a predicate are needed")
        check_numbering(columns[_ID], 1)
        document = document_of_words([columns[_FORM]])
        sentence = document.sentences[0]
        # Each gold column has a predicted one after it, which is all that test input fills in.
        for token, row in zip(sentence.tokens, rows, strict=True):
            token.lemma = known(row[_LEMMA]) or known(row[_LEMMA + 1])
            token.pos = known(row[_POS]) or known(row[_POS + 1])
        if self._trees:
            shift = set(columns[_HEAD]) == {"_"}
            heads.read_tree(sentence.tokens, columns[_HEAD + shift], columns[_RELATION + shift])
        if len(columns) > _PRED:
            role_columns = columns[_PRED + 1 :]
            heads.read_frames(
                document.text, sentence, columns[_PRED], role_columns, marks_predicate=False
            )
        if not sentence.frames and "Y" in columns[_FILLPRED]:
            sentence.predicates = [
                row for row, fill in enumerate(columns[_FILLPRED]) if fill == "Y"
            ]
        return Parsed(document, "conll09")

    def render(self, draft: Draft) -> list[Row]:
        note = draft.note
        if draft.old:
            rows = [row[:_FILLPRED] for row in draft.old]
        else:
            rows = []
            for number, token in enumerate(draft.sentence.tokens, 1):
                values = (token.lemma, token.pos, None, heads.head_cell(token), token.relation)
                twice = [cell(value, "_", note) for value in values for _ in ("gold", "predicted")]
                rows.append([str(number), cell(token.text, "_", note), *twice])
        labels = rows_of(heads.frame_columns(draft.sentence, note, marks_predicate=False))
        return [
            [*row, "_" if cells[0] == "_" else "Y", *cells]
            for row, cells in zip(rows, labels, strict=True)
        ]


def with_predicted_tags(sentence: Sentence) -> list[Token] | None:
    """The tokens with the PLEMMA and PPOS of the file that they were read from, if it has those."""
    if sentence.table is None or sentence.table.format != Conll09.name:
        return None
    dialect = Conll09()
    rows = [dialect.cells(line) for line in sentence.table.lines if not dialect.is_comment(line)]
    rows = [row for row in rows if len(row) >= _PRED]
    if len(rows) != len(sentence.tokens) or not any(known(row[_POS + 1]) for row in rows):
        return None
    return [
        replace(token, lemma=known(row[_LEMMA + 1]), pos=known(row[_POS + 1]))
        for token, row in zip(sentence.tokens, rows, strict=True)
    ]
