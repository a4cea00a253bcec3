"""Beat sends `reanalyze` too. That notices an upgrade, and makes up for a lost message."""

from django.db import transaction

from recipes_site.celery import app, send_tasks
from recipes_site.dictionary.reanalysis import reanalysis_restart, reanalysis_step


@app.task(name="dictionary.reanalyze")
def reanalyze() -> None:
    # One batch to a message, so that other jobs get their turn.
    if reanalysis_step():
        _send()


def start_reanalysis() -> None:
    reanalysis_restart()
    transaction.on_commit(_send)


def _send() -> None:
    send_tasks(reanalyze.name, [[]])
