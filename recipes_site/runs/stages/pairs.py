"""From neighbours to verified links. Each stage sorts its pairs by the shard that needs them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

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
from recipes_site.detection.pipeline import verify
from recipes_site.detection.profiles.portions import portions_of
from recipes_site.detection.profiles.weighing import build_profiles, statistics_of
from recipes_site.runs import blobs, results
from recipes_site.runs.blobs import WORK
from recipes_site.runs.models import Run
from recipes_site.runs.stages.product import Product
from recipes_site.runs.stages.reading import FLAGS, load_posts
from recipes_site.runs.stages.snapshot import load_analysis, load_field, load_keys, load_sketches

NEIGHBOURS, CLOSEST, TEMPLATES, LINKS = (
    WORK + name for name in ("neighbours", "closest", "templates", "links")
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
    links = verify(profiles, posts.take(rows), pairs, run.options)
    links["first"], links["second"] = rows[links["first"]], rows[links["second"]]
    return Product({f"{LINKS}/{number}": pack(links=links)})


def _sifted(run: Run, pairs: NDArray[np.int32]) -> NDArray[np.int32]:
    """Most pairs fall on their lists alone, so the rest of those recipes is never held."""
    rows, pairs = _renumbered(pairs)
    portions = portions_of(load_field(run, "foods", rows), results.run_dictionary(run).traits)
    return rows[worth_verifying(portions, load_sketches(run, rows), pairs)]


def _renumbered(pairs: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The rows that are in any pair, and the pairs as positions among those."""
    used = np.bincount(pairs.ravel()) > 0
    return np.flatnonzero(used).astype(np.int32), (np.cumsum(used, dtype=np.int32) - 1)[pairs]


def gather_links(run: Run) -> Product:
    links = np.concatenate([part["links"] for part in blobs.read_all(run, LINKS, run.n_parts)])
    links = links[np.lexsort((links["second"], links["first"]))]
    copies = int(np.count_nonzero(links["is_copy"]))
    counts = {"copies": copies, "tweaks": len(links) - copies}
    return Product({results.LINKS: pack(links=links, **blobs.read_arrays(run, FLAGS))}, counts)


def _read_codes(run: Run, prefix: str, count: int) -> Iterator[Codes]:
    return (arrays["codes"] for arrays in blobs.read_all(run, prefix, count))
