"""A file of recipes, snippets, lines of text or a sparse matrix becomes a corpus."""

import gzip
import re
import shutil
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from clustering.matrix_files import Chunk, MatrixFile
from recipes_site.errors import UserError
from recipes_site.lab.engine.corpus import CorpusBuilder
from recipes_site.recipes.readers import ReadOptions, Rejection, UnreadableFileError, read
from recipes_site.recipes.readers.columns import fold, match_columns
from recipes_site.recipes.readers.containers import Walk
from recipes_site.recipes.readers.converter import Converter
from recipes_site.recipes.readers.errors import BadRecordError, UnknownFormatError
from recipes_site.recipes.readers.files import Allowance, File
from recipes_site.recipes.readers.formats import BY_SUFFIX, delimited, table
from recipes_site.recipes.readers.text import storable
from recipes_site.recipes.record import Record, assign_ids

FORMATS = ("recipes", "snippets", "lines", "matrix")
# Clustering has no use for these fields, so a date that cannot be read need not cost a document.
IGNORED_FIELDS = {"status": "", "posted_at": ""}

_OTHER_FORMATS = "A matrix needs tabs and no quotes, and plain text needs --format lines."
_PACKED = (b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0")
_STRUCTURED = re.compile(
    r'\s*(\[\s*[{\]]|\{\s*"|<)|.*?^(MMMMM|-----).{0,80}Meal-Master', re.S | re.M
)
_SNIPPET_KEY = re.compile(r'"snippet"\s*:', re.I)
_CLUTO_HEADER = re.compile(r"\d+ +\d+ +\d+")
_BAYON_LINE = re.compile(r"[^\t]+(\t[^\t]+\t *[-+.\d][-+.,\deE ]*)+")
_CELL_END = re.compile(f"[{delimited.SEPARATORS}]")

Found = Iterator[tuple[str, Record | str]]  # a place, and its record or why it has none


def read_file(
    builder: CorpusBuilder,
    path: Path,
    options: ReadOptions,
    reject: Callable[[Rejection], object],
    *,
    name: str = "",
    form: str = "",
) -> None:
    """Add the documents to `builder`. `name` stands for the path, and `form` is one of FORMATS."""
    name = name or ("standard input" if str(path) == "-" else str(path))
    with TemporaryDirectory(prefix="niban-") as folder:
        path = _rereadable(path, Path(folder, "input"))
        form = form or _guess_format(path, name, options)
        if form == "matrix":
            matrix = MatrixFile(_as_utf8(path, name, options, Path(folder, "matrix")))
            builder.add_matrix(_chunks(matrix, name), matrix.columns)
        else:
            reader = {"recipes": _recipes, "snippets": _snippets, "lines": _lines}[form]
            try:
                builder.add_records(_accepted(reader(path, name, options), reject))
            except UnknownFormatError as error:
                raise UserError(f"{error}. {_OTHER_FORMATS}") from error


def _rereadable(path: Path, copy: Path) -> Path:
    """A pipe gives its bytes only once, and guessing the format takes the first of them."""
    is_stdin = str(path) == "-"
    if not is_stdin and (path.is_file() or path.is_dir()):
        return path
    source = sys.stdin.fileno() if is_stdin else path
    with open(source, "rb", closefd=not is_stdin) as pipe, copy.open("wb") as file:
        shutil.copyfileobj(pipe, file)
    return copy


@contextmanager
def _opened(path: Path, name: str, options: ReadOptions) -> Iterator[File]:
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


def _guess_format(path: Path, name: str, options: ReadOptions) -> str:
    if path.is_dir():
        return "recipes"
    with _opened(path, name, options) as file:
        if file.head.startswith(_PACKED):
            return "recipes"
        head = file.head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
        if _STRUCTURED.match(head):
            return "snippets" if _SNIPPET_KEY.search(head) else "recipes"
        head = delimited.head_text(file, file.encoding()).removeprefix("\ufeff")
    top = list(filter(None, map(str.strip, head.split("\n"))))[: table.HEADER_ROWS]
    is_row = [bool(_BAYON_LINE.fullmatch(line)) for line in top]
    if top and (is_row[0] or _CLUTO_HEADER.fullmatch(top[0])):
        return "matrix"
    cells = list(map(_CELL_END.split, top))
    header, n_fields = table.find_header(cells, options.mapping)
    if n_fields and "snippet" in map(fold, cells[header]):
        return "snippets"
    if n_fields < 2 and 2 * sum(is_row) > len(top):
        return "matrix"
    is_text = "\0" not in head and file.suffix not in BY_SUFFIX
    return "lines" if is_text and n_fields < 2 else "recipes"


def _recipes(path: Path, name: str, options: ReadOptions) -> Found:
    for batch in read(path, options, name=name):
        yield from ((rejection.place, rejection.cause) for rejection in batch.rejections)
        yield from zip(batch.places, batch.records, strict=True)


def _snippets(path: Path, name: str, options: ReadOptions) -> Found:
    """As recipes, except that an excerpt needs no title, and dates and states mean nothing."""
    mapping = {"description": "snippet", **IGNORED_FIELDS, **options.mapping}
    options = replace(options, mapping=mapping)
    converter = Converter(options)
    for place, row in Walk(path, name, options).rows():
        if isinstance(row, dict):
            columns = match_columns(row, mapping)
            title = columns.get("title", [mapping.get("title", "title")])[0]
            if "description" in columns and not str(row.get(title) or "").strip():
                row[title] = row.pop(columns["description"][0])
        try:
            yield place, converter.record(row)
        except BadRecordError as error:
            yield place, str(error)


def _lines(path: Path, name: str, options: ReadOptions) -> Found:
    with _opened(path, name, options) as file:
        for number, line in enumerate(file.lines(file.encoding()), 1):
            try:
                if text := storable(line).strip():
                    yield f"{name}, line {number}", Record(id=str(number), title=text)
            except BadRecordError as error:
                yield f"{name}, line {number}", str(error)


def _accepted(found: Found, reject: Callable[[Rejection], object]) -> Iterator[Record]:
    contents = Counter[str]()
    for place, record in found:
        if isinstance(record, str):
            reject(Rejection(place, record))
        else:
            assign_ids([record], contents)
            yield record


def _as_utf8(path: Path, name: str, options: ReadOptions, copy: Path) -> Path:
    with _opened(path, name, options) as file:
        encoding = file.encoding()
        if file.depth == 0 and encoding.lower().startswith("utf-8"):
            return path
        with copy.open("w", encoding="utf-8", newline="") as text:
            text.writelines(file.lines(encoding))
    return copy


def _chunks(matrix: MatrixFile, name: str) -> Iterator[Chunk]:
    try:
        yield from matrix
    except ValueError as error:
        raise UserError(str(error).replace(str(matrix.path), name, 1)) from error
