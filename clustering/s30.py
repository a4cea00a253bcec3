"""S30, the artificial web-like data on which Sarmento and others (2009) measure clustering."""

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

# The paper's Table 2. For each class: items in 10,000, features of its own, mean features an item.
CLASSES = (
    (6432, 657, 54.14),
    (1662, 556, 48.25),
    (721, 493, 44.13),
    (397, 448, 39.83),
    (249, 413, 34.04),
    (187, 392, 34.70),
    (133, 366, 35.03),
    (87, 334, 29.64),
    (77, 325, 26.71),
    (55, 300, 24.60),
)
NOISE_FEATURES = 690
_FEWEST_FEATURES = 3
_ITEMS_AT_ONCE = 4096


def make_s30(
    n_items: int = 10_000, *, noise: float = 0.3, seed: int = 0
) -> tuple[sparse.csr_array, NDArray[np.int64]]:
    """A shuffled matrix of 0 and 1 with one row per item, and each item's class.

    Args:
        n_items: the classes keep their shares and their features at any size.
        noise: each item gets this many noise features for each feature of its class. They are
            the last `NOISE_FEATURES` columns, and the only ones that classes share.
    """
    rng = np.random.default_rng(seed)
    bounds = np.cumsum([0, *(items for items, _, _ in CLASSES)])
    sizes = np.diff(bounds * n_items // bounds[-1])
    lengths, own = [], []
    for size, (_, n_features, mean_length) in zip(sizes, CLASSES, strict=True):
        lengths.append(_draw_lengths(rng, size, n_features, mean_length))
        own.append(_draw_features(rng, lengths[-1], n_features, exponent=0.5))
    noise_lengths = np.rint(noise * np.concatenate(lengths)).astype(int).clip(0, NOISE_FEATURES)
    shared = _draw_features(rng, noise_lengths, NOISE_FEATURES, exponent=1.0)
    matrix = sparse.hstack([sparse.block_diag(own, "csr"), shared], "csr")
    order = rng.permutation(n_items)
    return matrix[order], np.repeat(np.arange(len(CLASSES)), sizes)[order]


def _zipf(n_ranks: int, exponent: float) -> NDArray[np.float64]:
    weights = np.arange(1.0, n_ranks + 1) ** -exponent
    return weights / weights.sum()


def _draw_lengths(
    rng: np.random.Generator, size: int, n_features: int, mean: float
) -> NDArray[np.int64]:
    """The paper gives no exponent for the lengths: it is the one that yields the paper's mean."""
    lengths = np.arange(1, n_features + 1).clip(_FEWEST_FEATURES)
    exponent = optimize.brentq(lambda tried: lengths @ _zipf(n_features, tried) - mean, 0, 3)
    return rng.choice(lengths, size, p=_zipf(n_features, exponent))


def _draw_features(
    rng: np.random.Generator, lengths: NDArray[np.int64], n_features: int, exponent: float
) -> sparse.csr_array:
    """Draw without replacement: features arrive at their Zipfian rates, and the first are kept."""
    rates = _zipf(n_features, exponent).astype(np.float32)
    parts = []
    for part in np.array_split(lengths, len(lengths) // _ITEMS_AT_ONCE + 1):
        arrivals = rng.standard_exponential((len(part), n_features), np.float32) / rates
        last = np.sort(arrivals)[np.arange(len(part)), part - 1]
        kept = (arrivals <= last[:, None]) & (part > 0)[:, None]
        parts.append(sparse.csr_array(kept, dtype=np.float32))
    return sparse.vstack(parts, "csr")
