"""Keys and the backlog follow recipes and runs, inside the transactions that write those."""

from typing import Any

import numpy as np
from django.dispatch import receiver

from recipes_site.checks.backlog import backlog_add, backlog_remove, backlog_settle
from recipes_site.checks.signatures import (
    Signatures,
    signatures_of,
    signatures_remove,
    signatures_store,
)
from recipes_site.recipes.indexers import Indexer, Written
from recipes_site.recipes.models import Status
from recipes_site.runs.models import Run
from recipes_site.runs.signals import run_published


def follow_saves(written: Written, signatures: Signatures) -> None:
    saved, changed = np.array(written.pks, np.int64), written.changed
    published = (
        np.array([each.status for each in written.records], object) == Status.PUBLISHED.value
    )
    known = signatures_store(pks=saved, signatures=signatures, wanted=published)
    backlog_add(pks=saved[published & (~known | np.isin(saved, list(changed)))].tolist())
    backlog_remove(pks=saved[known & ~published].tolist())


def follow_deletions(pks: list[int]) -> None:
    signatures_remove(pks=pks)
    backlog_remove(pks=pks)


CANDIDATE_KEYS = Indexer(
    prepare=lambda analysis, _, dictionary: signatures_of(analysis, dictionary),
    store=follow_saves,
    remove=follow_deletions,
)


@receiver(run_published)
def follow_runs(run: Run, **kwargs: Any) -> None:
    backlog_settle(run=run)
