"""The admin's page of tokens."""

from django import forms
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from recipes_site.accounts.decorators import admin_required
from recipes_site.accounts.models import Role, User
from recipes_site.accounts.new_secrets import redirect_with_secret, render_with_secret
from recipes_site.api.models import DEFAULT_RATE, Scope, Token
from recipes_site.api.tokens import MAX_NAME, MAX_RATE, token_create, token_revoke
from recipes_site.errors import UserError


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


@admin_required
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST or None)
    if form.is_valid():
        try:
            _, secret = token_create(**form.cleaned_data)
            return redirect_with_secret(request, secret)
        except UserError as error:
            form.add_error(None, str(error))
    listed = Token.objects.select_related("user")
    listed = listed.order_by(F("revoked_at").desc(nulls_first=True), "-pk")
    return render_with_secret(request, "api/tokens.html", {"form": form, "tokens": listed})


@admin_required
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token_revoke(token=get_object_or_404(Token, pk=pk))
    return redirect("api:tokens")
