"""The state of a results page, all of which lives in its URL."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

from django.http import QueryDict

from food_db.text.characters import language_of
from recipes_site.search.hits.filters import NAMESPACES, Filters
from recipes_site.search.results import NO_FILTERS
from recipes_site.search.views.access import asked_language


@dataclass(frozen=True)
class Address:
    q: str
    filters: Filters = NO_FILTERS
    view: str = ""  # "dishes", "topics" or "list"; by default, a search for a dish opens it
    group: str = ""
    version: str = ""
    unfold: bool = False
    lang: str = ""

    @staticmethod
    def read(parameters: QueryDict) -> "Address":
        return Address(
            q=parameters.get("q", "").strip(),
            filters=Filters(**{kind: tuple(parameters.getlist(kind)) for kind in NAMESPACES}),
            view=parameters.get("view", ""),
            group=parameters.get("group", ""),
            version=parameters.get("version", ""),
            unfold="unfold" in parameters,
            lang=asked_language(parameters),
        )

    @property
    def first_language(self) -> str:
        """That of the hits that come first. It never depends on who is reading."""
        return self.lang or language_of(self.q)

    @property
    def kept(self) -> list[tuple[str, str]]:
        """The parameters that stay when the words change."""
        filters = [(kind, name) for kind, names in vars(self.filters).items() for name in names]
        state = [("view", self.view), *filters, ("unfold", "1" if self.unfold else "")]
        return [(key, value) for key, value in state if value]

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
        """The same search with one filter more, or without one that it has.

        It stays in its dish, but the versions are found anew.
        """
        names = getattr(self.filters, kind)
        names = (
            tuple(other for other in names if other != name) if name in names else (*names, name)
        )
        filters = replace(self.filters, **{kind: names})
        return self.but(filters=filters, version="")


@lru_cache(maxsize=1024)
def _encoded(key: str, value: object) -> str:
    """A page has a hundred links, which repeat a few values."""
    return urlencode({key: value}, doseq=True)
