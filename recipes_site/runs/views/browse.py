"""Looking through a run's results."""

from bisect import bisect_left
from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from recipes_site.accounts.decorators import admin_required
from recipes_site.recipes.models import Recipe, Status
from recipes_site.runs.browsing import (
    Part,
    close_clusters,
    cluster_name,
    dish_groups,
    group_name,
    linked_rows,
)
from recipes_site.runs.models import Run
from recipes_site.runs.results import run_layout
from recipes_site.runs.treemap import treemap

PAGE_SIZE = 50
# The shares of linked recipes above which a tile takes the next shade.
SHADES = (0, 0.1, 0.3)


@admin_required
def groups(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk, has_results=True)
    wanted = request.GET.get("q", "").strip()
    parts = [part for part in dish_groups(run) if wanted.casefold() in part.name.casefold()]
    return render(request, "runs/groups.html", {"run": run, "q": wanted, **_paged(request, parts)})


@admin_required
def group(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk, has_results=True)
    if number >= run.counts["groups"]:
        raise Http404
    context = {"run": run, "name": group_name(run, number)}
    return render(
        request, "runs/group.html", context | _paged(request, close_clusters(run, number))
    )


def _paged(request: HttpRequest, parts: list[Part]) -> dict[str, Any]:
    page = Paginator(parts, PAGE_SIZE).get_page(request.GET.get("page"))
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
    page = Paginator(members.tolist(), PAGE_SIZE).get_page(request.GET.get("page"))
    group = int(layout.cluster_groups[number])
    context = {
        "run": run,
        "name": cluster_name(run, number),
        "group": group,
        "group_name": group_name(run, group),
        "page": page,
        "recipes": Recipe.objects.filter(pk__in=page, status=Status.PUBLISHED).order_by("pk"),
        "linked": set(np.intersect1d(members, layout.pks[linked_rows(run)]).tolist()),
    }
    return render(request, "runs/cluster.html", context)
