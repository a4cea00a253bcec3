"""The admin's pages: concepts, unknown words, CSV files, and what is watched or allowed."""

from collections.abc import Callable
from functools import wraps
from itertools import islice

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from food_db.concepts import Category
from food_db.edits.browsing import find_concepts, listed
from food_db.edits.compounds import swallowed
from food_db.edits.edit import EditError
from food_db.text.lexicon import Field
from recipes_site.accounts.decorators import admin_required
from recipes_site.accounts.pages import csv_headers, page_of
from recipes_site.dictionary.files import edits_from_csv, edits_to_csv
from recipes_site.dictionary.forms import (
    CLASS_NAMES,
    ConceptForm,
    FilterForm,
    ListsForm,
    UploadForm,
)
from recipes_site.dictionary.selectors import unknown_survey
from recipes_site.dictionary.services import edits_save
from recipes_site.recipes.dictionary import site_dictionary

_LOSSES_SHOWN = 10

View = Callable[[HttpRequest], HttpResponse]
PAGE_SIZE = 50
_LIKELY_CLASSES = {
    Field.INGREDIENT: (Category.INGREDIENT, Category.SEASONING),
    Field.TITLE: (Category.DISH, Category.INGREDIENT),
}
_PROBLEMS_SHOWN = 100


def _announcing_losses(view: View) -> View:
    """Tells the admin which searches an edit makes smaller."""

    @wraps(view)
    def announcing(request: HttpRequest) -> HttpResponse:
        old, response = site_dictionary(), view(request)
        if request.method != "POST" or (new := site_dictionary()) is old:
            return response
        losses = swallowed(old, new)
        for spelling, concept, part in islice(losses, _LOSSES_SHOWN):
            message = _(
                "A search for “%(part)s” no longer finds “%(spelling)s”. If it should, make"
                " “%(name)s” a kind of “%(part)s”."
            )
            names = {"part": part, "name": concept}
            values = {key: each.name(request.LANGUAGE_CODE) for key, each in names.items()}
            messages.warning(request, message % (values | {"spelling": spelling}))
        if more := sum(1 for _loss in losses):
            message = _("Other searches that find less now: %(count)s.")
            messages.warning(request, message % {"count": more})
        return response

    return announcing


@admin_required
def concepts(request: HttpRequest) -> HttpResponse:
    dictionary, form = site_dictionary(), FilterForm(request.GET)
    found = []
    if form.is_valid():
        asked = form.cleaned_data
        found = find_concepts(dictionary, asked["q"], asked["category"], asked["changed"])
    page = page_of(request, found, PAGE_SIZE)
    context = {
        "form": form,
        "page": page,
        "rows": [(*row, CLASS_NAMES[row.concept.category]) for row in page],
        "problems": [(problem.text(_), problem.keys[0]) for problem in dictionary.problems],
        "spelling": request.GET.get("spelling", ""),
    }
    return render(request, "dictionary/concepts.html", context)


@admin_required
@_announcing_losses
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
        return redirect(reverse("dictionary:concept", query={"key": saved.key}))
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


@admin_required
@_announcing_losses
def unknown(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _add_word(request)
        return redirect(request.get_full_path())
    field = Field.TITLE if request.GET.get("in") == "titles" else Field.INGREDIENT
    context = {
        "survey": unknown_survey(field),
        "in_titles": field == Field.TITLE,
        "classes": [(category.label, CLASS_NAMES[category]) for category in _LIKELY_CLASSES[field]],
    }
    return render(request, "dictionary/unknown.html", context)


def _add_word(request: HttpRequest) -> None:
    word = request.POST.get("word")
    typed = {"category": request.POST.get("category"), "en": word, "ja": word}
    form = ConceptForm(typed, site_dictionary(), None, "")
    if form.is_valid() and form.save():
        messages.success(request, _("“%(word)s” is in the dictionary now.") % {"word": word})
    else:
        messages.error(request, str(next(iter(form.errors.values()))[0]))


@admin_required
@_announcing_losses
def transfer(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    problems = []
    if form.is_valid():
        try:
            count = edits_save(edits=edits_from_csv(form.cleaned_data["file"]))
        except EditError as error:
            problems = error.problems
        else:
            done = ngettext("%(count)s concept changed.", "%(count)s concepts changed.", count)
            messages.success(request, done % {"count": count})
            return redirect("dictionary:transfer")
    context = {
        "form": form,
        "problems": [problem.text(_) for problem in problems[:_PROBLEMS_SHOWN]],
        "n_problems": len(problems),
        "n_edits": sum(not edit.retired for edit in site_dictionary().edits.values()),
    }
    return render(request, "dictionary/transfer.html", context)


@admin_required
def export(request: HttpRequest) -> HttpResponse:
    return HttpResponse(
        edits_to_csv(site_dictionary().edits.values()), headers=csv_headers("dictionary-edits")
    )


@admin_required
def lists(request: HttpRequest) -> HttpResponse:
    form = ListsForm(request.POST or None, site_dictionary().lists)
    if form.is_valid() and form.save():
        messages.success(request, _("The lists are saved."))
        return redirect("dictionary:lists")
    return render(request, "dictionary/lists.html", {"form": form})
