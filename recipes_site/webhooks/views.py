"""The admin's page."""

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from recipes_site.accounts.decorators import admin_required
from recipes_site.accounts.new_secrets import redirect_with_secret, render_with_secret
from recipes_site.errors import UserError
from recipes_site.moderation.events.models import EventType
from recipes_site.webhooks.delivery import (
    events_waiting,
    next_attempt,
    webhook_create,
    webhook_pause,
    webhook_resume,
)
from recipes_site.webhooks.models import Webhook, default_types


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=_("Address"),
        max_length=2000,
        help_text=_("It gets the events from now on. Redirects are not followed."),
        widget=forms.URLInput(attrs={"placeholder": "https://example.com/hooks/niban"}),
    )
    types = forms.MultipleChoiceField(
        label=_("Events"),
        choices=[(kind, format_lazy("{}: {}", kind, label)) for kind, label in EventType.choices],
        initial=default_types,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


@admin_required
@never_cache
def webhooks(request: HttpRequest) -> HttpResponse:
    form = WebhookForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect_with_secret(request, webhook_create(**form.cleaned_data).secret)
        except UserError as error:
            form.add_error("url", str(error))
    rows = [
        (each, events_waiting(each).count(), next_attempt(each))
        for each in Webhook.objects.order_by("-pk")
    ]
    return render_with_secret(request, "webhooks/list.html", {"form": form, "webhooks": rows})


@admin_required
@require_POST
def change_webhook(request: HttpRequest, pk: int) -> HttpResponse:
    webhook = get_object_or_404(Webhook, pk=pk)
    match request.POST.get("action"):
        case "pause":
            webhook_pause(webhook=webhook)
        case "resume":
            webhook_resume(webhook=webhook)
        case "delete":
            webhook.delete()
        case _:
            raise BadRequest
    return redirect("webhooks:list")
