"""The recipes as a run read them. Later stages see only this, whatever is written meanwhile.

It is stored by block and by field, and loaded a block at a time, so a shard holds only the fields
and the rows that it asks for. `rows` are always ascending, and None means all.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.analysis import Analysis
from recipes_site.arrays import Arrays, pack
from recipes_site.detection.candidates.outlines import Outlines
from recipes_site.runs import blobs
from recipes_site.runs.models import Run

Rows = NDArray[np.integer] | None

_PREFIX = blobs.WORK + "snapshot/"


def block_blobs(number: int, analysis: Analysis, outlines: Outlines) -> dict[str, bytes]:
    fields = {"sketches": pack(values=outlines.sketches)}
    for column, values in enumerate(outlines.keys.T):
        fields[f"keys/{column}"] = pack(values=values)
    for name, (offsets, values) in analysis._asdict().items():
        # As bytes, since a record would lose its alignment, and every kernel be compiled again.
        fields[name] = pack(offsets=offsets, values=values.view(np.uint8))
    return {f"{_PREFIX}{name}/{number}": data for name, data in fields.items()}


def load_sketches(run: Run, rows: Rows = None) -> NDArray[np.int64]:
    return _load_table(run, "sketches", rows)


def load_keys(run: Run, column: int, rows: Rows = None) -> NDArray[np.int64]:
    return _load_table(run, f"keys/{column}", rows)


def load_field(run: Run, name: str, rows: Rows = None) -> Ragged:
    """One field of the analysis."""
    dtype = getattr(Analysis.unpack([]), name).values.dtype
    parts = []
    for block, chosen in _blocks(run, name, rows):
        field = Ragged(block["offsets"], block["values"].view(dtype))
        parts.append(field if chosen is None else field.take(chosen))
    return Ragged.concatenate(parts)


def load_analysis(run: Run, rows: Rows) -> Analysis:
    return Analysis(*(load_field(run, name, rows) for name in Analysis._fields))


def _load_table(run: Run, name: str, rows: Rows) -> NDArray[np.int64]:
    blocks = _blocks(run, name, rows)
    return np.concatenate([b["values"] if at is None else b["values"][at] for b, at in blocks])


def _blocks(run: Run, name: str, rows: Rows) -> Iterator[tuple[Arrays, Rows]]:
    """Each block of a field, with the places in it of those of `rows` that it holds."""
    start = 0
    for block in blobs.read_all(run, _PREFIX + name, run.n_blocks):
        stop = start + (len(block["offsets"]) - 1 if "offsets" in block else len(block["values"]))
        if rows is None:
            yield block, None
        else:
            yield (
                block,
                rows[slice(*rows.searchsorted(np.array([start, stop], rows.dtype)))] - start,
            )
        start = stop
