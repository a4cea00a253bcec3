import numpy as np
from numba import njit

from clustering.hashing import mix


def plain_mix(state, value):
    mixed = ((state ^ value) + 1) * 0x2545F4914F6CDD1D % 2**63
    mixed = (mixed ^ mixed >> 29) * 0x2545F4914F6CDD1D % 2**63
    return mixed ^ mixed >> 32


def test_mix_is_the_same_whatever_the_optimiser_knows_of_its_arguments():
    of_small = njit(lambda value: mix(1, value & 0xFFFF))
    for state, value in np.random.default_rng(0).integers(-(2**63), 2**63, (200, 2)).tolist():
        assert mix(state, value) == plain_mix(state, value)
        assert of_small(value) == plain_mix(1, value & 0xFFFF)
