"""CoNLL-2012, as OntoNotes has it, and PropBank's `.gold_conll`, which has fewer columns."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import ClassVar

from rolecall.document import Sentence, document_of_words
from rolecall.errors import RowError
from rolecall.formats.corpora import losses
from rolecall.formats.corpora.brackets import (
    frame_of_spans,
    read_spans,
    read_tree,
    spans_of_frame,
    write_spans,
    write_tree,
)
from rolecall.formats.corpora.conll05 import lemma_and_sense
from rolecall.formats.corpora.dialect import (
    Dialect,
    Draft,
    Numbered,
    Parsed,
    Row,
    cell,
    check_column_count,
    check_numbering,
    columns_of,
    known,
    rows_of,
)
from rolecall.roles import PREDICATE

_NUMBER, _WORD, _POS, _TREE, _LEMMA, _SENSE = 2, 3, 4, 5, 6, 7
_ROLES = {"ontonotes": slice(11, -1), "propbank": slice(8, None)}
_GENRE = re.compile(r"(?:google/ewt/|oanc/masc/|ontonotes/)?(\w+)/")


class Conll12(Dialect):
    name, title, aligned = "conll12", "CoNLL-2012", True
    layouts: ClassVar = {"ontonotes": False, "propbank": False}

    def holds(self, layout: str) -> set[str]:
        spans = {losses.SPANS, losses.PARTICLES, losses.SENSES}
        return spans | {losses.WORDS, losses.POS, losses.CONSTITUENTS, losses.IDS}

    def parse(self, rows: list[Row], comments: list[str], layout: str | None) -> Parsed:
        columns = columns_of(rows)
        if len(columns) <= _SENSE:
            raise RowError(f"{len(columns)} columns, where at least 8 are needed")
        check_numbering(columns[_NUMBER], 0, gaps=True)
        document = document_of_words([columns[_WORD]])
        document.id = rows[0][0]
        if genre := _GENRE.match(document.id):
            document.extra["genre"] = genre[1]
        return Parsed(document, read_labels(document.text, document.sentences[0], rows))

    def in_context(self, sentences: Numbered) -> Numbered:
        """OntoNotes has documents that nobody labelled with roles. They have verbs but no frame."""
        for _, document in groupby(sentences, lambda entry: entry[1].id):
            waiting, has_frames = [], False
            for entry in document:
                waiting.append(entry)
                if has_frames := has_frames or bool(entry[1].frames):
                    yield from waiting
                    waiting = []
            unlabelled = [entry[1].sentences[0] for entry in waiting]
            if any(map(_may_have_verbs, unlabelled)):
                for sentence in unlabelled:
                    sentence.partial = True
            yield from waiting

    def render(self, draft: Draft) -> list[Row]:
        sentence, note = draft.sentence, draft.note
        count, is_ontonotes = len(sentence.tokens), draft.layout == "ontonotes"
        blank = ["-"] * count
        if draft.old:
            old = columns_of(draft.old)
            start, middle, end = old[:_LEMMA], old[8:11] * is_ontonotes, old[-1:] * is_ontonotes
            # OntoNotes also gives a lemma to words that have a word sense but no frame.
            lemmas = [row[_LEMMA] if is_ontonotes and row[8] != "-" else "-" for row in draft.old]
        else:
            start = [
                (_name(draft.name),) * count,
                ("0",) * count,
                tuple(map(str, range(count))),
                tuple(cell(token.text, "_", note) for token in sentence.tokens),
                tuple(cell(token.pos, "XX", note) for token in sentence.tokens),
                tuple(write_tree(sentence)),
            ]
            middle = [tuple(blank), tuple(blank), ("*",) * count] * is_ontonotes
            end, lemmas = [tuple(blank)] * is_ontonotes, blank.copy()
        senses = blank.copy()
        for frame in sentence.frames:
            lemma, sense = (cell(part, "_", note) for part in lemma_and_sense(frame))
            lemmas[frame.predicate.index] = lemma
            senses[frame.predicate.index] = sense if is_ontonotes else f"{lemma}.{sense}"
        roles = [write_spans(spans_of_frame(frame, note), count) for frame in sentence.frames]
        return rows_of([*start, lemmas, senses, *middle, *roles, *end])

    def heading(self, text: str, sentence: Sentence, name: str, position: int) -> list[str]:
        return [f"#begin document ({_name(name)}); part 000"] * (position == 0)

    def closing(self, layout: str, ends_document: bool) -> list[str]:
        return ["", "#end document"] if ends_document else [""]


def read_labels(text: str, sentence: Sentence, rows: Sequence[Row]) -> str:
    """Give `sentence`, which has a token a row, its tags, tree and frames. Return the layout."""
    columns = columns_of(rows)
    is_ontonotes = len(columns) >= 12 and not any("*" in cell for cell in columns[8])
    layout = "ontonotes" if is_ontonotes else "propbank"
    tree = read_tree(columns[_TREE]) if set(columns[_TREE]) != {"-"} else []
    role_spans = [read_spans(column) for column in columns[_ROLES[layout]]]
    predicates = [row for row, sense in enumerate(columns[_SENSE]) if sense != "-"]
    if len(predicates) != len(role_spans):  # Some files mark predicates by their V spans alone.
        marked = (next((s[1] for s in spans if s[0] == PREDICATE), None) for spans in role_spans)
        starts = [start for start in marked if start is not None]
        predicates = starts if len(starts) > len(predicates) else predicates
    if predicates or any(role_spans):
        check_column_count(predicates, len(role_spans))

    sentence.constituents = tree
    for token, pos in zip(sentence.tokens, columns[_POS], strict=True):
        token.pos = known(pos, ("XX", "-"))
    for index, spans in zip(predicates, role_spans, strict=False):
        lemma, sense = columns[_LEMMA][index], columns[_SENSE][index]
        roleset: str | None = sense if "." in sense else f"{lemma}.{sense}"
        if sense == "-" or sense.endswith("XX"):
            roleset = None
        frame = frame_of_spans(text, sentence.tokens, index, roleset, spans)
        if is_ontonotes and frame.predicate.lemma is None:
            frame.predicate.lemma = known(lemma, ("-",))
        sentence.frames.append(frame)
    return layout


def _may_have_verbs(sentence: Sentence) -> bool:
    """Some of OntoNotes has trees, but XX for every tag."""
    tags = [token.pos for token in sentence.tokens if token.pos]
    return any(tag.startswith("V") for tag in tags) if tags else bool(sentence.constituents)


def _name(name: str) -> str:
    return re.sub(r"^#|[\s\0]", "_", name) or "_"
