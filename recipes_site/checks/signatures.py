"""Each published recipe's keys and sketch, and the candidates that they lead to."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from recipes_site.checks.index import index_neighbours, index_replace
from recipes_site.checks.models import Signature
from recipes_site.checks.pages import entries_of
from recipes_site.db import any_of, binary_cursor, insert_rows
from recipes_site.detection.candidates.keys import N_KEYS
from recipes_site.detection.candidates.neighbours import most_alike
from recipes_site.detection.candidates.outlines import outlines_of
from recipes_site.detection.candidates.sketches import SKETCH_WORDS
from recipes_site.detection.flags.flagging import STEPLESS_DISTANCE, of_stepless_sources
from recipes_site.detection.profiles.portions import portions_of


class Signatures(NamedTuple):
    """Each field has a row for each recipe."""

    sketches: NDArray[np.int64]
    keys: NDArray[np.int64]
    stepless: NDArray[np.bool_]


def signatures_of(analysis: Analysis, dictionary: Dictionary) -> Signatures:
    outlines = outlines_of(portions_of(analysis.foods, dictionary.traits), analysis.wordings)
    return Signatures(outlines.sketches, outlines.keys, analysis.wordings.lengths() == 0)


def signatures_store(
    *, pks: NDArray[np.int64], signatures: Signatures, wanted: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Give the `wanted` among `pks` their signatures, and the rest none.

    Returns which of them had one before.
    """
    stored, old = _take(pks.tolist())
    known, kept = np.isin(pks, stored), np.zeros(len(pks), np.bool_)
    old = old[stored.searchsorted(pks[known])]
    kept[known] = wanted[known] & (old == signatures.keys[known]).all(axis=1)
    leaving, arriving = known & ~kept, wanted & ~kept
    index_replace(
        old=entries_of(pks[leaving], old[leaving[known]]),
        new=entries_of(pks[arriving], signatures.keys[arriving]),
    )
    sketches, keys = _blobs(signatures.sketches[wanted]), _blobs(signatures.keys[wanted])
    columns = pks[wanted].tolist(), sketches, keys, signatures.stepless[wanted].tolist()
    insert_rows(Signature, ("recipe", "sketch", "keys", "stepless"), zip(*columns, strict=True))
    return known


def signatures_remove(*, pks: Sequence[int]) -> None:
    old = entries_of(*_take(pks))
    index_replace(old=old, new=old[:0])


def candidates_of(
    sketch: NDArray[np.int64], keys: NDArray[np.int64], itself: int | None
) -> list[int]:
    """The stored recipes, other than `itself`, that are most like one recipe."""
    near = [pk for pk in index_neighbours(keys) if pk != itself]
    pks, sketches = _read(near, "sketch", SKETCH_WORDS)
    return list(pks[most_alike(sketch, sketches)].tolist())


def is_among_stepless(pk: int | None) -> bool:
    """Whether a stepless recipe at `pk`, or else a new one, is of a source that has no steps."""
    stored = Signature.objects.values_list("stepless", flat=True)
    before = (stored.filter(pk__lt=pk) if pk else stored).order_by("-pk")[:STEPLESS_DISTANCE]
    after = stored.filter(pk__gt=pk).order_by("pk")[:STEPLESS_DISTANCE] if pk else ()
    stepless = [*list(before)[::-1], True, *after]
    return len(before) in of_stepless_sources(np.flatnonzero(stepless).tolist(), len(stepless))


def _take(pks: Sequence[int]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Delete the signatures of `pks`. Returns those that had one, and their keys."""
    stored, keys = _read(pks, "keys", N_KEYS)
    if len(stored):
        Signature.objects.filter(pk__in=any_of(stored.tolist())).delete()
    return stored, keys


def _read(
    pks: Sequence[int], field: str, width: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Those of `pks` that have a signature, in ascending order, and a row of `field` for each."""
    query = Signature.objects.filter(pk__in=any_of(pks)).order_by("pk").values_list("pk", field)
    with binary_cursor() as cursor:
        rows = cursor.execute(*query.query.sql_with_params()).fetchall()
    values = np.frombuffer(b"".join([blob for _, blob in rows]), np.int64)
    return np.array([pk for pk, _ in rows], np.int64), values.reshape(-1, width)


def _blobs(table: NDArray[np.int64]) -> list[bytes]:
    return list(table.view(f"V{table.shape[1] * table.itemsize}").ravel().tolist())
