"""The admin's page. A new secret is in the answer to its POST alone, never in a session."""

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from recipes_site.accounts.decorators import admin_required
from recipes_site.errors import UserError
from recipes_site.webhooks.delivery import (
    events_waiting,
    next_attempt,
    webhook_create,
    webhook_pause,
    webhook_resume,
)
from recipes_site.webhooks.models import Webhook


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=_("Address"),
        max_length=2000,
        help_text=_("It gets the events from now on. Redirects are not followed."),
        widget=forms.URLInput(attrs={"placeholder": "https://example.com/hooks/niban"}),
    )


@admin_required
@never_cache
def webhooks(request: HttpRequest) -> HttpResponse:
    form, secret = WebhookForm(request.POST or None), None
    if form.is_valid():
        try:
            secret = webhook_create(**form.cleaned_data).secret
            form = WebhookForm()
        except UserError as error:
            form.add_error("url", str(error))
    rows = [
        (each, events_waiting(each).count(), next_attempt(each))
        for each in Webhook.objects.order_by("-pk")
    ]
    return render(request, "webhooks/list.html", {"form": form, "secret": secret, "webhooks": rows})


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
