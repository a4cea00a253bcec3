"""Queue scheduled jobs on the broker that CELERY_BROKER_URL names. Run exactly one."""

from argparse import ArgumentParser, Namespace

from django.conf import settings

from recipes_site.celery import app
from recipes_site.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    """There are no options: the schedule is part of the site."""


def run(args: Namespace) -> None:
    if not settings.HAS_BROKER:
        raise UserError("CELERY_BROKER_URL is not set, so there is nowhere to queue jobs.")
    schedule = settings.NIBAN_HOME / "beat-schedule"
    schedule.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    app.start(["--quiet", "beat", f"--schedule={schedule}"])
