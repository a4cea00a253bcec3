"""Opening one file, a pipe or standard input, whether or not it is packed with gzip."""

import gzip
import io
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from isal import igzip, isal_zlib

from recipes_site.recipes.readers.errors import Message, UnreadableFileError
from recipes_site.recipes.readers.files import HEAD_BYTES, NAME_THE_ENCODING, File, temporary_copy
from recipes_site.recipes.readers.options import ReadOptions
from recipes_site.recipes.readers.sizes import Allowance

_DAMAGE: tuple[Any, ...] = (
    EOFError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    isal_zlib.error,
)


@contextmanager
def opened(path: Path, name: str, options: ReadOptions) -> Iterator[File]:
    with seekable(path, name) as stream, unpacked(stream, name, options) as file:
        yield file


@contextmanager
def naming_errors(name: str) -> Iterator[None]:
    """Turn the errors of the system and of decompression into ours."""
    try:
        yield
    except _DAMAGE as error:
        cause = Message("the file is damaged or cut short (%(error)s)", error=error)
        raise UnreadableFileError(name, cause) from error
    except OSError as error:
        raise UnreadableFileError(name, error.strerror or str(error)) from error
    except UnicodeError as error:
        cause = Message(
            "it is not text in its encoding (%(error)s)", NAME_THE_ENCODING, error=error
        )
        raise UnreadableFileError(name, cause) from error


@contextmanager
def seekable(path: Path, name: str) -> Iterator[IO[bytes]]:
    with naming_errors(name), ExitStack() as stack:
        is_stdin = str(path) == "-"
        stream = sys.stdin.buffer if is_stdin else stack.enter_context(path.open("rb"))
        yield (
            stack.enter_context(temporary_copy(stream))
            if is_stdin or not stream.seekable()
            else stream
        )


@contextmanager
def unpacked(stream: IO[bytes], name: str, options: ReadOptions) -> Iterator[File]:
    size = stream.seek(0, io.SEEK_END)
    stream.seek(max(size - 4, 0))
    stated_size = int.from_bytes(stream.read(), "little")

    def from_start() -> File:
        stream.seek(0)
        return gunzipped(File(name, stream, options, Allowance(name, size)))

    with naming_errors(name):
        file = from_start()
        # A gzip file ends with its unpacked size, unless it is cut short. Unpacking it, without
        # parsing, quickly tells which of the two is wrong with it.
        if file.depth and stated_size > file.allowance.limit:
            while file.stream.read(HEAD_BYTES):
                pass
            file = from_start()
        yield file


def gunzipped(file: File) -> File:
    while file.head.startswith(b"\x1f\x8b"):
        file = file.inner(file.name, igzip.open(file.stream))
    return file
