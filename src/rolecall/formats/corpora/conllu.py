"""CoNLL-U: plain, and with roles in either layout of Universal Propositions 1.0.

`english` has the ten columns, the roleset and a column a predicate. `universal` has eight
columns, `Y` or `_`, the roleset and a column a predicate.
"""

import re
from collections.abc import Sequence
from typing import ClassVar

from rolecall.document import Document, Sentence, Token, document_of_words, kind_of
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
from rolecall.source import Note

COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
KEPT = {"english": 10, "universal": 8}
"""How many of those columns each layout has."""

_ID, _FORM, _LEMMA, _UPOS, _XPOS, _HEAD, _RELATION, _DEPS = 0, 1, 2, 3, 4, 6, 7, 8
_ROLESET = {"english": 10, "universal": 9}
_NOT_A_TOKEN = re.compile(r"\d+[-.]\d+")
_METADATA = re.compile(r"#\s*(?:meta::)?(sent_id|text|genre)\s*=\s?(.*)")
_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
_ROLE_IN_DEPS = re.compile(r"\[prd\]|\d:(?:[BIES]-|ARG[0M]|A[0-9M])")
_EWT_GENRE = re.compile(r"(answers|email|newsgroup|reviews|weblog)-")


class Conllu(Dialect):
    name, title, heads_only, has_trees = "conllu", "CoNLL-U", True, True
    layouts: ClassVar = {"english": False, "universal": True}

    def holds(self, layout: str) -> set[str]:
        words = {losses.WORDS, losses.LEMMAS, losses.POS, losses.SPACING, losses.IDS}
        particles = {losses.PARTICLES} if layout == "english" else set()
        return words | particles | {losses.DEPENDENCIES, losses.SENSES}

    def cells(self, line: str) -> Row:
        if "\t" not in line:
            return super().cells(line)
        return [cell.strip(" ") for cell in line.strip(" \t").split("\t")]

    def stored(self, line: str, row: Row) -> str:
        # The English files end a sentence without predicates with an empty cell.
        return "\t".join(row) + "\t" * (len(line) - len(line.rstrip("\t")))

    def is_token(self, row: Row) -> bool:
        return not _NOT_A_TOKEN.fullmatch(row[_ID])

    def parse(self, rows: list[Row], comments: list[str], layout: str | None) -> Parsed:
        columns = columns_of(rows)
        if declared_columns(comments) not in (None, " ".join(COLUMNS)):
            raise RowError("global.columns makes this CoNLL-U Plus; its format is conllu-plus")
        heads.check_not_conll08(columns)
        if len(columns) < 10:
            raise RowError(f"{len(columns)} columns, where at least 10 are needed")
        document = read_words(columns, comments)
        sentence = document.sentences[0]
        found = _layout(columns)
        if found and len(columns) > (place := _ROLESET[found]):
            rolesets, roles = columns[place], columns[place + 1 :]
            heads.read_frames(document.text, sentence, rolesets, roles, marks_predicate=True)
        for predicate in (frame.predicate for frame in sentence.frames):
            if found == "universal" and (upos := known(columns[_UPOS][predicate.index])):
                predicate.kind = kind_of(None, upos)  # Its own tags are not the Penn ones.
        return Parsed(document, found)

    def render(self, draft: Draft) -> list[Row]:
        sentence, note, is_english = draft.sentence, draft.note, draft.layout == "english"
        rows = write_words(sentence, note)
        if draft.old:
            has_tree = any(row[_HEAD] != "_" for row in draft.old)
            for row, old in zip(rows, draft.old, strict=True):
                tree = (old if has_tree else row)[_HEAD : _RELATION + 1]
                row[:] = [*old[:_HEAD], *tree, *old[_RELATION + 1 : 10]]
        labels = rows_of(heads.frame_columns(sentence, note, marks_predicate=is_english))
        return [
            [
                *row[: KEPT[draft.layout]],
                *["_" if cells[0] == "_" else "Y"] * (not is_english),
                *cells,
            ]
            for row, cells in zip(rows, labels, strict=True)
        ]

    def other_row(self, row: Row, layout: str, width: int) -> Row:
        return (row[: KEPT[layout]] + ["_"] * width)[:width]

    def heading(self, text: str, sentence: Sentence, name: str, position: int) -> list[str]:
        name = _one_line(name) + (f"-{position + 1}" if position else "")
        words = _one_line(text[sentence.start : sentence.end])
        return [f"# sent_id = {name}", f"# text = {words}"]


def declared_columns(lines: Sequence[str]) -> str | None:
    """The names in a `# global.columns` comment."""
    found = next(filter(None, map(_DECLARATION.match, reversed(lines))), None)
    return " ".join(found[1].split()) if found else None


def read_words(columns: Sequence[Sequence[str]], comments: list[str]) -> Document:
    """A sentence's text, tags and tree, from the ten columns and the comments."""
    check_numbering(columns[_ID], 1)
    for row, edges in enumerate(columns[_DEPS]):
        if _ROLE_IN_DEPS.search(edges):
            cause = "the DEPS column has roles, in SuPar's layout, which cannot be read"
            raise RowError(f"{cause}; give the CoNLL-2005 or 2012 files that it was made from", row)
    metadata = {m[1]: m[2].strip() for line in comments if (m := _METADATA.match(line))}
    document = _align(metadata.get("text", ""), columns[_FORM])
    document.id = metadata.get("sent_id")
    from_id = _EWT_GENRE.match(document.id or "")
    if genre := metadata.get("genre") or (from_id and from_id[1]):
        document.extra["genre"] = genre
    tokens = document.sentences[0].tokens
    for row, token in enumerate(tokens):
        token.lemma = known(columns[_LEMMA][row])
        token.pos = known(columns[_XPOS][row]) or known(columns[_UPOS][row])
    heads.read_tree(tokens, columns[_HEAD], columns[_RELATION])
    return document


def write_words(sentence: Sentence, note: Note) -> list[Row]:
    """The ten columns of each token."""
    rows = []
    for index, token in enumerate(sentence.tokens):
        following = sentence.tokens[index + 1 : index + 2]
        misc = "SpaceAfter=No" if following and following[0].start == token.end else "_"
        word, lemma = (cell(value, "_", note, spaces=True) for value in (token.text, token.lemma))
        row = [str(index + 1), word, lemma, "_", cell(token.pos, "_", note), "_"]
        rows.append([*row, heads.head_cell(token), cell(token.relation, "_", note), "_", misc])
    return rows


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def _layout(columns: Sequence[Sequence[str]]) -> str | None:
    flags = set(columns[_DEPS])
    if "Y" in flags and flags <= {"Y", "_"}:
        return "universal"
    if len(columns) > 10 or flags != {"_"} or set(columns[9]) != {"_"}:
        return "english"
    return None


def _align(text: str, words: Sequence[str]) -> Document:
    """The sentence with its own text, if its words are all there in order, as "im" is not."""
    tokens, position = [], 0
    for word in words:
        start = text.find(word, position)
        if start < 0 or text[position:start].strip():
            return document_of_words([words])
        position = start + len(word)
        tokens.append(Token(word, start, position))
    return Document(text, [Sentence(0, len(text), tokens)])
