"""The site's detection settings and schedule."""

from dataclasses import asdict

from django.conf import settings as django_settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from recipes_site.accounts.decorators import admin_required
from recipes_site.runs.forms import DefaultsForm, ScheduleForm
from recipes_site.runs.schedule import schedule_set
from recipes_site.runs.selectors import site_options, site_settings
from recipes_site.runs.services import options_update


@admin_required
def settings(request: HttpRequest) -> HttpResponse:
    defaults = DefaultsForm(request.POST or None, initial=asdict(site_options()))
    schedule = ScheduleForm(request.POST or None, instance=site_settings())
    if defaults.is_valid() and schedule.is_valid():
        options_update(**defaults.cleaned_data)
        schedule_set(**schedule.cleaned_data)
        messages.success(request, _("The settings are saved. They apply from the next run."))
        return redirect("runs:settings")
    context = {"defaults": defaults, "schedule": schedule, "broker": django_settings.HAS_BROKER}
    return render(request, "runs/settings.html", context)
