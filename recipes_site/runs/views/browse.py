"""Looking through a run's dish groups and close clusters."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from recipes_site.accounts.decorators import admin_required
from recipes_site.accounts.pages import page_of
from recipes_site.recipes.models import Recipe, Status
from recipes_site.runs.models import Run
from recipes_site.runs.results import run_findings, run_layout
from recipes_site.runs.selectors import concepts_of
from recipes_site.runs.treemap import treemap

PAGE_SIZE = 50
# The shares of linked recipes above which a tile takes the next shade.
SHADES = (0, 0.1, 0.3)


@dataclass(frozen=True)
class Part:
    """A dish group or a close cluster."""

    url: str
    name: str
    size: int
    linked: int  # its recipes that have a copy or a tweak, in it or elsewhere
    clusters: int = 1

    @property
    def linked_share(self) -> float:
        return self.linked / self.size


@admin_required
def groups(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk, has_results=True)
    wanted = request.GET.get("q", "").strip()
    parts = [part for part in _dish_groups(run) if wanted.casefold() in part.name.casefold()]
    return render(request, "runs/groups.html", {"run": run, "q": wanted, **_paged(request, parts)})


@admin_required
def group(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk, has_results=True)
    if number >= run.counts["groups"]:
        raise Http404
    context = {"run": run, "name": _group_name(run, number)}
    return render(
        request, "runs/group.html", context | _paged(request, _close_clusters(run, number))
    )


def _paged(request: HttpRequest, parts: list[Part]) -> dict[str, Any]:
    page = page_of(request, parts, PAGE_SIZE)
    tiles = [
        {"part": part, "box": box, "shade": bisect_left(SHADES, part.linked_share)}
        for part, box in zip(page, treemap([part.size for part in page]), strict=True)
    ]
    return {"page": page, "tiles": tiles}


@admin_required
def cluster(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk, has_results=True)
    if number >= run.counts["clusters"]:
        raise Http404
    layout = run_layout(run)
    members = layout.pks[layout.clusters == number]
    page = page_of(request, members.tolist(), PAGE_SIZE)
    group = int(layout.cluster_groups[number])
    context = {
        "run": run,
        "name": _cluster_name(run, number),
        "group": group,
        "group_name": _group_name(run, group),
        "page": page,
        "recipes": Recipe.objects.filter(pk__in=page, status=Status.PUBLISHED).order_by("pk"),
        "linked": set(np.intersect1d(members, layout.pks[_linked_rows(run)]).tolist()),
    }
    return render(request, "runs/cluster.html", context)


def _linked_rows(run: Run) -> NDArray[np.int32]:
    links = run_findings(run).links
    return np.union1d(links["first"], links["second"])


def _dish_groups(run: Run) -> list[Part]:
    """The largest first."""
    layout = run_layout(run)
    groups = layout.cluster_groups[layout.clusters]
    sizes, clusters = np.bincount(groups), np.bincount(layout.cluster_groups)
    linked = np.bincount(groups[_linked_rows(run)], minlength=len(sizes))
    base = reverse("runs:groups", args=[run.pk])
    return [
        Part(f"{base}{n}/", _group_name(run, n), int(sizes[n]), int(linked[n]), int(clusters[n]))
        for n in np.argsort(-sizes, kind="stable").tolist()
    ]


def _close_clusters(run: Run, group: int) -> list[Part]:
    """Those of one dish group, the largest first."""
    layout = run_layout(run)
    sizes, numbers = layout.cluster_sizes, np.flatnonzero(layout.cluster_groups == group)
    linked = np.bincount(layout.clusters[_linked_rows(run)], minlength=len(sizes))
    base = reverse("runs:detail", args=[run.pk])
    return [
        Part(f"{base}clusters/{n}/", _cluster_name(run, n), int(sizes[n]), int(linked[n]))
        for n in numbers[np.argsort(-sizes[numbers], kind="stable")].tolist()
    ]


def _group_name(run: Run, group: int) -> str:
    dish, method = (_names(run, [term]) for term in run_layout(run).group_terms[group])
    return " · ".join([*(dish or [_("Other dishes")]), *method])


def _cluster_name(run: Run, cluster: int) -> str:
    names = _names(run, run_layout(run).cluster_terms[cluster].tolist())
    return " · ".join(names) or _("No ingredient stands out")


def _names(run: Run, terms: list[int]) -> list[str]:
    return [concept.name(get_language() or "en") for concept in concepts_of(run, terms)]
