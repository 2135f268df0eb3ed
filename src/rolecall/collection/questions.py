"""A selection as a condition in SQL. What the user typed is always a parameter."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from rolecall.lang.en.dates import date_range
from rolecall.lang.en.shared_names import is_short_for, legal_form
from rolecall.tables.names import name_key, no_such_name
from rolecall.tables.selection import Selection

_PREFIX = 3
_NAMES_COMPARED = 2000

# "Orlo Foods Ltd" does not find "Orlo Foods Inc".
_CALLED = "names.key = ? AND coalesce(legal_form(appearances.name) = ?, 1)"
_NAMED = "names CROSS JOIN appearances USING (document, appearance)"
_ITS = "document = events.document AND event = events.event"


class Condition(NamedTuple):
    sql: str
    parameters: list[Any]


def add_functions(connection: sqlite3.Connection) -> None:
    moments = lru_cache(4096)(date_range)
    connection.create_function("first_moment", 1, lambda date: date and moments(date)[0])
    connection.create_function("last_moment", 1, lambda date: date and moments(date)[1])
    connection.create_function("legal_form", 1, lru_cache(4096)(legal_form))


def on_events(selection: Selection) -> Condition:
    """True of the rows of `events` that `selection.keeps`.

    A test on another table first picks the documents, and then looks at each of their events. So
    the first rows come at once, even where most events pass.
    """
    tests = [
        _among("happened", selection.happened),
        _among("duty", selection.duties),
        _taking_part(selection.who, "doer"),
        _taking_part(selection.about, "1"),
    ]
    # Whole years first, for the index.
    if selection.since:
        first = date_range(selection.since)[0]
        tests.append(Condition("date >= ? AND first_moment(date) >= ?", [first[:4], first]))
    if selection.until:
        last = date_range(selection.until)[1]
        tests.append(Condition("date < ? AND last_moment(date) <= ?", [f"{last[:4]}~", last]))
    if selection.reads_frames:
        sql, parameters = _on_frames(selection)
        tests.append(
            Condition(f"document IN (SELECT document FROM frames WHERE {sql})", parameters)
        )
        tests.append(Condition(f"EXISTS (SELECT 1 FROM frames WHERE {_ITS} AND {sql})", parameters))
    return _joined("AND", tests)


def _on_frames(selection: Selection) -> Condition:
    def has(column: str, item: str) -> Condition:
        return Condition(f"instr({column}, ?)", [json.dumps(item)])

    tests = [
        _joined("OR", (has("lemmas", lemma) for lemma in selection.lemmas)),
        _among("lower(roleset)", selection.rolesets),
        *(has("roles", role) for role in selection.roles),
        Condition("coalesce(confidence, 1) >= ?", [selection.min_confidence]),
    ]
    return _joined("AND", tests)


def _taking_part(names: tuple[str, ...], part: str) -> Condition | None:
    if not names:
        return None

    def taking_part(name: str) -> Condition:
        sql = f"""EXISTS (
            SELECT 1 FROM {_NAMED} CROSS JOIN participants USING (document, appearance)
            WHERE {_CALLED} AND {_ITS} AND {part}
        )"""
        return Condition(sql, [name_key(name), legal_form(name)])

    return _joined("AND", [having(names), _joined("OR", map(taking_part, names))])


def having(names: Sequence[str]) -> Condition:
    """True of the documents that may have one of the names."""
    marks = ", ".join("?" * len(names))
    sql = f"document IN (SELECT document FROM names WHERE key IN ({marks}))"
    return Condition(sql, list(map(name_key, names)))


def _among(column: str, values: frozenset[str]) -> Condition | None:
    marks = ", ".join("?" * len(values))
    return Condition(f"{column} IN ({marks})", sorted(values)) if values else None


def _joined(operator: str, tests: Iterable[Condition | None]) -> Condition:
    given = [test for test in tests if test]
    sql = f" {operator} ".join(f"({test.sql})" for test in given) or "1"
    return Condition(sql, [value for test in given for value in test.parameters])


def with_full_names(connection: sqlite3.Connection, selection: Selection) -> Selection:
    """Where one document has "IBM" for the full name, "IBM" finds that in the others too.

    A contract's "Licensee" does not, as the same company may be another contract's licensor.
    """

    def widened(names: tuple[str, ...]) -> tuple[str, ...]:
        query = """
            SELECT DISTINCT appearances.name
            FROM names JOIN appearances USING (document, appearance)
            WHERE names.key = ? AND position > 0 AND appearances.key IS NOT NULL
        """
        found = list(names)
        for name in names:
            rows = connection.execute(query, [name_key(name)])
            full = {(name_key(f), legal_form(f)): f for (f,) in rows if is_short_for(name, f)}
            # "Smith" may be short for several people, and then says no more than each text does.
            found += full.values() if len({key for key, _ in full}) == 1 else ()
        return tuple(found)

    return replace(selection, who=widened(selection.who), about=widened(selection.about))


def unknown_names(connection: sqlite3.Connection, selection: Selection) -> Iterable[str]:
    """A message for each name that nobody has."""
    for name in (*selection.who, *selection.about):
        key = name_key(name)
        if not connection.execute(
            f"SELECT 1 FROM {_NAMED} WHERE {_CALLED}", [key, legal_form(name)]
        ).fetchone():
            # Comparing with every name would take seconds, and a slip spares most of the letters.
            starts = range(max(len(key) - _PREFIX, 0) + 1)
            pieces = list(dict.fromkeys(key[start : start + _PREFIX] for start in starts))[:30]
            shared = " + ".join(["(instr(key, ?) > 0)"] * len(pieces))
            query = f"""
                SELECT (SELECT name FROM names WHERE key = keys.key) FROM (
                    SELECT key FROM (SELECT DISTINCT key FROM names)
                    ORDER BY {shared} DESC, abs(length(key) - ?) LIMIT {_NAMES_COMPARED}
                ) AS keys
            """
            alike = connection.execute(query, [*pieces, len(key)])
            yield no_such_name(name, [other for (other,) in alike])
