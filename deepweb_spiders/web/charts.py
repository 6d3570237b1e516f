"""The geometry of the console's line chart."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

LEFT, RIGHT, TOP, BOTTOM = 64, 464, 12, 192
_MOST_POINTS = 200


@dataclass(frozen=True)
class Chart:
    line: str  # SVG points
    area: str
    x_ticks: list[tuple[float, int]]
    y_ticks: list[tuple[float, int]]
    goal_y: float | None


def harvest_chart(curve: Sequence[Sequence[int]], goal: float | None = None) -> Chart | None:
    """Records against requests, with the database's estimated size as the goal."""
    if not curve:
        return None
    points = [(0, 0), *curve[:: len(curve) // _MOST_POINTS + 1], curve[-1]]
    x_ticks = _ticks(max(x for x, _ in points))
    y_ticks = _ticks(max(goal or 0, *(y for _, y in points)))

    def across(x: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * x / x_ticks[-1], 1)

    def up(y: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * y / y_ticks[-1], 1)

    line = " ".join(f"{across(x)},{up(y)}" for x, y in points)
    return Chart(
        line,
        f"{line} {across(points[-1][0])},{BOTTOM}",
        [(across(x), x) for x in x_ticks],
        [(up(y), y) for y in y_ticks],
        up(goal) if goal else None,
    )


def _ticks(largest: float) -> range:
    """Round numbers from 0 that reach the largest value in at most five steps."""
    largest = max(1, math.ceil(largest))
    steps = (digit * 10**power for power in range(len(str(largest)) + 1) for digit in (1, 2, 5))
    step = next(step for step in steps if step * 5 >= largest)
    return range(0, largest + step, step)
