"""Random numbers for kernels, as a pure function of a seed and a counter.

With no state to share, a result cannot depend on which thread or worker drew first.
"""

import numpy as np

from clustering.jit import kernel


@kernel
def mix(seed: int, value: int) -> int:
    """A well-spread number from 0 to 2**63 - 1: a random draw, a derived seed or a hash step."""
    # The constants are those of the SplitMix64 generator.
    bits = np.uint64(seed) + (np.uint64(value) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1))  # type: ignore[return-value]
