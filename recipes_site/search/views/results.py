"""The results of a search."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from recipes_site.errors import UserError
from recipes_site.search.browsing.reading import query_reading
from recipes_site.search.caching import remembered
from recipes_site.search.grouping.groups import Group, Results
from recipes_site.search.grouping.learning import site_guessers
from recipes_site.search.results import NO_FILTERS, recipes_search
from recipes_site.search.views.access import cooks_page
from recipes_site.search.views.address import Address
from recipes_site.search.views.listing import Link, build_listing
from recipes_site.search.vocabulary import site_vocabulary
from recipes_site.topics import built_knowledge


class Found(NamedTuple):
    opened: list[str]  # the labels of what is open, the broadest first
    html: str


@cooks_page
def results(request: HttpRequest) -> HttpResponse:
    address, language = Address.read(request.GET), request.LANGUAGE_CODE
    if not address.q:
        return redirect("search:home")
    context: dict[str, Any] = {"q": address.q, "address": address}
    vocabulary = site_vocabulary()
    sources = vocabulary, site_guessers(vocabulary), address.view == "topics" and built_knowledge()
    try:
        found = _found(address, request.GET.get("page"), language, sources)
    except UserError as error:
        return render(request, "search/nothing.html", context | {"error": error}, status=400)

    reading, top = query_reading(address.q, language), address.opening(view=address.view)
    context |= {
        "reading": reading,
        "parts": [(part, top.but(q=part.without_it)) for part in reading.parts],
        "corrected": top.but(q=reading.correction),
    }
    if found:
        return render(request, "search/results.html", context | {"found": found})
    context["active_filters"] = _active_filters(address, language)
    context["unfiltered"] = top.but(filters=NO_FILTERS)
    return render(request, "search/nothing.html", context)


@remembered
def _found(address: Address, page: str | None, language: str, sources: object) -> Found | None:
    """The part of the page that its address and the active language decide. None without hits.

    `sources` only tells the cache when what the groups are made with has changed.
    """
    found = recipes_search(address.q, language=address.first_language, filters=address.filters)
    if not found.total:
        return None
    views = {
        "dishes": _("By dish"),
        "topics": _("By topic"),
        "list": pgettext("view", "All recipes"),
    }
    listing = build_listing(found, address, page, language)
    # Topics are found anew under a filter, so none of them can stay open.
    here = address.but(group=listing.key)
    context = {
        "q": address.q,
        "address": address,
        "language": language,
        "results": found,
        "listing": listing,
        "active_filters": _active_filters(here if address.group else address, language),
        "tabs": [(view, label, address.opening(view=view).url) for view, label in views.items()],
        "top": address.opening(view="topics" if listing.view == "topics" else "dishes"),
        "choices": _choices(found, listing.groups, here, language),
        "refolded": address.but(unfold=not address.unfold),
    }
    # Links to other pages are made from a request. Nothing of a real visitor's may be remembered.
    nobody = HttpRequest()
    nobody.GET = QueryDict(address.url.removeprefix("?"))
    html = render_to_string("search/includes/found.html", context, nobody)
    return Found([link.label for link in listing.trail], html)


def _choices(
    found: Results, opened: list[Group], address: Address, language: str
) -> list[tuple[str, list[Link]]]:
    """Each kind of filter, with the number of hits that each choice would leave.

    "Without" has no number: it also leaves out what is made from the food.
    """
    choices = found.choices_in(opened) if opened else found.choices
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
                for concept, total in choices["ingredient" if kind == "without" else kind]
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
