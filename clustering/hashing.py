"""One fast, stable hash for every kernel that needs to scatter integers."""

import numpy as np

from clustering.jit import inlined, kernel, unsigned, widened

_MULTIPLIER = 0x2545F4914F6CDD1D
HIGHEST = np.iinfo(np.int64).max


@kernel
def mix(state: int, value: int) -> int:
    """Fold `value` into `state`. The result is non-negative, with well-spread high and low bits."""
    mixed = wrapped(state ^ value, _MULTIPLIER, _MULTIPLIER)
    mixed = wrapped(mixed ^ (mixed >> 29), _MULTIPLIER, 0)
    return mixed ^ (mixed >> 32)


@inlined
def wrapped(value: int, factor: int, term: int) -> int:
    """`value * factor + term`, modulo 2**63.

    Numba takes a signed overflow for impossible, so its result would depend on the optimiser.
    """
    return widened(unsigned(value) * unsigned(factor) + unsigned(term)) & HIGHEST
