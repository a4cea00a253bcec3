from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from recipes_site.accounts.models import Role, User
from recipes_site.api.models import DEFAULT_RATE, Scope
from recipes_site.api.tokens import MAX_NAME, MAX_RATE


class TokenForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME)
    scopes = forms.MultipleChoiceField(
        label=_("Scopes"),
        choices=[(value, format_lazy("{}: {}", value, label)) for value, label in Scope.choices],
        widget=forms.CheckboxSelectMultiple,
    )
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True).exclude(role=Role.VISITOR).order_by("username"),
        label=_("User"),
        help_text=_("Decisions are recorded in this name. The token ends with this login."),
        empty_label=_("Nobody"),
        required=False,
    )
    rate = forms.IntegerField(
        label=_("Requests a minute"), min_value=1, max_value=MAX_RATE, initial=DEFAULT_RATE
    )
