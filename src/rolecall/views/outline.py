"""A document as a page's script reads it: its entities, and each sentence with its events."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from rolecall.document import Document, Entity, Frame, Mention, Sentence, Token
from rolecall.tables.columns import Row
from rolecall.tables.entities import appearances
from rolecall.tables.facts import Fact, facts
from rolecall.tables.names import name_key
from rolecall.tables.selection import lemmas_of
from rolecall.views.reading import is_right_to_left, reading

CELLS = (
    *("did", "happened", "duty", "date", "condition", "to_whom", "from_whom", "how_much", "when"),
    *("where", "why", "how", "speaker", "section", "page", "time", "confidence", "predicate_start"),
)
"""The columns of an event that a page shows as they are."""
LINE_BREAK = re.compile("[\n\r\x0b\x0c\x85\u2028\u2029]")


class OutlinedSentence(Struct, omit_defaults=True):
    text: str
    start: int
    end: int
    frames: list[Frame]
    sentence: str
    """Its record with no frames, as JSON text that a page reads only when it needs the tokens."""
    events: list[Row] = []
    reading: str | None = None
    """The text to show, where that differs. It has the same offsets."""
    opens_paragraph: bool = False
    right_to_left: bool = False


class OutlinedEntity(Struct, omit_defaults=True):
    key: str
    """The same for one that is in several documents. Its first line is its `name_key`."""
    name: str
    mentions: list[Mention]
    type: str | None = None
    other_names: list[str] = []
    qualifier: str | None = None
    """What tells it from another of its key, such as "ltd"."""
    listed: bool = False
    """Whether it has a proper name or is a party, and so belongs in a list of people."""


class Outline(Struct, omit_defaults=True):
    title: str | None
    passages: list[OutlinedSentence]
    entities: list[OutlinedEntity]
    """An event's `doers` and `participants` are places in this list."""
    record: str | None = None
    """For the viewer: the record less its sentences. As JSON text, since a browser rounds ids."""
    work: Any = None
    """For the viewer: what the record says that a person has checked or corrected."""


def outline(
    document: Document,
    title: str | None,
    starts: Iterable[int] | None = None,
    also: Container[int] = (),
) -> Outline:
    """With `starts`, only the frames whose predicates are there, and their sentences.

    The sentences numbered in `also` stay in any case. Rows are made from the whole document,
    since whether an event happened depends on the frames around it.
    """
    starts = None if starts is None else set(starts)
    facts_at = defaultdict[int, list[Fact]](list)
    for fact in facts(document):
        facts_at[start := fact.row["predicate_start"]].append(fact)
        if starts and any(frame.predicate.start in starts for frame in fact.frames):
            starts.add(start)  # "Made" brings the "decision" that has the row.
    entities, passages, before = _Entities(document, title), [], None
    for place, sentence in enumerate(document.sentences):
        frames = [f for f in sentence.frames if starts is None or f.predicate.start in starts]
        if starts is None or frames or place in also:
            own = [fact for frame in frames for fact in facts_at[frame.predicate.start]]
            shown = reading(document.text, sentence)
            gap = "\n" if before is None else document.text[before : sentence.start]
            passages.append(
                OutlinedSentence(
                    text := document.text[sentence.start : sentence.end],
                    sentence.start,
                    sentence.end,
                    frames,
                    _bare(sentence),
                    [_cells(fact, entities) for fact in own],
                    None if shown == text else shown,
                    opens_paragraph=LINE_BREAK.search(gap) is not None,
                    right_to_left=is_right_to_left(shown),
                )
            )
        before = sentence.end
    return Outline(title, passages, entities.within(passages))


def _bare(sentence: Sentence) -> str:
    tokens = [Token(token.text, token.start, token.end) for token in sentence.tokens]
    return msgspec.json.encode(Sentence(sentence.start, sentence.end, tokens)).decode()


def others_in_words(others: Mapping[str, str] | None) -> str:
    return " · ".join(f"{name}: {text}" for name, text in (others or {}).items())


class _Entities:
    """Numbers the entities that a page needs."""

    def __init__(self, document: Document, title: str | None) -> None:
        self._document, self._title = document, title
        self._numbered: dict[object, tuple[int, Entity]] = {}

    def place(self, entity: Entity) -> int:
        identity = id(entity) if entity.mentions else entity.name
        return self._numbered.setdefault(identity, (len(self._numbered), entity))[0]

    def within(self, passages: Sequence[OutlinedSentence]) -> list[OutlinedEntity]:
        """Those that were numbered or that the passages mention, with only those mentions."""
        starts = [passage.start for passage in passages]

        def shown(mentions: list[Mention]) -> list[Mention]:
            places = ((m, bisect_right(starts, m[0]) - 1) for m in mentions)
            return [m for m, place in places if place >= 0 and m[1] <= passages[place].end]

        for entity in self._document.entities or ():
            if entity.name and shown(entity.mentions):
                self.place(entity)
        entities = [entity for _, entity in self._numbered.values()]
        return [
            OutlinedEntity(
                # "The company" and "Smith" of one document are not those of another.
                found.key or f"{name_key(found.names[0])}\n{self._title or ''}",
                found.names[0],
                shown(entity.mentions),
                found.type,
                found.names[1:],
                found.qualifier,
                found.is_listed,
            )
            for entity, found in zip(entities, appearances(self._document, entities), strict=True)
        ]


def _cells(fact: Fact, entities: _Entities) -> Row:
    row = fact.row
    cells = {column: row.get(column) for column in CELLS} | {
        "who": row.get("who_name") or row.get("who"),
        "what": row.get("what_name") or row.get("what"),
        "others": others_in_words(row.get("others")),
        "lemmas": sorted(set().union(*map(lemmas_of, fact.frames))) if fact.frames[1:] else None,
        "doers": [entities.place(entity) for entity in fact.doers if entity.name],
        "participants": [entities.place(entity) for entity in fact.participants if entity.name],
    }
    return {column: value for column, value in cells.items() if value not in (None, "", [])}
