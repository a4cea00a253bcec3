"""The admin's pages for unknown words and CSV files."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from food_db.concepts import Category
from food_db.edits.edit import EditError
from food_db.text.lexicon import Field
from recipes_site.accounts.decorators import admin_required
from recipes_site.dictionary.files import edits_from_csv, edits_to_csv
from recipes_site.dictionary.forms import CLASS_NAMES, ConceptForm
from recipes_site.dictionary.selectors import unknown_survey
from recipes_site.dictionary.services import edits_save
from recipes_site.dictionary.views.announcing import announcing_losses
from recipes_site.recipes.dictionary import site_dictionary

_LIKELY_CLASSES = {
    Field.INGREDIENT: (Category.INGREDIENT, Category.SEASONING),
    Field.TITLE: (Category.DISH, Category.INGREDIENT),
}
_PROBLEMS_SHOWN = 100


class UploadForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("CSV file"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt"})
    )


@admin_required
@announcing_losses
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
@announcing_losses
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
        edits_to_csv(site_dictionary().edits.values()),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="dictionary-edits.csv"'},
    )
