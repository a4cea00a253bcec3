"""Seeing a run through from a terminal."""

import sys
import time
from contextlib import suppress

from django.db import OperationalError, connection
from tqdm import tqdm

from recipes_site.errors import UserError
from recipes_site.jobs.workers import ensure_long_worker
from recipes_site.runs.lifecycle import runs_supervise
from recipes_site.runs.models import Run, Stage, State
from recipes_site.runs.selectors import run_progress
from recipes_site.runs.services import run_cancel

# The longer a run has taken, the less often it is looked at.
_SHORTEST_POLL, _LONGEST_POLL, _POLL_SHARE = 0.1, 1.0, 0.05
_OUTAGE_SECONDS = 120


def run_wait(run: Run) -> Run:
    """Show progress until the run has ended well, or raise. Ctrl-C cancels it."""
    try:
        ensure_long_worker()
        _follow_through_outages(run)
    except KeyboardInterrupt:
        if run_cancel(run=run):
            print(f"{run} was cancelled.", file=sys.stderr)
        raise
    if run.state == State.FAILED:
        raise UserError(f"run {run.pk} failed while {Stage(run.stage).label.lower()}: {run.error}")
    if run.state == State.CANCELLED:
        raise UserError(f"run {run.pk} was cancelled.")
    return run


def _follow_through_outages(run: Run) -> None:
    """The run outlives a restart of the database, so waiting for it should too."""
    while True:
        try:
            return _follow(run)
        except OperationalError:
            print("Waiting for the database…", file=sys.stderr)
            _reconnect()


def _reconnect() -> None:
    for _ in range(_OUTAGE_SECONDS):
        connection.close()
        time.sleep(1)
        with suppress(OperationalError):
            connection.ensure_connection()
            return
    connection.ensure_connection()


def _follow(run: Run) -> None:
    if run.state == State.QUEUED:
        print(f"{run} waits for an earlier run to end.", file=sys.stderr)
    layout, warned = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}", False
    with tqdm(total=len(Stage), bar_format=layout, leave=False, disable=None) as bar:
        while run.is_active or run.is_updating_cases:
            for number, step in enumerate(run_progress(run)):
                if step.total:
                    bar.n = number + step.done / step.total
                    bar.set_description_str(f"{step.stage.label} ({step.done}/{step.total})")
            if run.unanswered and not warned:
                bar.write("No worker has answered yet. Is `niban worker` running?", sys.stderr)
                warned = True
            time.sleep(min(max((run.seconds or 0) * _POLL_SHARE, _SHORTEST_POLL), _LONGEST_POLL))
            runs_supervise()
            run.refresh_from_db()
