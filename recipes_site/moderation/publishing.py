"""A run's findings in the place of the stored ones, and what that would do to the queue."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clustering.union_find import component_labels
from recipes_site.db import in_turns
from recipes_site.detection import findings as detected
from recipes_site.detection.findings import CAMPAIGNS
from recipes_site.moderation.cases.loading import replan, stored_cases, stored_flags
from recipes_site.moderation.cases.updating import recipes_in_cases
from recipes_site.moderation.choices import CaseStatus, State
from recipes_site.moderation.findings import findings_replace, verify_again
from recipes_site.moderation.lookups import pairs_among
from recipes_site.moderation.models import Flag, Pair
from recipes_site.moderation.planning.graph import (
    Flags,
    Link,
    LinkGraph,
    flags_without,
    keyed_flags,
)
from recipes_site.moderation.planning.updates import CaseUpdate
from recipes_site.recipes.services import recipes_lock
from recipes_site.runs.models import Run
from recipes_site.runs.results import run_findings
from recipes_site.runs.selectors import run_up_to_date

# About as many recipes as are published under the lock at a time.
STEP = 1000


class Found(NamedTuple):
    """Some recipes, with all that a run found of them."""

    recipes: set[int]
    links: list[Link]
    flags: list[detected.Flag]


class Preview(NamedTuple):
    """Open cases, the most pressing first. A case that would reopen counts as new."""

    new: list[CaseUpdate]
    gone: list[CaseUpdate]
    changed: list[CaseUpdate]


def findings_publish(*, run: Run) -> None:
    """Each step leaves whole cases, and may be repeated. Saves and decisions go on in between."""
    for found in in_turns(_steps(run, STEP)):
        with recipes_lock():
            findings_replace(found.recipes, *_with_stored(found, run))


def run_preview(run: Run) -> Preview:
    """Plan as publishing would, with the decisions that stand now, and write nothing."""
    preview, updates = Preview([], [], []), list[CaseUpdate]()
    for found in _steps(run, np.inf):
        scope = found.recipes
        updates += replan(*_with_stored(found, run), stored_cases(scope), scope).updates
    for each in sorted(updates, key=lambda update: -update.totals.priority):
        was_open = bool(each.old and any(m.state == State.PENDING for m in each.old.members))
        if was_open != (each.totals.status == CaseStatus.OPEN):
            (preview.gone if was_open else preview.new).append(each)
        elif was_open and each.cause:
            preview.changed.append(each)
    return preview


def _steps(run: Run, size: float) -> Iterator[Found]:
    """Recipes that the run's findings or the stored ones tie together are in one step."""
    found = run_findings(run)
    pks = found.pks
    ends = pks[found.links["first"]].tolist(), pks[found.links["second"]].tolist()
    links = list(map(Link, *ends, *(found.links[name].tolist() for name in Link._fields[2:])))
    flags = [
        flag._replace(
            row=int(pks[flag.row]),
            original=None if flag.original is None else int(pks[flag.original]),
        )
        for flag in found.flags
    ]
    ties = [
        *((pk, pk) for pk in recipes_in_cases()),
        *(link[:2] for link in links),
        *((flag.row, flag.original or flag.row) for flag in flags),
        *Pair.objects.values_list("first", "second"),
        *Flag.objects.exclude(original=None).values_list("recipe", "original"),
    ]
    recipes, tied = np.unique(np.array(ties, np.int64).ravel(), return_inverse=True)
    groups = component_labels(len(recipes), tied[::2], tied[1::2])
    numbers = (np.cumsum(np.bincount(groups)) // size)[groups]

    steps = {number: Found(set(), [], []) for number in np.unique(numbers).tolist()}
    step_of = dict(zip(recipes.tolist(), map(steps.__getitem__, numbers.tolist()), strict=True))
    for pk, step in step_of.items():
        step.recipes.add(pk)
    for link in links:
        step_of[link.first].links.append(link)
    for flag in flags:
        step_of[flag.row].flags.append(flag)
    return iter(steps.values())


def _with_stored(found: Found, run: Run) -> tuple[LinkGraph, Flags]:
    """The run replaces what is stored of the recipes that are still as it read them.

    Its links to recipes edited since are verified again, and those to deleted ones are bridged.
    """
    fresh = run_up_to_date(run, found.recipes)
    graph, stale = LinkGraph(found.links), found.recipes - fresh
    verify_again(graph, stale, run.options)
    for link in pairs_among(found.recipes).values_list(*Link._fields):
        if not fresh.issuperset(link[:2]):
            graph.add(*link)
    flags = {
        (pk, kind): flag
        for (pk, kind), flag in stored_flags(found.recipes).items()
        # A run over some recipes sees too little to find a campaign.
        if pk not in fresh or (kind in CAMPAIGNS and not run.is_whole)
    }
    return graph, flags | flags_without(keyed_flags(found.flags), stale)
