"""The rules, on stored parses."""

import pytest
from stored_parses import cases, parsed

from rolecall.events import events_of

CASES = cases()


@pytest.mark.parametrize(("text", "did", "cells"), CASES, ids=[case[0][:50] for case in CASES])
def test_cases(text, did, cells):
    rows = [event.cells for event in events_of(parsed(text))]
    dids = {row["event"]: row["did"] for row in rows}
    if did == "-":
        assert (", ".join(dids.values()) or "-") == cells
        return
    rows = [row | {"parent": dids.get(row["parent"])} for row in rows if did in ("*", row["did"])]
    assert len(rows) == 1 or (rows and did == "*"), dids
    for row in rows:
        for name, _, allowed in (cell.partition("=") for cell in cells.split("; ")):
            assert ("" if row[name] is None else str(row[name])) in allowed.split("/"), name
