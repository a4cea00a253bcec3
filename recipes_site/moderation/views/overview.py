import csv
from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from recipes_site.accounts.decorators import UserRequest, moderator_required
from recipes_site.accounts.pages import cleaned, csv_headers
from recipes_site.moderation.forms import PeriodForm
from recipes_site.moderation.history import overview as figures
from recipes_site.moderation.history.selectors import decisions_matching

_DEFAULT_DAYS, _OFFERED_DAYS = 28, (7, 28, 90, 365)


@moderator_required
@require_safe
def overview(request: UserRequest) -> HttpResponse:
    form, kinds, today = _period(request), figures.open_by_kind(), timezone.localdate()
    context = {
        "form": form,
        "periods": {days: (today - timedelta(days=days - 1)).isoformat() for days in _OFFERED_DAYS},
        "kinds": kinds,
        "open": sum(count for _kind, count in kinds),
        "reposters": list(figures.top_reposters(8)),
    }
    if form.is_valid():
        decisions = decisions_matching(**form.cleaned_data)
        days = figures.decided_by_day(decisions)
        columns, step = figures.chart_columns(days, **form.cleaned_data)
        context |= {
            "decided": figures.decided(decisions),
            "precision": figures.measured_precision(decisions),
            "columns": columns,
            "step": step,
            "busiest": max(column.total for column in columns),
        }
    return render(request, "moderation/overview.html", context)


@moderator_required
@require_safe
def download(request: UserRequest) -> HttpResponse:
    decisions = decisions_matching(**cleaned(_period(request)))
    in_bulk = {day: rest for day, *rest in figures.decided_by_day(decisions.filter(bulk=True))}
    response = HttpResponse(headers=csv_headers("recipes-decided"))
    writer = csv.writer(response)
    writer.writerow(["day", "hidden", "not_spam", "hidden_in_bulk", "not_spam_in_bulk"])
    writer.writerows(
        [*day, *in_bulk.get(day.label, (0, 0))] for day in figures.decided_by_day(decisions)
    )
    return response


def _period(request: UserRequest) -> PeriodForm:
    today = timezone.localdate()
    defaults = {"since": today - timedelta(days=_DEFAULT_DAYS - 1), "until": today}
    return PeriodForm({name: request.GET.get(name) or str(day) for name, day in defaults.items()})
