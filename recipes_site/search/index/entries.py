"""An entry: all that ranking and grouping read of a recipe. A query reads thousands.

Its bytes are a head of fixed size, then the recipe's row of each digest. All is in one column
because the drivers build an object for each value that they fetch.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged, gather, offsets_of
from food_db.analysis import Analysis
from food_db.analyzer import Reading
from food_db.concepts import Category
from food_db.text.tokens import Kind
from recipes_site.search.index.digests import Digests
from recipes_site.search.index.numberings import renumbered
from recipes_site.search.index.titles import named_dishes, refined
from recipes_site.search.rows import count_per_row, joined
from recipes_site.search.vocabulary import Vocabulary

# What holds of a recipe whatever the query.
FACTS = np.dtype(
    [
        ("pk", "<i8"),
        ("dish", "<i2"),  # the one that its title names, or NO_TERM
        ("is_japanese", "?"),
        ("has_steps", "?"),  # that say what to do, unlike "see my blog"
    ]
)
_DTYPES = [np.dtype(name) for name in ("<i4", "<i4", "<i2")]
_HEAD = np.dtype([("facts", FACTS), ("numbering", "<u4"), ("sizes", "<u4", len(_DTYPES))])


def find_facts(
    reading: Reading,
    analysis: Analysis,
    digests: Digests,
    vocabulary: Vocabulary,
) -> NDArray[np.void]:
    """All but the primary keys, which new recipes do not have yet."""
    facts = np.zeros(analysis.n_recipes, FACTS)
    facts["dish"] = refined(named_dishes(digests, vocabulary), digests, vocabulary)
    facts["is_japanese"] = _opens_in_japanese(reading)
    steps = analysis.flows.values["term"]
    is_action = (steps >= 0) & (vocabulary.categories[steps] == Category.ACTION)
    facts["has_steps"] = count_per_row(analysis.flows, is_action) > 0
    return facts


def _opens_in_japanese(reading: Reading) -> NDArray[np.bool_]:
    """Whether each recipe has any Japanese in its title or its first ingredient line."""
    has_list = np.diff(reading.lists) > 0
    titles, lines = (
        count_per_row(tokens, tokens.values["kind"] == Kind.JAPANESE) > 0
        for tokens in (reading.title_tokens, reading.line_tokens.take(reading.lists[:-1][has_list]))
    )
    titles[has_list] |= lines
    return titles


def pack(facts: NDArray[np.void], digests: Digests, numbering: int) -> list[bytes]:
    parts = [
        Ragged(part.offsets * dtype.itemsize, part.values.astype(dtype).view(np.uint8))
        for part, dtype in zip(digests, _DTYPES, strict=True)
    ]
    heads = np.empty(len(facts), _HEAD)
    heads["facts"], heads["numbering"] = facts, numbering
    heads["sizes"] = np.column_stack([part.lengths() for part in parts])
    head = Ragged(np.arange(len(heads) + 1) * _HEAD.itemsize, heads.view(np.uint8))
    offsets, values = joined(head, *parts)
    blob = values.tobytes()
    return [blob[start:end] for start, end in pairwise(offsets.tolist())]


def unpack(
    blobs: Sequence[bytes | memoryview], vocabulary: Vocabulary
) -> tuple[NDArray[np.void], Digests]:
    everything = np.frombuffer(bytearray().join(blobs), np.uint8)
    starts = offsets_of(np.fromiter(map(len, blobs), np.int64, len(blobs)))[:-1]
    heads = gather(everything, starts, np.full(len(blobs), _HEAD.itemsize)).values.view(_HEAD)
    starts, parts = starts + _HEAD.itemsize, []
    for sizes, dtype in zip(heads["sizes"].T.astype(np.int64), _DTYPES, strict=True):
        offsets, values = gather(everything, starts, sizes)
        parts.append(Ragged(offsets // dtype.itemsize, values.view(dtype)))
        starts = starts + sizes
    facts = heads["facts"].copy()
    facts["dish"], digests = renumbered(
        facts["dish"], Digests(*parts), heads["numbering"], vocabulary
    )
    return facts, digests
