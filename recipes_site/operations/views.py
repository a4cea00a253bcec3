"""What load balancers, containers and Prometheus ask."""

from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import REGISTRY, generate_latest

from recipes_site.operations.metrics import SiteCollector
from recipes_site.operations.probes import database_error, storage_error


def _plain(text: str, status: int = HTTPStatus.OK) -> HttpResponse:
    return HttpResponse(f"{text}\n", content_type="text/plain", status=status)


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """The process answers. Restarting it would not bring a database back, so none is asked."""
    return _plain("ok")


@require_safe
@never_cache
def readiness(request: HttpRequest) -> HttpResponse:
    """It can take visitors. Searching and moderating need no broker, so none is asked."""
    if database_error():
        return _plain("database unreachable", HTTPStatus.SERVICE_UNAVAILABLE)
    if storage_error():
        return _plain("database cannot be written", HTTPStatus.SERVICE_UNAVAILABLE)
    return _plain("ok")


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not (_has_metrics_token(request) or getattr(request.user, "is_admin", False)):
        response = _plain("Send NIBAN_METRICS_TOKEN as a bearer token.", HTTPStatus.UNAUTHORIZED)
        response["WWW-Authenticate"] = "Bearer"
        return response
    text = generate_latest(SiteCollector()) + generate_latest(REGISTRY)
    return HttpResponse(text, content_type="text/plain; version=0.0.4; charset=utf-8")


def _has_metrics_token(request: HttpRequest) -> bool:
    given, token = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    return bool(token) and constant_time_compare(given, f"Bearer {token}")
