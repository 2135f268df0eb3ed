"""A person's word on whom a pronoun or description stands for."""

from bisect import insort
from collections.abc import Sequence

from msgspec.structs import replace

from rolecall.document import Document, Entity

Link = tuple[int, int, str | None]
"""A mention's start and end, and the name of its entity, or None for nobody."""


def relinked(document: Document, links: Sequence[Link]) -> Document:
    """The document with each link's mention in the entity of that name, which may be a new one."""
    if not links:
        return document
    entities = [replace(e, mentions=list(e.mentions)) for e in document.entities or ()]
    decided = {(start, end) for start, end, _ in links}
    for start, end, name in links:
        moved, kind = [[start, end]], None
        for entity in entities:
            if [start, end] not in entity.mentions or (name and entity.name == name):
                continue
            if name and _is_named_by(entity, document.text, start, end):
                # If "the firm" is Norvale, so is the "it" that was linked to it.
                moved += [m for m in entity.mentions if (m[0], m[1]) not in decided]
                kind = entity.type
            entity.mentions = [m for m in entity.mentions if m not in moved]
        if name is not None:
            target = _nearest(entities, name, start) or Entity(name, kind, [])
            if not any(target is entity for entity in entities):
                entities.append(target)
            for mention in moved:
                if mention not in target.mentions:
                    insort(target.mentions, mention)
    return replace(document, entities=[entity for entity in entities if entity.mentions])


def _is_named_by(entity: Entity, text: str, start: int, end: int) -> bool:
    if entity.name is None:
        return False
    naming = (m for m in entity.mentions if text[m[0] : m[1]].lower() == entity.name.lower())
    return next(naming, None) == [start, end]


def _nearest(entities: Sequence[Entity], name: str, start: int) -> Entity | None:
    def distance(entity: Entity) -> float:
        return min((abs(first - start) for first, _ in entity.mentions), default=float("inf"))

    return min((entity for entity in entities if entity.name == name), key=distance, default=None)
