"""One fast, stable hash for every kernel that needs to scatter integers."""

from clustering.jit import kernel

_MULTIPLIER = 0x2545F4914F6CDD1D
_POSITIVE = (1 << 63) - 1


@kernel
def mix(state: int, value: int) -> int:
    """Fold `value` into `state`. The result is non-negative, with well-spread high and low bits."""
    mixed = ((state ^ value) + 1) * _MULTIPLIER & _POSITIVE
    mixed = (mixed ^ (mixed >> 29)) * _MULTIPLIER & _POSITIVE
    return mixed ^ (mixed >> 32)
