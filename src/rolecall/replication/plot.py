"""Accuracy against speed, as an SVG picture."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rolecall.views.pages import template

_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 620, 20, 330


class Point(NamedTuple):
    title: str
    speed: float
    f1: float


def plot(points: Sequence[Point]) -> str:
    speeds, scores = [math.log10(p.speed) for p in points], [p.f1 for p in points]
    slowest, fastest = min(speeds) - 0.15, max(speeds) + 0.45  # With room for the last title.
    worst, best = 5 * math.floor(min(scores) / 5 - 0.1), 5 * math.ceil(max(scores) / 5 + 0.1)

    def across(speed: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (math.log10(speed) - slowest) / (fastest - slowest))

    def down(f1: float) -> float:
        return round(_TOP + (_BOTTOM - _TOP) * (best - f1) / (best - worst))

    places = [(across(point.speed), down(point.f1)) for point in points]
    crowded = [any(0 < x2 - x < 60 and abs(y2 - y) < 12 for x2, y2 in places) for x, y in places]
    ticks = (digit * 10**power for power in range(7) for digit in (1, 2, 5))
    return template("plot.svg").render(
        left=_LEFT,
        right=_RIGHT,
        top=_TOP,
        bottom=_BOTTOM,
        speeds=[(tick, across(tick)) for tick in ticks if slowest <= math.log10(tick) <= fastest],
        scores=[(tick, down(tick)) for tick in range(worst, best + 1, 5)],
        points=zip((p.title.replace("`", "") for p in points), places, crowded, strict=True),
    )
