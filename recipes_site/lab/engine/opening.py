"""Opening a file more than once, whether it is plain, gzipped or a pipe."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recipes_site.recipes.readers import ReadOptions
from recipes_site.recipes.readers.containers import gunzipped, naming_errors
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
    with naming_errors(name), path.open("rb") as stream:
        yield gunzipped(File(name, stream, options, Allowance(name, path.stat().st_size)))
