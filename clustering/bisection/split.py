"""One cluster into two, placing one row at a time wherever it raises the I2 criterion most.

With a and b the sums of the two sides, I2 is |a| + |b|. Both sums are kept dense, side by side,
along with a·a and b·b, so that one walk over a row's entries gives the exact effect of moving it.
"""

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import mix
from clustering.jit import inlined, kernel
from clustering.rows import Floats, Ints, Rows, entries, fetch_ahead, length_of

FOUNDERS = 128
MAX_SWEEPS = 6
SETTLED_SHARE = 0.2  # of the gain: a sweep that adds less than this is the last
ROUNDING = 1e-6  # of the smaller side's length: a smaller gain is float32 noise


@kernel
def split_nodes(
    rows: Rows,
    weights: Floats,
    order: Ints,
    starts: Ints,
    stops: Ints,
    seeds: NDArray[np.int64],
    middles: Ints,
    gains: Floats,
) -> None:
    """Bisect each `order[start:stop]` in place; write where its second half begins, and the gain.

    The rows have unit length. The gain is 0 for a node that cannot be split.
    """
    sums = np.zeros((rows.n_columns, 2))
    for node in range(len(starts)):
        members = order[starts[node] : stops[node]]
        sides = np.zeros(len(members), np.int8)
        aa, bb, ab = _deal(rows, weights, members, seeds[node], sides, sums)
        gain = _gain(aa, bb, ab)
        for _ in range(MAX_SWEEPS):
            aa, bb, ab = _sweep(rows, weights, members, sides, sums, aa, bb, ab)
            before, gain = gain, _gain(aa, bb, ab)
            if gain - before <= SETTLED_SHARE * gain:
                break
        _clear(rows, members, sums)
        on_a = _partition(members, sides)
        is_real = 0 < on_a < len(members) and gain > ROUNDING * length_of(min(aa, bb))
        middles[node], gains[node] = starts[node] + on_a, gain if is_real else 0.0


@inlined
def _deal(
    rows: Rows, weights: Floats, members: Ints, seed: int, sides: NDArray[np.int8], sums: Floats
) -> tuple[float, float, float]:
    """From two empty sides, add each row to the one it lengthens more: +1 is a, -1 is b."""
    aa = bb = ab = 0.0
    # Random rows found the sides, in case the input is sorted. The rest go in order, for speed.
    for turn in range(-min(len(members), FOUNDERS), len(members)):
        at = mix(seed, turn) % len(members) if turn < 0 else turn
        if sides[at]:
            continue
        fetch_ahead(rows, members, at)
        row = members[at]
        weight = weights[row]
        to_a, to_b = _dots(rows, row, sums)
        new_aa, new_bb = aa + weight * (2 * to_a + weight), bb + weight * (2 * to_b + weight)
        joins_a = length_of(new_aa) - length_of(aa) >= length_of(new_bb) - length_of(bb)
        _add(rows, row, weight * joins_a, weight * (not joins_a), sums)
        if joins_a:
            sides[at], aa, ab = 1, new_aa, ab + weight * to_b
        else:
            sides[at], bb, ab = -1, new_bb, ab + weight * to_a
    return aa, bb, ab


@inlined
def _sweep(
    rows: Rows,
    weights: Floats,
    members: Ints,
    sides: NDArray[np.int8],
    sums: Floats,
    aa: float,
    bb: float,
    ab: float,
) -> tuple[float, float, float]:
    """Move each row to the other side if that raises I2."""
    score = length_of(aa) + length_of(bb)
    for at, row in enumerate(members):
        fetch_ahead(rows, members, at)
        shift = sides[at] * weights[row]  # from a to b
        to_a, to_b = _dots(rows, row, sums)
        new_aa, new_bb = aa + shift * (shift - 2 * to_a), bb + shift * (shift + 2 * to_b)
        new_score = length_of(new_aa) + length_of(new_bb)
        if new_score > score:
            _add(rows, row, -shift, shift, sums)
            sides[at] = -sides[at]
            aa, bb, ab, score = new_aa, new_bb, ab + shift * (to_a - to_b - shift), new_score
    return aa, bb, ab


@inlined
def _gain(aa: float, bb: float, ab: float) -> float:
    return length_of(aa) + length_of(bb) - length_of(aa + bb + 2 * ab)


@inlined
def _dots(rows: Rows, row: int, sums: Floats) -> tuple[float, float]:
    to_a = to_b = 0.0
    for entry in entries(rows, row):
        column, value = np.uint32(rows.indices[entry]), rows.data[entry]
        to_a += value * sums[column, 0]
        to_b += value * sums[column, 1]
    return to_a, to_b


@inlined
def _add(rows: Rows, row: int, to_a: float, to_b: float, sums: Floats) -> None:
    for entry in entries(rows, row):
        column, value = np.uint32(rows.indices[entry]), rows.data[entry]
        sums[column, 0] += value * to_a
        sums[column, 1] += value * to_b


@inlined
def _clear(rows: Rows, members: Ints, sums: Floats) -> None:
    if 100 * len(members) > len(sums):  # wiping everything is then quicker than walking the rows
        sums.fill(0.0)
        return
    for row in members:
        for entry in entries(rows, row):
            column = np.uint32(rows.indices[entry])
            sums[column, 0] = sums[column, 1] = 0.0


@kernel
def _partition(members: Ints, sides: NDArray[np.int8]) -> int:
    """Put side a first, keeping the order within each side, and return its size."""
    others = np.empty(len(members), np.int32)
    kept = moved = 0
    for at, row in enumerate(members):
        members[kept] = others[moved] = row
        kept += sides[at] > 0
        moved += sides[at] < 0
    for at in range(moved):
        members[kept + at] = others[at]
    return kept
