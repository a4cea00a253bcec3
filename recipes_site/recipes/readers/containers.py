"""Folders and zip files: goes through whatever holds files, and hands each to its format."""

import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path, PurePath

from recipes_site.recipes.readers import formats, limits
from recipes_site.recipes.readers.errors import (
    BadRecordError,
    Message,
    UnknownFormatError,
    UnpackLimitError,
    UnreadableFileError,
)
from recipes_site.recipes.readers.files import (
    File,
    Opener,
    Row,
)
from recipes_site.recipes.readers.formats import nii, unread
from recipes_site.recipes.readers.joining.dumps import TableRow, are_of_one_database, joined
from recipes_site.recipes.readers.joining.items import gathered
from recipes_site.recipes.readers.opening import gunzipped, naming_errors, seekable, unpacked
from recipes_site.recipes.readers.options import ReadOptions

_SUFFIXES = {*formats.BY_SUFFIX, ".txt", ".zip", ".gz", ".paprikarecipes", ".paprikarecipe"}
# Hidden files, what macOS and Excel leave behind, and the assets of a saved page.
_CLUTTER = re.compile(r"(^|/)(\.[^./]|__MACOSX/|~\$)|_files/.*\.(html?|js|css)$|/$")
_UNLISTED = re.compile(rf"(?i){_CLUTTER.pattern}|\.(jpe?g|png|gif|webp|heic|avif|svg|ico)$")
_TABLE = re.compile(r"(?i)([^/]+)\.(?:csv|tsv|tab|jsonl?|ndjson|parquet)(?:\.gz)?$")
_HELD_BYTES = 2 * limits.MIB


class Walk:
    """The rows under one path, and how far on disk the reading has come."""

    def __init__(self, path: str | Path, name: str, options: ReadOptions) -> None:
        self._path, self._name, self._options = Path(path), name, options
        self._finished_bytes = 0
        self._tell: Callable[[], int] = int

    @property
    def position(self) -> int:
        return self._finished_bytes + self._tell()

    def rows(self) -> Iterator[Row]:
        path = self._path
        with naming_errors(self._name):
            if path.is_dir():
                opener = partial(self._open_in, path)
                yield from _members(self._name, _all_under(path), opener, self._options)
                return
            if nii.is_table(path.name) and path.is_file():
                beside = sorted(other.name for other in path.parent.iterdir())
                for tables in nii.find_sets(beside):
                    if path.name in tables.files:
                        if path.name == tables.recipes:
                            yield from tables.rows(partial(self._open_in, path.parent))
                        return
            with self._open(path, self._name) as file:
                yield from _rows(file)

    def _open_in(self, folder: Path, member: str) -> AbstractContextManager[File]:
        return self._open(folder / member, str(folder / member))

    @contextmanager
    def _open(self, path: Path, name: str) -> Iterator[File]:
        with seekable(path, name) as stream, unpacked(stream, name, self._options) as file:
            self._tell = stream.tell
            try:
                yield file
            finally:
                self._finished_bytes += os.fstat(stream.fileno()).st_size
                self._tell = int


def files_under(folder: Path) -> list[str]:
    """The files of a folder that may hold recipes, relative to it."""
    return list(filter(_is_wanted, _all_under(folder)))


def _all_under(folder: Path) -> list[str]:
    def fail(error: OSError) -> None:
        raise error

    paths = (Path(root, name) for root, _, names in os.walk(folder, onerror=fail) for name in names)
    return sorted(path.relative_to(folder).as_posix() for path in paths if path.is_file())


def _is_wanted(name: str) -> bool:
    return PurePath(name).suffix.lower() in _SUFFIXES and not _CLUTTER.search(name)


def _rows(file: File) -> Iterator[Row]:
    if file.head.startswith(b"PK\x03\x04"):
        return _zip_rows(file)
    nii.refuse_stray_table(file)
    return gathered(file, formats.rows(file))


def _zip_rows(file: File) -> Iterator[Row]:
    with file.seekable() as stream, zipfile.ZipFile(stream) as archive:
        entries: dict[str, zipfile.ZipInfo] = {}
        for number, entry in enumerate(archive.infolist(), 1):
            # A zip file can hold one name twice, as when two recipes share a title.
            repeated = entry.filename in entries
            entries[f"{number}/{entry.filename}" if repeated else entry.filename] = entry

        @contextmanager
        def open_member(member: str) -> Iterator[File]:
            name = f"{file.name}/{member}"
            with naming_errors(name):
                file.allowance.check(entries[member].file_size)
                try:
                    packed = archive.open(entries[member])
                except RuntimeError as error:
                    cause = Message("it needs a password, or is packed in an unknown way")
                    raise UnreadableFileError(name, cause) from error
                with packed:
                    yield gunzipped(file.inner(name, packed))

        if "xl/workbook.xml" in entries:
            from recipes_site.recipes.readers.formats import excel

            file.allowance.spend(sum(entry.file_size for entry in entries.values()))
            yield from excel.rows(file, stream)
        elif cause := unread.by_name(file.name):
            raise UnknownFormatError(file.name, cause)
        else:
            yield from _members(file.name, list(entries), open_member, file.options)


def _members(
    name: str, names: Sequence[str], opener: Opener, options: ReadOptions
) -> Iterator[Row]:
    """Read the files of a folder or an archive. One that cannot be read is a rejection."""
    members = list(filter(_is_wanted, names))
    others = [each for each in names if not (_is_wanted(each) or _UNLISTED.search(each))]
    for other in others:
        options.inventory.skip(other)
    sets = nii.find_sets(members)
    taken = {member for tables in sets for member in tables.files}
    dumps = _dumps([member for member in members if member not in taken])
    taken.update(*dumps)
    readers = [tables.rows(opener) for tables in sets]
    readers += [joined(name, _table_rows(dump, opener, options), options) for dump in dumps]
    readers += [_member_rows(member, opener) for member in members if member not in taken]
    found = False
    for rows in readers:
        found |= yield from _unless_unreadable(rows, options)
    if not found:
        cause = next(filter(None, map(unread.by_name, others)), None)
        raise UnreadableFileError(
            name, cause or Message("it holds no file of a format with recipes")
        )


def _unless_unreadable(rows: Iterator[Row], options: ReadOptions) -> Generator[Row, None, bool]:
    """A file's rows or else its rejection. Returns whether it is of a format with recipes."""
    gave_records = False
    try:
        for place, row in rows:
            gave_records = gave_records or not isinstance(row, BadRecordError)
            yield place, row
    except UnreadableFileError as error:
        if gave_records or isinstance(error, UnpackLimitError):
            raise
        if isinstance(error, UnknownFormatError) and error.name.lower().endswith(".txt"):
            options.inventory.skip(error.name)  # a licence or a read-me
            return False
        yield error.name, BadRecordError(error.cause)
    return True


def _dumps(members: list[str]) -> list[dict[str, str]]:
    """For each folder that holds a database's tables, its files and the names of their tables."""
    folders = defaultdict[str, dict[str, str]](dict)
    for member in members:
        if found := _TABLE.search(member):
            folders[member[: found.start()]][member] = found[1]
    return [tables for tables in folders.values() if are_of_one_database(tables.values())]


def _table_rows(
    tables: dict[str, str], opener: Opener, options: ReadOptions
) -> Iterator[tuple[str, TableRow]]:
    for member, table in tables.items():
        rows = _unless_unreadable(_member_rows(member, opener, needs_title=False), options)
        yield from ((place, TableRow(table, row)) for place, row in rows)


def _member_rows(member: str, opener: Opener, needs_title: bool = True) -> Iterator[Row]:
    """The first rows are held back, so that a small file that is damaged gives none."""
    with opener(member) as file:
        file.needs_title = needs_title
        rows, held, enough = _rows(file), [], file.allowance.spent + _HELD_BYTES
        for row in rows:
            held.append(row)
            if file.allowance.spent > enough:
                break
        yield from held
        yield from rows
