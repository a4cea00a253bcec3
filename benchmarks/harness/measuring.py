"""Timing a call, and printing results as a Markdown table."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

R = TypeVar("R")
Line = list[object]  # of a table


def best_time(function: Callable[[], R], repeats: int = 3) -> tuple[float, R]:
    """The shortest wall time of several calls in seconds, and the last result.

    The shortest time leaves out both compilation and other programs' use of the machine.
    """
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns under a title, with floats to three decimals."""
    cells = [
        [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in [header, *rows]
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    print(f"\n{title}\n")
    for row in cells:
        print("|", " | ".join(map(str.ljust, row, widths)), "|", flush=True)
