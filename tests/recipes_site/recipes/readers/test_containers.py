import argparse
import gzip
import io
import subprocess
import sys
from zoneinfo import ZoneInfo

import pytest

from recipes_site.recipes.readers import (
    ReadOptions,
    UnreadableFileError,
    add_read_arguments,
    limits,
    read,
    total_bytes,
)

LINE = b'{"title": "Soup"}\n'


def test_a_folder_skips_clutter_and_reports_a_damaged_file(tmp_path, read_all):
    files = {
        "a.jsonl": LINE,
        "b/recipe.JSON": LINE,
        "b/cut.json": b'[{"title": "Half"}, {',
        "b/full.jpg": b"\xff\xd8",
        "._a.jsonl": b"\0\5",
        "README.txt": b"About these files",
        "page_files/frame.html": b"<p>advert</p>",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    batch = read_all(tmp_path)
    assert [record.title for record in batch.records] == ["Soup", "Soup"]
    assert [rejection.place for rejection in batch.rejections] == [str(tmp_path / "b/cut.json")]
    assert batch.bytes_read == total_bytes([tmp_path])


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_of_one_name_are_both_read(load, zipped):
    batch = load("a.zip", zipped([("r.json", LINE), ("r.json", b'{"title": "Stew"}')]))
    assert [record.title for record in batch.records] == ["Soup", "Stew"]


@pytest.mark.parametrize("content", [LINE, gzip.compress(LINE), b"title\nSoup\n"])
def test_standard_input(content, monkeypatch, read_all):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    batch = read_all("-")
    assert [record.title for record in batch.records] == ["Soup"]
    assert batch.places[0].startswith("standard input, ")


def test_a_large_file_comes_in_batches_with_progress(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_bytes((LINE[:-1] + b" " * 100 + b"\n") * 9000)
    batches = list(read(path))
    assert [len(batch.records) for batch in batches] == [4000, 4000, 1000]
    assert 0 < batches[0].bytes_read < total_bytes([path]) == sum(b.bytes_read for b in batches)


def test_unreadable_files(load, read_all, zipped):
    with pytest.raises(UnreadableFileError, match=r"^gone\.csv: No such file"):
        read_all("gone.csv")
    with pytest.raises(UnreadableFileError, match="cut short"):
        load("a.jsonl.gz", gzip.compress(LINE * 100)[:-12])
    with pytest.raises(UnreadableFileError, match="holds no file"):
        load("a.zip", zipped({"a.jpg": b""}))


def test_the_unpacked_size_counts_every_layer(load, zipped, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MIB)
    padded = LINE + b" " * 600_000
    assert len(load("a.zip", zipped({"a.jsonl": padded})).records) == 1
    for content in (
        gzip.compress(padded * 2),
        zipped({"a.jsonl": padded, "b.zip": zipped({"b.jsonl.gz": gzip.compress(padded)})}),
    ):
        with pytest.raises(UnreadableFileError, match="limit of 1 MiB"):
            load("a", content)


def test_nested_archives(load, zipped):
    content = zipped({"a.json": LINE})
    for _ in range(limits.ARCHIVE_DEPTH - 1):
        content = zipped({"a.zip": content})
    assert len(load("a.zip", content).records) == 1
    with pytest.raises(UnreadableFileError, match="nested deeper"):
        load("a.zip", zipped({"a.zip": content}))


def test_json_lines_load_no_other_library(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(LINE)
    code = "import sys; from recipes_site.recipes.readers import read\n"
    code += "list(read(sys.argv[1])); print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", code, tmp_path / "a.jsonl"], text=True
    ).split()
    assert "msgspec" in loaded
    assert not {"django", "chardet", "dateutil", "ijson", "lxml", "openpyxl", "pyarrow"} & set(
        loaded
    )


def test_options():
    parser = argparse.ArgumentParser(exit_on_error=False)
    add_read_arguments(parser)
    given = "--map Title=a=b --map status= --date-order dmy --timezone Asia/Tokyo --encoding cp932"
    assert ReadOptions.from_arguments(vars(parser.parse_args(given.split()))) == ReadOptions(
        {"title": "a=b", "status": ""}, "dmy", ZoneInfo("Asia/Tokyo"), "cp932"
    )
    for wrong in ("--map=Dish=title", "--timezone=Mars", "--encoding=zip"):
        with pytest.raises(argparse.ArgumentError, match="is not"):
            parser.parse_args([wrong])
