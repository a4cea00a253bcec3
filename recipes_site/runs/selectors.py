"""What other apps read of the runs and of the site's detection settings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

import msgspec
import numpy as np
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from numpy.typing import NDArray

from food_db.concepts import Concept
from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.db import BATCH_SIZE
from recipes_site.detection.options import Options
from recipes_site.detection.profiles.statistics import Statistics
from recipes_site.detection.verifying.verifier import shipped_verifier
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe, Status
from recipes_site.runs.models import Run, SiteSettings, Stage, State
from recipes_site.runs.results import run_concepts, run_findings, run_layout, run_statistics


@dataclass(frozen=True)
class Placement:
    run: Run
    dish: Concept | None
    group: int
    cluster: int
    cluster_size: int
    terms: list[Concept]  # what sets the close cluster apart within its dish


def site_settings() -> SiteSettings:
    return SiteSettings.objects.first() or SiteSettings()


def site_options() -> Options:
    return msgspec.convert(site_settings().parameters, Options)


def current_options(run: Run | None = None) -> Options:
    """What recipes are judged by between runs. An adopted verifier waits for the next run."""
    run = run or published_run()
    return replace(site_options(), verifier=run.options.verifier if run else shipped_verifier())


def published_run() -> Run | None:
    """The published run over the whole site. Runs over a query may lie on top of it."""
    return Run.objects.filter(state=State.PUBLISHED, query="").first()


def published_statistics(run: Run | None = None) -> Statistics | None:
    """None without a run, and when terms no longer have the numbers that it counted them by."""
    run = run or published_run()
    return run_statistics(run) if run and _terms_hold(run.token, run, site_dictionary()) else None


@lru_cache(maxsize=1)
def _terms_hold(token: UUID, run: Run, dictionary: Dictionary) -> bool:
    pairs = zip(run_concepts(run), dictionary.concepts, strict=False)
    return all(then.key == now.key for then, now in pairs)


def recipe_placement(pk: int, run: Run | None = None) -> Placement | None:
    """Where `run`, by default the published one, put a recipe; None if it did not read it."""
    run = run or published_run()
    if run is None or not run.has_results:
        return None
    layout = run_layout(run)
    row = np.searchsorted(layout.pks, pk)
    if row == len(layout.pks) or layout.pks[row] != pk:
        return None
    cluster = int(layout.clusters[row])
    return Placement(
        run=run,
        dish=next(iter(concepts_of(run, [layout.dishes[row]])), None),
        group=int(layout.cluster_groups[cluster]),
        cluster=cluster,
        cluster_size=int(layout.cluster_sizes[cluster]),
        terms=concepts_of(run, layout.cluster_terms[cluster]),
    )


def concepts_of(run: Run, terms: Iterable[int]) -> list[Concept]:
    return [run_concepts(run)[term] for term in terms if term != NO_TERM]


def run_up_to_date(run: Run, pks: Iterable[int]) -> set[int]:
    """Those of the recipes that are still published as the run read them."""
    findings, same = run_findings(run), set[int]()
    for recipes in published_recipes(np.sort(np.fromiter(pks, np.int64))):
        now = np.array(
            list(recipes.values_list("pk", "content_hash")),
            [("pk", np.int64), ("hash", findings.hashes.dtype)],
        )
        rows = np.searchsorted(findings.pks, now["pk"])
        now, rows = now[rows < len(findings.pks)], rows[rows < len(findings.pks)]
        is_same = (findings.pks[rows] == now["pk"]) & (findings.hashes[rows] == now["hash"])
        same.update(now["pk"][is_same].tolist())
    return same


def published_recipes(pks: NDArray[np.int64]) -> Iterator[QuerySet[Recipe]]:
    """The published recipes among the ascending `pks`, in order, a batch to a query."""
    published = Recipe.objects.filter(status=Status.PUBLISHED).order_by("pk")
    for start in range(0, len(pks), BATCH_SIZE):
        batch = pks[start : start + BATCH_SIZE].tolist()
        gapless = batch[-1] - batch[0] < len(batch)
        yield published.filter(
            **{"pk__range": (batch[0], batch[-1])} if gapless else {"pk__in": batch}
        )


class StageProgress(NamedTuple):
    stage: Stage
    status: str  # "done", "current", "stopped" or "ahead"
    seconds: float | None = None
    done: int = 0  # shards, while it is the current stage
    total: int = 0


def run_progress(run: Run) -> list[StageProgress]:
    stopped = run.state in (State.FAILED, State.CANCELLED)
    stages = []
    for stage in Stage:
        if stage == run.stage and run.state == State.RUNNING and run.stage_started_at:
            shards = run.shards.aggregate(
                done=Count("pk", filter=Q(is_done=True)), total=Count("pk")
            )
            seconds = (timezone.now() - run.stage_started_at).total_seconds()
            stages.append(StageProgress(stage, "current", seconds, **shards))
        elif stage in run.timings:
            status = "stopped" if stopped and stage == run.stage else "done"
            stages.append(StageProgress(stage, status, run.timings[stage]))
        else:
            stages.append(StageProgress(stage, "ahead"))
    return stages
