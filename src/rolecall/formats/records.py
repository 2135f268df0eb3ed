"""JSON records as documents, wherever they come from: a line, an array or a table's row."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any

import msgspec

from rolecall.document import Document, check_length, free_name
from rolecall.errors import InputError
from rolecall.source import NoText

DEFAULT_COLUMN = "text"
TEXT_KEYS = ("text", "sentences", "tokens", "predicates")

_SURROGATE = re.compile("[\ud800-\udfff]")
_NAMES_LISTED = 12


def decode(text: str) -> Any:
    """JSON, or what Python writes as such: NaN becomes null, and half a surrogate pair U+FFFD."""
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError, msgspec.DecodeError):
        pass
    try:
        value = json.loads(text, parse_constant=lambda _: None, parse_float=_finite)
        # One character for another, so that offsets still hold for the user's own string.
        return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON: {error.msg} (character {error.pos + 1})") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    except ValueError:
        raise InputError("the JSON has a number that is too large") from None


def _finite(number: str) -> float:
    if math.isinf(value := float(number)):
        raise ValueError(number)
    return value


def document_of_record(record: Any, column: str = DEFAULT_COLUMN) -> Document:
    """The document of a decoded record that has its text under `column`, or has tokens."""
    if not isinstance(record, dict):
        raise InputError('a record must be a JSON object, such as {"text": "..."}')
    if column != DEFAULT_COLUMN or not ("text" in record or isinstance(record.get("tokens"), list)):
        record = _with_text_from(record, column)
    if isinstance(tokens := record.get("tokens"), list):  # Refuse before building millions.
        check_length(len(tokens) - 1 + sum(len(t) for t in tokens if isinstance(t, str)))
    document = Document.from_dict(record)
    check_length(len(document.text))
    return document


def _with_text_from(record: dict[str, Any], column: str) -> dict[str, Any]:
    names = list(record)
    if not (places := places_of(names, column)):
        if "tokens" in record and column == DEFAULT_COLUMN:
            return record  # What is wrong is its tokens.
        raise NoText(lack_of("key", column, names))
    if len(places) > 1:
        raise InputError(f"{len(places)} keys are called {column!r}")
    if (key := names[places[0]]) == "text":
        return record
    # Tokens and sentences belong to the record's own text, which this is not.
    moved = {name: free_name(name, record) for name in TEXT_KEYS}
    return {"text" if name == key else moved.get(name, name): record[name] for name in names}


def places_of(names: Iterable[str], column: str) -> list[int]:
    """Where the name `column` is: exactly, or failing that in another letter case."""
    names, column = [name.strip() for name in names], column.strip()
    exact = [place for place, name in enumerate(names) if name == column]
    return exact or [i for i, name in enumerate(names) if name.casefold() == column.casefold()]


def lack_of(kind: str, column: str, names: list[str]) -> str:
    listed = ", ".join(repr(name[:30]) for name in names[:_NAMES_LISTED]) or "none"
    more = " and more" * (len(names) > _NAMES_LISTED)
    return f"there is no {kind} {column!r} among {listed}{more}; name one with --column"
