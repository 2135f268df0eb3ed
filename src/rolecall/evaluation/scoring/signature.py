"""A line that says how a score was computed, so that two scores can be known to be comparable."""

from rolecall.evaluation.scoring.matching import Unit
from rolecall.version import __version__


def signature(unit: Unit, *, senses: bool, false_predicates: bool, **more: object) -> str:
    parts = {
        "unit": unit,
        "senses": "counted" if senses else "ignored",
        "continuations": "joined" if unit == "spans" else "literal",
        "references": "literal",
        "false-predicates": "penalised" if false_predicates else "ignored",
        **more,
        "rolecall": __version__,
    }
    return "|".join(f"{name}:{value}" for name, value in parts.items())
