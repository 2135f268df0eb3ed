"""Keeping results in a spaCy `Doc`, through every way of saving, joining and cutting it.

No one place does. `DocBin` keeps span groups with their `attrs`, but by default no extension data.
`Doc.from_docs`, `Span.as_doc` and `to_json` can keep a token's extension data, but no `attrs`. So
each token has a note in both. A note keeps its first offsets; its place says how far they moved.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import itemgetter
from typing import Any, cast

import msgspec
from spacy.tokens import Doc, Span, SpanGroup, Token

from rolecall import document as ours

KEY = "rolecall"

Note = dict[str, Any]
"""A token's fields. A sentence's first has `opens`, `size` and whether `entities` were sought, a
predicate has its `frame` or `context`, and a token has the `mentions` that begin with it."""

if not Token.has_extension(KEY):
    Token.set_extension(KEY, default=None)


def span_at(doc: Doc, start: int, end: int, label: str = "", roleset: str | None = None) -> Span:
    # Expanding finds a span for any offsets inside the text, whatever has been retokenised since.
    return cast(Span, doc.char_span(start, end, label, roleset or 0, alignment_mode="expand"))


def write(doc: Doc, labelled: ours.Document) -> Doc:
    notes: list[Note] = []
    spans: list[Span] = []
    for sentence in labelled.sentences:
        own = msgspec.to_builtins(sentence.tokens)
        own[0] |= {"opens": True, "size": len(own), "entities": labelled.entities is not None}
        for key, kept in (("frame", sentence.frames), ("context", sentence.context)):
            for frame in kept:
                data = own[frame.predicate.index][key] = msgspec.to_builtins(frame)
                for argument in data["arguments"]:
                    if "head" in argument:
                        argument["head"] = sentence.tokens[argument["head"]].start
        for frame in sentence.frames:
            found = frame.predicate
            spans.append(span_at(doc, found.start, found.end, "V", found.roleset))
            spans += [span_at(doc, a.start, a.end, a.role) for a in frame.arguments]
        notes += own
    by_start = {note["start"]: note for note in notes}
    for number, entity in enumerate(labelled.entities or ()):
        for start, end in entity.mentions:
            mention = [number, end - start, entity.name, entity.type]
            by_start[start].setdefault("mentions", []).append(mention)
    for key in [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", KEY)]:
        del doc.user_data[key]
    doc.user_data.update({_key(note["start"]): note for note in notes})
    doc.spans[KEY] = SpanGroup(doc, name=KEY, attrs={"tokens": notes}, spans=spans)
    return doc


def _key(start: int) -> Any:
    return "._.", KEY, start, None


def frames(part: Span, key: str = "frame") -> Iterator[ours.Frame]:
    """The frames within `part`. Offsets count from its start, and `head` is an offset too."""
    text = part.text
    notes = dict(_notes(part))
    found = {start: note[key] for start, note in notes.items() if key in note}
    # A joined `Doc` may have notes on some of its sentences only.
    may_be_bare = key == "frame" and (not notes or len(part) == len(part.doc))
    for data in _bare_frames(part.doc) if may_be_bare else ():
        found.setdefault(data["predicate"]["start"] - part.start_char, data)
    for start, data in sorted(found.items()):
        frame = msgspec.convert(data, ours.Frame)
        predicate, shift = frame.predicate, start - frame.predicate.start

        def is_kept(item: ours.Predicate | ours.Particle | ours.Argument, by: int = shift) -> bool:
            item.start += by
            item.end += by
            return item.start >= 0 and text.startswith(item.text, item.start)

        if is_kept(predicate):
            predicate.particles = list(filter(is_kept, predicate.particles))
            frame.arguments = list(filter(is_kept, frame.arguments))
            for argument in frame.arguments:
                argument.head = None if argument.head is None else argument.head + shift
            yield frame


def sentences(part: Span) -> list[ours.Sentence]:
    """The tokens within `part`, with their frames. Offsets count from its start."""
    groups: list[list[tuple[int, Note]]] = []
    for start, note in _notes(part):
        if note.get("opens") or not groups:
            groups.append([])
        groups[-1].append((start, note))
    found = list(map(_sentence, groups))
    for key in ("frame", "context") if found else ():
        for frame in frames(part, key):
            sentence = found[bisect_right(found, frame.predicate.start, key=_start) - 1]
            _count_tokens(frame, sentence.tokens)
            (sentence.frames if key == "frame" else sentence.context).append(frame)
    return found


def _sentence(notes: list[tuple[int, Note]]) -> ours.Sentence:
    """Only a whole sentence keeps its tree."""
    is_whole = notes[0][1].get("size") == len(notes)
    keys = ("lemma", "pos", "head", "relation") if is_whole else ("lemma", "pos")
    tokens = [
        ours.Token(note["text"], start, start + len(note["text"]), *map(note.get, keys))
        for start, note in notes
    ]
    return ours.Sentence(tokens[0].start, tokens[-1].end, tokens)


def entities(part: Span) -> list[ours.Entity] | None:
    """The entities with a mention within `part`, or None if they were not sought."""
    found: dict[tuple[int, int], ours.Entity] = {}
    were_sought, length = False, len(part.text)
    for start, note in _notes(part):
        were_sought = were_sought or note.get("entities", False)
        for number, size, name, kind in note.get("mentions", ()):
            if start + size <= length:
                # Joined documents number their entities alike, but have moved differently.
                key = number, start - note["start"]
                entity = found.setdefault(key, ours.Entity(name, kind, []))
                entity.mentions.append([start, start + size])
    return list(found.values()) if found or were_sought else None


def _start(item: ours.Token | ours.Sentence) -> int:
    return item.start


def _count_tokens(frame: ours.Frame, tokens: list[ours.Token]) -> None:
    def index(offset: int) -> int:
        return bisect_left(tokens, offset, key=_start)

    parts: list[ours.Predicate | ours.Particle] = [frame.predicate, *frame.predicate.particles]
    for part in parts:
        part.index = index(part.start)
    for argument in frame.arguments:
        argument.tokens = [index(argument.start), index(argument.end)]
        argument.head = None if argument.head is None else index(argument.head)


def _notes(part: Span) -> Iterator[tuple[int, Note]]:
    doc, text, first = part.doc, part.text, part.start_char
    saved = doc.spans[KEY].attrs.get("tokens", ()) if KEY in doc.spans else ()
    within = (bisect_left(saved, end, key=itemgetter("start")) for end in (first, part.end_char))
    by_start = {note["start"]: note for note in saved[slice(*within)]}
    for start in range(len(text)):
        note = by_start.get(first + start) or doc.user_data.get(_key(first + start))
        if note and text.startswith(note["text"], start):
            yield start, note


def _bare_frames(doc: Doc) -> list[dict[str, Any]]:
    """For a `Doc` whose notes are gone: what version 0.1 stored, or else what the spans say."""
    if KEY not in doc.spans or "tokens" in (group := doc.spans[KEY]).attrs:
        return []
    found: list[dict[str, Any]] = list(group.attrs.get("frames", ()))
    for span in () if found else group:
        place = {"text": span.text, "start": span.start_char, "end": span.end_char}
        if span.label_ == "V":
            predicate = place | {"index": 0, "roleset": span.kb_id_ or None}
            found.append({"predicate": predicate, "arguments": []})
        elif found:
            found[-1]["arguments"].append(place | {"role": span.label_, "tokens": [0, 0]})
    return found
