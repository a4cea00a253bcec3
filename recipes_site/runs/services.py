"""Starting and cancelling runs, and changing the site's detection settings."""

from collections.abc import Callable, Collection
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from recipes_site.arrays import pack
from recipes_site.detection.options import Options
from recipes_site.detection.verifying.verifier import Verifier, shipped_verifier
from recipes_site.errors import UserError
from recipes_site.runs import blobs, lifecycle
from recipes_site.runs.models import Run, State
from recipes_site.runs.selectors import site_options, site_settings
from recipes_site.runs.stages.reading import QUERY

SHARD_SIZE = 10_000

# From a query to the primary keys of the recipes that match it, and its own terms.
Matcher = Callable[[str], tuple[Collection[int], Collection[int]]]


def run_start(
    *,
    options: Options | None = None,
    query: str = "",
    match: Matcher | None = None,
    trial: bool = False,
    started_by: str = "",
    scheduled: bool = False,
) -> Run:
    """Queue a run, by default with the site's options. A `query` needs its `match`."""
    scope = {QUERY: _matches(query, match)} if query else {}
    with lifecycle.runs_lock():
        run = Run.objects.create(
            parameters=asdict(options or site_options()),
            query=query,
            trial=trial,
            started_by=started_by,
            scheduled=scheduled,
            shard_size=SHARD_SIZE,
        )
        blobs.write(run, scope)
        lifecycle.begin_next_run()
    run.refresh_from_db()
    return run


def _matches(query: str, match: Matcher | None) -> bytes:
    if match is None:
        raise TypeError("a query needs a matcher")
    pks, terms = match(query)
    if not len(pks):
        raise UserError(_("No recipe matches “%(query)s”.") % {"query": query})
    return pack(pks=np.unique(np.fromiter(pks, np.int64)), terms=np.fromiter(terms, np.int32))


def run_retry(*, run: Run, match: Matcher, started_by: str) -> Run:
    """A new run with the same parameters, so that the history keeps the failure."""
    if run.state not in (State.FAILED, State.CANCELLED):
        raise UserError(_("Only a failed or cancelled run can be tried again."))
    return run_start(
        options=run.options, query=run.query, match=match, trial=run.trial, started_by=started_by
    )


def run_cancel(*, run: Run) -> bool:
    """Whether it was still under way. Workers drop their shards when they come to store them."""
    with lifecycle.runs_lock():
        run.refresh_from_db()
        if not run.is_active:
            return False
        lifecycle.end_run(run, State.CANCELLED)
        return True


def options_update(**changes: Any) -> None:
    """Set fields of the site's Options. One left at its default follows that through upgrades."""
    shipped = asdict(Options())
    with lifecycle.runs_lock():
        chosen = asdict(replace(site_options(), **changes))
        settings = site_settings()
        settings.parameters = {name: v for name, v in chosen.items() if v != shipped[name]}
        settings.save()


def verifier_adopt(*, verifier: Verifier | None) -> None:
    """None goes back to the shipped verifier."""
    options_update(verifier=verifier or shipped_verifier())
