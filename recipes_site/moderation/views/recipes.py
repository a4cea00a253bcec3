"""Any recipe, whether or not it is in a case, and whoever may see it."""

from http import HTTPStatus
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from recipes_site.accounts.decorators import UserRequest, moderator_form, moderator_required
from recipes_site.accounts.pages import cleaned
from recipes_site.moderation.choices import Action, CaseStatus, Role, State
from recipes_site.moderation.decisions import RefusedError, recipes_decide
from recipes_site.moderation.events.models import Event
from recipes_site.moderation.events.statements import Statement, statements_for
from recipes_site.moderation.forms import GroundForm
from recipes_site.moderation.history.selectors import decisions_matching
from recipes_site.moderation.models import Case, Member, Ruling
from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe
from recipes_site.recipes.services import recipes_lock


class VerdictForm(GroundForm):
    action = forms.ChoiceField(choices=[(each, each) for each in (Action.HIDE, Action.DISMISS)])
    # The recipe as the moderator saw it.
    content_hash = forms.CharField()
    hidden = forms.BooleanField(required=False)


class IdForm(forms.Form):
    id = forms.CharField()
    source = forms.CharField(required=False)


@moderator_required
@require_safe
def find(request: UserRequest) -> HttpResponse:
    """By its own site's id, so that the site's back office can link here."""
    named = cleaned(IdForm(request.GET))
    found = get_object_or_404(Recipe, source=named["source"] or DEFAULT_SOURCE, site_id=named["id"])
    return redirect("moderation:recipe", found.pk)


@moderator_form
def recipe(request: UserRequest, pk: int) -> HttpResponse:
    if request.method != "POST":
        return _show(request, pk)
    posted = cleaned(VerdictForm(request.POST))
    seen = {name: posted.pop(name) for name in ("content_hash", "hidden")}
    try:
        with recipes_lock():
            if not Recipe.objects.filter(pk=pk, **seen).exists():
                text = _("This recipe changed after you opened it, so nothing was done.")
                raise RefusedError(text)
            recipes_decide(recipes=[pk], user=request.user, **posted)
    except RefusedError as refusal:
        return _show(request, pk, HTTPStatus.CONFLICT, refusal=refusal, note=posted["note"])
    return redirect("moderation:recipe", pk)


def _show(request: UserRequest, pk: int, status: int = HTTPStatus.OK, **extra: Any) -> HttpResponse:
    recipe = get_object_or_404(Recipe, pk=pk)
    memberships = Member.objects.filter(recipe=recipe).exclude(state=State.LEFT)
    cases = Case.objects.filter(pk__in=memberships.values("case")).exclude(status=CaseStatus.GONE)
    rulings = Ruling.objects.filter(recipe=recipe).exclude(role=Role.WITNESS)
    context = {
        "recipe": recipe,
        "cases": cases.order_by("-pk"),
        "decisions": decisions_matching().filter(pk__in=rulings.values("decision"))[:20],
        "is_waiting": memberships.filter(state=State.PENDING).exists(),
        "statement": recipe.hidden and _statement(recipe),
    }
    return render(request, "moderation/recipe.html", context | extra, status=status)


def _statement(recipe: Recipe) -> Statement | None:
    rulings = Ruling.objects.filter(recipe=recipe)
    hidings = Event.objects.filter(
        decision__in=rulings.values("decision"), ruling__in=rulings, hidden=True
    )
    return next(iter(statements_for(list(hidings.order_by("-pk")[:1])).values()), None)
