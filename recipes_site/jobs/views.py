"""The admin's page of jobs."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from recipes_site.accounts.decorators import admin_required
from recipes_site.jobs.kinds import KINDS, job_kind
from recipes_site.jobs.models import Job


@admin_required
def jobs(request: HttpRequest) -> HttpResponse:
    rows = []
    for name in KINDS:
        kind = job_kind(name)
        waiting = set(kind.waiting())
        tried = Job.objects.filter(kind=name).order_by("pk")
        shown = [job for job in tried if job.is_running or job.subject in waiting]
        rows.append((kind, shown, len(waiting - {job.subject for job in shown})))
    return render(request, "jobs/list.html", {"rows": rows})
