"""The check before publishing: its agreement with a full run, and its time as a site grows.

    python -m benchmarks.check agreement
    python -m benchmarks.check scale [--recipes 90000 900000]

Each works in a temporary SQLite installation, or in the empty database that
BENCHMARK_DATABASE_URL names.
"""

import time
from argparse import ArgumentParser
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace

from benchmarks.data import labelled
from benchmarks.generator import Generated, generate
from benchmarks.harness.installation import installation
from benchmarks.harness.measuring import print_table
from recipes_site.recipes.record import Record

_DRAFTS, _SAVED = 200, 20


def save(records: Iterable[Record]) -> tuple[float, float]:
    """The seconds that saving took, and how many of them went to writing keys and the backlog."""
    from recipes_site.checks import receivers
    from recipes_site.db import batched
    from recipes_site.recipes.services import recipes_save

    whole, keys, indexer = [], [], receivers.CANDIDATE_KEYS

    def timed(*arguments: Any) -> None:
        start = time.perf_counter()
        indexer.store(*arguments)
        keys.append(time.perf_counter() - start)

    with patch.object(receivers, "CANDIDATE_KEYS", indexer._replace(store=timed)):
        for batch in batched(records):
            start = time.perf_counter()
            recipes_save(records=batch)
            whole.append(time.perf_counter() - start)
    return sum(whole), sum(keys)


def recluster() -> dict[frozenset[str], str]:
    """Publish a run. Returns the relation of each pair that it linked, by the recipes' ids."""
    from recipes_site.recipes.models import Recipe
    from recipes_site.runs.results import run_findings
    from recipes_site.runs.services import run_start
    from recipes_site.runs.waiting import run_wait

    found = run_findings(run_wait(run_start()))
    ids = dict(Recipe.objects.values_list("pk", "site_id"))
    return {
        frozenset((ids[found.pks[a]], ids[found.pks[b]])): "copy" if is_copy else "tweak"
        for a, b, _, is_copy, _ in found.links.tolist()
    }


def agreement() -> None:
    """Check the later recipe of each labelled pair, as an edit of itself, against a run."""
    from recipes_site.checks.drafts import drafts_check
    from recipes_site.checks.warming import warm_up

    collections = [labelled.english(), labelled.japanese_written()]
    warm_up()
    seconds = [save(collection.records) for collection in collections]
    count = len(collections[0].records)
    print(f"Saved {count:,} English recipes in {seconds[0][0]:.1f} s; keys: {seconds[0][1]:.1f} s")

    pairs = [
        (pair, collection.records[first], collection.records[second])
        for collection in collections
        for pair, (first, second) in zip(collection.pairs, collection.rows, strict=True)
    ]
    drafts = list({later.id: later for _, _, later in pairs}.values())

    def checked() -> np.ndarray:
        relations = {
            (match.recipe.site_id, check.draft.id): match.relation or ""
            for draft in drafts
            for check in drafts_check([draft])
            for match in check.matches
        }
        return np.array([relations.get((first.id, later.id), "") for _, first, later in pairs])

    before = checked()
    links = recluster()
    by_run = np.array([links.get(frozenset(pair[:2]), "") for pair, _, _ in pairs])
    after = checked()
    origins = np.array([pair.origin for pair, _, _ in pairs])
    # Nearly all the Japanese pairs are unrelated recipes, on which agreeing would be no feat.
    related = np.array([pair.label != "distinct" for pair, _, _ in pairs])
    counted = (origins != "ja written") | related | (by_run != "") | (after != "")
    sets = {name: counted & (origins == name) for name in dict.fromkeys(origins)} | {"all": counted}
    print_table(
        "The same verdict (copy, tweak or neither) as a full run",
        ["set", "pairs", "agreement", "only the run links", "only the check", "before any run"],
        [
            (
                name,
                rows.sum(),
                np.mean((after == by_run)[rows]),
                np.sum(rows & (after == "") & (by_run != "")),
                np.sum(rows & (after != "") & (by_run == "")),
                np.mean((before == by_run)[rows]),
            )
            for name, rows in sets.items()
        ],
    )


def scale(sizes: list[int], flood: int) -> None:
    """Grow one site to each size, and check the recipes that the generator would post next."""
    from recipes_site.checks.warming import warm_up
    from recipes_site.jobs.workers import ensure_workers

    warm_up()
    ensure_workers()
    stream, stored, rows = generate(), 0, []
    for size in sorted(sizes):
        _, keys = save(each.record for each in islice(stream, size - stored))
        recluster()
        upcoming = list(islice(stream, 50 * _DRAFTS))
        ids = {each.record.id for each in upcoming}
        honest = [each for each in upcoming if not each.copy_of][:_DRAFTS]
        copies = [each for each in upcoming if each.copy_of and each.copy_of not in ids][:_DRAFTS]
        rows.append((f"{size:,}", keys / (size - stored) * 90_000, *_measure(honest + copies)))
        stream, stored = chain(upcoming, stream), size
    if flood:
        _, keys = save(replace(copies[0].record, id=f"flood{number}") for number in range(flood))
        rows.append((f"+ {flood:,} reposts", keys / flood * 90_000, *_measure(honest + copies)))
        rows.append(("one more repost", "", *_measure(copies[:1] * _DRAFTS)))
    header = ["recipes", "keys, s per 90,000", "check, ms", "p99", "CPU", "original found"]
    print_table("Median times for one recipe", [*header, "save and queue, ms"], rows)


def _measure(drafts: list[Generated]) -> list[float]:
    from recipes_site.checks.drafts import drafts_check

    drafts_check([drafts[0].record])  # loads the run's statistics
    times, found = [], []
    for record, copy_of, _ in drafts:
        start = np.array([time.perf_counter(), time.process_time()])
        [check] = drafts_check([record])
        times.append(1000 * ([time.perf_counter(), time.process_time()] - start))
        if copy_of:
            found.append(any(m.relation and m.recipe.site_id == copy_of for m in check.matches))
    wall, cpu = np.transpose(times)
    queued = [1000 * _time_to_queue(each.record) for each in drafts[-_SAVED:]]
    return [*np.percentile(wall, [50, 99]), np.median(cpu), np.mean(found), np.median(queued)]


def _time_to_queue(record: Record) -> float:
    """From the start of a save until the worker has checked it. The recipe is then deleted."""
    from recipes_site.checks.models import Pending
    from recipes_site.recipes.services import recipes_delete, recipes_save

    start = time.perf_counter()
    [saved] = recipes_save(records=[record], source="late")
    while Pending.objects.filter(in_bulk=False).exists():
        time.sleep(0.01)
    seconds = time.perf_counter() - start
    recipes_delete(pks=[saved.pk])
    return seconds


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["agreement", "scale"])
    parser.add_argument("--recipes", type=int, nargs="+", default=[9_000, 90_000])
    parser.add_argument("--flood", type=int, default=50_000, help="reposts of one recipe")
    args = parser.parse_args()
    with installation():
        if args.part == "agreement":
            agreement()
        else:
            scale(args.recipes, args.flood)


if __name__ == "__main__":
    main()
