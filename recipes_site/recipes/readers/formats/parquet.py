"""Parquet, less the columns of pictures and of vectors."""

import re
from collections.abc import Iterator
from typing import IO

import pyarrow
import pyarrow.compute
import pyarrow.parquet

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.errors import Message
from recipes_site.recipes.readers.files import HEAD_BYTES, File, Row
from recipes_site.recipes.readers.formats.table import usable_columns
from recipes_site.recipes.readers.shapes import shape_of

_BATCH_ROWS = 1024
_BULK = re.compile(r"^(?!.*string)(?:.*binary|.*list<.*(?:float|double))")
_VALUE_BYTES = 8  # the least that a decoded value takes


def rows(file: File) -> Iterator[Row]:
    with file.seekable() as stream:
        try:
            values = (row for batch in _batches(file, stream) for row in _converted(batch))
            for number, row in enumerate(values, 1):
                yield f"{file.name}, row {number}", row
        except (pyarrow.ArrowException, ValueError, OverflowError) as error:
            cause = Message("the Parquet file cannot be read (%(error)s)", error=error)
            raise file.error(cause) from error


def _batches(file: File, stream: IO[bytes]) -> Iterator[pyarrow.RecordBatch]:
    """A value that repeats is stored once, so each batch is measured before it is spelled out."""
    metadata = pyarrow.parquet.read_metadata(stream)
    parquet = pyarrow.parquet.ParquetFile(
        stream,
        metadata=metadata,
        read_dictionary=[column.path for column in metadata.schema],
        buffer_size=HEAD_BYTES,
        pre_buffer=False,
    )
    # pandas adds a column for its index.
    names = [name for name in parquet.schema_arrow.names if not name.startswith("__index")]
    file.options.inventory.meet(dict.fromkeys(names))
    if file.needs_title and not any(map(pyarrow.types.is_struct, parquet.schema_arrow.types)):
        usable_columns(file, names)
    shape = shape_of(names, file.options)
    types = {name: str(parquet.schema_arrow.field(name).type) for name in names}
    used = [name for name in names if name not in shape.unused or not _BULK.search(types[name])]
    for number in range(metadata.num_row_groups):
        group = metadata.row_group(number)
        most = max(group.column(at).num_values for at in range(group.num_columns))
        if most > limits.RECORD_PARTS * group.num_rows:
            raise file.error(limits.RECORD_TOO_LARGE)
        file.allowance.check(max(group.total_byte_size, most * _VALUE_BYTES))
        for batch in parquet.iter_batches(_BATCH_ROWS, [number], used, use_threads=False):
            file.allowance.spend(sum(map(_spelled_size, batch.columns)))
            yield batch


def _spelled_size(array: pyarrow.Array) -> int:
    if isinstance(array, pyarrow.DictionaryArray):
        lengths = pyarrow.compute.binary_length(array.dictionary).take(array.indices)
        return int(pyarrow.compute.sum(lengths, min_count=0).as_py())
    if isinstance(array, pyarrow.StructArray):
        return sum(map(_spelled_size, array.flatten()))
    if pyarrow.types.is_nested(array.type):
        return _spelled_size(array.values)
    return int(array.nbytes)


def _converted(batch: pyarrow.RecordBatch) -> list[dict[str, object]]:
    """pandas writes times in nanoseconds, which a datetime cannot hold."""
    for index, column in enumerate(batch.schema):
        if pyarrow.types.is_timestamp(column.type) and column.type.unit == "ns":
            times = batch[index].cast(pyarrow.timestamp("us", column.type.tz), safe=False)
            batch = batch.set_column(index, column.name, times)
    return list(batch.to_pylist(maps_as_pydicts="lossy"))
