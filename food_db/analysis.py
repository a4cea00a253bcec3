"""What the analyzer knows of a batch of recipes, and the bytes that store it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clustering.ragged import Ragged, gather, offsets_of
from food_db.concepts import Category
from food_db.dictionary import Dictionary
from food_db.fields.directions import EVENT
from food_db.fields.ingredients import FOOD
from food_db.fields.legibility import LEGIBILITY
from food_db.promotion.signs import PITCH
from food_db.text.lexicon import NO_TERM

_WORD = np.dtype("u2")
_DTYPES: tuple[np.dtype[Any], ...] = (np.dtype("i4"), FOOD, EVENT, _WORD, _WORD, LEGIBILITY, PITCH)
_LENGTH = np.dtype("<u4")
_HEADER_SIZE = len(_DTYPES) * _LENGTH.itemsize


class Analysis(NamedTuple):
    """Each field has one row for each recipe."""

    titles: Ragged  # terms, the main dish first
    foods: Ragged  # FOOD, in the order of the ingredient lines
    flows: Ragged  # EVENT
    wordings: Ragged  # hashed words of the directions
    list_wordings: Ragged  # hashed words of the ingredient lines, as they are spelled
    legibilities: Ragged  # one LEGIBILITY
    pitches: Ragged  # a PITCH, if the post has any sign of an advertisement

    @property
    def n_recipes(self) -> int:
        return self.titles.n_rows

    @property
    def disguise(self) -> NDArray[np.int32]:
        """How many words of each recipe, at least, were disguised. Honest text has none."""
        return np.ascontiguousarray(self.legibilities.values["disguise"])

    @property
    def readable(self) -> NDArray[np.float32]:
        """The share of each recipe's words, its steps' above all, that are English or Japanese."""
        return self.legibilities.values["readable"]

    @property
    def is_readable(self) -> NDArray[np.bool_]:
        """Of any other recipe, only the wording says something."""
        return self.readable >= 0.5

    def dishes(self, dictionary: Dictionary) -> NDArray[np.int32]:
        return main_dishes(self.titles, dictionary)

    def take(self, rows: ArrayLike) -> "Analysis":
        return Analysis(*(field.take(rows) for field in self))

    @staticmethod
    def concatenate(parts: Sequence["Analysis"]) -> "Analysis":
        if not parts:
            return Analysis.unpack([])
        return Analysis(*map(Ragged.concatenate, zip(*parts, strict=True)))

    def pack(self) -> list[bytes]:
        """One blob for each recipe: each field's length in bytes, then each field's row."""
        sizes = np.stack([field.lengths() * field.values.itemsize for field in self], axis=1)
        pieces = [sizes.astype(_LENGTH).ravel(), *(field.values for field in self)]
        everything = np.concatenate([piece.view(np.uint8) for piece in pieces])
        sizes = np.column_stack([np.full(self.n_recipes, _HEADER_SIZE), sizes])
        starts = offsets_of(sizes.T.ravel())[:-1].reshape(sizes.T.shape).T
        packed = gather(everything, starts.ravel(), sizes.ravel())
        blob = packed.values.tobytes()
        return [blob[start:end] for start, end in pairwise(packed.offsets[:: len(pieces)].tolist())]

    @staticmethod
    def unpack(blobs: Sequence[bytes | memoryview]) -> "Analysis":
        everything = np.frombuffer(bytearray().join(blobs), np.uint8)
        starts = offsets_of(list(map(len, blobs)))[:-1]
        headers = gather(everything, starts, np.full(len(blobs), _HEADER_SIZE))
        all_sizes = headers.values.view(_LENGTH).reshape(-1, len(_DTYPES)).T.astype(np.int64)
        starts, fields = starts + _HEADER_SIZE, []
        for sizes, dtype in zip(all_sizes, _DTYPES, strict=True):
            offsets, values = gather(everything, starts, sizes)
            fields.append(Ragged(offsets // dtype.itemsize, values.view(dtype)))
            starts = starts + sizes
        return Analysis(*fields)


def main_dishes(titles: Ragged, dictionary: Dictionary) -> NDArray[np.int32]:
    """The main dish of each title, or NO_TERM."""
    named = titles.lengths() > 0
    first = titles.values[titles.offsets[:-1][named]]
    dishes = np.full(titles.n_rows, NO_TERM, np.int32)
    dishes[named] = np.where(dictionary.categories(first) == Category.DISH, first, NO_TERM)
    return dishes
