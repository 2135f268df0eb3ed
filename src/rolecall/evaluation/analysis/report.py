"""The analysis as one HTML page, with no script and nothing fetched."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from rolecall.evaluation.analysis import errors
from rolecall.evaluation.analysis.oracle import CORRECTIONS
from rolecall.roles import PREDICATE
from rolecall.views.pages import template

_ROLES_IN_MATRIX = 10
_PHRASES_SHOWN = 8
_CONTEXT_WORDS = 8
_OTHER = (
    "What the seven corrections leave: a span that overlaps a gold span and cannot be made into "
    "it, because its label is wrong too or another span already matches, and any gold span that "
    "it keeps from being added."
)


def render(analysis: dict[str, Any]) -> str:
    corrections = {name: explanation for name, (_, explanation) in CORRECTIONS.items()}
    return template("report.html").render(
        **analysis,
        corrections=corrections | {errors.OTHER_ERRORS: _OTHER},
        violations=errors.VIOLATIONS,
        not_a_constituent=errors.NOT_A_CONSTITUENT,
        misattached=_misattached(analysis["systems"]),
        confused_roles=_confused_roles,
        confusions=_confusions,
        runs=_runs,
    )


def _misattached(systems: Sequence[dict[str, Any]]) -> dict[str, str]:
    """The commonest phrases of all systems' merges and splits, each with its class of error."""
    counts = [
        Counter(system["attachment"]["phrases"]) for system in systems if system["attachment"]
    ]
    commonest = sum(counts, Counter[str]()).most_common(_PHRASES_SHOWN)
    return {phrase: errors.attachment_name(phrase) for phrase, _ in commonest}


def _confusions(system: dict[str, Any]) -> list[tuple[int, str]]:
    """How often each confusion happens, and its name, commonest first."""
    cells = (
        (count, errors.confusion_name(gold, predicted))
        for gold, row in system["confusion"].items()
        for predicted, count in row.items()
        if predicted != gold
    )
    return sorted(cells, reverse=True)


def _confused_roles(confusion: dict[str, dict[str, int]]) -> list[str]:
    """The roles that take part in most confusions."""
    counts: Counter[str] = Counter()
    for gold, row in confusion.items():
        for predicted in row.keys() - {gold}:
            counts.update({gold: row[predicted], predicted: row[predicted]})
    return sorted(sorted(counts, key=lambda role: (-counts[role], role))[:_ROLES_IN_MATRIX])


def _runs(example: dict[str, Any], side: str) -> Iterator[tuple[str | None, str, bool]]:
    """One side of an example, as runs of words: the role, the text, and whether it is marked."""
    words, predicate = example["words"], example["predicate"]
    gold, predicted = example["gold"] or [], example["predicted"] or []
    own: Sequence[Any] = [*(example[side] or []), [PREDICATE, predicate, predicate + 1]]
    edges = [edge for piece in (*gold, *predicted, own[-1]) for edge in piece[1:]]
    position, end = max(min(edges) - _CONTEXT_WORDS, 0), max(edges) + _CONTEXT_WORDS
    if position:
        yield None, "…", False
    for piece in sorted(own, key=lambda piece: piece[1]):
        role, first, stop = piece
        if first > position:
            yield None, " ".join(words[position:first]), False
        yield (
            role,
            " ".join(words[first:stop]),
            piece in example["wanted" if side == "gold" else "wrong"],
        )
        position = max(position, stop)
    yield None, " ".join(words[position:end] + ["…"] * (end < len(words))), False
