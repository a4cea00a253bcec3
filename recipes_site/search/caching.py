"""Remembering answers in this process, until a change touches what they were made from."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from threading import Lock
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from recipes_site.recipes.changes import Moment, changed_since, latest_moment
from recipes_site.search.index.expressions import Expression
from recipes_site.search.index.fulltext import any_matches

P = ParamSpec("P")
R = TypeVar("R")

# An answer's memory follows its hits, and one without any counts as a few.
_MOST_HITS, _LEAST_HITS = 600_000, 300


class Read(NamedTuple):
    """Recipes that an answer was made from, and what another must match to join them."""

    pks: NDArray[np.int64]
    expression: Expression | None = None

    def is_touched_by(self, changed: list[int]) -> bool:
        if np.isin(self.pks, changed).any():
            return True
        return self.expression is not None and any_matches(self.expression, changed)


@dataclass
class _Answer:
    value: Any
    reads: list[Read]
    true_at: Moment | None

    def size(self) -> int:
        return min(_LEAST_HITS + sum(len(read.pks) for read in self.reads), _MOST_HITS)

    def holds_at(self, now: Moment | None) -> bool:
        if self.true_at == now:
            return True
        changed = changed_since(self.true_at) if self.true_at else None
        if changed is None or any(read.is_touched_by(list(changed)) for read in self.reads):
            return False
        self.true_at = now
        return True


_answers, _lock = LRUCache[object, _Answer](_MOST_HITS, _Answer.size), Lock()
_reads = ContextVar[list[Read] | None]("reads", default=None)


def note_reads(*reads: Read) -> None:
    if (noted := _reads.get()) is not None:
        noted += reads


def remembered(function: Callable[P, R]) -> Callable[P, R]:
    """Callers share the answers, and must not change them.

    `function` finds its recipes through `hits.matching`, which notes what it read. It takes the
    vocabulary as an argument, which makes the dictionary part of the key.
    """

    @wraps(function)
    def current(*args: Any, **kwargs: Any) -> R:
        key, now = (function, args, *kwargs.items()), latest_moment()
        with _lock:
            answer = _answers.get(key)
        if not (answer and answer.holds_at(now)):
            outer = _reads.set(reads := list[Read]())
            try:
                answer = _Answer(function(*args, **kwargs), reads, now)
            finally:
                _reads.reset(outer)
            with _lock:
                _answers[key] = answer
        note_reads(*answer.reads)
        return answer.value

    return current
