"""A JSON file: an array of records or strings, one record, or JSON Lines under this name."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.documents import jsonl
from rolecall.formats.records import DEFAULT_COLUMN, decode, document_of_record, places_of
from rolecall.source import NoText, Source

MAX_LENGTH = 500_000_000
"""In characters. An array is held in memory, where JSON Lines stream."""


def read(source: Source, column: str = DEFAULT_COLUMN) -> Iterator[Document]:
    lines, opening, filled = source.lines(MAX_LENGTH), [], []
    for number, line in lines:
        opening.append((number, line))
        filled += [line] if line.strip() else []
        if len(filled) == 2:
            break
    if len(filled) == 2 and _are_records(*filled):
        yield from jsonl.read_lines(source, chain(opening, lines), column)
    elif filled:
        yield from _documents(source, _decoded(source, chain(opening, lines)), column)


def _are_records(first: str, second: str) -> bool:
    """Whether two lines begin JSON Lines, of which the first may be faulty."""
    if first.lstrip().startswith("["):
        return False
    return first.rstrip().endswith("}") or (second.startswith("{") and second.rstrip()[-1] == "}")


def _decoded(source: Source, lines: Iterator[tuple[int, str]]) -> Any:
    parts, length = [], 0
    for _, line in lines:
        parts.append(line)
        if (length := length + len(line) + 1) > MAX_LENGTH:
            cause = f"the file is longer than the limit of {MAX_LENGTH:,} characters"
            raise source.error(None, f"{cause}; save it as JSON Lines")
    try:
        return decode("\n".join(parts))
    except InputError as error:
        fault = error.__context__
        if isinstance(fault, json.JSONDecodeError):
            raise source.error(fault.lineno, f"not JSON: {fault.msg}") from None
        raise source.error(None, error) from None


def _documents(source: Source, value: Any, column: str) -> Iterator[Document]:
    if isinstance(value, dict) and "tokens" not in value:
        value = _unwrapped(source, value, column)
    is_array, has_text = isinstance(value, list), False
    for number, item in enumerate(value if is_array else [value], 1):
        try:
            document = document_of_record({column: item} if isinstance(item, str) else item, column)
        except InputError as error:
            lacks_text = isinstance(error, NoText) or not isinstance(item, dict)
            kind = NoText if lacks_text and not has_text else InputError
            place = f"{source.name}, item {number}" if is_array else source.name
            fault = kind.at(place, None if is_array else 1, error)
            if isinstance(fault, NoText) and isinstance(item, dict):
                fault.names = list(item)
            source.on_error(fault)
        else:
            has_text = True
            yield document


def _unwrapped(source: Source, record: dict[str, Any], column: str) -> Any:
    """The array in which an API wraps its results: {"count": 2, "items": [{"text": "..."}]}."""
    own = next(_texts([record], column), None)
    # Spans or sentences of the record's own text are not documents of their own.
    keys = [
        key
        for key, items in record.items()
        if isinstance(items, list)
        and any(text not in (own or "") for text in _texts(items, column))
    ]
    if len(keys) + (own is not None) > 1:
        places = ["the object itself"] * (own is not None) + [repr(key[:30]) for key in keys[:5]]
        cause = f"it is ambiguous which text to label: {' and '.join(places)} have {column!r}"
        advice = "; or for the object alone, put it within [ ]" * (own is not None)
        raise source.error(None, f"{cause}. Save one array as a file of its own{advice}")
    return record[keys[0]] if keys and not places_of(record, column) else record


def _texts(items: list[Any], column: str) -> Iterator[str]:
    for item in items:
        if isinstance(item, dict) and (places := places_of(item, column)):
            text = list(item.values())[places[0]]
            if isinstance(text, str):
                yield text
