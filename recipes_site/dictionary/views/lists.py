"""The admin's page for the words and domains that the site watches or allows."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from food_db.concepts import Concept
from food_db.edits.edit import EditError
from food_db.edits.revising import edit_for
from food_db.edits.table import split_typed
from recipes_site.accounts.decorators import admin_required
from recipes_site.dictionary.forms import fingerprint
from recipes_site.dictionary.services import edits_save
from recipes_site.recipes.dictionary import site_dictionary

_LIST = forms.Textarea({"rows": 8, "spellcheck": "false", "autocapitalize": "none"})


class ListsForm(forms.Form):
    watched = forms.CharField(
        label=_("Watched words and domains"),
        help_text=_("A post that has one of these is proposed for hiding."),
        required=False,
        widget=_LIST,
    )
    allowed = forms.CharField(
        label=_("Allowed words and domains"),
        help_text=_("These never count against a post. List your own shop and campaigns here."),
        required=False,
        widget=_LIST,
    )
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, lists: tuple[Concept, Concept]) -> None:
        self.lists = lists
        initial = {each.en: "\n".join(each.spellings) for each in lists}
        super().__init__(data, initial=initial | {"seen": fingerprint(lists)})

    def clean(self) -> None:
        if self.cleaned_data.get("seen") != self.initial["seen"]:
            raise forms.ValidationError(
                gettext("Someone changed these lists meanwhile. Open the page again to see how.")
            )

    def save(self) -> bool:
        """If it is refused, the reasons are among the form's errors."""
        typed = [
            replace(each, spellings=split_typed(self.cleaned_data[each.en])) for each in self.lists
        ]
        try:
            edits_save(edits=dict(enumerate(map(edit_for, typed), 1)))
        except EditError as error:
            for problem in error.problems:
                field = typed[problem.line - 1].en if problem.line else None
                self.add_error(field, replace(problem, line=None).text(gettext))
        return not self.errors


@admin_required
def lists(request: HttpRequest) -> HttpResponse:
    form = ListsForm(request.POST or None, site_dictionary().lists)
    if form.is_valid() and form.save():
        messages.success(request, gettext("The lists are saved."))
        return redirect("dictionary:lists")
    return render(request, "dictionary/lists.html", {"form": form})
