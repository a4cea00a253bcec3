"""Version 1 of the API: a module of schemas and operations for each topic."""

from typing import Any

from ninja import NinjaAPI
from ninja.renderers import JSONRenderer

from recipes_site.api.v1 import (
    authors,
    cases,
    checks,
    decisions,
    events,
    recipes,
    reports,
    runs,
    search,
)
from recipes_site.api.v1.errors import handle_errors


class ReadableRenderer(JSONRenderer):
    """Leaves Japanese unescaped. Only half a character, echoed from a request, is escaped."""

    json_dumps_params = {"ensure_ascii": False}

    def render(self, *args: Any, **kwargs: Any) -> bytes:
        return super().render(*args, **kwargs).encode(errors="backslashreplace")


api = NinjaAPI(
    title="niban", version="1", urls_namespace="api-v1", docs_url=None, renderer=ReadableRenderer()
)
handle_errors(api)
for topic in (recipes, checks, search, cases, decisions, reports, authors, events, runs):
    api.add_router("", topic.router)
