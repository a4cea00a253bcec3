"""How much searching those without a login may do."""

import time
from collections import Counter
from collections.abc import Callable
from http import HTTPStatus
from ipaddress import ip_address, ip_network
from threading import Lock, Semaphore

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from recipes_site.serving.rates import rate_spend
from recipes_site.serving.searchers import is_forwarded

# Searches in progress, those that wait for a process included. One visitor may have half.
MOST_SEARCHES = 24
# A client that is refused at once asks again at once, and its flood would slow everyone.
MOST_PAUSES, _PAUSE_SECONDS = 40, 0.25

_in_progress, _lock, _pauses = Counter[str](), Lock(), Semaphore(MOST_PAUSES)


def within_limits(request: HttpRequest, respond: Callable[[], HttpResponse]) -> HttpResponse:
    if is_forwarded(request) or request.user.is_authenticated:
        return respond()
    visitor = _visitor(request.META.get("REMOTE_ADDR", ""))
    if settings.VISITOR_RATE and (seconds := rate_spend(visitor, settings.VISITOR_RATE)):
        return _refusal(request, HTTPStatus.TOO_MANY_REQUESTS, seconds)
    with _lock:
        has_room = _in_progress.total() + _in_progress[visitor] < MOST_SEARCHES
        if has_room:
            _in_progress[visitor] += 1
    if not has_room:
        return _refusal(request, HTTPStatus.SERVICE_UNAVAILABLE, 2)
    try:
        return respond()
    finally:
        with _lock:
            _in_progress[visitor] -= 1
            if not _in_progress[visitor]:
                del _in_progress[visitor]


def _visitor(address: str) -> str:
    """A household has a whole IPv6 network."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if parsed.version == 4 or parsed.ipv4_mapped:
        return address
    return str(ip_network((parsed, 64), strict=False))


def _refusal(request: HttpRequest, status: HTTPStatus, seconds: int) -> HttpResponse:
    if _pauses.acquire(blocking=False):
        time.sleep(_PAUSE_SECONDS)
        _pauses.release()
    context = {"is_too_fast": status == HTTPStatus.TOO_MANY_REQUESTS, "seconds": seconds}
    response = render(request, "busy.html", context, status=status)
    response["Retry-After"] = seconds
    # Django would log each 503 as an error. The metrics count them.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response
