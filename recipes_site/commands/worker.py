"""Run background jobs from the broker that CELERY_BROKER_URL names."""

import os
import sys
from argparse import ArgumentParser, Namespace

from django.conf import settings

from recipes_site.errors import UserError
from recipes_site.jobs.workers import workers_run
from recipes_site.warming import warm_up

_NICENESS = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--concurrency", type=int, default=2, metavar="N", help="long jobs at a time (%(default)s)"
    )


def run(args: Namespace) -> None:
    if sys.platform == "win32":
        raise UserError("a worker needs Linux or macOS. On Windows, run it in WSL or Docker.")
    if not settings.HAS_BROKER:
        raise UserError(
            "CELERY_BROKER_URL is not set. Without a broker, `niban serve` runs the jobs itself."
        )
    if args.concurrency < 1:
        raise UserError("--concurrency must be at least 1.")
    # Before the worker forks, so that its children share the kernels, and no connection.
    warm_up()
    # On a machine that also serves the site, visitors go first.
    os.nice(_NICENESS)
    workers_run(long_jobs=args.concurrency)
