from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from recipes_site.recipes.models import DEFAULT_SOURCE
from recipes_site.recipes.readers.columns import fold, match_columns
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
NO_COLUMN = "-"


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
        choices=lambda: [
            ("", _("Automatic: %(column)s") % {"column": settings.TIME_ZONE}),
            *((zone, zone) for zone in sorted(available_timezones())),
        ],
        required=False,
    )
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        choices=[AUTOMATIC, *zip(ENCODINGS, ENCODINGS, strict=True)],
        required=False,
    )

    def __init__(self, data: Any, upload: Upload) -> None:
        mapped = {field: column or NO_COLUMN for field, column in upload.mapping.items()}
        super().__init__(data, initial=vars(upload) | dict.fromkeys(FIELD_LABELS, "") | mapped)
        found = match_columns(report_of(upload).columns, upload.mapping)
        for field, label in FIELD_LABELS.items():
            automatic = "" if field in mapped else ", ".join(found.get(field, ()))
            hint = _("Automatic: %(column)s") % {"column": automatic} if automatic else ""
            self.fields[field] = forms.CharField(
                label=label,
                max_length=NAME_CHARACTERS,
                required=False,
                widget=forms.TextInput(attrs={"list": "columns", "placeholder": hint}),
            )
        self.order_fields(list(FIELD_LABELS))

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        named = {field: column for field in FIELD_LABELS if (column := data.pop(field, ""))}
        mapping = {field: "" if name == NO_COLUMN else name for field, name in named.items()}
        columns = [fold(column) for column in mapping.values() if column]
        if len(set(columns)) < len(columns):
            raise forms.ValidationError(_("A column can fill only one field."))
        return data | {"mapping": mapping}
