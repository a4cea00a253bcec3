from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from recipes_site.accounts.decorators import UserRequest, moderator_page, moderator_required
from recipes_site.accounts.pages import cleaned, csv_headers, page_of, refusal_shown
from recipes_site.moderation.choices import Role
from recipes_site.moderation.decisions import decision_undo
from recipes_site.moderation.forms import HistoryForm, NoteForm
from recipes_site.moderation.history.exporting import decision_lines, decisions_csv
from recipes_site.moderation.history.overview import decided
from recipes_site.moderation.history.selectors import decisions_matching
from recipes_site.moderation.models import Case, Decision


@moderator_page
def history(request: UserRequest) -> HttpResponse:
    form = HistoryForm(request.GET)
    decisions = (
        decisions_matching(**form.cleaned_data) if form.is_valid() else Decision.objects.none()
    )
    page = page_of(request, decisions, 50)
    cases = Case.objects.filter(pk__in=[decision.case_id for decision in page])
    context = {
        "form": form,
        "page": page,
        "titles": dict(cases.values_list("pk", "keeper__title")),
        "decided": decided(decisions),
    }
    return render(request, "moderation/history.html", context)


@moderator_required
@require_safe
def download(request: UserRequest) -> StreamingHttpResponse:
    lines = decision_lines(decisions_matching(**cleaned(HistoryForm(request.GET))))
    return StreamingHttpResponse(decisions_csv(lines), headers=csv_headers("decisions"))


@moderator_page
def decision(request: UserRequest, pk: int) -> HttpResponse:
    decision = get_object_or_404(decisions_matching(), pk=pk)
    rulings = (decision.undoes or decision).rulings.exclude(role=Role.WITNESS)
    page = page_of(request, rulings.select_related("recipe").order_by("pk"), 100)
    return render(request, "moderation/decision.html", {"decision": decision, "page": page})


@moderator_required
@require_POST
def undo(request: UserRequest, pk: int) -> HttpResponse:
    decision = get_object_or_404(decisions_matching(), pk=pk)
    with refusal_shown(request):
        decision_undo(decision=decision, user=request.user, **cleaned(NoteForm(request.POST)))
        messages.success(request, _("Undone: %(what)s") % {"what": _summary(decision)})
    target = request.POST.get("next", "")
    if target.startswith("/") and url_has_allowed_host_and_scheme(target, None):
        return redirect(target)
    return redirect("moderation:history")


def _summary(decision: Decision) -> str:
    """What it did, to how many recipes, and to which or whose."""
    parts = [decision.get_action_display()]
    if count := decision.recipes:
        parts.append(
            ngettext("%(number)s recipe", "%(number)s recipes", count) % {"number": f"{count:,}"}
        )
    named = decision.rulings.exclude(role=Role.WITNESS).values_list("recipe__title", flat=True)
    case = _("Case %(number)s") % {"number": decision.case_id} if decision.case_id else ""
    title = Truncator(named.first() or "").chars(60) if not decision.bulk else ""
    return " · ".join(filter(None, [*parts, decision.author or title, case]))
