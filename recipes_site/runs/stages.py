"""The work of each stage: `detection.pipeline.detect`, cut into shards.

A shard reads what earlier stages stored and returns what it made, so it can be repeated freely.
"""

from dataclasses import dataclass, field
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from clustering.centres import members_by_label
from clustering.ragged import offsets_of
from clustering.threads import map_threads
from food_db.dictionary import Dictionary
from recipes_site.detection.candidates import (
    CLUSTER_KEY,
    closest_pairs,
    cluster_neighbours,
    key_neighbours,
    shortlist,
    worth_verifying,
)
from recipes_site.detection.clusters import Grouping, group_recipes
from recipes_site.detection.equipment import equipment_needed
from recipes_site.detection.keys import N_KEYS
from recipes_site.detection.pipeline import verify
from recipes_site.detection.profiles import build_profiles
from recipes_site.detection.second_stage import divide_groups
from recipes_site.detection.thin import Thin, find_thin
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe, Status
from recipes_site.runs import blobs, results
from recipes_site.runs.blobs import WORK, pack, unpack
from recipes_site.runs.labels import cluster_terms, group_terms
from recipes_site.runs.models import Run, Stage
from recipes_site.runs.selectors import published_run
from recipes_site.runs.snapshot import BLOCKS, held_corpus, load_snapshot, read_block

QUERY, SELECTED, GROUPS, BATCHES = (WORK + n for n in ("query", "selected", "groups", "batches"))
CLUSTERS, JOINED, PAIRS, LINKS = (WORK + n for n in ("clusters", "joined", "pairs", "links"))


@dataclass(frozen=True)
class Outcome:
    blobs: dict[str, bytes]
    counts: dict[str, int] = field(default_factory=dict)
    dictionary_version: str = ""


def shard_count(run: Run) -> int:
    if run.stage in (Stage.ANALYSIS, Stage.VERIFICATION):
        return run.n_blocks
    return run.n_blocks + _join_count(run) if run.stage == Stage.CLUSTERS else 1


def _join_count(run: Run) -> int:
    return min(run.n_blocks, N_KEYS)


def work(run: Run, number: int) -> Outcome:
    match run.stage:
        case Stage.SELECTION:
            return _select(run)
        case Stage.ANALYSIS:
            pks = unpack(blobs.read(run, f"{SELECTED}/{number}"))["pks"]
            return Outcome({f"{BLOCKS}/{number}": read_block(run, pks)})
        case Stage.GROUPS:
            return _group(run)
        case Stage.CLUSTERS if number < run.n_blocks:
            return _cluster(run, number)
        case Stage.CLUSTERS:
            return _join(run, number - run.n_blocks)
        case Stage.CANDIDATES:
            return _choose_pairs(run)
        case Stage.VERIFICATION:
            return _verify(run, number)
        case _:
            return _gather(run)


def _select(run: Run) -> Outcome:
    if run.is_whole:
        published = Recipe.objects.filter(status=Status.PUBLISHED).order_by("pk")
        pks = np.fromiter(published.values_list("pk", flat=True), np.int64)
    else:
        pks = unpack(blobs.read(run, QUERY))["pks"]
    run.counts["selected"], dictionary = len(pks), site_dictionary()
    parts = np.array_split(pks, run.n_blocks)
    made = {f"{SELECTED}/{number}": pack(pks=part) for number, part in enumerate(parts)}
    made[results.CONCEPTS] = results.pack_concepts(dictionary)
    return Outcome(made, run.counts, dictionary.version)


def _group(run: Run) -> Outcome:
    """All that depends on the whole collection: statistics, dish groups and S-RF-IIF weights."""
    pks, hashes, posts, analysis = load_snapshot(run)
    dictionary, options = Dictionary(results.run_concepts(run)), run.options
    equipment = equipment_needed(analysis, dictionary, options.equipment)
    exclude = [] if run.is_whole else unpack(blobs.read(run, QUERY))["terms"].tolist()
    grouping = group_recipes(analysis, dictionary, options, exclude)
    profiles = build_profiles(analysis, dictionary)
    held_corpus.put(run, posts, profiles)
    thin = find_thin(analysis, profiles, dictionary)
    if not run.is_whole:
        thin[(thin == Thin.NO_STEPS) & ~np.isin(pks, _known_stepless_posts())] = Thin.NO
    terms = group_terms(grouping, dictionary)
    made = {
        results.STATISTICS: profiles.statistics.to_bytes(),
        results.RECIPES: pack(
            pks=pks,
            hashes=hashes,
            thin=thin,
            equipment_offsets=equipment.offsets,
            equipment=equipment.values,
        ),
        GROUPS: pack(pks=pks, dishes=grouping.dishes, group_terms=terms),
        **_batches(grouping, run.n_blocks),
    }
    counts = {"recipes": len(pks), "groups": len(terms), "thin": int(np.count_nonzero(thin))}
    return Outcome(made, counts)


def _known_stepless_posts() -> NDArray[np.int64]:
    """A query's hits cannot tell a post without steps from a source that has none. A site can."""
    if not (whole := published_run()):
        return np.empty(0, np.int64)
    findings = results.run_findings(whole)
    return findings.pks[findings.thin == Thin.NO_STEPS]


def _batches(grouping: Grouping, count: int) -> dict[str, bytes]:
    """Consecutive whole groups, about as many recipes in each batch."""
    groups, made = grouping.groups, {}
    first_rows = offsets_of(np.bincount(groups))[:-1]
    batch_of_row = (first_rows * count // max(len(groups), 1)).astype(np.int32)[groups]
    members, offsets = members_by_label(batch_of_row, count)
    for number, rows in enumerate(np.split(members, offsets[1:-1])):
        weights = grouping.weights[rows]
        made[f"{BATCHES}/{number}"] = pack(
            rows=rows,
            groups=groups[rows],
            shape=weights.shape,
            data=weights.data,
            indices=weights.indices,
            indptr=weights.indptr,
        )
    return made


def _cluster(run: Run, number: int) -> Outcome:
    batch = unpack(blobs.read(run, f"{BATCHES}/{number}"))
    weights = sparse.csr_array(
        (batch["data"], batch["indices"], batch["indptr"]), shape=tuple(batch["shape"])
    )
    close = divide_groups(weights, batch["groups"], run.options)
    terms = cluster_terms(close, len(results.run_concepts(run)))
    groups = np.empty(len(terms), np.int32)
    groups[close.clusters] = close.groups
    placed = pack(rows=batch["rows"], clusters=close.clusters, groups=groups, terms=terms)
    return Outcome({f"{CLUSTERS}/{number}": placed})


def _join(run: Run, number: int) -> Outcome:
    corpus = held_corpus.get(run)
    columns = corpus.keys.T[number :: _join_count(run)]
    codes = np.concatenate(map_threads(partial(key_neighbours, corpus.profiles.sketches), columns))
    return Outcome({f"{JOINED}/{number}": codes.tobytes()})


def _choose_pairs(run: Run) -> Outcome:
    """One task, because a recipe keeps only the closest of the neighbours that all shards found."""
    corpus, layout = held_corpus.get(run), _layout(run)
    portions, sketches = corpus.profiles.portions, corpus.profiles.sketches
    found = chain(
        (np.frombuffer(data, np.int64) for data in blobs.read_all(run, JOINED)),
        [
            cluster_neighbours(
                corpus.profiles.sketches, corpus.keys[:, CLUSTER_KEY], layout.clusters
            )
        ],
    )
    closest, templates = closest_pairs(sketches, found, range(len(sketches)))
    pairs = worth_verifying(portions, sketches, shortlist([closest], [templates], corpus.posts))
    parts = np.array_split(pairs, run.n_blocks)
    made = {f"{PAIRS}/{number}": pack(pairs=part) for number, part in enumerate(parts)}
    made[results.LAYOUT] = pack(**layout._asdict())
    return Outcome(made, {"clusters": len(layout.cluster_sizes)})


def _layout(run: Run) -> results.Layout:
    batches = list(map(unpack, blobs.read_all(run, CLUSTERS)))
    clusters, n_clusters = np.empty(run.counts["recipes"], np.int32), 0
    for batch in batches:
        clusters[batch["rows"]] = n_clusters + batch["clusters"]
        n_clusters += len(batch["groups"])
    return results.Layout(
        **unpack(blobs.read(run, GROUPS)),
        clusters=clusters,
        cluster_groups=np.concatenate([batch["groups"] for batch in batches]),
        cluster_sizes=np.bincount(clusters),
        cluster_terms=np.concatenate([batch["terms"] for batch in batches]),
    )


def _verify(run: Run, number: int) -> Outcome:
    corpus, pairs = held_corpus.get(run), unpack(blobs.read(run, f"{PAIRS}/{number}"))["pairs"]
    links = verify(corpus.profiles, corpus.posts, pairs, run.options)
    return Outcome({f"{LINKS}/{number}": pack(links=links)})


def _gather(run: Run) -> Outcome:
    held_corpus.release()
    links = np.concatenate([unpack(data)["links"] for data in blobs.read_all(run, LINKS)])
    copies = int(np.count_nonzero(links["is_copy"]))
    counts = {"copies": copies, "tweaks": len(links) - copies}
    return Outcome({results.LINKS: pack(links=links)}, counts)
