"""From neighbours to verified links. Each stage sorts its pairs by the shard that needs them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import concatenated
from recipes_site.arrays import pack
from recipes_site.detection.candidates.keys import N_KEYS
from recipes_site.detection.candidates.neighbours import (
    Codes,
    closest_pairs,
    key_neighbours,
    pairs_of,
    shortlist,
    worth_verifying,
)
from recipes_site.detection.context.judging import judge
from recipes_site.detection.context.matches import match_pairs
from recipes_site.detection.context.surroundings import Surroundings, site_surroundings
from recipes_site.detection.profiles.portions import portions_of
from recipes_site.detection.profiles.weighing import build_profiles, statistics_of, weighed_portions
from recipes_site.runs import blobs, results
from recipes_site.runs.blobs import WORK
from recipes_site.runs.models import Run
from recipes_site.runs.stages.product import Product
from recipes_site.runs.stages.reading import FLAGS, load_posts
from recipes_site.runs.stages.snapshot import load_analysis, load_field, load_keys, load_sketches

NEIGHBOURS, CLOSEST, TEMPLATES, MATCHES = (
    WORK + name for name in ("neighbours", "closest", "templates", "matches")
)


def count_statistics(run: Run) -> Product:
    titles, foods, wordings = (load_field(run, name) for name in ("titles", "foods", "wordings"))
    statistics = statistics_of(titles, foods, wordings, results.run_dictionary(run))
    return Product({results.STATISTICS: statistics.to_bytes()})


def join(run: Run, number: int) -> Product:
    """The neighbours across clusters, by this shard's columns of keys."""
    sketches, columns = load_sketches(run), range(number, N_KEYS, run.n_parts)
    found = [key_neighbours(sketches, load_keys(run, column)) for column in columns]
    return Product(neighbour_blobs(run, number, np.concatenate([np.empty(0, np.int64), *found])))


def neighbour_blobs(run: Run, finder: int, found: Codes) -> dict[str, bytes]:
    """Each pair goes to the parts of both its recipes. `finder` counts the joins, then batches."""
    first, second = (pairs_of(found) // _part_size(run)).astype(np.uint8).T.copy()
    return {
        f"{NEIGHBOURS}/{part}/{finder}": pack(codes=found[(first == part) | (second == part)])
        for part in range(run.n_parts)
    }


def _part_size(run: Run) -> int:
    return run.counts["recipes"] // run.n_parts + 1


def choose_closest(run: Run, number: int) -> Product:
    """Of all the neighbours of one part's recipes, those that they keep."""
    rows = range(number * _part_size(run), (number + 1) * _part_size(run))
    found = _read_codes(run, f"{NEIGHBOURS}/{number}", 2 * run.n_parts)
    closest, templates = closest_pairs(load_sketches(run), found, rows)
    verifiers = _verifiers(run, pairs_of(closest))
    made = {
        f"{CLOSEST}/{part}/{number}": pack(codes=closest[verifiers == part])
        for part in range(run.n_parts)
    }
    return Product(made | {f"{TEMPLATES}/{number}": pack(codes=templates)})


def _verifiers(run: Run, pairs: NDArray[np.int32]) -> NDArray[np.int32]:
    """The shard that verifies each pair. Ranges would be uneven, as late rows come second."""
    return pairs[:, 1] % run.n_parts


def verify_part(run: Run, number: int) -> Product:
    dictionary, posts = results.run_dictionary(run), load_posts(run)
    closest = _read_codes(run, f"{CLOSEST}/{number}", run.n_parts)
    pairs = shortlist(closest, _read_codes(run, TEMPLATES, run.n_parts), posts)
    rows, pairs = _renumbered(_sifted(run, pairs[_verifiers(run, pairs) == number]))
    profiles = build_profiles(load_analysis(run, rows), dictionary, results.run_statistics(run))
    matches = match_pairs(profiles, posts.take(rows), pairs, run.options)
    matches["earlier"], matches["later"] = rows[matches["earlier"]], rows[matches["later"]]
    return Product({f"{MATCHES}/{number}": pack(matches=matches)})


def _sifted(run: Run, pairs: NDArray[np.int32]) -> NDArray[np.int32]:
    """Most pairs fall on their lists alone, so the rest of those recipes is never held."""
    rows, pairs = _renumbered(pairs)
    portions = portions_of(load_field(run, "foods", rows), results.run_dictionary(run).traits)
    return rows[worth_verifying(portions, load_sketches(run, rows), pairs)]


def _renumbered(pairs: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The rows that are in any pair, and the pairs as positions among those."""
    used = np.bincount(pairs.ravel()) > 0
    return np.flatnonzero(used).astype(np.int32), (np.cumsum(used, dtype=np.int32) - 1)[pairs]


def judge_matches(run: Run) -> Product:
    parts = blobs.read_all(run, MATCHES, run.n_parts)
    matches = concatenated([part["matches"] for part in parts])
    ends = np.sort([matches["earlier"], matches["later"]], axis=0)
    links, campaigns = judge(matches[np.lexsort(ends[::-1])], _surroundings(run), run.options)
    # A query's hits are too few of any author's posts to show a campaign.
    flags = results.unpack_flags(blobs.read_arrays(run, FLAGS)["flags"]) + campaigns * run.is_whole
    copies = int(np.count_nonzero(links["is_copy"]))
    counts = {"copies": copies, "tweaks": len(links) - copies}
    return Product({results.LINKS: pack(links=links, flags=results.pack_flags(flags))}, counts)


def _surroundings(run: Run) -> Surroundings:
    dictionary, statistics = results.run_dictionary(run), results.run_statistics(run)
    return site_surroundings(
        load_posts(run),
        weighed_portions(load_field(run, "foods"), dictionary, statistics),
        load_sketches(run),
        load_field(run, "flows"),
        np.ascontiguousarray(load_field(run, "legibilities").values["disguise"]),
        results.run_layout(run).clusters,
    )


def _read_codes(run: Run, prefix: str, count: int) -> Iterator[Codes]:
    return (arrays["codes"] for arrays in blobs.read_all(run, prefix, count))
