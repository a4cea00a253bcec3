"""Keys and the backlog follow recipes and runs, inside the transactions that write those."""

from typing import Any

import numpy as np
from django.dispatch import receiver

from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from recipes_site.checks.backlog import backlog_add, backlog_remove, backlog_settle
from recipes_site.checks.signatures import (
    Signatures,
    signatures_of,
    signatures_remove,
    signatures_store,
)
from recipes_site.recipes.models import Status
from recipes_site.recipes.record import Record
from recipes_site.recipes.signals import recipes_analysed, recipes_deleting, recipes_saved
from recipes_site.runs.models import Run
from recipes_site.runs.signals import run_published


@receiver(recipes_analysed)
def sign(analysis: Analysis, dictionary: Dictionary, **kwargs: Any) -> Signatures:
    return signatures_of(analysis, dictionary)


@receiver(recipes_saved)
def follow_saves(
    pks: list[int], records: list[Record], prepared: dict, changed: set[int], **kwargs: Any
) -> None:
    saved = np.array(pks, np.int64)
    published = np.array([record.status for record in records], object) == Status.PUBLISHED.value
    known = signatures_store(pks=saved, signatures=prepared[sign], wanted=published)
    backlog_add(pks=saved[published & (~known | np.isin(saved, list(changed)))].tolist())
    backlog_remove(pks=saved[known & ~published].tolist())


@receiver(recipes_deleting)
def follow_deletions(pks: list[int], **kwargs: Any) -> None:
    signatures_remove(pks=pks)
    backlog_remove(pks=pks)


@receiver(run_published)
def follow_runs(run: Run, **kwargs: Any) -> None:
    backlog_settle(run=run)
