"""Parquet, of which only the columns that hold fields are read."""

from collections.abc import Iterator

import pyarrow
import pyarrow.parquet

from recipes_site.recipes.readers.columns import match_columns
from recipes_site.recipes.readers.files import File, Row

_BATCH_ROWS = 64


def rows(file: File) -> Iterator[Row]:
    with file.seekable() as stream:
        try:
            parquet = pyarrow.parquet.ParquetFile(stream)
            names = parquet.schema_arrow.names
            columns = match_columns(names, file.options.mapping)
            if "title" not in columns:
                raise file.error(
                    f"no title column among {names[:20]}; name it with --map title=COLUMN"
                )
            groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
            file.allowance.spend(sum(group.total_byte_size for group in groups))
            used = [name for each in columns.values() for name in each]
            number = 0
            for batch in parquet.iter_batches(_BATCH_ROWS, columns=used):
                file.allowance.spend(batch.nbytes)  # a repeated value is stored only once
                for row in batch.to_pylist():
                    number += 1
                    yield f"{file.name}, row {number}", row
        except (pyarrow.ArrowException, ValueError, OverflowError) as error:
            raise file.error(f"the Parquet file cannot be read ({error})") from error
