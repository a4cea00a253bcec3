"""Bringing the stored analyses up to the current dictionary, a batch at a time.

An analysis that the change cannot affect only gets the new version written beside it. Until then
it counts as stale, so nothing that reads analyses depends on how far this has come.
"""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from django.db.models import F, Max
from django.utils.translation import gettext_lazy

from food_db.edits.impact import Impact
from food_db.edits.merging import EditedDictionary
from recipes_site.db import BATCH_SIZE, any_of
from recipes_site.dictionary.edits.models import PastEdits
from recipes_site.dictionary.models import Reanalysis
from recipes_site.jobs.kinds import JobKind, Lane
from recipes_site.jobs.runner import jobs_wake
from recipes_site.recipes.dictionary import edited_dictionary, site_dictionary
from recipes_site.recipes.models import Recipe, StoredAnalysis
from recipes_site.recipes.selectors import stale_analyses
from recipes_site.recipes.services import recipes_lock, recipes_reanalyze


class Progress(NamedTuple):
    finished: bool
    percent: int
    redone: int


class _Text(NamedTuple):
    pk: int
    title: str
    ingredients: list[str]
    directions: list[str]
    description: str
    url: str
    links: list[str]


def reanalysis_restart() -> None:
    """Call this in the transaction that changes the dictionary.

    The lock lasts until that commits, so no batch of recipes is written half with each dictionary.
    """
    with recipes_lock():
        Reanalysis.objects.all().delete()
    jobs_wake("reanalysis")


def reanalysis_step() -> bool:
    """Do the next batch, and say whether to go on. Of two callers on one batch, one is told to."""
    dictionary = site_dictionary()
    job = Reanalysis.objects.filter(version=dictionary.version).first() or _begin(dictionary)
    if job.finished:
        return False
    unmoved = Reanalysis.objects.filter(pk=job.pk, position=job.position)
    stale = stale_analyses(dictionary).order_by("pk").values_list("pk", "dictionary_version")
    batch = list(stale.filter(pk__gt=job.position)[:BATCH_SIZE])
    if not batch:
        with recipes_lock():
            # A process that has not been upgraded yet may have written behind the position.
            if stale.exists():
                return bool(unmoved.update(position=0))
            if unmoved.update(finished=True):
                PastEdits.objects.all().delete()
        return False

    by_version = defaultdict(list)
    for pk, version in batch:
        by_version[version].append(pk)
    for version, pks in by_version.items():
        if unaffected := _unaffected(pks, version, dictionary):
            with recipes_lock():
                if not unmoved.exists():
                    return False
                valid = StoredAnalysis.objects.filter(
                    pk__in=any_of(unaffected), dictionary_version=version
                )
                valid.update(dictionary_version=dictionary.version)
    redone = recipes_reanalyze(pks=[pk for pk, _ in batch])
    return bool(unmoved.update(position=batch[-1][0], redone=F("redone") + redone))


def reanalysis_progress() -> Progress:
    job = Reanalysis.objects.filter(version=site_dictionary().version).first() or Reanalysis()
    last = Recipe.objects.aggregate(last=Max("pk"))["last"]
    return Progress(job.finished or not last, 100 * job.position // (last or 1), job.redone)


def _begin(dictionary: EditedDictionary) -> Reanalysis:
    with recipes_lock():
        Reanalysis.objects.exclude(version=dictionary.version).delete()
        return Reanalysis.objects.get_or_create(version=dictionary.version)[0]


def _unaffected(pks: list[int], version: str, dictionary: EditedDictionary) -> list[int]:
    impact = _impact(version, dictionary)
    if impact is None:
        return []
    rows = Recipe.objects.filter(pk__in=any_of(pks)).values_list(*_Text._fields)
    recipes = list(map(_Text._make, rows))
    return [r.pk for r, hit in zip(recipes, impact.affects(recipes), strict=True) if not hit]


@lru_cache(maxsize=4)
def _impact(version: str, dictionary: EditedDictionary) -> Impact | None:
    """None if that version cannot be built again, as after an upgrade."""
    stored = PastEdits.objects.filter(version=version).first()
    past = edited_dictionary(stored.edits if stored else [])
    return Impact(past, dictionary) if past.version == version else None


def _waiting() -> list[int]:
    """There is one pass at a time, and an upgrade calls for one as an edit does."""
    done = Reanalysis.objects.filter(version=site_dictionary().version, finished=True)
    return [] if done.exists() else [0]


REANALYSIS = JobKind(
    label=gettext_lazy("Analysing with a new dictionary"),
    lane=Lane.LONG,
    waiting=_waiting,
    work=lambda _: reanalysis_step(),
    retry_seconds=15,
)
