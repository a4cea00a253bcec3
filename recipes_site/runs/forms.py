from typing import Any

from django import forms
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from food_db.concepts import Category
from recipes_site.detection.options import SecondStage, Sensitivity
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.runs.models import SiteSettings

SENSITIVITIES = {
    Sensitivity.STRICT: _("Strict: only the surest cases"),
    Sensitivity.BALANCED: _("Balanced"),
    Sensitivity.BROAD: _("Broad: more cases, and more false ones"),
}
SECOND_STAGES = {
    SecondStage.BISECTION: _("Repeated bisection"),
    SecondStage.CCC: _("Connected components (CCC)"),
    SecondStage.STREAMING: _("Streaming"),
    SecondStage.PARTITION: _("Similarity partitioning"),
}


def equipment_names() -> dict[str, str]:
    """From the English names that Options holds to those in the page's language."""
    return {
        concept.en: concept.name(get_language() or "en")
        for concept in site_dictionary().concepts
        if concept.category == Category.EQUIPMENT
    }


class OptionsForm(forms.Form):
    """Its fields are named as those of Options."""

    sensitivity = forms.TypedChoiceField(
        label=_("Sensitivity"), choices=SENSITIVITIES, coerce=Sensitivity
    )
    alpha = forms.FloatField(
        label=_("α: weight in the title"),
        help_text=_("How much an unusual ingredient counts when the title names it."),
        min_value=0,
        max_value=100,
    )
    beta = forms.FloatField(
        label=_("β: weight elsewhere"),
        help_text=_("How much it counts in the ingredient list."),
        min_value=0,
        max_value=100,
    )
    second_stage = forms.TypedChoiceField(
        label=_("Mode for close clusters"), choices=SECOND_STAGES, coerce=SecondStage
    )
    min_gain = forms.FloatField(
        label=_("Least gain of a split"),
        help_text=_("For bisection. More gives larger close clusters."),
        min_value=0,
    )
    min_similarity = forms.FloatField(
        label=_("Least similarity"),
        help_text=_("For CCC and streaming. More gives smaller close clusters."),
        min_value=0.001,
        max_value=1,
    )
    max_size = forms.IntegerField(
        label=_("Largest close cluster"),
        help_text=_("For partitioning."),
        min_value=1,
        max_value=1_000_000,
    )
    n_groups = forms.IntegerField(
        label=_("Number of dish groups"),
        help_text=_("Leave it empty to let it follow from the recipes."),
        min_value=1,
        max_value=1_000_000,
        required=False,
    )


class StartForm(OptionsForm):
    query = forms.CharField(
        label=_("Only the recipes that match"),
        help_text=_("Leave it empty to re-cluster all published recipes."),
        max_length=200,
        required=False,
    )

    field_order = ["query"]


class DefaultsForm(OptionsForm):
    equipment = forms.MultipleChoiceField(
        label=_("Equipment that gets a tag"),
        help_text=_("A broad kind includes all that belongs to it."),
        widget=forms.CheckboxSelectMultiple(attrs={"class": "choices"}),
        required=False,
    )
    equipment_cases = forms.BooleanField(
        label=_("Make a case of each recipe that needs such equipment"), required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["equipment"].choices = equipment_names()  # type: ignore[attr-defined]

    def clean_equipment(self) -> tuple[str, ...]:
        return tuple(self.cleaned_data["equipment"])


class ScheduleForm(forms.ModelForm):
    class Meta:
        model = SiteSettings
        fields = ["frequency", "weekday", "time_of_day"]
        widgets = {"time_of_day": forms.TimeInput(format="%H:%M", attrs={"type": "time"})}
        help_texts = {
            "weekday": _("For weekly runs."),
            "time_of_day": format_lazy(
                _("Time zone: {zone}. Hourly runs take only the minutes."),
                zone=timezone.get_default_timezone_name(),
            ),
        }
