"""Each published recipe's keys and sketch, and the candidates that they lead to."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from recipes_site.checks.index import index_neighbours, index_replace
from recipes_site.checks.models import SignatureBlock
from recipes_site.checks.pages import entries_of
from recipes_site.db import any_of, binary_cursor, insert_rows
from recipes_site.detection.candidates.keys import N_KEYS
from recipes_site.detection.candidates.neighbours import most_alike
from recipes_site.detection.candidates.outlines import outlines_of
from recipes_site.detection.candidates.sketches import SKETCH_WORDS
from recipes_site.detection.flags.flagging import STEPLESS_DISTANCE, of_stepless_sources
from recipes_site.detection.profiles.portions import portions_of

_SKETCH = np.dtype(("<i8", SKETCH_WORDS))
# All zeros where there is no published recipe.
SIGNATURE = np.dtype(
    [("sketch", _SKETCH), ("keys", "<i8", N_KEYS), ("present", "?"), ("stepless", "?")]
)
# Signatures to a block, which then fits in one page of either database.
BLOCK_SIZE = 16

Signatures = NDArray[np.void]


def signatures_of(analysis: Analysis, dictionary: Dictionary) -> Signatures:
    signatures = np.empty(analysis.n_recipes, SIGNATURE)
    portions = portions_of(analysis.foods, dictionary.traits)
    _, signatures["sketch"], signatures["keys"] = outlines_of(portions, analysis.wordings)
    signatures["present"], signatures["stepless"] = True, analysis.wordings.lengths() == 0
    return signatures


def signatures_store(
    *, pks: NDArray[np.int64], signatures: Signatures, wanted: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Give the `wanted` among `pks` their signatures, and the rest none.

    Returns which of them had one before.
    """
    numbers, rows = np.unique(pks // BLOCK_SIZE, return_inverse=True)
    blocks, places = _read(numbers), (rows, pks % BLOCK_SIZE)
    old = blocks[places]
    blocks[places] = signatures
    blocks[rows[~wanted], pks[~wanted] % BLOCK_SIZE] = 0

    kept = old["present"] & wanted
    kept[kept] = old[kept] == signatures[kept]
    leaving, arriving = old["present"] & ~kept, wanted & ~kept
    touched = np.unique(rows[leaving | arriving])
    _write(numbers[touched], blocks.take(touched, axis=0))
    index_replace(
        old=entries_of(pks[leaving], old["keys"][leaving]),
        new=entries_of(pks[arriving], signatures["keys"][arriving]),
    )
    return old["present"]


def signatures_remove(*, pks: Sequence[int]) -> None:
    none = np.zeros(len(pks), SIGNATURE)
    signatures_store(pks=np.array(pks, np.int64), signatures=none, wanted=none["present"])


def candidates_of(signature: np.void, itself: int | None) -> list[int]:
    """The stored recipes, other than `itself`, that are most like one signature."""
    near = any_of([pk for pk in index_neighbours(signature["keys"]) if pk != itself])
    offset = f"CAST(wanted %% {BLOCK_SIZE} AS integer) * {SIGNATURE.itemsize}"
    sql = f"""
        WITH near(wanted) AS ({near.sql})
        SELECT wanted, (
            SELECT substr(signatures, 1 + {offset}, {_SKETCH.itemsize})
            FROM {SignatureBlock._meta.db_table} WHERE number = wanted / {BLOCK_SIZE}
        ) FROM near
    """
    with binary_cursor() as cursor:
        cursor.execute(sql, near.params)
        found = [row for row in cursor.fetchall() if row[1]]
    sketches = np.frombuffer(b"".join([bits for _, bits in found]), np.int64)
    closest = most_alike(signature["sketch"], sketches.reshape(-1, SKETCH_WORDS))
    return [found[place][0] for place in closest]


def is_among_stepless(pk: int | None) -> bool:
    """Whether a stepless recipe at `pk`, or else a new one, is of a source that has no steps."""
    pk = pk or np.iinfo(np.int64).max
    # A stored block has a recipe at least, so these reach far enough.
    stored, own = SignatureBlock.objects.values_list("number", flat=True), pk // BLOCK_SIZE
    earlier = stored.filter(number__lte=own).order_by("-number")[: STEPLESS_DISTANCE + 1]
    later = stored.filter(number__gt=own).order_by("number")[:STEPLESS_DISTANCE]
    numbers = np.array(sorted([*earlier, *later]), np.int64)
    blocks, pks = _read(numbers), numbers[:, None] * BLOCK_SIZE + np.arange(BLOCK_SIZE)
    before, after = (blocks["stepless"][blocks["present"] & side] for side in (pks < pk, pks > pk))
    stepless = np.concatenate([before, [True], after])
    return len(before) in of_stepless_sources(np.flatnonzero(stepless).tolist(), len(stepless))


def _read(numbers: NDArray[np.int64]) -> Signatures:
    """A row for each of the ascending `numbers`."""
    blocks = np.zeros((len(numbers), BLOCK_SIZE), SIGNATURE)
    for block in SignatureBlock.objects.filter(number__in=any_of(numbers.tolist())):
        blocks[np.searchsorted(numbers, block.number)] = np.frombuffer(block.signatures, SIGNATURE)
    return blocks


def _write(numbers: NDArray[np.int64], blocks: Signatures) -> None:
    SignatureBlock.objects.filter(number__in=any_of(numbers.tolist())).delete()
    used = np.flatnonzero(blocks["present"].any(axis=1))
    packed = ((int(numbers[row]), blocks[row].tobytes()) for row in used.tolist())
    insert_rows(SignatureBlock, ("number", "signatures"), packed)
