"""Showing a new secret once, on a page that can be reloaded without making another.

It crosses the redirect in a short-lived cookie, since a session would put it in the database.
"""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

_COOKIE, _SECONDS = "new_secret", 60


def redirect_with_secret(request: HttpRequest, secret: str) -> HttpResponse:
    """Back to the same page."""
    response = redirect(request.path)
    response.set_signed_cookie(
        _COOKIE,
        secret,
        max_age=_SECONDS,
        path=request.path,
        secure=settings.HTTPS,
        httponly=True,
        samesite="Strict",
    )
    return response


def render_with_secret(
    request: HttpRequest, template: str, context: dict[str, Any]
) -> HttpResponse:
    secret = request.get_signed_cookie(_COOKIE, None, max_age=_SECONDS)
    response = render(request, template, context | {"secret": secret})
    if secret:
        response.delete_cookie(_COOKIE, path=request.path)
    return response
