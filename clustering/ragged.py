"""Rows of different lengths, held as one flat array with offsets."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clustering.jit import borrowed, inlined, kernel
from clustering.prefetch import prefetch

_CACHE_LINE, _LINES_AHEAD = 64, 6


class Ragged(NamedTuple):
    """Row i is `values[offsets[i]:offsets[i + 1]]`. Kernels take it as it is."""

    offsets: NDArray[np.int64]
    values: NDArray[Any]

    @property
    def n_rows(self) -> int:
        return len(self.offsets) - 1

    def row(self, index: int) -> NDArray[Any]:
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def row_of_values(self) -> NDArray[np.int64]:
        """The row that each value belongs to."""
        return np.repeat(np.arange(self.n_rows), self.lengths())

    def take(self, rows: ArrayLike) -> "Ragged":
        rows = np.asarray(rows, dtype=np.int64)
        starts = self.offsets[rows]
        return gather(self.values, starts, self.offsets[rows + 1] - starts)

    def where(self, keep: NDArray[np.bool_]) -> "Ragged":
        """The same rows with only the values that `keep` marks."""
        kept = np.flatnonzero(keep)
        return Ragged(np.searchsorted(kept, self.offsets), self.values.take(kept))

    @staticmethod
    def concatenate(parts: Sequence["Ragged"]) -> "Ragged":
        lengths = np.concatenate([part.lengths() for part in parts])
        return Ragged(offsets_of(lengths), concatenated([part.values for part in parts]))


def concatenated(parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Records are copied whole. `np.concatenate` goes field by field, which is 40 times slower."""
    dtype = parts[0].dtype
    if not dtype.names or any(part.dtype != dtype for part in parts):
        return np.concatenate(parts)
    return np.concatenate([part.view(f"V{dtype.itemsize}") for part in parts]).view(dtype)


def offsets_of(lengths: ArrayLike) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def gather(values: NDArray[Any], starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> Ragged:
    """Copy the given ranges of `values` into rows."""
    offsets = offsets_of(lengths)
    gathered = np.empty(offsets[-1], values.dtype)
    size = values.dtype.itemsize
    _copy_ranges(values.view(np.uint8), starts * size, gathered.view(np.uint8), offsets * size)
    return Ragged(offsets, gathered)


@kernel
def row(ragged: Ragged, index: int) -> NDArray[Any]:
    """`Ragged.row` for kernels, of a `ragged` that they were given."""
    return borrowed(ragged.values)[ragged.offsets[index] : ragged.offsets[index + 1]]


@inlined
def prefetch_row(ragged: Ragged, index: int) -> None:
    """For kernels: start loading a row that is needed soon."""
    for line in range(_LINES_AHEAD):
        prefetch(
            ragged.values, ragged.offsets[index] + line * _CACHE_LINE // ragged.values.itemsize
        )


@kernel
def _copy_ranges(
    source: NDArray[np.uint8],
    starts: NDArray[np.int64],
    target: NDArray[np.uint8],
    offsets: NDArray[np.int64],
) -> None:
    for index, start in enumerate(starts):
        into = target[offsets[index] : offsets[index + 1]]
        taken = source[start : start + len(into)]
        for position in range(len(into)):
            into[position] = taken[position]
