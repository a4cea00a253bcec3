"""Asking every source at once, and merging the answers."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Protocol

from clustering.snippet.model import Snippet
from clustering.snippet.urls import page_key

logger = logging.getLogger(__name__)

# The usual constant of reciprocal rank fusion: agreement between sources beats one top rank.
RANK_OFFSET = 60


class SourceError(Exception):
    """A source failed. The message is fit to show: it holds no address or key."""


class Source(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def timeout(self) -> float:
        """Seconds for the whole search."""

    def search(self, query: str, limit: int) -> Iterable[Snippet]:
        """Results, best first. It runs on a thread of its own, and `limit` of them are read."""


@dataclass(frozen=True)
class Gathered:
    snippets: list[Snippet]
    failures: list[tuple[str, str]]
    """The name of each slow or broken source, and what went wrong."""


class _Search(threading.Thread):
    # A daemon, unlike a pool's worker, cannot hold up the end of the program when it hangs.
    def __init__(self, source: Source, query: str, limit: int) -> None:
        super().__init__(daemon=True)
        self.source, self.query, self.limit = source, query, limit
        self.found: list[Snippet] = []
        self.failure = ""

    def run(self) -> None:
        try:
            for snippet in islice(self.source.search(self.query, self.limit), self.limit):
                self.found.append(snippet)
        except SourceError as error:
            self.failure = str(error)
        except Exception as error:
            logger.exception("The source %s failed", self.source.name)
            self.failure = f"failed with {type(error).__name__}"


def gather(sources: Sequence[Source], query: str, limit: int = 40) -> Gathered:
    """Up to `limit` results from each source. What a failing source had given so far is kept."""
    started = time.monotonic()
    searches = [_Search(source, query, limit) for source in sources]
    for search in searches:
        search.start()
    rankings, failures = {}, {}
    for search in sorted(searches, key=lambda search: search.source.timeout):
        search.join(started + search.source.timeout - time.monotonic())
        failures[search] = too_slow(search.source.timeout) if search.is_alive() else search.failure
        rankings[search] = list(search.found)
    return Gathered(
        _merge_by_rank(rankings[search] for search in searches),
        [(search.source.name, failures[search]) for search in searches if failures[search]],
    )


def too_slow(timeout: float) -> str:
    return f"did not finish within {timeout:g} s"


def _merge_by_rank(rankings: Iterable[list[Snippet]]) -> list[Snippet]:
    """One snippet a page: the first source's, with another's excerpt if it has none."""
    pages: dict[str, Snippet] = {}
    scores: defaultdict[str, float] = defaultdict(float)
    for ranking in rankings:
        ranks: dict[str, int] = {}
        for snippet in ranking:
            key = page_key(snippet.url) or f"id {snippet.id}"
            ranks.setdefault(key, len(ranks) + 1)
            if not pages.setdefault(key, snippet).snippet:
                pages[key] = replace(pages[key], snippet=snippet.snippet)
        for key, rank in ranks.items():
            scores[key] += 1 / (RANK_OFFSET + rank)
    return [pages[key] for key in sorted(pages, key=lambda key: -scores[key])]
