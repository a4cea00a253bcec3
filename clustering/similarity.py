"""Dice, Jaccard and cosine: three functions of two vectors' dot product and squared lengths."""

from clustering.jit import inlined

METRICS = ("dice", "jaccard", "cosine")
_DICE, _JACCARD = METRICS.index("dice"), METRICS.index("jaccard")
# Weights are float32, so a row's similarity to its own copy can fall this far short of 1.
_ROUNDING = 1e-6


def metric_code(metric: str) -> int:
    """The number by which kernels know a metric."""
    if metric not in METRICS:
        raise ValueError(f"metric must be one of {', '.join(METRICS)}, not {metric!r}")
    return METRICS.index(metric)


def lowest_match(threshold: float, name: str = "threshold") -> float:
    """The lowest computed similarity that counts as reaching `threshold`."""
    if not 0 < threshold <= 1:
        raise ValueError(f"{name} must be above 0 and at most 1, not {threshold}")
    return float(threshold) * (1 - _ROUNDING)


@inlined
def similarity(metric: int, dot: float, square: float, other_square: float) -> float:
    """On rows of 0 and 1, Dice and Jaccard are the set measures.

    An all-zero row is identical to another one and unlike all the rest.
    """
    if square == 0 or other_square == 0:
        return 1.0 if square == other_square else 0.0
    if metric == _DICE:
        return 2 * dot / (square + other_square)
    if metric == _JACCARD:
        return dot / (square + other_square - dot)
    return dot / (square * other_square) ** 0.5
