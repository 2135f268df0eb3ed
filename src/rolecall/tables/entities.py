"""A row for each person, body or place that the documents name, each once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rolecall.document import Document, Entity
from rolecall.lang.en.shared_names import defined_terms, is_shared, is_title_case, legal_form
from rolecall.lang.en.words import is_word
from rolecall.tables.columns import Columns, Joined, Part, Row, place_cells
from rolecall.tables.facts import facts
from rolecall.tables.names import is_proper, name_key, names_of
from rolecall.tables.selection import Selection

COLUMNS = Columns(
    ("name", "type", "other_names", "mentions", "events", "documents", "file", "document")
)

_AGENTS = ("person", "organization")
_NAMED = (*_AGENTS, "place")


class Appearance(NamedTuple):
    """An entity as one document has it."""

    names: list[str]
    """Its name, then the others."""
    type: str | None
    mentions: int
    is_listed: bool
    """A list of entities has "the tenant" of a lease, but not "a man" of one sentence."""
    key: str | None
    """What it has in common with its appearances elsewhere. None if its name is too little."""
    qualifier: str | None
    """What tells it from others of that key: a legal form, or that it is a person or place."""


def appearances(document: Document, entities: Iterable[Entity]) -> Iterator[Appearance]:
    """One for each of these entities, which must have names."""
    terms = defined_terms(document.text)
    for entity in entities:
        name = entity.name or ""
        is_name = entity.type != "time" and (is_title_case(name) or is_proper(document, entity))
        is_party = entity.type in _AGENTS and len(entity.mentions) > 1
        key = qualifier = None
        if is_name and is_shared(name, entity.type, _has_article(document, entity)):
            key, qualifier = name_key(name), legal_form(name)
            is_plain = entity.type not in _NAMED or all(map(is_word, key.split()))
            if key in terms and is_plain and not qualifier:
                key = None  # The document gives the words a meaning of its own.
            elif not qualifier and entity.type == ("person" if " " in key else "place"):
                # "John Lewis" is not "John Lewis plc". Nobody is called "Foods", whatever the type.
                qualifier = None if is_word(key.split()[-1]) else entity.type
        names = names_of(document, entity)
        yield Appearance(
            names, entity.type, len(entity.mentions), is_name or is_party, key, qualifier
        )


def _has_article(document: Document, entity: Entity) -> bool:
    name = (entity.name or "").lower().removeprefix("the ")
    mentions = (document.text[max(start - 4, 0) : end] for start, end in entity.mentions)
    return any(f"the {name}" in mention.lower() for mention in mentions)


def identities(found: list[Appearance]) -> list[object]:
    """For each appearance, a value that only those of the same entity share.

    "Orlo Foods" is "Orlo Foods Ltd", unless there is also an "Orlo Foods Inc" that it might be.
    """
    qualifiers = defaultdict[str | None, set[str]](set)
    for each in found:
        if each.qualifier:
            qualifiers[each.key].add(each.qualifier)
    return [
        (each.key, each.qualifier if len(qualifiers[each.key]) > 1 else None) if each.key else place
        for place, each in enumerate(found)
    ]


def cells(document: Document, selection: Selection) -> Iterator[Row]:
    """What `merged` needs of one document. With a filter, only those in an event that passes."""
    kept = filter(selection.keeps, facts(document))
    events = Counter(each for fact in kept for each in set(map(id, fact.participants)))
    entities = [e for e in document.entities or () if e.name and (events[id(e)] or not selection)]
    file = place_cells(document, None)["file"]
    for entity, appearance in zip(entities, appearances(document, entities), strict=True):
        if appearance.is_listed:
            yield {"appearance": appearance, "events": events[id(entity)], "file": file}


def merged(parts: Iterable[Part]) -> Iterator[Part]:
    """A part for each entity, the most active first, with the document that first names it."""
    rows: list[Row] = [row | {"document": part.number} for part in parts for row in part.rows]
    entities = sorted(map(entity_row, grouped(rows)), key=_activity, reverse=True)
    return (Part(row["document"], {}, [row]) for row in entities)


def grouped(rows: list[Row]) -> list[list[Row]]:
    """The rows of `cells`, by entity."""
    groups = defaultdict[object, list[Row]](list)
    for identity, row in zip(identities([row["appearance"] for row in rows]), rows, strict=True):
        groups[identity].append(row)
    return list(groups.values())


def _activity(row: Row) -> tuple[bool, int, int]:
    """Things come last, or "Agreement" would head every list of a contract's parties."""
    return row["type"] in _NAMED, row["events"], row["mentions"]


def entity_row(rows: list[Row]) -> Row:
    found: list[Appearance] = [row["appearance"] for row in rows]
    fullest = max(found, key=lambda each: (len(each.names[0]), each.mentions))
    names = {name.casefold(): name for each in [*found, fullest] for name in each.names}
    return {
        "name": fullest.names[0],
        "type": fullest.type,
        "other_names": Joined(name for name in names.values() if name != fullest.names[0]),
        "mentions": sum(each.mentions for each in found),
        "events": sum(row["events"] for row in rows),
        "documents": len({row["document"] for row in rows}),
        "file": rows[0]["file"],
        "document": rows[0]["document"],
    }
