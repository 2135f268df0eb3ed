"""The analysis as one HTML page, with no script and nothing fetched."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from rolecall.evaluation.analysis import errors
from rolecall.evaluation.analysis.oracle import CORRECTIONS
from rolecall.views.pages import template

_ROLES_IN_MATRIX = 10
_CONTEXT_WORDS = 8


def render(analysis: dict[str, Any]) -> str:
    corrections = {name: explanation for name, (_, explanation) in CORRECTIONS.items()}
    return template("report.html").render(
        **analysis,
        corrections=corrections | {errors.OTHER_ERRORS: "Wrong in both label and boundaries."},
        violations=errors.VIOLATIONS,
        not_a_constituent=errors.NOT_A_CONSTITUENT,
        confusion_name=errors.confusion_name,
        confused_roles=_confused_roles,
        runs=_runs,
    )


def _confused_roles(confusion: dict[str, dict[str, int]]) -> list[str]:
    """The roles that take part in most confusions."""
    counts: Counter[str] = Counter()
    for gold, row in confusion.items():
        for predicted in row.keys() - {gold}:
            counts.update({gold: row[predicted], predicted: row[predicted]})
    return sorted(sorted(counts, key=lambda role: (-counts[role], role))[:_ROLES_IN_MATRIX])


def _runs(example: dict[str, Any], side: str) -> Iterator[tuple[str | None, str, bool]]:
    """One side of an example, as runs of words: the role, the text, and whether it is disputed."""
    words, predicate = example["words"], example["predicate"]
    gold, predicted = example["gold"] or [], example["predicted"] or []
    own: Sequence[Any] = [*(example[side] or []), ["V", predicate, predicate + 1]]
    edges = [edge for piece in (*gold, *predicted, own[-1]) for edge in piece[1:]]
    position, end = max(min(edges) - _CONTEXT_WORDS, 0), max(edges) + _CONTEXT_WORDS
    if position:
        yield None, "…", False
    for piece in sorted(own, key=lambda piece: piece[1]):
        role, first, stop = piece
        if first > position:
            yield None, " ".join(words[position:first]), False
        is_disputed = role != "V" and not (piece in gold and piece in predicted)
        yield role, " ".join(words[first:stop]), is_disputed
        position = max(position, stop)
    yield None, " ".join(words[position:end] + ["…"] * (end < len(words))), False
