from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from recipes_site.recipes.models import DEFAULT_SOURCE
from recipes_site.recipes.readers.columns import match_columns
from recipes_site.recipes.readers.limits import NAME_CHARACTERS
from recipes_site.uploads.models import Upload
from recipes_site.uploads.reports import report_of

FIELD_LABELS = {
    "id": pgettext_lazy("column", "Id"),
    "title": pgettext_lazy("column", "Title"),
    "ingredients": pgettext_lazy("column", "Ingredients"),
    "directions": pgettext_lazy("column", "Directions"),
    "author": pgettext_lazy("column", "Author"),
    "posted_at": pgettext_lazy("column", "Posted"),
    "status": pgettext_lazy("column", "Status"),
    "url": pgettext_lazy("column", "Address"),
    "description": pgettext_lazy("column", "Description"),
    "comments": pgettext_lazy("column", "Comments"),
}
ENCODINGS = ("utf-8", "utf-16", "cp932", "euc_jp", "iso2022_jp", "cp1252", "cp437", "mac_roman")
AUTOMATIC = ("", _("Automatic"))
# Starts a choice of column, so that "no column" differs from "automatic".
CHOSEN = "="


class FileForm(forms.Form):
    file = forms.FileField(label=_("File"))


class ConfirmForm(forms.Form):
    version = forms.IntegerField(min_value=0, max_value=2**31 - 2)
    replace = forms.BooleanField(required=False)


class OptionsForm(forms.Form):
    version = forms.IntegerField(min_value=0, max_value=2**31 - 2, widget=forms.HiddenInput)
    source = forms.CharField(
        label=_("Source"),
        help_text=_("The site that the ids belong to."),
        max_length=NAME_CHARACTERS,
        required=False,
        widget=forms.TextInput(attrs={"placeholder": DEFAULT_SOURCE}),
    )
    date_order = forms.ChoiceField(
        label=_("Order of dates"),
        choices=[
            AUTOMATIC,
            ("dmy", _("Day, month, year")),
            ("mdy", _("Month, day, year")),
            ("ymd", _("Year, month, day")),
        ],
        required=False,
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        help_text=_("Of the times that name none."),
        choices=lambda: [(zone, zone) for zone in sorted(available_timezones())],
    )
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        choices=[AUTOMATIC, *zip(ENCODINGS, ENCODINGS, strict=True)],
        required=False,
    )

    def __init__(self, data: Any, upload: Upload) -> None:
        mapped = {field: CHOSEN + column for field, column in upload.mapping.items()}
        super().__init__(data, initial=vars(upload) | dict.fromkeys(FIELD_LABELS, "") | mapped)
        columns = list(
            dict.fromkeys([*report_of(upload).columns, *filter(None, upload.mapping.values())])
        )
        found = match_columns(columns, upload.mapping)
        for field, label in FIELD_LABELS.items():
            automatic: tuple[str, Any] = AUTOMATIC
            if field in found and field not in upload.mapping:
                automatic = ("", _("Automatic: %(column)s") % {"column": ", ".join(found[field])})
            choices = [automatic, (CHOSEN, _("No column")), *((CHOSEN + c, c) for c in columns)]
            self.fields[field] = forms.ChoiceField(label=label, choices=choices, required=False)
        self.order_fields(list(FIELD_LABELS))

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        chosen = {field: data.pop(field, "") for field in FIELD_LABELS}
        mapping = {field: choice.removeprefix(CHOSEN) for field, choice in chosen.items() if choice}
        columns = list(filter(None, mapping.values()))
        if len(set(columns)) < len(columns):
            raise forms.ValidationError(_("A column can fill only one field."))
        return data | {"mapping": mapping}
