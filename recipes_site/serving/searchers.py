"""The processes that answer searches for `niban serve`, one for each core.

Python runs one thread at a time, so a search in the server's own process would hold up checks,
decisions and probes. These processes also have a lower priority, and do one search each.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache
from io import BytesIO
from typing import Any

from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.db import close_old_connections, connection
from django.http import HttpRequest, HttpResponse

from recipes_site.processes import stop_with_parent

# Enough to let a check go first, and not so much that a run would starve them.
_NICENESS = 3
# A header cannot forge it, as those start with HTTP_.
_FORWARDED = "niban.forwarded"


class _Searchers:
    def __init__(self, count: int, set_up: Callable[[], object]) -> None:
        self.count, self.set_up, self.lock = count, set_up, threading.Lock()
        connection.close()
        self.pool = self._started("fork", lambda: None)

    def answer(self, environ: dict[str, Any]) -> HttpResponse:
        """When one is killed, as for memory, all are replaced. A search only reads: try again."""
        pool = self.pool
        try:
            return pool.submit(_answer, environ).result()
        except BrokenExecutor:
            with self.lock:
                if self.pool is pool:  # Now that there are threads, a fork could hang.
                    self.pool = self._started("spawn", self.set_up)
            return self.pool.submit(_answer, environ).result()

    def _started(self, method: str, set_up: Callable[[], object]) -> ProcessPoolExecutor:
        context = multiprocessing.get_context(method)
        pool = ProcessPoolExecutor(self.count, context, _begin, (set_up,))
        pool.submit(int).result()
        return pool


_searchers: _Searchers | None = None


def searchers_start(count: int, set_up: Callable[[], object]) -> None:
    """Call it before any thread starts. `set_up` readies a new Python process for searching."""
    global _searchers
    _searchers = _Searchers(count, set_up)


def is_forwarded(request: HttpRequest) -> bool:
    """Whether the server has admitted, counted and logged it already."""
    return _FORWARDED in request.META


def searcher_response(request: HttpRequest) -> HttpResponse | None:
    """The answer to a request without a body, or None if this process is to give it."""
    if not _searchers or is_forwarded(request):
        return None
    close_old_connections()  # others may use it meanwhile
    environ = {key: value for key, value in request.META.items() if isinstance(value, str)}
    return _searchers.answer(environ | {_FORWARDED: True})


def _begin(set_up: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server stops it
    stop_with_parent()
    os.nice(_NICENESS)
    set_up()
    _site()
    collect_promptly()


def collect_promptly() -> None:
    """A rendered page leaves its hits in a cycle, which a command's lazy collector lets pile up."""
    gc.freeze()
    gc.set_threshold(700)


@cache
def _site() -> WSGIHandler:
    return WSGIHandler()


def _answer(environ: dict[str, Any]) -> HttpResponse:
    close_old_connections()
    response: Any = _site().get_response(WSGIRequest(environ | {"wsgi.input": BytesIO()}))
    # A response holds on to its request, which cannot be pickled.
    sent = HttpResponse(response.content, status=response.status_code, headers=response.headers)
    sent.cookies = response.cookies
    return sent
