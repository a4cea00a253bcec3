"""Running kernels side by side on Python threads, with results in order."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from threading import Semaphore
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

# The most items that wait for each thread.
_AHEAD = 4


def thread_count(threads: int | None = None) -> int:
    """`threads`, or by default the number of CPUs that this process may use."""
    if threads is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if threads < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    return threads


def map_threads(
    function: Callable[[T], R], items: Iterable[T], threads: int | None = None
) -> list[R]:
    """`[function(item) for item in items]`, computed on threads while this one makes the items."""
    items, workers = iter(items), thread_count(threads)
    first = list(islice(items, 2))
    if workers == 1 or len(first) < 2:
        return list(map(function, chain(first, items)))
    futures, room = [], Semaphore(_AHEAD * workers)
    # A pool for each call leaves no thread behind for a later fork to trip over.
    with ThreadPoolExecutor(workers) as pool:
        for item in chain(first, items):
            room.acquire()
            futures.append(pool.submit(function, item))
            futures[-1].add_done_callback(lambda _: room.release())
    return [future.result() for future in futures]


def map_ranges(
    function: Callable[[int, int], R], length: int, threads: int | None = None, *, step: int = 4096
) -> list[R]:
    """`function(start, stop)` for each run of `step` positions in `range(length)`.

    The ranges do not depend on the number of threads, so neither does the result.
    """
    return map_threads(
        lambda start: function(start, min(start + step, length)), range(0, length, step), threads
    )
