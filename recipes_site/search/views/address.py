"""The state of a results page, all of which lives in its URL."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

from django.http import QueryDict

from recipes_site.search.hits.filters import NAMESPACES, Filters
from recipes_site.search.results import NO_FILTERS


@dataclass(frozen=True)
class Address:
    q: str
    filters: Filters = NO_FILTERS
    view: str = ""  # "dishes", "topics" or "list"; by default, a search for a dish opens it
    group: str = ""
    version: str = ""
    unfold: bool = False

    @staticmethod
    def read(parameters: QueryDict) -> "Address":
        return Address(
            q=parameters.get("q", "").strip(),
            filters=Filters(**{kind: tuple(parameters.getlist(kind)) for kind in NAMESPACES}),
            view=parameters.get("view", ""),
            group=parameters.get("group", ""),
            version=parameters.get("version", ""),
            unfold="unfold" in parameters,
        )

    @property
    def url(self) -> str:
        """Relative to the results page."""
        state = {**vars(self), **vars(self.filters), "filters": None, "unfold": int(self.unfold)}
        return "?" + "&".join(_encoded(key, value) for key, value in state.items() if value)

    def but(self, **changes: Any) -> "Address":
        return replace(self, **changes)

    def opening(self, *, view: str = "", group: str = "", version: str = "") -> "Address":
        """Another part of the same results."""
        return self.but(view=view, group=group, version=version)

    def toggling(self, kind: str, name: str) -> "Address":
        """The same search with one filter more, or without one that it has."""
        names = getattr(self.filters, kind)
        names = (
            tuple(other for other in names if other != name) if name in names else (*names, name)
        )
        filters = replace(self.filters, **{kind: names})
        return self.but(filters=filters, group="", version="")


@lru_cache(maxsize=1024)
def _encoded(key: str, value: object) -> str:
    """A page has a hundred links, which repeat a few values."""
    return urlencode({key: value}, doseq=True)
