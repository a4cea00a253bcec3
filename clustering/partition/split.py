"""One split: the paper's reference-value rule, then optional passes that improve it.

A side is held as the sum of its rows, so a row's relations to all of them cost one dot product.
Cosine and soft cosine each need their own sums; the combined ratio needs both of these views.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.partition.relations import combined
from clustering.rows import Floats, Ints, Rows, add_to_dense, dot_dense, entries, length_of

_PLAIN, _SOFT = 0, 1
VIEWS = {"cosine": (_PLAIN, _PLAIN), "soft": (_SOFT, _SOFT), "combined": (_PLAIN, _SOFT)}
_NEAR, _FAR = 0, 1
_ROUNDING = 1e-7


class Space(NamedTuple):
    """Unit rows, and what their relations are measured with."""

    rows: Rows
    copies: Floats  # the number of identical rows that each stands for
    terms: Rows
    soft_scales: Floats
    first_view: int
    last_view: int


@kernel
def best_split(
    space: Space, members: Ints, references: Ints, passes: int
) -> tuple[NDArray[np.bool_], float]:
    """Split around each reference row, and keep the most cohesive result.

    Returns which members go to the far side (none if no split was found), and the split's
    association: the share of each side's relations that stay inside it, added up, from 0 to 2.
    """
    whole = np.zeros((2, 2, space.rows.n_columns))
    whole_squares = np.zeros((2, 2))
    size = 0.0
    for row in members:
        _add(space, row, space.copies[row], _FAR, whole, whole_squares)
        size += space.copies[row]

    best, best_cohesion, association = np.zeros(len(members), np.bool_), -1.0, 0.0
    for reference in references:
        sums, squares = whole.copy(), whole_squares.copy()
        far = _reference_split(space, members, reference, size, sums, squares)
        for _ in range(passes):
            if _improve(space, members, far, sums, squares) == 0:
                break
        far_size = 0.0
        for at in range(len(members)):
            far_size += far[at] * space.copies[members[at]]
        near_square, far_square = squares[space.first_view, _NEAR], squares[space.first_view, _FAR]
        cohesion = length_of(near_square) + length_of(far_square)
        if 0 < far_size < size and cohesion > best_cohesion:
            best, best_cohesion = far, cohesion
            cut = (whole_squares[space.first_view, _FAR] - near_square - far_square) / 2
            association = _share(near_square - size + far_size, cut)
            association += _share(far_square - far_size, cut)
    return best, association


@kernel
def _reference_split(
    space: Space, members: Ints, reference: int, size: float, sums: Floats, squares: Floats
) -> NDArray[np.bool_]:
    """A row leaves the reference when its mean relation to all other rows is the greater one."""
    _move(space, reference, _NEAR, sums, squares)
    copies = space.copies[reference]
    n_others = size - copies - 1
    far = np.zeros(len(members), np.bool_)
    to_reference, to_others = np.zeros(2), np.zeros(2)
    for at in range(len(members)):
        if members[at] != reference and n_others > 0:
            for view in range(space.first_view, space.last_view + 1):
                to_reference[view] = _dot(space, members[at], view, sums[view, _NEAR]) / copies
                to_others[view] = (_dot(space, members[at], view, sums[view, _FAR]) - 1) / n_others
            far[at] = _value(space, to_others) > _value(space, to_reference) + _ROUNDING
    for at in range(len(members)):
        if members[at] != reference and not far[at]:
            _move(space, members[at], _NEAR, sums, squares)
    return far


@kernel
def _improve(
    space: Space, members: Ints, far: NDArray[np.bool_], sums: Floats, squares: Floats
) -> int:
    """Move each row to the side whose sum it lengthens more. Returns the number of moves."""
    held, offered = np.zeros(2), np.zeros(2)
    moves = 0
    for at in range(len(members)):
        row, here, there = members[at], int(far[at]), 1 - int(far[at])
        copies = space.copies[row]
        for view in range(space.first_view, space.last_view + 1):
            square, dot = squares[view, here], _dot(space, row, view, sums[view, here])
            held[view] = length_of(square) - length_of(square + copies * (copies - 2 * dot))
            square, dot = squares[view, there], _dot(space, row, view, sums[view, there])
            offered[view] = length_of(square + copies * (copies + 2 * dot)) - length_of(square)
        if _value(space, offered) > _value(space, held) + _ROUNDING:
            _move(space, row, there, sums, squares)
            far[at] = there == _FAR
            moves += 1
    return moves


@inlined
def _move(space: Space, row: int, side: int, sums: Floats, squares: Floats) -> None:
    _add(space, row, -space.copies[row], 1 - side, sums, squares)
    _add(space, row, space.copies[row], side, sums, squares)


@kernel
def _add(space: Space, row: int, times: float, side: int, sums: Floats, squares: Floats) -> None:
    """The soft view keeps a side's sum already multiplied by the term similarities."""
    rows = space.rows
    for view in range(space.first_view, space.last_view + 1):
        total = sums[view, side]
        squares[view, side] += times * (times + 2 * _dot(space, row, view, total))
        if view == _PLAIN:
            add_to_dense(rows, row, times, total)
        else:
            for entry in entries(rows, row):
                weight = times * space.soft_scales[row] * rows.data[entry]
                add_to_dense(space.terms, rows.indices[entry], weight, total)


@inlined
def _dot(space: Space, row: int, view: int, total: Floats) -> float:
    return dot_dense(space.rows, row, total) * (space.soft_scales[row] if view == _SOFT else 1.0)


@inlined
def _value(space: Space, by_view: Floats) -> float:
    if space.first_view == space.last_view:
        return by_view[space.first_view]
    return combined(by_view[_PLAIN], by_view[_SOFT])


@inlined
def _share(inside: float, cut: float) -> float:
    return inside / (inside + max(cut, 0.0)) if inside > 1e-4 else 0.0
