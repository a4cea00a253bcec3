"""Parquet, of which only the columns that hold fields are read."""

from collections.abc import Iterator

import pyarrow
import pyarrow.parquet

from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.formats.table import usable_columns

_BATCH_ROWS = 64


def rows(file: File) -> Iterator[Row]:
    with file.seekable() as stream:
        try:
            parquet = pyarrow.parquet.ParquetFile(stream)
            # pandas adds a column for its index.
            names = [name for name in parquet.schema_arrow.names if not name.startswith("__index")]
            columns = usable_columns(file, names)
            groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
            file.allowance.spend(sum(group.total_byte_size for group in groups))
            used = [name for each in columns.values() for name in each]
            number = 0
            for batch in parquet.iter_batches(_BATCH_ROWS, columns=used):
                file.allowance.spend(batch.nbytes)  # a repeated value is stored only once
                for row in _in_microseconds(batch).to_pylist():
                    number += 1
                    yield f"{file.name}, row {number}", row
        except (pyarrow.ArrowException, ValueError, OverflowError) as error:
            raise file.error(f"the Parquet file cannot be read ({error})") from error


def _in_microseconds(batch: pyarrow.RecordBatch) -> pyarrow.RecordBatch:
    """pandas writes times in nanoseconds, which a datetime cannot hold."""
    for index, column in enumerate(batch.schema):
        if pyarrow.types.is_timestamp(column.type) and column.type.unit == "ns":
            times = batch[index].cast(pyarrow.timestamp("us", column.type.tz), safe=False)
            batch = batch.set_column(index, column.name, times)
    return batch
