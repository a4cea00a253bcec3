from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe
from recipes_site.recipes.readers import ReadOptions
from recipes_site.recipes.readers.converter import Converter
from recipes_site.recipes.readers.errors import BadRecordError
from recipes_site.recipes.readers.limits import NAME_CHARACTERS
from recipes_site.recipes.record import Record

_MOST_CHARACTERS = 50_000


class DraftForm(forms.Form):
    """When valid, `record` is the draft, cleaned as an import would clean it."""

    title = forms.CharField(label=_("Title"), max_length=1000)
    ingredients = forms.CharField(
        label=_("Ingredients, one a line"),
        required=False,
        max_length=_MOST_CHARACTERS,
        widget=forms.Textarea({"rows": 8}),
    )
    directions = forms.CharField(
        label=_("Steps, one a line"),
        required=False,
        max_length=_MOST_CHARACTERS,
        widget=forms.Textarea({"rows": 8}),
    )
    author = forms.CharField(
        label=_("Author (optional)"), required=False, max_length=NAME_CHARACTERS
    )
    edit_of = forms.CharField(
        label=_("Edit of the recipe with this id (optional)"),
        required=False,
        max_length=NAME_CHARACTERS,
        help_text=_("The draft is not compared with that recipe."),
    )
    source = forms.CharField(
        label=_("Source of the author and the id (optional)"),
        required=False,
        max_length=NAME_CHARACTERS,
        widget=forms.TextInput({"placeholder": DEFAULT_SOURCE}),
    )

    record: Record

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        source, site_id = data["source"] or DEFAULT_SOURCE, data["edit_of"]
        if site_id and not Recipe.objects.filter(source=source, site_id=site_id).exists():
            message = _("The source “%(source)s” has no recipe with this id.")
            self.add_error("edit_of", message % {"source": source})
        row = {name: data[name].splitlines() for name in ("ingredients", "directions")}
        row |= {"title": data["title"]} | ({"author": data["author"]} if data["author"] else {})
        try:
            self.record = Converter(ReadOptions()).record(row)
        except BadRecordError:
            self.add_error("title", _("The title has no text."))
        else:
            self.record.source, self.record.id = source, site_id or None
        return data
