"""Repeated bisection under the I2 criterion.

The scikit-learn estimator is in `estimator`, which nothing here imports.
"""

from clustering.bisection.repeated import Bisection, bisect_each, repeated_bisection
from clustering.bisection.tree import SplitTree

__all__ = ["Bisection", "SplitTree", "bisect_each", "repeated_bisection"]
