"""Small files that would take gigabytes or minutes, read by a process that may have neither."""

import gzip
import io
import os
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from recipes_site.recipes.readers.limits import MIB

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

# Processor time, unlike the clock, does not depend on what else the machine does.
READ_UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (384 << 20, 384 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
from recipes_site.recipes.readers import UnreadableFileError, read
try:
    for batch in read(sys.argv[1]):
        print(*batch.rejections)
except UnreadableFileError as error:
    print(error)
"""
LARGE, DEEP, UNPACKS = "larger than the limit", "nested deeper", "unpacks to more"


def packed(start, repeated, mib):
    return gzip.compress(start + repeated * (mib * MIB // len(repeated)))


def listing(count):
    return b'{"tags": [%s0]}\n' % (b"{}," * count)


def archive(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return buffer.getvalue()


def workbook(part, end, added):
    buffer = io.BytesIO()
    book = openpyxl.Workbook()
    book.active.append(["title"])
    book.save(buffer)
    with zipfile.ZipFile(buffer) as file:
        parts = {name: file.read(name) for name in file.namelist()}
    return archive(parts | {part: parts[part].replace(end, added + end)})


def sheet(added):
    return workbook("xl/worksheets/sheet1.xml", b"</sheetData>", added)


def parquet(values):
    """One recipe with these ingredients."""
    buffer = io.BytesIO()
    listed = pyarrow.ListArray.from_arrays([0, len(values)], values)
    table = pyarrow.table({"title": ["Soup"], "ingredients": listed})
    pyarrow.parquet.write_table(table, buffer, compression="zstd", store_schema=False)
    return buffer.getvalue()


def cookpad(memo):
    tables = {"recipes": "id\ttitle\nr\ta\n", "ingredients": "r\ta\t1\n", "steps": f"r\t1\t{memo}"}
    return archive({f"{name}.tsv": text for name, text in tables.items()})


def nested(levels):
    return archive({"a.zip": nested(levels - 1)} if levels else {"a.json": "{}"})


FILES = {
    "records.jsonl.gz": (UNPACKS, lambda: packed(b"", b"{}\n", 65)),
    "records.zip": (UNPACKS, lambda: archive({"a.jsonl": b"{}\n" * 22 * MIB})),
    "archives.zip": (DEEP, lambda: nested(20)),
    "held.zip": ("no title", lambda: archive({"a.jsonl": listing(30_000) * 250})),
    "values.jsonl.gz": (LARGE, lambda: gzip.compress(listing(5 * MIB))),
    "levels.jsonl": (DEEP, lambda: b"[" * 200_000),
    "values.json.gz": (LARGE, lambda: packed(b'[{"steps": [', b"{},", 20)),
    "string.json.gz": (LARGE, lambda: packed(b'[{"title": "', b"a", 20)),
    "levels.json": (DEEP, lambda: b'[{"a":' * 50_000),
    "cells.csv.gz": (LARGE, lambda: packed(b"title\n", b'"ab\n",', 40)),
    "lines.csv.gz": (LARGE, lambda: packed(b'title\n"', b"ab\n", 15)),
    "lines.mmf.gz": (LARGE, lambda: packed(b"MMMMM Meal-Master\n", b"ab\n", 15)),
    "tags.html.gz": (LARGE, lambda: packed(b"<html>", b"<p>a", 12)),
    "lines.zip": (LARGE, lambda: cookpad("ab\\\n" * 8 * MIB)),
    "cells.xlsx": (LARGE, lambda: sheet(b"<row>%s</row>" % (b"<c/>" * 5 * MIB))),
    "levels.xlsx": (LARGE, lambda: sheet(b"<a>" * 5 * MIB)),
    "styles.xlsx": (LARGE, lambda: workbook("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 3 * MIB)),
    "values.parquet": (LARGE, lambda: parquet(pyarrow.nulls(20 * MIB, pyarrow.int8()))),
    "repeats.parquet": (
        UNPACKS,
        lambda: parquet(pyarrow.DictionaryArray.from_arrays(np.zeros(2000, int), ["a" * 500_000])),
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit_is_refused_under_a_memory_cap(name, tmp_path):
    cause, content = FILES[name]
    (tmp_path / name).write_bytes(content())
    done = subprocess.run(
        [sys.executable, "-c", READ_UNDER_A_CAP, tmp_path / name],
        # The cap counts the buffers and stacks that libraries reserve for each core.
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert cause in done.stdout
