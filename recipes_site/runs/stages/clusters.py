"""Dish groups, and close clusters in batches of them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from clustering.ragged import offsets_of
from recipes_site.arrays import pack
from recipes_site.detection.candidates.neighbours import (
    CLUSTER_KEY,
    cluster_neighbours,
    codes_of,
    pairs_of,
)
from recipes_site.detection.clusters import Grouping, cut_large_groups, divide_groups, group_recipes
from recipes_site.runs import blobs, results
from recipes_site.runs.blobs import WORK
from recipes_site.runs.models import Run
from recipes_site.runs.stages.labels import cluster_terms, group_terms
from recipes_site.runs.stages.pairs import neighbour_blobs
from recipes_site.runs.stages.product import Product
from recipes_site.runs.stages.reading import QUERY
from recipes_site.runs.stages.snapshot import load_field, load_keys, load_sketches

GROUPS, BATCHES, CLUSTERS = (WORK + name for name in ("groups", "batches", "clusters"))


def form_groups(run: Run) -> Product:
    dictionary = results.run_dictionary(run)
    exclude = [] if run.is_whole else blobs.read_arrays(run, QUERY)["terms"].tolist()
    titles, foods = load_field(run, "titles"), load_field(run, "foods")
    grouping = group_recipes(titles, foods, dictionary, run.options, exclude)
    terms = group_terms(grouping, dictionary)
    made = {f"{BATCHES}/{n}": batch for n, batch in enumerate(_batches(grouping, run.n_parts))}
    made[GROUPS] = pack(dishes=grouping.dishes, group_terms=terms)
    return Product(made, {"groups": len(terms)})


def _batches(grouping: Grouping, count: int) -> Iterator[bytes]:
    """Consecutive groups, or pieces of large ones, with about as many recipes in each batch."""
    pieces = cut_large_groups(grouping.weights, grouping.groups)
    first_rows = offsets_of(np.bincount(pieces))[:-1]
    batch_of_row = (first_rows * count // max(len(pieces), 1))[pieces]
    for number in range(count):
        rows = np.flatnonzero(batch_of_row == number)
        weights = grouping.weights[rows]
        yield pack(
            rows=rows,
            groups=grouping.groups[rows],
            pieces=pieces[rows],
            shape=weights.shape,
            data=weights.data,
            indices=weights.indices,
            indptr=weights.indptr,
        )


def divide_batch(run: Run, number: int) -> Product:
    """Its close clusters, and the neighbours within those."""
    batch = blobs.read_arrays(run, f"{BATCHES}/{number}")
    rows: NDArray[np.int64] = batch["rows"]
    weights = sparse.csr_array(
        (batch["data"], batch["indices"], batch["indptr"]), shape=tuple(batch["shape"])
    )
    close = divide_groups(weights, batch["pieces"], run.options)
    terms = cluster_terms(close, len(results.run_concepts(run)))
    groups = np.empty(len(terms), np.int32)
    groups[close.clusters] = batch["groups"]
    sketches, keys = load_sketches(run, rows), load_keys(run, CLUSTER_KEY, rows)
    found = codes_of(rows[pairs_of(cluster_neighbours(sketches, keys, close.clusters))])
    placed = pack(rows=rows, clusters=close.clusters, groups=groups, terms=terms)
    return Product(
        {f"{CLUSTERS}/{number}": placed, **neighbour_blobs(run, run.n_parts + number, found)}
    )


def lay_out(run: Run) -> Product:
    batches = list(blobs.read_all(run, CLUSTERS, run.n_parts))
    clusters, n_clusters = np.empty(run.counts["recipes"], np.int32), 0
    for batch in batches:
        clusters[batch["rows"]] = n_clusters + batch["clusters"]
        n_clusters += len(batch["groups"])
    layout = results.Layout(
        **blobs.read_arrays(run, GROUPS),
        pks=blobs.read_arrays(run, results.RECIPES)["pks"],
        clusters=clusters,
        cluster_groups=np.concatenate([batch["groups"] for batch in batches]),
        cluster_sizes=np.bincount(clusters),
        cluster_terms=np.concatenate([batch["terms"] for batch in batches]),
    )
    return Product({results.LAYOUT: pack(**layout._asdict())}, {"clusters": n_clusters})
