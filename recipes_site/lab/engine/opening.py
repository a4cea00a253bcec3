"""Opening a file more than once, whether it is plain, gzipped or a pipe."""

import shutil
import sys
from pathlib import Path


def rereadable(path: Path, copy: Path) -> Path:
    """A pipe gives its bytes only once, and guessing the format takes the first of them."""
    is_stdin = str(path) == "-"
    if not is_stdin and (path.is_file() or path.is_dir()):
        return path
    source = sys.stdin.fileno() if is_stdin else path
    with open(source, "rb", closefd=not is_stdin) as pipe, copy.open("wb") as file:
        shutil.copyfileobj(pipe, file)
    return copy
