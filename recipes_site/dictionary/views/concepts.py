"""The admin's pages for concepts."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from food_db.concepts import Concept
from food_db.edits.browsing import find_concepts, listed
from food_db.edits.edit import EditError
from recipes_site.accounts.decorators import admin_required
from recipes_site.dictionary.forms import CLASS_NAMES, ConceptForm, FilterForm
from recipes_site.dictionary.services import edits_save
from recipes_site.dictionary.views.announcing import announcing_losses
from recipes_site.recipes.dictionary import site_dictionary

PAGE_SIZE = 50


@admin_required
def concepts(request: HttpRequest) -> HttpResponse:
    dictionary, form = site_dictionary(), FilterForm(request.GET)
    found = []
    if form.is_valid():
        asked = form.cleaned_data
        found = find_concepts(dictionary, asked["q"], asked["category"], asked["changed"])
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "page": page,
        "rows": [(*row, CLASS_NAMES[row.concept.category]) for row in page],
        "problems": [(problem.text(_), problem.keys[0]) for problem in dictionary.problems],
        "spelling": request.GET.get("spelling", ""),
    }
    return render(request, "dictionary/concepts.html", context)


@admin_required
@announcing_losses
def concept(request: HttpRequest) -> HttpResponse:
    """Change the concept that `key` names, or without one add a concept."""
    dictionary, key = site_dictionary(), request.GET.get("key")
    current = dictionary.find(key) if key else None
    if key and not current:
        raise Http404
    if current in dictionary.lists:
        return redirect("dictionary:lists")
    form = ConceptForm(request.POST or None, dictionary, current, request.GET.get("spelling", ""))
    if form.is_valid() and (saved := form.save()):
        messages.success(request, _("“%(name)s” is saved.") % {"name": saved.en})
        return redirect(concept_url(saved))
    peers = [
        each
        for each in dictionary.in_use()
        if not current or each.category.namespace == current.category.namespace
    ]
    context = {
        "form": form,
        "concept": current,
        "origin": current and listed(dictionary, current).origin,
        "edit": key and dictionary.edits.get(key),
        "narrower": [each for each in peers if key and each.broader_key == key],
        "names": sorted({(each.en, each.ja) for each in peers}),
    }
    return render(request, "dictionary/concept.html", context)


@admin_required
@require_POST
def revert(request: HttpRequest) -> HttpResponse:
    try:
        edits_save(edits={}, revert=[request.POST.get("key", "")])
    except EditError as error:
        messages.error(request, _("Nothing was changed, because this would follow:"))
        for problem in error.problems:
            messages.error(request, problem.text(_))
    else:
        messages.success(request, _("The site's change is undone."))
    return redirect(reverse("dictionary:concepts", query={"changed": "on"}))


def concept_url(concept: Concept) -> str:
    return reverse("dictionary:concept", query={"key": concept.key})
