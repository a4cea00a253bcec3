"""Who posted each recipe and when, and which of two came first."""

from calendar import isleap, monthrange
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cache
from itertools import starmap
from operator import attrgetter
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray

NO_AUTHOR = 0
_UTC, _AFTER_ANY_DATE = 0, 1e13
_DAY, _WIDEST_OFFSET = 24 * 3600, 14 * 3600


class Post(NamedTuple):
    """The fields of a stored recipe. Content that came with an edit has an exact time."""

    source: str | None
    author: str
    content_at: datetime | None
    posted_at: datetime | None = None
    posted_precision: str = "time"


post_of = attrgetter(*Post._fields)


class Posts(NamedTuple):
    """One entry for each recipe, in import order."""

    authors: NDArray[np.int32]  # equal numbers are one author
    times: NDArray[np.float64]  # seconds since 1970 at which the content appeared; NaN if unknown
    spans: NDArray[np.float32]  # it may have appeared this much later, as when only a day is given
    zones: NDArray[np.uint32]  # 0 if the time's zone is known; equal numbers are one zone

    def take(self, rows: ArrayLike) -> "Posts":
        rows = np.asarray(rows, np.int64)
        return Posts(*(column[rows] for column in self))

    def precedes(self, first: ArrayLike, second: ArrayLike) -> NDArray[np.bool_]:
        """Whether the times prove that each of the rows `first` came before its `second`."""
        a, b = self.take(first), self.take(second)
        doubt = np.where(a.zones == b.zones, 0, a._offsets() + b._offsets())
        return np.asarray((a.times < b.times) & (a.times + a.spans + doubt <= b.times))

    def oldest_first(self, rows: ArrayLike) -> NDArray[np.int64]:
        """The rows by the time at which each is sure to have existed, which breaks no proven order.

        So the undated come last. Ties go to a named author, and then to the first imported.
        """
        rows, posts = np.asarray(rows, np.int64), self.take(rows)
        latest = np.nan_to_num(posts.times + posts.spans + posts._offsets(), nan=_AFTER_ANY_DATE)
        return rows[np.lexsort((rows, posts.authors == NO_AUTHOR, latest))]

    def _offsets(self) -> NDArray[np.int64]:
        return np.where(self.zones == _UTC, 0, _WIDEST_OFFSET)


def posts_of(posts: Iterable[Iterable[Any]]) -> Posts:
    """From the fields of each recipe's Post. One name on two sites is two authors."""
    numbers: dict[tuple[str | None, str], int] = {}
    authors, times, spans, zones = [], [], [], []
    for source, author, time, posted_at, precision in starmap(Post, posts):
        authors.append(
            numbers.setdefault((source, author), len(numbers) + 1) if author else NO_AUTHOR
        )
        times.append(time.timestamp() if time else np.nan)
        vague = time if precision != "time" and time == posted_at else None
        spans.append(_days_in(precision, vague) * _DAY if vague else 0)
        zones.append(_zone(source, precision == "local") if vague else _UTC)
    return Posts(
        np.array(authors, np.int32),
        np.array(times, np.float64),
        np.array(spans, np.float32),
        np.array(zones, np.uint32),
    )


def _days_in(precision: str, start: datetime) -> int:
    if precision in ("local", "day"):
        return int(precision == "day")
    inside = start + timedelta(days=1)  # in any zone
    if precision == "year":
        return 365 + isleap(inside.year)
    return monthrange(inside.year, inside.month)[1]


@cache
def _zone(source: str | None, has_clock: bool) -> int:
    """A source keeps to one zone. Its bare dates may not be in that of its times of day."""
    return crc32(f"{source}\0{has_clock}".encode()) | 1
