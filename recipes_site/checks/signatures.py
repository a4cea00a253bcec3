"""Each published recipe's keys and sketch, and the candidates that they lead to."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from recipes_site.checks.index import index_neighbours, index_replace
from recipes_site.checks.models import Signature
from recipes_site.db import any_of, insert_rows
from recipes_site.detection.candidates import most_alike
from recipes_site.detection.keys import candidate_keys
from recipes_site.detection.portions import portions_of
from recipes_site.detection.sketches import minhash_wordings, sketch
from recipes_site.detection.thin import CROWD_DISTANCE, from_stepless_source


class Signatures(NamedTuple):
    """A row for each recipe, named like the fields of Signature."""

    stepless: NDArray[np.bool_]
    sketch: NDArray[np.int64]
    keys: NDArray[np.int64]


def signatures_of(analysis: Analysis, dictionary: Dictionary) -> Signatures:
    portions = portions_of(analysis.foods, dictionary.traits)
    minhashes = minhash_wordings(analysis.wordings)
    return Signatures(
        analysis.wordings.lengths() == 0,
        sketch(portions, minhashes),
        candidate_keys(portions, minhashes),
    )


def signatures_store(*, pks: Sequence[int], signatures: Signatures, wanted: Set[int]) -> set[int]:
    """Give the `wanted` among `pks` their signatures, and the rest none.

    Returns those that had none before.
    """
    old = _stored(pks)
    new = {
        pk: (bool(stepless), bits.tobytes(), keys.tobytes())
        for pk, stepless, bits, keys in zip(pks, *signatures, strict=True)
        if pk in wanted
    }
    _replace(
        {pk: row for pk, row in old.items() if new.get(pk) != row},
        {pk: row for pk, row in new.items() if old.get(pk) != row},
    )
    return new.keys() - old.keys()


def signatures_remove(*, pks: Sequence[int]) -> None:
    _replace(_stored(pks), {})


def candidates_of(signatures: Signatures, row: int, itself: int | None) -> list[int]:
    """The stored recipes, other than `itself`, that are most like one row of `signatures`."""
    near = [pk for pk in index_neighbours(signatures.keys[row]) if pk != itself]
    found = sorted(Signature.objects.filter(pk__in=any_of(near)).values_list("pk", "sketch"))
    own = signatures.sketch[row]
    sketches = np.frombuffer(b"".join(bits for _, bits in found), own.dtype).reshape(-1, len(own))
    return [found[place][0] for place in most_alike(own, sketches)]


def is_among_stepless(pk: int | None) -> bool:
    """Whether a stepless recipe at `pk`, or else a new one, is of a source that has no steps."""
    stepless = Signature.objects.values_list("stepless", flat=True)
    earlier = stepless if pk is None else stepless.filter(pk__lt=pk)
    later = stepless.none() if pk is None else stepless.filter(pk__gt=pk)
    before = list(earlier.order_by("-pk")[:CROWD_DISTANCE])[::-1]
    around = np.array([*before, True, *later.order_by("pk")[:CROWD_DISTANCE]])
    return bool(from_stepless_source(around)[len(before)])


_Rows = dict[int, tuple[bool, bytes, bytes]]


def _stored(pks: Sequence[int]) -> _Rows:
    rows = Signature.objects.filter(pk__in=any_of(pks)).values_list("pk", *Signatures._fields)
    return {pk: (stepless, bytes(bits), bytes(keys)) for pk, stepless, bits, keys in rows}


def _replace(old: _Rows, new: _Rows) -> None:
    if old:
        Signature.objects.filter(pk__in=any_of(list(old))).delete()
    insert_rows(Signature, ("recipe", *Signatures._fields), ((pk, *new[pk]) for pk in new))
    index_replace(old={pk: old[pk][-1] for pk in old}, new={pk: new[pk][-1] for pk in new})
