"""Who may search, and in which language."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils import translation
from django.views.decorators.http import require_safe

from recipes_site.serving.searchers import searcher_response
from recipes_site.serving.visitors import within_limits


def asked_language(parameters: QueryDict) -> str:
    """The one that an address names, which comes before the reader's own; or empty."""
    language = parameters.get("lang", "")
    return language if language in dict(settings.LANGUAGES) else ""


def cooks_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A page that only reads, and that is public unless the site keeps search behind a login."""

    @require_safe
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if language := asked_language(request.GET):
            translation.activate(language)
            request.LANGUAGE_CODE = language
        if settings.SEARCH_NEEDS_LOGIN and not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        return within_limits(
            request, lambda: searcher_response(request) or view(request, **arguments)
        )

    return guarded
