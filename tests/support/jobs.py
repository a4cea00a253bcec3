"""Jobs that are carried out on the spot, with no worker."""

from datetime import timedelta

from django.db.models import F


class Killed(BaseException):
    """Leaves a job claimed, as a dead worker does."""


def work_once(name):
    """Whether a job of this kind was due."""
    from recipes_site.jobs.runner import job_claim, job_run

    if job := job_claim(name):
        job_run(job)
    return job is not None


def work_off(name):
    """Do every job of this kind that is due, and count them."""
    return sum(iter(lambda: work_once(name), False))


def let_jobs_fall_due():
    from recipes_site.jobs.models import Job

    Job.objects.update(due_at=F("due_at") - timedelta(days=1))
