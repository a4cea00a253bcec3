from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from recipes_site.accounts.decorators import UserRequest, moderator_required
from recipes_site.moderation.bulk import Counted, bulk_decide, bulk_preview
from recipes_site.moderation.choices import Action
from recipes_site.moderation.forms import BulkForm, FilterForm
from recipes_site.moderation.views import cleaned, refusal_shown

_SAMPLE = 20


@moderator_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def bulk(request: UserRequest, action: str) -> HttpResponse:
    form = FilterForm(request.GET)
    back = redirect(reverse("moderation:queue") + form.query)
    # Without its mistyped field, a filter would match more than was meant.
    if not form.is_valid():
        return back

    if request.method == "POST":
        posted = cleaned(BulkForm(request.POST))
        note, counted = posted.pop("note"), Counted(**posted)
        with refusal_shown(request):
            decision = bulk_decide(
                wanted=form.wanted,
                action=Action(action),
                counted=counted,
                user=request.user,
                note=note,
            )
            if missed := counted.recipes - decision.recipes:
                text = _("Recipes left alone, because their cases changed after the count: %d")
                messages.warning(request, text % missed)
        return back

    preview = bulk_preview(wanted=form.wanted, action=Action(action))
    # A dismissal is least certain where the score is highest. Single posts have no score.
    by_doubt = F("score").asc if action == Action.HIDE else F("score").desc
    members = preview.members.select_related("recipe", "original", "case__keeper")
    sample = members.order_by(by_doubt(nulls_last=True), "pk")
    context = {
        "form": form,
        "hiding": action == Action.HIDE,
        "preview": preview,
        "sample": sample[:_SAMPLE],
        "counted": BulkForm(initial=preview.counted._asdict()),
    }
    return render(request, "moderation/bulk.html", context)
