"""The results of a search."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from recipes_site.errors import UserError
from recipes_site.search.browsing.reading import query_reading
from recipes_site.search.results import NO_FILTERS
from recipes_site.search.views.access import cooks_page
from recipes_site.search.views.address import Address
from recipes_site.search.views.found import active_filters, render_found


@cooks_page
def results(request: HttpRequest) -> HttpResponse:
    address, language = Address.read(request.GET), request.LANGUAGE_CODE
    if not address.q:
        return redirect("search:home")
    context: dict[str, Any] = {"q": address.q, "address": address}
    try:
        found = render_found(address, request.GET.get("page"), language)
    except UserError as error:
        return render(request, "search/nothing.html", context | {"error": error}, status=400)

    context |= {
        "reading": query_reading(address.q, language),
        "active_filters": active_filters(address, language),
        "unfiltered": address.but(filters=NO_FILTERS).opening(view=address.view),
    }
    if not found.total:
        return render(request, "search/nothing.html", context)
    return render(request, "search/results.html", context | {"found": found})
