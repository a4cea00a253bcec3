"""Run background jobs from the broker that CELERY_BROKER_URL names."""

from argparse import ArgumentParser, Namespace

from django.conf import settings
from django.db import connections

from recipes_site.celery import app
from recipes_site.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--concurrency", type=int, default=2, metavar="N", help="jobs at a time (%(default)s)"
    )


def run(args: Namespace) -> None:
    if not settings.HAS_BROKER:
        raise UserError(
            "CELERY_BROKER_URL is not set. Without a broker, `niban serve` runs the jobs itself."
        )
    if args.concurrency < 1:
        raise UserError("--concurrency must be at least 1.")
    # The worker forks, and a connection must not be shared with its children.
    connections.close_all()
    options = [f"--concurrency={args.concurrency}", "--without-gossip", "--without-mingle"]
    app.worker_main(["--quiet", "worker", *options])
