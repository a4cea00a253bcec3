"""A picture of sizes: rectangles that fill a frame, each with its share of the area."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple


class Box(NamedTuple):
    """In percent of the frame."""

    x: float = 0
    y: float = 0
    width: float = 100
    height: float = 100


# The frame's usual width over its height.
_ASPECT = 2.0


def treemap(sizes: Sequence[int], frame: Box | None = None) -> Iterator[Box]:
    """A box for each of the positive `sizes`. They come out squarest with the largest first."""
    x, y, width, height = frame = frame or Box()
    if len(sizes) < 2:
        yield from [frame] * len(sizes)
        return
    running = list(accumulate(sizes))
    cut = min(range(1, len(sizes)), key=lambda at: abs(2 * running[at - 1] - running[-1]))
    share = running[cut - 1] / running[-1]
    if width * _ASPECT >= height:
        first = frame._replace(width=width * share)
        second = Box(x + first.width, y, width - first.width, height)
    else:
        first = frame._replace(height=height * share)
        second = Box(x, y + first.height, width, height - first.height)
    yield from treemap(sizes[:cut], first)
    yield from treemap(sizes[cut:], second)
