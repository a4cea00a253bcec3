"""Erasing an author, with everything derived from their recipes.

One transaction removes all that can be taken apart. A run cannot: its statistics and clusters mix
all the recipes that it read. So a worker then drops such runs' results, and has the published one
replaced by a new run.
"""

from datetime import timedelta

import numpy as np
from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy, gettext_noop

from recipes_site.db import any_of, insert_rows
from recipes_site.erasure.models import Erasure, Tombstone
from recipes_site.jobs.kinds import JobKind, Lane, NotYetError
from recipes_site.jobs.models import Job
from recipes_site.jobs.runner import jobs_wake
from recipes_site.lab.services import experiments_purge
from recipes_site.moderation.choices import Action
from recipes_site.moderation.events.models import Event
from recipes_site.moderation.models import Case, Change, Decision, Member, Ruling
from recipes_site.moderation.reports.services import reports_erase
from recipes_site.recipes.indexers import Indexer
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.revisions import author_digest
from recipes_site.recipes.services import author_erase, recipes_lock
from recipes_site.runs import blobs
from recipes_site.runs.lifecycle import runs_lock
from recipes_site.runs.models import ACTIVE, Run, State
from recipes_site.runs.results import run_findings
from recipes_site.runs.services import run_start
from recipes_site.uploads.services import uploads_purge, uploads_require_idle

# Not a possible name of a login.
STARTED_BY = "(erasure)"
# Erasures in quick succession share a run, and a run that fails is not repeated at once.
RUN_INTERVAL = timedelta(minutes=10)
_AWAITS_RUN = gettext_noop("It waits for a run without the erased recipes.")


def _remember_deleted(pks: list[int]) -> None:
    recipes = Recipe.objects.filter(pk__in=any_of(pks)).exclude(author="")
    rows = [
        (pk, author_digest(source, author), site_id)
        for pk, source, author, site_id in recipes.values_list("pk", "source", "author", "site_id")
    ]
    insert_rows(Tombstone, ("recipe", "author_digest", "site_id"), rows)


TOMBSTONES = Indexer(remove=_remember_deleted)


def erasure_start(*, author: str, source: str) -> Erasure:
    """Also covers the author's recipes that were deleted before."""
    with recipes_lock(), runs_lock():
        uploads_require_idle()
        seats = Member.objects.filter(recipe__source=source, recipe__author=author)
        cases = list(seats.values_list("case", flat=True))
        reports_erase(author=author, source=source)
        count = author_erase(author=author, source=source)
        digest = author_digest(source, author)
        deleted = Tombstone.objects.filter(author_digest=digest)
        # An id that has since gone to another author's recipe is theirs, with its history.
        reused = Recipe.objects.filter(source=source, site_id__in=deleted.values("site_id"))
        ids = deleted.exclude(site_id__in=reused.values("site_id")).values("site_id")
        _erase_history(Q(source=source, site_id__in=ids), digest, cases)
        _erase_author_decisions(author, source)
        if pks := list(deleted.values_list("pk", flat=True)):
            uploads_purge()
            experiments_purge()
            # An error may quote a recipe.
            Job.objects.update(error="")
        deleted.delete()
        jobs_wake("erasure")
        return Erasure.objects.create(recipes=count, pks=pks)


def _erase_history(of_recipes: Q, digest: str, cases: list[int]) -> None:
    """Decisions stay, with who took them and when, but no longer name the recipes."""
    rulings = Ruling.objects.filter(of_recipes | Q(author_digest=digest))
    concerned = Decision.objects.filter(
        Q(pk__in=rulings.values("decision"))
        | Q(case__in=rulings.values("case"))
        | Q(case__in=any_of(cases))
    ).values("pk")
    # A note may quote the recipe or name its author.
    Decision.objects.filter(Q(pk__in=concerned) | Q(undoes__in=concerned)).update(note="")
    rulings.delete()
    Event.objects.filter(of_recipes).delete()
    Case.objects.filter(keeper=None).update(dish="", language="", posted_at=None)


def _erase_author_decisions(author: str, source: str) -> None:
    """A watch, which is on the name in all sources, stays while another source has that name."""
    hidings = Decision.objects.filter(action=Action.HIDE, author=author)
    hidings.exclude(rulings__recipe__author=author).update(author="", note="")
    sources = [source] if Recipe.objects.filter(author=author).exists() else [source, ""]
    named = Decision.objects.filter(source__in=sources, author=author).exclude(action=Action.HIDE)
    for decisions in (Decision.objects.filter(undoes__in=named), named):
        Change.objects.filter(decision__in=decisions).delete()
        decisions.delete()


def _unfinished() -> QuerySet[Erasure]:
    return Erasure.objects.filter(finished_at=None)


def _finish(job: Job) -> None:
    """Every erasure goes as far as it can, so that many share one compacting of the index."""
    with recipes_lock(), runs_lock():
        if finished := [erasure.pk for erasure in _unfinished() if _clear_runs(erasure)]:
            _compact_search_index()
            _unfinished().filter(pk__in=any_of(finished)).update(finished_at=timezone.now(), pks=[])
    if _unfinished().exists():
        raise NotYetError(_AWAITS_RUN, seconds=5)


def _clear_runs(erasure: Erasure) -> bool:
    """Whether no run holds anything of the erased recipes any more."""
    if not erasure.pks:
        return True
    reading = Run.objects.filter(state=State.RUNNING, started_at__lte=erasure.requested_at)
    is_clear = not reading.exists()
    for run in Run.objects.filter(has_results=True):
        if not np.isin(erasure.pks, run_findings(run).pks).any():
            continue
        if run.is_whole and run.state == State.PUBLISHED:
            _replace(run)
            is_clear = False
        else:
            _drop_results(run)
    return is_clear


def _replace(published: Run) -> None:
    recent = Q(started_by=STARTED_BY, created_at__gt=timezone.now() - RUN_INTERVAL)
    if not Run.objects.filter(recent | Q(state__in=ACTIVE)).exists():
        run_start(options=published.options, started_by=STARTED_BY)


def _drop_results(run: Run) -> None:
    blobs.delete(run, blobs.RESULT)
    run.has_results = False
    run.state = State.EXPIRED if run.state == State.READY else run.state
    run.save()


def _compact_search_index() -> None:
    """FTS5 only marks a deleted document, and keeps its tokens until segments are merged."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO search_document (search_document) VALUES ('optimize')")


ERASURE = JobKind(
    label=gettext_lazy("Erasing authors"),
    lane=Lane.LONG,
    waiting=lambda: _unfinished().order_by("pk").values_list("pk", flat=True)[:1],
    work=_finish,
    retry_seconds=60,
)
