"""What a compiled kernel depends on.

Numba compiles helpers and constants into a kernel, yet notices a change to the kernel's own file
only. So a kernel is stored under a key of that file and of all that it imports, however indirectly.
"""

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

_ROOT = Path(__file__).parents[1]
# Parsing the files instead would slow down every command.
_IMPORT = re.compile(
    r"\n *(?:from|import) ((?:clustering|food_db|recipes_site)\b[\w.]*)(?: import (\([^)]*|.*))?"
)


@cache
def key_of(source: str) -> str:
    files, unread = set(), [source]
    while unread:
        if (file := unread.pop()) not in files:
            files.add(file)
            unread += _read(file).imported
    return hashlib.sha256(b"".join(sorted(_read(file).digest for file in files))).hexdigest()[:16]


@cache
def remove_outdated(source: str, folder: str) -> None:
    """Delete what was compiled from the same file under another key."""
    for path in Path(folder).glob(f"{Path(source).stem}.*.nb[ci]"):
        if key_of(source) not in path.name:
            path.unlink(missing_ok=True)


class _Source(NamedTuple):
    digest: bytes
    imported: list[str]


@cache
def _read(file: str) -> _Source:
    data, imported = Path(file).read_bytes(), []
    for module, names in _IMPORT.findall(f"\n{data.decode()}"):
        imported.append(found := _file_of(module))
        if found.endswith("__init__.py"):  # what is imported from a package may be a module
            imported += (_file_of(f"{module}.{name}") for name in re.findall(r"\w+", names))
    return _Source(hashlib.sha256(data).digest(), list(filter(None, imported)))


@cache
def _file_of(module: str) -> str:
    """Empty if there is none."""
    path = _ROOT / module.replace(".", "/")
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    return str(file) if file.is_file() else ""
