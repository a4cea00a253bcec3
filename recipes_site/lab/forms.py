from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from recipes_site.lab.engine.parameters import (
    MODE_HELP,
    MODES,
    PARAMETERS,
    Parameter,
    Values,
    conflict,
)
from recipes_site.lab.models import Source
from recipes_site.recipes.readers.limits import MIB

MAX_MIB = 50

MODE_NAMES = {
    "bisection": pgettext_lazy("mode", "Bisection"),
    "ccc": pgettext_lazy("mode", "CCC"),
    "streaming": pgettext_lazy("mode", "Streaming"),
    "snippet": pgettext_lazy("mode", "Snippet"),
    "partition": pgettext_lazy("mode", "Partition"),
}


class DocumentsForm(forms.Form):
    """Its fields are named as the arguments of `experiment_start`."""

    query = forms.CharField(label=pgettext_lazy("lab", "Search"), max_length=200, required=False)
    with_site = forms.BooleanField(label=_("This site's recipes"), initial=True, required=False)
    sources = forms.ModelMultipleChoiceField(
        Source.objects.all(), widget=forms.CheckboxSelectMultiple, required=False
    )
    file = forms.FileField(label=_("Or a file"), required=False)
    file_format = forms.ChoiceField(
        label=_("It holds"),
        choices={
            "": _("Tell by the content"),
            "recipes": _("Recipes, in any format that can be imported"),
            "snippets": _("A table or JSON of texts: id, url, title, and text or snippet"),
            "lines": _("Text, a document to a line"),
            "matrix": _("A sparse matrix: bayon or CLUTO"),
        },
        required=False,
    )

    def clean_file(self) -> UploadedFile | None:
        if (file := self.cleaned_data["file"]) and file.size > MAX_MIB * MIB:
            message = _("The file is over %(limit)d MiB. Compress it, or use niban cluster.")
            raise forms.ValidationError(message, params={"limit": MAX_MIB})
        return file

    def clean(self) -> None:
        chosen = self.cleaned_data
        if self.errors or chosen["file"]:
            return
        if not chosen["query"]:
            self.add_error("query", _("Type a search, or choose a file."))
        elif not (chosen["with_site"] or chosen["sources"]):
            self.add_error("query", _("Choose where to search."))


class ModeForm(forms.Form):
    """One mode's parameters, and whether it is chosen."""

    def __init__(self, mode: str, data: Mapping[str, Any] | None, *, is_chosen: bool) -> None:
        self.mode, self.name, self.help = mode, MODE_NAMES[mode], gettext(MODE_HELP[mode])
        self.is_chosen = is_chosen
        super().__init__(data if is_chosen else None, prefix=mode)
        self.fields = {name: _field(PARAMETERS[name], value) for name, value in MODES[mode].items()}

    def clean(self) -> None:
        if not self.errors and (problem := conflict(self.cleaned_data)):
            self.add_error(None, gettext(problem))


def _field(parameter: Parameter, default: Any) -> forms.Field:
    common: dict[str, Any] = {"label": gettext(parameter.label), "initial": default}
    if parameter.kind is bool:
        return forms.BooleanField(**common, required=False)
    if parameter.choices:
        return forms.ChoiceField(**common, choices={each: each for each in parameter.choices})
    number: Any = forms.IntegerField if parameter.kind is int else forms.FloatField
    limits = {"min_value": parameter.least, "max_value": parameter.most}
    field: forms.Field = number(**common, **limits, required=default is not None)
    field.widget.attrs["placeholder"] = "" if field.required else gettext("Optional")
    return field


class ModeForms(list[ModeForm]):
    """A form for each mode. The checkboxes that choose them are all named "mode"."""

    def __init__(self, data: Any, *, at_first: bool) -> None:
        chosen = data.getlist("mode") if data else MODES if at_first else ()
        super().__init__(ModeForm(mode, data, is_chosen=mode in chosen) for mode in MODES)
        self.has_none = bool(data) and not any(form.is_chosen for form in self)

    def chosen(self) -> dict[str, Values]:
        """Empty unless some mode is chosen, and all that are chosen are valid."""
        forms = [form for form in self if form.is_chosen]
        is_valid = all(form.is_valid() for form in forms)
        return {form.mode: form.cleaned_data for form in forms} if is_valid else {}
