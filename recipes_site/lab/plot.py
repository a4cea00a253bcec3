"""Cluster sizes against their ranks, on logarithmic axes, in an SVG's coordinates."""

from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 58, 404, 12, 212
_MOST_TICKS = 6


class Tick(NamedTuple):
    value: int
    at: int


class Line(NamedTuple):
    series: int
    points: str
    first: tuple[int, int]


class Plot(NamedTuple):
    ranks: list[Tick]
    sizes: list[Tick]
    lines: list[Line]
    corner: tuple[int, int] = (RIGHT, TOP)


def plot_sizes(curves: Mapping[int, Sequence[tuple[int, int]]]) -> Plot | None:
    """`curves` gives each series' ranks and sizes."""
    curves = {series: curve for series, curve in curves.items() if curve}
    if not curves:
        return None
    ranks = _ticks(max(curve[-1][0] for curve in curves.values()))
    sizes = _ticks(max(curve[0][1] for curve in curves.values()))

    def x(rank: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * log(rank, ranks[-1]))

    def y(size: int) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * log(size, sizes[-1]))

    return Plot(
        [Tick(rank, x(rank)) for rank in ranks],
        [Tick(size, y(size)) for size in sizes],
        [
            Line(series, " ".join(f"{x(r)},{y(s)}" for r, s in curve), (LEFT, y(curve[0][1])))
            for series, curve in curves.items()
        ],
    )


def _ticks(most: int) -> list[int]:
    """Round numbers from 1 to the first that is at least `most`."""
    for steps in ((1, 2, 5), (1, 3), (1,)):
        values = [step * 10**power for power in range(len(str(most)) + 1) for step in steps]
        ticks = values[: sum(value < max(most, 2) for value in values) + 1]
        if len(ticks) <= _MOST_TICKS:
            break
    return ticks
