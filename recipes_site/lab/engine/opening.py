"""Opening a file more than once, whether it is plain, gzipped or a pipe."""

import gzip
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recipes_site.recipes.readers import ReadOptions, UnreadableFileError
from recipes_site.recipes.readers.files import Allowance, File


def rereadable(path: Path, copy: Path) -> Path:
    """A pipe gives its bytes only once, and guessing the format takes the first of them."""
    is_stdin = str(path) == "-"
    if not is_stdin and (path.is_file() or path.is_dir()):
        return path
    source = sys.stdin.fileno() if is_stdin else path
    with open(source, "rb", closefd=not is_stdin) as pipe, copy.open("wb") as file:
        shutil.copyfileobj(pipe, file)
    return copy


@contextmanager
def opened(path: Path, name: str, options: ReadOptions) -> Iterator[File]:
    try:
        with path.open("rb") as stream:
            file = File(name, stream, options, Allowance(name, path.stat().st_size))
            if file.head.startswith(b"\x1f\x8b"):
                with gzip.open(file.stream) as unpacked:
                    yield file.inner(name, unpacked)  # type: ignore[arg-type]
            else:
                yield file
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise UnreadableFileError(name, f"the file is damaged or cut short ({error})") from error
    except UnicodeError as error:
        raise UnreadableFileError(name, f"{error}; name the encoding with --encoding") from error
