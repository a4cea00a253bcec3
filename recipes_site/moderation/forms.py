from datetime import date
from itertools import compress
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

from food_db.analyzer import analyze_titles
from food_db.concepts import Category
from recipes_site.accounts.models import Role, User
from recipes_site.moderation.cases.queue import CaseFilter
from recipes_site.moderation.choices import Action, CaseKind, CaseStatus, Ground
from recipes_site.recipes.dictionary import site_dictionary

_ANY = [("", _("Any"))]
_LARGEST_KEY = 2**62


def _day(label: Any) -> forms.DateField:
    # A day at either end of the calendar cannot be moved to another time zone.
    limits = [MinValueValidator(date(1900, 1, 1)), MaxValueValidator(date(2999, 12, 31))]
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label=label, required=False, widget=widget, validators=limits)


def _number(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=_LARGEST_KEY, **options)


class FilterForm(forms.Form):
    status = forms.ChoiceField(label=_("Status"), choices=CaseStatus.choices, required=False)
    kind = forms.ChoiceField(label=_("Kind"), choices=_ANY + CaseKind.choices, required=False)
    dish = forms.CharField(label=_("Dish"), max_length=100, required=False)
    author = forms.CharField(label=_("Author"), max_length=255, required=False)
    site_id = forms.CharField(label=_("Recipe id"), max_length=255, required=False)
    source = forms.CharField(max_length=255, required=False, widget=forms.HiddenInput)
    language = forms.ChoiceField(
        label=_("Language"), choices=[*_ANY, *settings.LANGUAGES], required=False
    )
    since = _day(_("Posted from"))
    until = _day(_("Posted until"))

    def clean_dish(self) -> tuple[str, ...]:
        """The keys of the dish, however it is spelt, and of its narrower kinds."""
        if not (name := self.cleaned_data["dish"]):
            return ()
        dictionary = site_dictionary()
        named = [concept for concept in dictionary.concepts if name in (concept.en, concept.ja)]
        terms = analyze_titles([name], dictionary).values
        named += (dictionary[term] for term in terms if term < len(dictionary))
        if not (keys := [concept.key for concept in named if concept.category == Category.DISH]):
            raise forms.ValidationError(_("The dictionary has no such dish."))
        kinds = compress(dictionary.concepts, dictionary.kinds_of(keys[:1]))
        return tuple(concept.key for concept in kinds)

    @property
    def wanted(self) -> CaseFilter:
        """Made of the fields that are valid."""
        self.is_valid()
        given = {name: value for name, value in self.cleaned_data.items() if value}
        return CaseFilter(dishes=given.pop("dish", ()), **given)

    @property
    def query(self) -> str:
        """The filter as the end of an address, so that it follows a moderator from page to page."""
        given = {name: self.data[name] for name in self.fields if self.data.get(name)}
        return f"?{urlencode(given)}" if given else ""


class NoteForm(forms.Form):
    # The pages allow 2,000 characters, but a browser sends each line break as two.
    note = forms.CharField(label=_("Note"), max_length=4000, required=False)


class GroundForm(NoteForm):
    ground = forms.ChoiceField(choices=Ground.choices, required=False)


class DecisionForm(GroundForm):
    # An action, and after a colon the one recipe that it is for.
    action = forms.RegexField(
        r"^((hide|dismiss|keep):[0-9]{1,18}|hide|hide:whole|dismiss|skip|note)\Z"
    )
    version = _number()


class HideAuthorForm(GroundForm):
    last_recipe = _number()


class BulkForm(NoteForm):
    recipes = _number(widget=forms.HiddenInput)
    last_case = _number(widget=forms.HiddenInput)
    last_change = _number(widget=forms.HiddenInput)


class UnfoldForm(NoteForm):
    size = _number()
    recipe = _number(required=False)


class AuthorForm(forms.Form):
    author = forms.CharField(max_length=255, strip=False)
    source = forms.CharField(max_length=255, strip=False, required=False)


class HistoryForm(forms.Form):
    user = forms.ModelChoiceField(
        User.objects.exclude(role=Role.VISITOR).order_by("username"),
        label=_("Moderator"),
        to_field_name="username",
        empty_label=_("Any"),
        required=False,
    )
    action = forms.ChoiceField(label=_("Action"), choices=_ANY + Action.choices, required=False)
    site_id = forms.CharField(label=_("Recipe id"), max_length=255, required=False)
    since = _day(_("From"))
    until = _day(_("Until"))


class PeriodForm(forms.Form):
    since = _day(_("From"))
    until = _day(_("Until"))

    def clean(self) -> None:
        since, until = map(self.cleaned_data.get, ("since", "until"))
        if since and until and since > until:
            self.add_error("until", _("It must not be before the first day."))
