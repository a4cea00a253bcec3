"""A run's dish groups and close clusters, counted and named for its pages."""

from dataclasses import dataclass

import numpy as np
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from recipes_site.runs.models import Run
from recipes_site.runs.results import run_findings, run_layout
from recipes_site.runs.selectors import concepts_of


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


def linked_rows(run: Run) -> NDArray[np.int32]:
    links = run_findings(run).links
    return np.union1d(links["first"], links["second"])


def dish_groups(run: Run) -> list[Part]:
    """The largest first."""
    layout = run_layout(run)
    groups = layout.cluster_groups[layout.clusters]
    sizes, clusters = np.bincount(groups), np.bincount(layout.cluster_groups)
    linked = np.bincount(groups[linked_rows(run)], minlength=len(sizes))
    base = reverse("runs:groups", args=[run.pk])
    return [
        Part(f"{base}{n}/", group_name(run, n), int(sizes[n]), int(linked[n]), int(clusters[n]))
        for n in np.argsort(-sizes, kind="stable").tolist()
    ]


def close_clusters(run: Run, group: int) -> list[Part]:
    """Those of one dish group, the largest first."""
    layout = run_layout(run)
    sizes, numbers = layout.cluster_sizes, np.flatnonzero(layout.cluster_groups == group)
    linked = np.bincount(layout.clusters[linked_rows(run)], minlength=len(sizes))
    base = reverse("runs:detail", args=[run.pk])
    return [
        Part(f"{base}clusters/{n}/", cluster_name(run, n), int(sizes[n]), int(linked[n]))
        for n in numbers[np.argsort(-sizes[numbers], kind="stable")].tolist()
    ]


def group_name(run: Run, group: int) -> str:
    dish, method = (_names(run, [term]) for term in run_layout(run).group_terms[group])
    return " · ".join([*(dish or [_("Other dishes")]), *method])


def cluster_name(run: Run, cluster: int) -> str:
    names = _names(run, run_layout(run).cluster_terms[cluster].tolist())
    return " · ".join(names) or _("No ingredient stands out")


def _names(run: Run, terms: list[int]) -> list[str]:
    return [concept.name(get_language() or "en") for concept in concepts_of(run, terms)]
