"""Timing and logging each request, by the name of its route: a URL can hold a visitor's query."""

import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from prometheus_client import Histogram

from recipes_site.serving.searchers import is_forwarded

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]

DURATIONS = Histogram(
    "niban_request_seconds",
    "Time to answer a request to this server.",
    ["route", "status"],
    buckets=(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30),
)


def observe_requests(respond: Handler) -> Handler:
    def observed(request: HttpRequest) -> HttpResponse:
        if is_forwarded(request):
            return respond(request)
        start = time.perf_counter()
        response = respond(request)
        seconds = time.perf_counter() - start
        route = request.resolver_match.view_name if request.resolver_match else "none"
        DURATIONS.labels(route, response.status_code).observe(seconds)
        fields = {"method": request.method, "route": route, "status": response.status_code}
        logger.info("request", extra={"fields": fields | {"seconds": round(seconds, 4)}})
        return response

    return observed
