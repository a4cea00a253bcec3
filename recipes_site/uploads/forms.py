from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from recipes_site.recipes.models import DEFAULT_SOURCE
from recipes_site.recipes.readers.limits import NAME_CHARACTERS
from recipes_site.uploads.models import Upload
from recipes_site.uploads.reports import report_of

FIELD_LABELS = {
    "id": pgettext_lazy("column", "Id"),
    "title": pgettext_lazy("column", "Title"),
    "ingredients": pgettext_lazy("column", "Ingredients"),
    "amounts": pgettext_lazy("column", "Amounts"),
    "units": pgettext_lazy("column", "Units"),
    "directions": pgettext_lazy("column", "Directions"),
    "author": pgettext_lazy("column", "Author"),
    "posted_at": pgettext_lazy("column", "Posted"),
    "status": pgettext_lazy("column", "Status"),
    "private": pgettext_lazy("column", "Private if set"),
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

    ignored = forms.MultipleChoiceField(
        label=_("Leave unread"), widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, data: Any, upload: Upload) -> None:
        mapped = {field: column or NO_COLUMN for field, column in upload.mapping.items()}
        super().__init__(data, initial=vars(upload) | dict.fromkeys(FIELD_LABELS, "") | mapped)
        report = report_of(upload)
        names = dict.fromkeys([*report.columns, *filter(None, upload.mapping.values())])
        columns = [
            (name, ": ".join(filter(None, [name, report.samples.get(name)]))) for name in names
        ]
        for field, label in FIELD_LABELS.items():
            found = "" if field in mapped else ", ".join(report.fields.get(field, ())[:3])
            automatic = ("", _("Automatic: %(column)s") % {"column": found}) if found else AUTOMATIC
            self.fields[field] = forms.ChoiceField(
                label=label,
                choices=[automatic, (NO_COLUMN, _("No column")), *columns],
                required=False,
            )
        if doubts := list(dict.fromkeys([*upload.ignored, *report.doubts])):
            self.fields["ignored"].choices = list(zip(doubts, doubts, strict=True))  # type: ignore[attr-defined]
        else:
            del self.fields["ignored"]
        self.order_fields(["ignored", *FIELD_LABELS])

    def clean(self) -> dict[str, Any]:
        mapping: dict[str, str] = {}
        for field in FIELD_LABELS:
            column = self.cleaned_data.pop(field, "")
            if column in self.cleaned_data.get("ignored", ()):
                self.add_error(field, _("This column is also to be left unread."))
            elif column and column in mapping.values():
                self.add_error(field, _("A column can fill only one field."))
            elif column:
                mapping[field] = "" if column == NO_COLUMN else column
        # The form is far down the page.
        for field in list(self.errors)[:1]:
            self.fields[field].widget.attrs["autofocus"] = True
        return self.cleaned_data | {"mapping": mapping}
