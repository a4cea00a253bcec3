"""An open file, on disk or inside an archive, as the format modules see it."""

import io
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import PurePath
from typing import IO, Any

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.errors import Message, UnpackLimitError, UnreadableFileError
from recipes_site.recipes.readers.options import ReadOptions
from recipes_site.recipes.readers.sizes import Allowance, MeteredStream, count_json_parts

# What a format yields: a place, and either a record's values by column or a BadRecordError.
Row = tuple[str, Any]
# Opens a file of a folder or an archive by its name there.
Opener = Callable[[str], AbstractContextManager["File"]]

HEAD_BYTES = 256 * 1024
NAME_THE_ENCODING = "name its encoding with --encoding"
# Detection is only dependable on short files when it chooses among the likely encodings.
_USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp932", "euc_jp", "cp1252")
_UTF8_CHARACTER = re.compile(rb"[\xc2\xc3][\xa0-\xbf]|[\xe2\xe3][\x80-\x83][\x80-\xbf]")


class File:
    def __init__(
        self,
        name: str,
        stream: IO[bytes],
        options: ReadOptions,
        allowance: Allowance,
        depth: int = 0,
    ) -> None:
        self.name, self.options, self.allowance, self.depth = name, options, allowance, depth
        self.needs_title = True  # not if it may hold the lists of another table
        self._origin = stream
        self.stream = io.BufferedReader(MeteredStream(stream, allowance), HEAD_BYTES)
        self.head = self.stream.peek()

    @property
    def suffix(self) -> str:
        """In lower case, and for a gzip file that of its content."""
        return PurePath(self.name.lower().removesuffix(".gz")).suffix

    def error(self, cause: str) -> UnreadableFileError:
        return UnreadableFileError(self.name, cause)

    def inner(self, name: str, stream: IO[bytes]) -> "File":
        """A file that is packed inside this one."""
        if self.depth == limits.ARCHIVE_DEPTH:
            cause = Message(
                "archives are nested deeper than the limit of %(depth)s", depth=self.depth
            )
            raise UnpackLimitError(name, cause)
        return File(name, stream, self.options, self.allowance, self.depth + 1)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        if self.depth == 0:
            self._origin.seek(0)
            yield self._origin
        else:
            with temporary_copy(self.stream) as copy:
                yield copy

    def encoding(self, among: Sequence[str] | None = _USUAL_ENCODINGS) -> str:
        import chardet

        if self.options.encoding:
            return self.options.encoding
        found = chardet.detect(self.head, include_encodings=among, prefer_superset=True)
        encoding = found["encoding"] or "utf-8"
        if encoding.endswith("1252") and _UTF8_CHARACTER.search(self.head):
            raise self.error(Message("it mixes UTF-8 with other bytes", NAME_THE_ENCODING))
        return encoding

    def lines(self, encoding: str, too_long: str | None = None) -> Iterator[str]:
        """The lines with their ends. Undecodable bytes become surrogates, which reject a record.

        A line past the limit is an error, unless `too_long` is given to stand in for it.
        """
        text = io.TextIOWrapper(self.stream, encoding, errors="surrogateescape", newline="")
        text._CHUNK_SIZE = HEAD_BYTES  # type: ignore[attr-defined]  # it would read 8 KB at a time
        pieces = iter(partial(text.readline, limits.RECORD_BYTES), "")
        for line in pieces:
            if len(line) < limits.RECORD_PARTS or _is_within_limits(line):
                yield line.removeprefix("\ufeff")
            elif too_long is None:
                raise self.error(limits.RECORD_TOO_LARGE)
            else:
                while line and not line.endswith(("\n", "\r")):
                    line = next(pieces, "")
                yield too_long

    def head_matches(self, pattern: bytes) -> bool:
        """Match ASCII at the start, past a byte order mark and blanks, in UTF-16 too."""
        start = self.head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        return re.match(pattern, start) is not None


def _is_within_limits(line: str) -> bool:
    return len(line) < limits.RECORD_BYTES and count_json_parts(line) <= limits.RECORD_PARTS


@contextmanager
def temporary_copy(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """A temporary copy of a stream that cannot seek."""
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy
