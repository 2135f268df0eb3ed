"""Analysing several systems against one gold corpus, in a single pass."""

import warnings
from collections.abc import Sequence
from typing import Any

from rolecall.evaluation.analysis.errors import Analysis, Structure, ordered_pieces, phrases_of
from rolecall.evaluation.scoring.matching import Unit
from rolecall.evaluation.scoring.pairing import Side, pairs


def analyse(gold: Side, systems: Sequence[Side], unit: Unit | None = None) -> dict[str, Any]:
    analyses: list[Analysis] = []
    structure, frames = Structure(), 0
    for pair in pairs(gold, systems, unit):
        unit = pair.unit
        analyses = analyses or [Analysis(unit) for _ in systems]
        phrases = phrases_of(pair.gold, unit)
        frames += len(pair.gold.frames)
        for frame in pair.gold.frames:
            structure.add(ordered_pieces(frame), phrases)
        for analysis, sentence in zip(analyses, pair.predicted, strict=True):
            analysis.add(pair.gold, sentence, pair.genre)
    if not frames:
        warnings.warn(
            f"{gold.name} has no frames, so nothing can be right against it", stacklevel=2
        )
    return {
        "unit": unit,
        "gold": {"name": gold.name, "frames": frames, **structure.to_dict()},
        "systems": [
            {"name": side.name, **analysis.to_dict()}
            for side, analysis in zip(systems, analyses, strict=True)
        ],
    }
