"""The queue, and deciding all that its filter matches."""

from django.contrib import messages
from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from recipes_site.accounts.decorators import (
    UserRequest,
    moderator_form,
    moderator_page,
    moderator_required,
)
from recipes_site.accounts.pages import cleaned, page_of, refusal_shown
from recipes_site.moderation.bulk import Counted, bulk_decide, bulk_preview
from recipes_site.moderation.cases.queue import case_take_next, cases_matching, claims_of_others
from recipes_site.moderation.choices import Action, CaseStatus, State
from recipes_site.moderation.forms import BulkForm, FilterForm
from recipes_site.moderation.models import Case, Member
from recipes_site.recipes.models import Recipe
from recipes_site.runs.selectors import published_run

_CASES_A_PAGE = 50
_LONG_TEXTS = ("ingredients", "directions", "comments")
_SAMPLE = 20


@moderator_page
def queue(request: UserRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    matching = cases_matching(form.wanted) if form.is_valid() else Case.objects.none()
    # Keys first: a late page then passes over index entries, not over joined rows.
    page = page_of(request, matching.values_list("pk", flat=True), _CASES_A_PAGE)
    cases = Case.objects.select_related("keeper").annotate(suspect=_suspect())
    by_pk = cases.defer(*(f"keeper__{name}" for name in _LONG_TEXTS)).in_bulk(pks := list(page))
    suspects = Recipe.objects.defer(*_LONG_TEXTS).in_bulk({c.suspect for c in by_pk.values()})
    holders = dict(claims_of_others(request.user).values_list("case", "user__username"))
    context = {
        "form": form,
        "page": page,
        "rows": [
            (case, suspects.get(case.suspect, case.keeper), holders.get(case.pk))
            for case in map(by_pk.__getitem__, pks)
        ],
        "lookalikes": Case.objects.filter(status=CaseStatus.LOOKALIKE).count(),
        "run": published_run(),
    }
    return render(request, "moderation/queue.html", context)


def _suspect() -> Coalesce:
    """A member that the case is about. Its keeper is often by the victim."""
    members = Member.objects.filter(case=OuterRef("pk")).values("recipe")
    states = State.PENDING, State.LOOKALIKE, State.HIDDEN, State.EXEMPT, State.CLEARED
    return Coalesce(*(Subquery(members.filter(state=state)[:1]) for state in states))


@moderator_required
@require_POST
def take_next(request: UserRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    if case := case_take_next(user=request.user, wanted=form.wanted):
        return redirect(case.get_absolute_url() + form.query)
    if cases_matching(form.wanted).filter(pending__gt=0).exists():
        messages.info(request, _("The cases left are those you skipped or that others have open."))
    return redirect(reverse("moderation:queue") + form.query)


@moderator_form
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
