"""One cluster into two, by moving one row at a time while that raises the I2 criterion.

With a and b the sums of the two sides, I2 is |a| + |b|. A row's dot product with a + b never
changes, so only a - b is kept up to date: one sparse dot product decides each move.
"""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import kernel
from clustering.rows import (
    Floats,
    Ints,
    Rows,
    add_to_dense,
    clear_dense,
    dot_dense,
    squared_length,
)
from clustering.seeds import mix

MAX_PASSES = 6
SETTLED_SHARE = 0.02  # of the gain so far: a pass that adds less than this is the last
ROUNDING = 1e-9  # of a cluster's length: a smaller gain is noise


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

    The gain is 0 for a node that cannot be split.
    """
    vector = np.zeros(rows.n_columns)
    for node in range(len(starts)):
        members = order[starts[node] : stops[node]]
        middles[node], gains[node] = starts[node], 0.0
        if len(members) > 1:
            sides, gains[node] = _bisect(rows, weights, members, seeds[node], vector)
            middles[node] += _partition(members, sides)


@kernel
def _bisect(
    rows: Rows, weights: Floats, members: Ints, seed: int, vector: Floats
) -> tuple[Floats, float]:
    """Each member's side, as +1 or -1, and the gain. `vector` is zero before and after."""
    size = len(members)
    squares, to_whole, sides = np.empty(size), np.empty(size), np.empty(size)
    for row in members:
        add_to_dense(rows, row, weights[row], vector)
    whole = 0.0
    for at, row in enumerate(members):
        squares[at] = weights[row] ** 2 * squared_length(rows, row)
        to_whole[at] = weights[row] * dot_dense(rows, row, vector)
        whole += to_whole[at]
        sides[at] = 1.0
    length = np.sqrt(max(whole, 0.0))

    # Everything starts on the + side, where a - b is the whole; one row founds the - side.
    plus, minus = whole, 0.0
    founder = mix(seed, 2) % size
    add_to_dense(rows, members[founder], -2 * weights[members[founder]], vector)
    sides[founder] = -1.0
    plus += squares[founder] - 2 * to_whole[founder]
    minus += squares[founder]
    on_minus = 1
    score = np.sqrt(max(plus, 0.0)) + np.sqrt(minus)
    for _ in range(MAX_PASSES):
        before = score
        for at, row in enumerate(members):
            side = sides[at]
            lean = weights[row] * dot_dense(rows, row, vector)
            new_plus = plus - side * (to_whole[at] + lean) + squares[at]
            new_minus = minus + side * (to_whole[at] - lean) + squares[at]
            new_score = np.sqrt(max(new_plus, 0.0)) + np.sqrt(max(new_minus, 0.0))
            if new_score > score and 0 < on_minus + side < size:
                add_to_dense(rows, row, -2 * side * weights[row], vector)
                sides[at] = -side
                on_minus += int(side)
                plus, minus, score = new_plus, new_minus, new_score
        if score - before <= SETTLED_SHARE * (score - length):
            break
    for row in members:
        clear_dense(rows, row, vector)
    gain = score - length
    return sides, gain if gain > ROUNDING * length else 0.0


@kernel
def _partition(members: Ints, sides: Floats) -> int:
    """Put the + side first, keeping the order within each side, and return its size."""
    others = np.empty(len(members), np.int32)
    kept = moved = 0
    for at, row in enumerate(members):
        members[kept] = others[moved] = row
        kept += sides[at] > 0
        moved += sides[at] < 0
    for at in range(moved):
        members[kept + at] = others[at]
    return kept
