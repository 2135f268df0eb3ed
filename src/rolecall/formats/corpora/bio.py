"""Words and BIO tags, as AllenNLP has them.

- `columns`: a token a line, then a tag for each predicate.
- `lines`: the words, a tab or `|||`, and the tags, in a line for each predicate.
- `json`: a line of `{"words": [...], "tags": [...]}`, or of AllenNLP's output with its `verbs`.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, tee
from typing import ClassVar

import msgspec

from rolecall.document import Frame, document_of_words
from rolecall.errors import RowError
from rolecall.formats.corpora import losses
from rolecall.formats.corpora.brackets import Span, frame_of_spans, spans_of_frame
from rolecall.formats.corpora.dialect import (
    Dialect,
    Draft,
    Lines,
    Parsed,
    Row,
    cell,
    columns_of,
    rows_of,
)
from rolecall.roles import PREDICATE, is_core
from rolecall.source import Note

_TAG = re.compile(r"O|[BI]-\S+", re.IGNORECASE)
_WORDS_AND_TAGS = re.compile(r"(?i)(?:\|\|\|.*|\t *(?:O|[BI]-\S+)(?: +(?:O|[BI]-\S+))+\s*)$")
_TOKEN_ROW = re.compile(r"(?i)[^\t]+(?:\t+(?:O|[BI]-\S+))+\s*")
_JSON = re.compile(r'\s*\{\s*"\w+"\s*:')
_LINES_TO_LEARN_LAYOUT = 20


class _Verb(msgspec.Struct):
    tags: list[str]


class _Instance(msgspec.Struct):
    words: list[str]
    tags: list[str] | None = None
    verbs: list[_Verb] | None = None


class Bio(Dialect):
    name, title = "bio", "BIO tags"
    layouts: ClassVar = {"columns": False, "lines": False, "json": False}

    def holds(self, layout: str) -> set[str]:
        return {losses.WORDS, losses.SPANS, losses.PARTICLES}

    def blocks(self, lines: Iterator[tuple[int, str]]) -> Iterator[Lines]:
        lines, ahead = tee(lines)
        rows = (line for _, line in ahead if line.strip() and not self.is_comment(line))
        has_columns = not any(map(_is_whole_sentence, islice(rows, _LINES_TO_LEARN_LAYOUT)))
        del ahead, rows  # Or `tee` would keep every line for them.
        if has_columns:
            yield from super().blocks(lines)
            return
        # Lines that follow one another with the same words are one sentence's predicates.
        block: Lines = []
        words: list[str] | None = None
        seen: set[int] = set()
        for number, line in (entry for entry in lines if entry[1].strip()):
            try:
                new_words, columns = _read_line(line)
            except RowError:
                new_words, columns = [], []
            places = {tags.index("B-V") for tags in columns if "B-V" in tags}
            if block and not (new_words == words and places and seen and seen.isdisjoint(places)):
                yield block
                block, seen = [], set()
            block.append((number, line))
            words, seen = new_words, seen | places
        if block:
            yield block

    def cells(self, line: str) -> Row:
        if _is_whole_sentence(line):
            return [line.strip()]
        if "\t" in (line := line.strip(" \t")):
            return [cell.strip(" ") for cell in line.split("\t") if cell]
        return super().cells(line)

    def is_comment(self, line: str) -> bool:
        if not line.startswith("#") or _TAG.fullmatch(line.split()[-1]):
            return False
        # A hashtag with a mistyped tag is a fault, and no comment.
        return not re.match(r"#\S*\t+\S+\s*$|.*\|\|\|", line)

    def can_mix(self, layout: str, other: str) -> bool:
        return (layout == "columns") == (other == "columns")

    def parse(self, rows: list[Row], comments: list[str], layout: str | None) -> Parsed:
        words: Sequence[str]
        lines = ["\t".join(row) for row in rows]
        if _is_whole_sentence(lines[0]) or (layout in ("lines", "json") and len(rows) == 1):
            layout, labelled = "json" if _JSON.match(lines[0]) else "lines", []
            words = []
            for row, line in enumerate(lines):
                try:
                    own_words, columns = _read_line(line)
                    if row and own_words != words:
                        raise RowError("a file has either a token a line or a sentence a line")
                    words = own_words
                    labelled += [_read_tags(tags, len(words)) for tags in columns]
                except RowError as error:
                    raise RowError(str(error), row) from None
        else:
            words, *tag_columns = columns_of(rows)
            layout = "columns" if len(rows) > 1 else None  # One row may be a sentence's line.
            if not tag_columns:
                raise RowError("a word needs a tag after it, with a tab or a space between")
            labelled = [_read_tags(tags, len(words)) for tags in tag_columns]
            for spans in labelled:
                _check_is_one_frame(words, spans)
        document = document_of_words([words])
        sentence = document.sentences[0]
        for spans in filter(None, labelled):
            index = next(first for role, first, _ in spans if role == PREDICATE)
            sentence.frames.append(
                frame_of_spans(document.text, sentence.tokens, index, None, spans)
            )
        sentence.frames.sort(key=lambda frame: frame.predicate.index)
        return Parsed(document, layout)

    def render(self, draft: Draft) -> list[Row]:
        sentence, note = draft.sentence, draft.note
        columns = [tags_of(frame, len(sentence.tokens), note) for frame in sentence.frames]
        if draft.layout == "json":
            verbs = [
                {"verb": frame.predicate.text, "tags": tags}
                for frame, tags in zip(sentence.frames, columns, strict=True)
            ]
            return [[msgspec.json.encode({"verbs": verbs, "words": sentence.words}).decode()]]
        columns = columns or [["O"] * len(sentence.tokens)]
        words = [cell(word, "_", note, spaces=draft.layout == "columns") for word in sentence.words]
        if draft.layout == "lines":
            return [[f"{' '.join(words)} ||| {' '.join(tags)}"] for tags in columns]
        return rows_of([words, *columns])

    def closing(self, layout: str, ends_document: bool) -> list[str]:
        return [""] if layout == "columns" else []


def tags_of(frame: Frame, length: int, note: Note) -> list[str]:
    tags = ["O"] * length
    for role, first, stop in spans_of_frame(frame, note):
        label = cell(role, "_", note)
        tags[first:stop] = [f"B-{label}"] + [f"I-{label}"] * (stop - first - 1)
    return tags


def _is_whole_sentence(line: str) -> bool:
    looks_whole = _JSON.match(line) or _WORDS_AND_TAGS.search(line)
    return bool(looks_whole and not _TOKEN_ROW.fullmatch(line))


def _read_line(line: str) -> tuple[list[str], list[list[str]]]:
    """A line's words, and its tags for each predicate."""
    if _JSON.match(line):
        try:
            instance = msgspec.json.decode(line, type=_Instance)
        except (msgspec.DecodeError, RecursionError) as error:
            raise RowError(str(error)) from None
        if instance.tags is None and instance.verbs is None:
            raise RowError('the record needs "tags" or "verbs"')
        words, columns = instance.words, [verb.tags for verb in instance.verbs or ()]
        columns += [] if instance.tags is None else [instance.tags]
    else:
        left, mark, right = line.strip().rpartition("|||" if "|||" in line else "\t")
        if not mark:
            raise RowError("the words and their tags need a tab or ||| between them")
        words, columns = left.split(), [right.split()]
        if len(words) == len(columns[0]) + 1 and words[0].isdecimal():
            del words[0]  # The predicate's position, which He et al.'s files begin with.
    if not words:
        raise RowError("the sentence has no words")
    return words, columns


def _check_is_one_frame(words: Sequence[str], spans: list[Span]) -> None:
    """A second B-V is a particle, unless it looks like the next sentence's predicate."""
    first, *later = [start for role, start, _ in spans if role == PREDICATE] or [0]
    core = [role for role, _, _ in spans if is_core(role)]
    if later and (len(set(core)) < len(core) or {".", "?", "!"} & {*words[first : later[-1]]}):
        raise RowError("the column has a second predicate; is a blank line missing?", later[0])


def _read_tags(tags: Sequence[str], length: int) -> list[Span]:
    if len(tags) != length:
        raise RowError(f"{length} words but {len(tags)} tags")
    spans: list[Span] = []
    for row, tag in enumerate(tags):
        if not _TAG.fullmatch(tag):
            raise RowError(f"{tag[:40]!r} is not a tag such as O, B-ARG0 or I-ARG0", row)
        tag = tag.upper() if tag[0].islower() else tag
        if tag[0] == "B":
            spans.append((tag[2:], row, row + 1))
        elif tag[0] == "I":
            if not spans or (spans[-1][0], spans[-1][2]) != (tag[2:], row):
                raise RowError(f"{tag} has no B-{tag[2:]} to begin it", row)
            spans[-1] = (tag[2:], spans[-1][1], row + 1)
    if spans and all(role != PREDICATE for role, _, _ in spans):
        raise RowError("these tags have no B-V to mark their predicate", spans[0][1])
    return spans
