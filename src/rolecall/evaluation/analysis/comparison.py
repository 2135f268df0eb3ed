"""Analysing several systems against one gold corpus, in a single pass."""

from collections.abc import Sequence
from typing import Any

from rolecall.evaluation.analysis.errors import Analysis, Structure, ordered_pieces, phrases_of
from rolecall.evaluation.scoring.matching import Unit
from rolecall.evaluation.scoring.pairing import Side, pairs


def analyse(gold: Side, systems: Sequence[Side], unit: Unit | None = None) -> dict[str, Any]:
    analyses: list[Analysis] = []
    structure = Structure()
    for pair in pairs(gold, systems, unit):
        unit = pair.unit
        analyses = analyses or [Analysis(unit) for _ in systems]
        phrases = phrases_of(pair.gold, unit)
        for frame in pair.gold.frames:
            structure.add(ordered_pieces(frame), phrases)
        for analysis, sentence in zip(analyses, pair.predicted, strict=True):
            analysis.add(pair.gold, sentence, pair.genre)
    return {
        "unit": unit,
        "gold": {"name": gold.name, **structure.to_dict()},
        "systems": [
            {"name": side.name, **analysis.to_dict()}
            for side, analysis in zip(systems, analyses, strict=True)
        ],
    }
