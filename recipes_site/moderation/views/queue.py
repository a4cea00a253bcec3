from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from recipes_site.accounts.decorators import UserRequest, moderator_required
from recipes_site.moderation.cases.queue import case_take_next, cases_matching, claims_of_others
from recipes_site.moderation.forms import FilterForm
from recipes_site.moderation.models import Case
from recipes_site.moderation.views import page_of
from recipes_site.runs.selectors import published_run

_CASES_A_PAGE = 50


@moderator_required
@require_safe
@never_cache
def queue(request: UserRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    matching = cases_matching(form.wanted) if form.is_valid() else Case.objects.none()
    # Keys first: a late page then passes over index entries, not over joined rows.
    page = page_of(request, matching.values_list("pk", flat=True), _CASES_A_PAGE)
    long_texts = (f"keeper__{name}" for name in ("ingredients", "directions", "comments"))
    cases = Case.objects.select_related("keeper").defer(*long_texts).in_bulk(pks := list(page))
    holders = dict(claims_of_others(request.user).values_list("case", "user__username"))
    context = {
        "form": form,
        "page": page,
        "rows": [(cases[pk], holders.get(pk)) for pk in pks],
        "run": published_run(),
    }
    return render(request, "moderation/queue.html", context)


@moderator_required
@require_POST
def take_next(request: UserRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    if case := case_take_next(user=request.user, wanted=form.wanted):
        return redirect(case.get_absolute_url() + form.query)
    if cases_matching(form.wanted).filter(pending__gt=0).exists():
        messages.info(request, _("The cases left are those you skipped or that others have open."))
    return redirect(reverse("moderation:queue") + form.query)
