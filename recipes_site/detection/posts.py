"""Who posted each recipe, and when."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

NO_AUTHOR = 0


class Posts(NamedTuple):
    """One entry for each recipe, in import order."""

    authors: NDArray[np.int32]  # equal numbers are one author
    times: NDArray[np.float64]  # seconds since 1970 at which the content appeared; NaN if unknown

    def take(self, rows: ArrayLike) -> "Posts":
        rows = np.asarray(rows, np.int64)
        return Posts(self.authors[rows], self.times[rows])


def posts_of(posts: Iterable[tuple[str | None, str, datetime | None]]) -> Posts:
    """From each recipe's (source, author, time). One name on two sites is two authors."""
    numbers: dict[tuple[str | None, str], int] = {}
    authors, times = [], []
    for source, author, time in posts:
        authors.append(
            numbers.setdefault((source, author), len(numbers) + 1) if author else NO_AUTHOR
        )
        times.append(time.timestamp() if time else np.nan)
    return Posts(np.array(authors, np.int32), np.array(times, np.float64))
