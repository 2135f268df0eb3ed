"""Reading and writing the formats that have a row a token, a sentence at a time.

Each sentence is a document of its own, and keeps the lines that it was read from. If its frames
are unchanged when it is written, so are those lines. If not, only the frames' columns change.
"""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from typing import Any, BinaryIO

from msgspec.structs import replace

from rolecall.document import MAX_CHARACTERS, Document, Frame, Sentence, Table
from rolecall.errors import InputError, RowError
from rolecall.formats.corpora.dialect import Dialect, Draft, Lines, Row
from rolecall.formats.corpora.losses import SECOND_FRAMES, note_losses
from rolecall.roles import long_role, short_role
from rolecall.source import Note, Source, ignore
from rolecall.syntax.conversion import as_heads, as_spans
from rolecall.views.terminal import printable

NamedSentences = Iterable[tuple[Document, Sentence, str, int, bool]]
"""Each with its document, that one's name, its position there and whether it is the last."""

_SENTENCES_TO_LEARN_STYLE = 50
UNREADABLE = "\0"
_NOT_IN_LINE = re.compile("[\0\r\n]")


@dataclass
class _Style:
    """A file's habits, which a sentence without predicates may not show."""

    layout: str | None = None
    short_roles: bool | None = None


@dataclass(frozen=True)
class TableFormat:
    dialect: Dialect
    layout: str | None = None
    """For sentences that come from other formats. By default the dialect's first."""

    def read(self, source: Source) -> Iterator[Document]:
        for number, document in self.dialect.in_context(self._sentences(source)):
            source.line = number
            yield document

    def _sentences(self, source: Source) -> Iterator[tuple[int, Document]]:
        faults: dict[int, InputError] = {}
        blocks, style = self._sentence_blocks(_lines(source, faults)), _Style()
        opening = list(islice(blocks, _SENTENCES_TO_LEARN_STYLE))
        for block in reversed(opening):
            with suppress(RowError):
                self._parse([line for _, line in block], style)
        for block in chain(opening, blocks):
            try:
                document = self._parse([line for _, line in block], style)
            except RowError as error:
                if unread := [faults.pop(number) for number, _ in block if number in faults]:
                    source.on_error(unread[0])
                    continue
                numbers = [number for number, line in block if self._token_row(line)]
                line = numbers[error.row] if error.row < len(numbers) else block[0][0]
                source.reject(line, f"{error} (read as {self.dialect.title})")
            else:
                yield next(number for number, line in block if self._token_row(line)), document

    def _sentence_blocks(self, lines: Iterator[tuple[int, str]]) -> Iterator[Lines]:
        """Comments that stand alone join the next sentence, or at the end the last."""
        previous: Lines = []
        loose: Lines = []
        for block in self.dialect.blocks(lines):
            if all(self.dialect.is_comment(line) for _, line in block):
                loose += [*block, (0, "")]
                continue
            if previous:
                yield previous
            previous, loose = loose + block, []
        if previous:
            yield previous + ([(0, ""), *loose[:-1]] if loose else [])

    def _token_row(self, line: str) -> Row | None:
        if not line or self.dialect.is_comment(line):
            return None
        row = self.dialect.cells(line)
        return row if self.dialect.is_token(row) else None

    def _parse(self, lines: list[str], style: _Style) -> Document:
        dialect, rows, comments, stored = self.dialect, [], [], []
        style.layout = dialect.declared_layout(lines) or style.layout
        if UNREADABLE in lines:
            raise RowError("a line cannot be read")
        for line in lines:
            if not line or dialect.is_comment(line):
                comments.append(line)
                stored.append(line)
            else:
                row = dialect.cells(line)
                stored.append(dialect.stored(line, row))
                if dialect.is_token(row):
                    rows.append(row)
        if not rows:
            raise RowError("the sentence has no tokens")
        parsed = dialect.parse(rows, comments, style.layout)
        style.layout = parsed.layout or style.layout
        sentence = parsed.document.sentences[0]
        for frame in sentence.frames:
            for argument in frame.arguments:
                spelled, argument.role = argument.role, long_role(argument.role)
                if spelled != argument.role or spelled != short_role(spelled):
                    style.short_roles = spelled != argument.role
        layout = style.layout or next(iter(dialect.layouts))
        short = dialect.layouts.get(layout) if style.short_roles is None else style.short_roles
        sentence.heads_only |= dialect.heads_only
        sentence.table = Table(dialect.name, layout, stored, bool(short))
        return parsed.document

    def write(self, documents: Iterable[Document], stream: BinaryIO, note: Note = ignore) -> None:
        on_terminal = stream.isatty()
        for lines in self.blocks_of(_named_sentences(documents, note), note):
            if on_terminal:
                lines = ["\t".join(map(printable, line.split("\t"))) for line in lines]
            stream.write("".join(f"{line}\n" for line in lines).encode())

    def blocks_of(self, sentences: NamedSentences, note: Note) -> Iterator[list[str]]:
        """Each sentence's lines, with what parts it from the next."""
        dialect, layout = self.dialect, self.layout
        for document, sentence, name, position, is_last in sentences:
            losses: dict[str, None] = {}
            table, was = self.original(sentence)
            # A file has one layout: the one asked for, or else that of its first sentence.
            layout = layout or (table.layout if table else next(iter(dialect.layouts)))
            if table and not (
                table.layout == layout if self.layout else dialect.can_mix(layout, table.layout)
            ):
                table = was = None
            own_layout = table.layout if table else layout
            if table and was and outline(was) == outline(sentence):
                lines = table.lines
            else:
                lines = self._render(document.text, sentence, name, table, own_layout, losses)
                if table is None:
                    lines[:0] = dialect.heading(document.text, sentence, name, position)
                holds = dialect.holds(own_layout)
                note_losses(document, sentence, holds, table is not None, losses.setdefault)
            # Comments that ended a file have their blank line before them.
            if "" not in takewhile(lambda x: not x or dialect.is_comment(x), reversed(lines)):
                lines = lines + dialect.closing(own_layout, is_last and table is None)
            yield self._lay_out(lines)
            for loss in losses:
                note(loss)

    def original(self, sentence: Sentence) -> tuple[Table | None, Sentence | None]:
        """The sentence's table and what it says, if it is of this format and of these words."""
        table, layouts = sentence.table, self.dialect.layouts
        is_own = table and table.format == self.dialect.name
        if table and is_own and (not layouts or table.layout in layouts):
            with suppress(RowError):
                was = self._parse(table.lines, _Style(table.layout)).sentences[0]
                if was.words == sentence.words and not _NOT_IN_LINE.search("".join(table.lines)):
                    return table, was
        return None, None

    def _render(
        self,
        text: str,
        sentence: Sentence,
        name: str,
        table: Table | None,
        layout: str,
        losses: dict[str, None],
    ) -> list[str]:
        dialect, note = self.dialect, losses.setdefault
        converted = (as_heads if dialect.heads_only else as_spans)(text, sentence)
        spell = short_role if (table.short_roles if table else dialect.layouts[layout]) else str
        frames: dict[int, Frame] = {}
        for frame in sorted(converted.frames, key=lambda frame: frame.predicate.index):
            arguments = [
                replace(argument, role=spell(argument.role)) for argument in frame.arguments
            ]
            if frame.predicate.index in frames:
                note(SECOND_FRAMES)
            frames.setdefault(frame.predicate.index, Frame(frame.predicate, arguments))
        converted = replace(converted, frames=list(frames.values()))
        old = [row for line in table.lines if (row := self._token_row(line))] if table else None
        rows = dialect.render(Draft(converted, layout, name, old, note))
        if table is None or len(rows) != len(old or ()):
            return ["\t".join(row) for row in rows]
        new, lines = iter(rows), []
        for line in table.lines:
            if self._token_row(line):
                line = "\t".join(next(new))
            elif line and not dialect.is_comment(line):
                line = "\t".join(dialect.other_row(dialect.cells(line), layout, len(rows[0])))
            lines.append(line)
        return lines

    def _lay_out(self, lines: list[str]) -> list[str]:
        if not self.dialect.aligned:
            return lines
        rows = [self._token_row(line) for line in lines]
        widths = [max(map(len, column)) for column in zip(*filter(None, rows), strict=True)]
        return [
            "  ".join(map(str.ljust, row, widths)).rstrip(" ") if row else line
            for row, line in zip(rows, lines, strict=True)
        ]


def _lines(source: Source, faults: dict[int, InputError]) -> Iterator[tuple[int, str]]:
    """A bad line keeps its place, so that its whole sentence is skipped and not one token."""
    unread: list[InputError] = []
    reading = dataclasses.replace(source, on_error=unread.append).lines(MAX_CHARACTERS)
    last = 0
    for entry in chain(reading, [None]):
        for number, error in enumerate(unread, last + 1):
            faults[number] = error
            yield number, UNREADABLE
        unread.clear()
        if entry:
            last = entry[0]
            yield entry


def _named_sentences(documents: Iterable[Document], note: Note) -> NamedSentences:
    for number, document in enumerate(documents, 1):
        sentences = [sentence for sentence in document.sentences if sentence.tokens]
        if not sentences:
            note("records without tokens")
        name = f"document_{number}" if document.id is None else str(document.id)
        for position, sentence in enumerate(sentences):
            yield document, sentence, name, position, position + 1 == len(sentences)


def outline(sentence: Sentence) -> list[Any]:
    return [
        (
            frame.predicate.index,
            frame.predicate.roleset,
            [particle.index for particle in frame.predicate.particles],
            [(argument.role, argument.tokens) for argument in frame.arguments],
        )
        for frame in sentence.frames
    ]
