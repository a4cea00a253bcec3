"""The admin's forms. What makes an edit valid is decided in `revising`."""

from dataclasses import replace
from hashlib import blake2b
from typing import Any

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from food_db.concepts import Category, Concept
from food_db.edits.edit import EditError, shipped_concept
from food_db.edits.merging import EditedDictionary
from food_db.edits.revising import MAX_SPELLING_LENGTH, edit_for
from food_db.edits.table import split_typed
from recipes_site.dictionary.services import edits_save

CLASS_NAMES = {
    Category.DISH: pgettext_lazy("class of concept", "Dish"),
    Category.METHOD: pgettext_lazy("class of concept", "Method"),
    Category.INGREDIENT: pgettext_lazy("class of concept", "Ingredient"),
    Category.SEASONING: pgettext_lazy("class of concept", "Seasoning"),
    Category.ACTION: pgettext_lazy("class of concept", "Action"),
    Category.EQUIPMENT: pgettext_lazy("class of concept", "Equipment"),
    Category.SIZZLE: pgettext_lazy("class of concept", "Sizzle"),
    Category.DESCRIPTOR: pgettext_lazy("class of concept", "Descriptor"),
    Category.PHRASE: pgettext_lazy("class of concept", "Phrase"),
    Category.PROMOTION: pgettext_lazy("class of concept", "Promotion"),
}
CLASS_CHOICES = [(c.label, name) for c, name in CLASS_NAMES.items() if c != Category.PROMOTION]
_LIST = forms.Textarea({"rows": 8, "spellcheck": "false", "autocapitalize": "none"})


def category_named(label: str) -> Category:
    return Category[label.upper()]


def _fingerprint(shown: object) -> str:
    """A form carries this, to notice that someone else changed what it showed."""
    return blake2b(repr(shown).encode(), digest_size=8).hexdigest()


class FilterForm(forms.Form):
    q = forms.CharField(label=_("Name or spelling"), required=False, widget=forms.SearchInput)
    category = forms.TypedChoiceField(
        label=_("Class"),
        choices=[("", _("All classes")), *CLASS_CHOICES],
        coerce=category_named,
        empty_value=None,
        required=False,
    )
    changed = forms.BooleanField(label=_("Only this site's changes"), required=False)


class ConceptForm(forms.Form):
    """Adds a concept, or changes `concept`."""

    category = forms.TypedChoiceField(
        label=_("Class"), choices=CLASS_CHOICES, coerce=category_named
    )
    en = forms.CharField(label=_("English name"), max_length=MAX_SPELLING_LENGTH)
    ja = forms.CharField(label=_("Japanese name"), max_length=MAX_SPELLING_LENGTH)
    broader = forms.CharField(
        label=_("Broader concept"),
        help_text=_("What this is a kind of. A search for that finds this too."),
        max_length=MAX_SPELLING_LENGTH,
        required=False,
        widget=forms.TextInput({"list": "concept-names", "autocomplete": "off"}),
    )
    spellings = forms.CharField(
        label=_("Other spellings"),
        help_text=_(
            "One a line. Case, width, plurals and katakana or hiragana are matched anyway."
        ),
        required=False,
        widget=forms.Textarea({"rows": 9}),
    )
    made_from = forms.CharField(
        label=_("Made from"),
        help_text=_(
            "Foods only, one a line. A search that leaves out any of them leaves out this too."
            " If empty, those of the broader concept."
        ),
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    density = forms.FloatField(
        label=_("Density, in grams a millilitre"),
        help_text=_("Foods only. If empty, that of the broader concept."),
        required=False,
    )
    piece = forms.FloatField(
        label=_("Weight of one piece, in grams"),
        help_text=_("Foods only. If empty, that of the broader concept."),
        required=False,
    )
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(
        self, data: Any, dictionary: EditedDictionary, concept: Concept | None, spelling: str
    ) -> None:
        """`spelling` is offered as one more."""
        self.dictionary, self.concept = dictionary, concept
        shown = concept or Concept(Category.INGREDIENT, "", "")
        initial = {
            "category": shown.category.label,
            "en": shown.en,
            "ja": shown.ja,
            "broader": shown.broader,
            "spellings": "\n".join(filter(None, [spelling, *shown.spellings])),
            "made_from": "\n".join(shown.made_from),
            "density": shown.density or None,
            "piece": shown.piece or None,
            "seen": _fingerprint((concept, shown.made_from)),
        }
        super().__init__(data, initial=initial)
        if shipped_concept(shown.key):
            for name in ("category", "en", "ja"):
                self.fields[name].disabled = True
            if shown.category.namespace != "food":
                del self.fields["density"], self.fields["piece"], self.fields["made_from"]

    def clean(self) -> None:
        if self.concept and self.cleaned_data.get("seen") != self.initial["seen"]:
            raise forms.ValidationError(
                gettext("Someone changed this concept meanwhile. Open it again to see how.")
            )

    def save(self) -> Concept | None:
        """The concept, or None with the reasons among the form's errors."""
        typed = self.cleaned_data
        concept = Concept(
            typed["category"],
            typed["en"],
            typed["ja"],
            typed["broader"],
            split_typed(typed["spellings"]),
            typed.get("density") or 0.0,
            typed.get("piece") or 0.0,
            split_typed(typed.get("made_from", "")),
        )
        old = [self.concept.key] if self.concept else []
        other = self.dictionary.named(concept.category, concept.en)
        if other and other.key not in old:
            self.add_error("en", gettext("“%(name)s” exists already.") % {"name": other.en})
            return None
        try:
            edits_save(edits={0: edit_for(concept)}, revert=old)
        except EditError as error:
            for problem in error.problems:
                column = problem.column if problem.keys[:1] in ((), (concept.key,)) else None
                self.add_error(column, problem.text(gettext))
            return None
        return concept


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
        super().__init__(data, initial=initial | {"seen": _fingerprint(lists)})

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


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("CSV file"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt"})
    )
