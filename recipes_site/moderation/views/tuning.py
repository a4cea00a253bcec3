"""What an admin looks at before changing how cases are found."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from recipes_site.accounts.decorators import UserRequest, admin_required
from recipes_site.accounts.pages import page_of, refusal_shown
from recipes_site.detection.cases.explaining import describe_flag
from recipes_site.detection.verifying.verifier import shipped_verifier
from recipes_site.moderation.choices import SINGLE_KINDS, CaseKind, State
from recipes_site.moderation.comparing.members import members_compared
from recipes_site.moderation.comparing.refitting import FEWEST_CASES, refit_adopt, refit_create
from recipes_site.moderation.decisions import RefusedError
from recipes_site.moderation.history.overview import measured_precision
from recipes_site.moderation.models import Decision, Member, Refit
from recipes_site.moderation.planning.plan import Planned
from recipes_site.moderation.planning.updates import CaseUpdate
from recipes_site.moderation.publishing import Preview, run_preview
from recipes_site.moderation.views.cases import MEMBERS_A_PAGE
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe
from recipes_site.runs.models import Run
from recipes_site.runs.publishing import can_publish
from recipes_site.runs.selectors import site_options
from recipes_site.runs.services import verifier_adopt

_RECIPES_LISTED = 5


class _Difference(NamedTuple):
    """The recipes that await a decision in a case, now and after publishing."""

    update: CaseUpdate
    before: set[int]
    after: set[int]

    @property
    def kind(self) -> CaseKind:
        return CaseKind(self.update.new.kind)

    @property
    def added(self) -> list[int]:
        return sorted(self.after - self.before - {self.update.new.keeper})[:_RECIPES_LISTED]

    @property
    def removed(self) -> list[int]:
        return sorted(self.before - self.after - {self.update.new.keeper})[:_RECIPES_LISTED]


@admin_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def verifier(request: UserRequest) -> HttpResponse:
    refit = Refit.objects.first()
    if request.method == "POST":
        with refusal_shown(request):
            _tune(request, refit)
        return redirect("moderation:verifier")
    context = {
        "refit": refit,
        "shipped": site_options().verifier == shipped_verifier(),
        "precision": measured_precision(Decision.objects.all()),
        "fewest": FEWEST_CASES,
    }
    return render(request, "moderation/verifier.html", context)


def _tune(request: UserRequest, refit: Refit | None) -> None:
    action = request.POST.get("action")
    if action == "refit":
        refit_create()
    elif action == "revert":
        verifier_adopt(verifier=None)
        messages.success(request, _("The next run uses the shipped verifier."))
    elif refit and action == f"adopt:{refit.pk}":
        refit_adopt(refit=refit)
        messages.success(request, _("The next run uses the refitted verifier."))
    elif refit and action == f"drop:{refit.pk}":
        refit.delete()
    else:
        raise RefusedError(_("That refit is gone."))


@admin_required
@require_safe
@never_cache
def trial(request: UserRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    if not run.has_results:
        return redirect(run)
    preview = run_preview(run)._asdict()
    for update in preview["new"]:
        if request.GET.get("case") == f"{update.new.kind}-{update.new.keeper}":
            return _trial_case(request, run, update.new)
    shown = request.GET.get("show", "")
    if shown not in preview:
        shown = next((name for name in Preview._fields if preview[name]), "new")
    page = page_of(request, preview[shown], 50)

    rows = [_Difference(each, _pending(each.old), _pending(each.new)) for each in page]
    named = (pk for row in rows for pk in (row.update.new.keeper, *row.added, *row.removed))
    titles = dict(Recipe.objects.filter(pk__in=set(filter(None, named))).values_list("pk", "title"))
    context = {
        "run": run,
        "counts": {name: len(cases) for name, cases in preview.items()},
        "shown": shown,
        "page": page,
        "rows": rows,
        "titles": titles,
        "can_publish": can_publish(run),
    }
    return render(request, "moderation/trial.html", context)


def _trial_case(request: UserRequest, run: Run, case: Planned) -> HttpResponse:
    """A case as publishing would open it."""
    page = page_of(request, [m for m in case.members if m.state != State.KEEPER], MEMBERS_A_PAGE)
    recipes = Recipe.objects.in_bulk(
        {case.keeper, *(pk for m in page for pk in (m.recipe, m.original))}
    )
    members = [
        Member(**m._asdict() | {"recipe": recipes[m.recipe], "original": recipes.get(m.original)})
        for m in page
    ]
    keeper, language = recipes[case.keeper], get_language() or "en"
    context = {
        "run": run,
        "kind": CaseKind(case.kind),
        "subject": keeper,
        "keeper": None if case.kind in SINGLE_KINDS else keeper,
        "reason": describe_flag(case.kind, case.reason, language, site_dictionary()),
        "members": members_compared(members, keeper),
        "page": page,
    }
    return render(request, "moderation/trial_case.html", context)


def _pending(case: Planned | None) -> set[int]:
    return {each.recipe for each in case.members if each.state == State.PENDING} if case else set()
