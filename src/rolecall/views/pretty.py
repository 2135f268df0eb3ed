"""Frames laid out for a person to read, in colour on a terminal."""

import os
import re
import shutil
import textwrap
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import BinaryIO

from rich.color import ColorSystem
from rich.style import Style

from rolecall.document import Document, Entity, Frame, Sentence, Token
from rolecall.roles import base_role
from rolecall.source import Note, ignore
from rolecall.text.broken import as_read, whole_word
from rolecall.views.confidence import percent
from rolecall.views.terminal import printable

_SPACES = re.compile(r"[ \t\r\n]+")
_ROLE_COLOURS = {"ARG0": "blue", "ARG1": "green", "ARG2": "magenta", "ARGM": "yellow"}
_INDENT = "    "
_WIDEST_DESCRIPTION = 36
_MOST_MENTIONS_SHOWN = 8
_START = attrgetter("start")


def write(documents: Iterable[Document], stream: BinaryIO, note: Note = ignore) -> None:
    on_terminal = stream.isatty()
    page = _Page(
        width=shutil.get_terminal_size().columns if on_terminal else None,
        colour=on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
    )
    for document in documents:
        if document.id is not None:
            stream.write(f"{page.paint(f'# {_clean(str(document.id))}', 'dim')}\n".encode())
        mentions = _Mentions(document)
        for sentence in document.sentences:
            lines = page.sentence(document.text, sentence, mentions)
            stream.write("\n".join([*lines, "\n"]).encode())
        if entities := list(page.entities(mentions)):
            stream.write("\n".join([page.paint("Entities", "bold"), *entities, "\n"]).encode())


def _clean(text: str) -> str:
    return printable(_SPACES.sub(" ", text))


class _Mentions:
    """A document's named entities, as far as its sentences mention them."""

    def __init__(self, document: Document) -> None:
        tokens = [token for sentence in document.sentences for token in sentence.tokens]
        self._at: dict[tuple[int, int], Entity] = {}
        self.readings: list[tuple[Entity, list[str]]] = []
        for entity in (entity for entity in document.entities or () if entity.name):
            texts = []
            for start, end in entity.mentions:
                self._at[start, end] = entity
                first, stop = (bisect_left(tokens, at, key=_START) for at in (start, end))
                texts += [as_read(document.text, tokens[first:stop])] * (first < stop)
            self.readings.append((entity, texts))

    def name_for(self, tokens: Sequence[Token], words: str) -> str | None:
        """Whom an argument means, with or without its preposition, unless it says so itself."""
        first = tokens[len(tokens) > 1 and tokens[0].relation == "case"]
        entity = self._at.get((first.start, tokens[-1].end))
        name = entity and entity.name
        return name if name and name.lower() not in words.lower() else None


class _Page:
    def __init__(self, width: int | None, colour: bool) -> None:
        self._width = width
        self._colours = ColorSystem.STANDARD if colour else None

    def paint(self, text: str, style: str) -> str:
        return Style.parse(style).render(text, color_system=self._colours)

    def _wrap(self, text: str, used: int) -> list[str]:
        room = None if self._width is None else max(self._width - used, 20)
        return [text] if room is None or len(text) <= room else textwrap.wrap(text, room) or [""]

    def entities(self, mentions: _Mentions) -> Iterator[str]:
        """Those that are mentioned more than once, each with the ways in which it is."""
        for entity, texts in mentions.readings:
            if len(texts) > 1:
                ways = list(dict.fromkeys(map(_clean, texts)))
                ways[_MOST_MENTIONS_SHOWN:] = ["…"] * (len(ways) > _MOST_MENTIONS_SHOWN)
                note = _clean(", ".join(filter(None, [entity.type, f"{len(texts)} mentions"])))
                name = self.paint(_clean(entity.name or ""), "bold")
                yield f"  {name}  {self.paint(note, 'dim')}"
                yield from (_INDENT + line for line in self._wrap(" · ".join(ways), len(_INDENT)))

    def sentence(self, text: str, sentence: Sentence, mentions: _Mentions) -> Iterator[str]:
        for line in self._wrap(_clean(as_read(text, sentence.tokens)), 0):
            yield self.paint(line, "bold")
        if not sentence.frames:
            yield self.paint("  no predicates", "dim")
        arguments = [argument for frame in sentence.frames for argument in frame.arguments]
        role_width = max((len(_clean(argument.role)) for argument in arguments), default=0)
        widest = min(_WIDEST_DESCRIPTION, (self._width or 200) // 3)
        longest = max(
            (len(_clean(argument.description or "")) for argument in arguments), default=0
        )
        for frame in sentence.frames:
            yield self._heading(frame)
            yield from self._arguments(
                text, sentence, frame, mentions, role_width, min(longest, widest)
            )

    def _heading(self, frame: Frame) -> str:
        predicate = frame.predicate
        parts = sorted(
            [(predicate.index, predicate.text), *((p.index, p.text) for p in predicate.particles)]
        )
        words = parts[0][1]
        for (before, _), (index, word) in pairwise(parts):
            words += f" {word}" if index == before + 1 else f" … {word}"
        notes = [predicate.kind] if predicate.kind not in (None, "verb") else []
        sureness = "" if predicate.confidence is None else percent(predicate.confidence)
        return "  ".join(
            [
                "",
                self.paint(_clean(whole_word(words)), "bold red"),
                _clean(predicate.roleset or ""),
                self.paint(", ".join(filter(None, [*notes, sureness])), "dim"),
            ]
        ).rstrip()

    def _arguments(
        self,
        text: str,
        sentence: Sentence,
        frame: Frame,
        mentions: _Mentions,
        role_width: int,
        description_width: int,
    ) -> Iterator[str]:
        used = len(_INDENT) + role_width + description_width + 4
        for argument in frame.arguments:
            colour = _ROLE_COLOURS.get(base_role(argument.role)[:4], "cyan")
            role = self.paint(_clean(argument.role).ljust(role_width), colour)
            description = _clean(argument.description or "")
            if len(description) > description_width:
                description = description[: description_width - 1] + "…"
            description = self.paint(description.ljust(description_width), "dim")
            sureness = "" if argument.confidence is None else f"  {percent(argument.confidence)}"
            tokens = sentence.tokens[slice(*argument.tokens)]
            words = _clean(as_read(text, tokens))
            if name := mentions.name_for(tokens, words):
                words += f" (= {_clean(name)})"
            lines = [self.paint(line, colour) for line in self._wrap(words, used + 6)]
            lines[-1] += self.paint(sureness, "dim")
            yield f"{_INDENT}{role}  {description}  {lines[0]}"
            yield from (" " * used + line for line in lines[1:])
