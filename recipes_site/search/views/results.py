"""The results of a search."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from recipes_site.errors import UserError
from recipes_site.search.browsing.reading import query_reading
from recipes_site.search.grouping.groups import Results
from recipes_site.search.results import NO_FILTERS, recipes_search
from recipes_site.search.views.access import cooks_page
from recipes_site.search.views.address import Address
from recipes_site.search.views.listing import Link, build_listing
from recipes_site.search.vocabulary import site_vocabulary


class Tab(NamedTuple):
    view: str
    label: str
    url: str


@cooks_page
def results(request: HttpRequest) -> HttpResponse:
    address, language = Address.read(request.GET), request.LANGUAGE_CODE
    if not address.q:
        return redirect("search:home")
    context: dict[str, Any] = {"q": address.q, "address": address}
    try:
        found = recipes_search(address.q, language=language, filters=address.filters)
    except UserError as error:
        return render(request, "search/nothing.html", context | {"error": error}, status=400)

    context |= {
        "reading": query_reading(address.q, language),
        "active_filters": _active_filters(address, language),
        "unfiltered": address.but(filters=NO_FILTERS).opening(view=address.view),
    }
    if not found.total:
        return render(request, "search/nothing.html", context)

    views = {
        "dishes": _("By dish"),
        "topics": _("By topic"),
        "list": pgettext("view", "All recipes"),
    }
    context |= {
        "results": found,
        "listing": build_listing(found, address, request.GET.get("page"), language),
        "tabs": [Tab(view, label, address.opening(view=view).url) for view, label in views.items()],
        "choices": _choices(found, address, language),
        "refolded": address.but(unfold=not address.unfold),
    }
    return render(request, "search/results.html", context)


def _choices(found: Results, address: Address, language: str) -> list[tuple[str, list[Link]]]:
    """Each kind of filter, with the number of hits that each choice would leave.

    "Without" has no number: it also leaves out what is made from the food.
    """
    kinds = {
        "ingredient": _("With"),
        "without": _("Without"),
        "method": _("Method"),
        "equipment": _("Equipment"),
    }
    return [
        (
            label,
            [
                Link(
                    concept.name(language),
                    address.toggling(kind, concept.en).url,
                    0 if kind == "without" else total,
                )
                for concept, total in found.choices["ingredient" if kind == "without" else kind]
            ],
        )
        for kind, label in kinds.items()
    ]


def _active_filters(address: Address, language: str) -> list[tuple[str, str]]:
    """The label of each filter in use, and the address without it."""
    if address.filters == NO_FILTERS:
        return []
    vocabulary = site_vocabulary()
    active = []
    for kind, terms in address.filters.terms(vocabulary).items():
        for concept in map(vocabulary.dictionary.__getitem__, terms):
            label = concept.name(language)
            if kind == "without":
                label = _("no %(food)s") % {"food": label}
            active.append((label, address.toggling(kind, concept.en).url))
    return active
