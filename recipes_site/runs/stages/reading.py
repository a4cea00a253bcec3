"""Reading the recipes, and all that can be said of each without the others."""

from datetime import UTC
from hashlib import blake2b
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils.translation import gettext_noop
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from food_db.analysis import Analysis
from recipes_site.arrays import pack
from recipes_site.db import BATCH_SIZE, binary_cursor
from recipes_site.detection.candidates.outlines import outlines_of
from recipes_site.detection.findings import Flag, Kind
from recipes_site.detection.flags.equipment import equipment_needed
from recipes_site.detection.flags.flagging import (
    excuse_stepless,
    flag_posts,
    of_stepless_sources,
    stepless_rows,
)
from recipes_site.detection.posts import NO_AUTHOR, Post, Posts, posts_of
from recipes_site.detection.profiles.portions import portions_of
from recipes_site.errors import UserError
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe, Status
from recipes_site.recipes.services import recipes_reanalyze
from recipes_site.runs import blobs, results
from recipes_site.runs.blobs import WORK
from recipes_site.runs.models import Run
from recipes_site.runs.selectors import published_recipes, published_run
from recipes_site.runs.stages.product import Product
from recipes_site.runs.stages.snapshot import block_blobs

DICTIONARY_CHANGED = gettext_noop("The dictionary changed while the recipes were being analysed.")

QUERY, SELECTED, LISTED, POSTS, FLAGS = (
    WORK + name for name in ("query", "selected", "listed", "posts", "flags")
)

_FIELDS = ("pk", "content_hash", *Post._fields, "analysis__packed")


def select_recipes(run: Run) -> Product:
    if run.is_whole:
        published = Recipe.objects.filter(status=Status.PUBLISHED).order_by("pk")
        pks = np.fromiter(published.values_list("pk", flat=True).iterator(BATCH_SIZE), np.int64)
    else:
        pks = blobs.read_arrays(run, QUERY)["pks"]
    run.counts["selected"], dictionary = len(pks), site_dictionary()
    parts = np.array_split(pks, run.n_blocks)
    made = {f"{SELECTED}/{number}": pack(pks=part) for number, part in enumerate(parts)}
    made[results.CONCEPTS] = results.pack_concepts(dictionary)
    return Product(made, run.counts, dictionary.version)


def read_block(run: Run, number: int) -> Product:
    rows = _stored_rows(run, blobs.read_arrays(run, f"{SELECTED}/{number}")["pks"])
    analysis, dictionary = Analysis.unpack([row[-1] for row in rows]), results.run_dictionary(run)
    portions = portions_of(analysis.foods, dictionary.traits)
    equipment = equipment_needed(analysis, dictionary, run.options.equipment)
    # Both databases give UTC, but SQLite's driver does not say so.
    posts = posts_of(
        (source, "", *(time and time.replace(tzinfo=UTC) for time in times), precision)
        for _, _, source, _, *times, precision, _ in rows
    )
    listed = pack(
        pks=np.array([row[0] for row in rows], np.int64),
        hashes=np.array([row[1] for row in rows], "S32"),
        authors=np.array([_author_digest(*row[2:4]) for row in rows], np.uint64),
        times=posts.times,
        spans=posts.spans,
        zones=posts.zones,
        flags=results.pack_flags(flag_posts(analysis, portions, dictionary, run.options)),
        equipment_offsets=equipment.offsets,
        equipment=equipment.values,
    )
    snapshot = block_blobs(number, analysis, outlines_of(portions, analysis.wordings))
    return Product({f"{LISTED}/{number}": listed, **snapshot})


def _stored_rows(run: Run, pks: NDArray[np.int64]) -> list[tuple[Any, ...]]:
    """Those of the recipes that are still published, with stale analyses redone first."""
    found = []
    for recipes in published_recipes(pks):
        rows = _fetch(recipes)
        if stale := [row[1] for row in rows if row[0] != run.dictionary_version]:
            recipes_reanalyze(pks=stale)
            rows = _fetch(recipes)
            if any(row[0] != run.dictionary_version for row in rows):
                raise UserError(DICTIONARY_CHANGED)
        found += [row[1:] for row in rows]
    return found


def _fetch(recipes: QuerySet[Recipe]) -> list[tuple[Any, ...]]:
    query = recipes.values_list("analysis__dictionary_version", *_FIELDS).query
    with binary_cursor() as cursor:
        return cursor.execute(*query.sql_with_params()).fetchall()


def _author_digest(source: str, author: str) -> int:
    """A number for an author on which all blocks agree."""
    if not author:
        return NO_AUTHOR
    return int.from_bytes(blake2b(f"{source}\0{author}".encode(), digest_size=8).digest())


def list_recipes(run: Run) -> Product:
    blocks = list(blobs.read_all(run, LISTED, run.n_blocks))
    pks, hashes, digests, times, spans, zones = (
        np.concatenate([block[name] for block in blocks])
        for name in ("pks", "hashes", "authors", "times", "spans", "zones")
    )
    starts = offsets_of([len(block["pks"]) for block in blocks]).tolist()
    flags = [
        flag._replace(row=start + flag.row)
        for start, block in zip(starts, blocks, strict=False)
        for flag in results.unpack_flags(block["flags"])
    ]
    flags = excuse_stepless(flags, _excused(run, pks, flags))
    equipment = Ragged.concatenate([Ragged(b["equipment_offsets"], b["equipment"]) for b in blocks])
    authors = np.unique(np.insert(digests, 0, NO_AUTHOR), return_inverse=True)[1][1:]
    made = {
        results.RECIPES: pack(
            pks=pks,
            hashes=hashes,
            equipment_offsets=equipment.offsets,
            equipment=equipment.values,
        ),
        POSTS: pack(authors=authors.astype(np.int32), times=times, spans=spans, zones=zones),
        FLAGS: pack(flags=results.pack_flags(flags)),
    }
    thin = sum(flag.kind == Kind.THIN for flag in flags)
    return Product(made, {"recipes": len(pks), "thin": thin})


def _excused(run: Run, pks: NDArray[np.int64], flags: list[Flag]) -> list[int]:
    stepless = stepless_rows(flags)
    if run.is_whole:
        return of_stepless_sources(stepless, len(pks))
    # A query's hits cannot tell a post without steps from a source that has none. A site can.
    site = results.run_findings(whole) if (whole := published_run()) else None
    blamed = set(site.pks[stepless_rows(site.flags)].tolist()) if site else set()
    return [row for row in stepless if pks[row] not in blamed]


def load_posts(run: Run) -> Posts:
    return Posts(**blobs.read_arrays(run, POSTS))
