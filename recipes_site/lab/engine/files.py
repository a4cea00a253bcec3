"""A file of recipes, snippets, lines of text or a sparse matrix becomes a corpus."""

import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from clustering.matrix_files import Chunk, MatrixFile
from recipes_site.errors import UserError
from recipes_site.lab.engine.corpus import CorpusBuilder
from recipes_site.lab.engine.formats import column_names, guess_format, text_mapping
from recipes_site.recipes.readers import ReadOptions, Rejection, read
from recipes_site.recipes.readers.columns import match_columns
from recipes_site.recipes.readers.containers import Walk, files_under
from recipes_site.recipes.readers.converter import Converter
from recipes_site.recipes.readers.errors import BadRecordError
from recipes_site.recipes.readers.opening import opened
from recipes_site.recipes.readers.text import storable
from recipes_site.recipes.record import Record, assign_ids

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
        form = form or guess_format(path, name, options)
        if form == "matrix":
            matrix = MatrixFile(_as_utf8(path, name, options, Path(folder, "matrix")))
            builder.add_matrix(_chunks(matrix, name), matrix.columns)
        else:
            plain = _text_files if path.is_dir() else _lines
            reader = {"recipes": _recipes, "snippets": _snippets, "lines": plain}[form]
            builder.add_records(_accepted(reader(path, name, options), reject))


def _rereadable(path: Path, copy: Path) -> Path:
    """A pipe gives its bytes only once, and guessing the format takes the first of them."""
    is_stdin = str(path) == "-"
    if not is_stdin and (path.is_file() or path.is_dir()):
        return path
    source = sys.stdin.fileno() if is_stdin else path
    with open(source, "rb", closefd=not is_stdin) as pipe, copy.open("wb") as file:
        shutil.copyfileobj(pipe, file)
    return copy


def _recipes(path: Path, name: str, options: ReadOptions) -> Found:
    for batch in read(path, options, name=name):
        yield from ((rejection.place, rejection.cause) for rejection in batch.rejections)
        yield from zip(batch.places, batch.records, strict=True)


def _snippets(path: Path, name: str, options: ReadOptions) -> Found:
    """As recipes, except that an excerpt needs no title, and dates and states mean nothing."""
    mapping = text_mapping(column_names(path, name, options), options)
    options = replace(options, mapping=mapping, lenient=True)
    converter = Converter(options)
    for number, (place, row) in enumerate(Walk(path, name, options).rows(), 1):
        if isinstance(row, str):
            row = {"title": row}
        elif isinstance(row, dict):
            columns = match_columns(row, mapping)
            title = columns.get("title", [mapping.get("title", "title")])[0]
            if "description" in columns and not str(row.get(title) or "").strip():
                row[title] = row.pop(columns["description"][0])
        try:
            record = converter.record(row)
        except BadRecordError as error:
            yield place, error.cause
        else:
            record.id = record.id or str(number)
            yield place, record


def _lines(path: Path, name: str, options: ReadOptions) -> Found:
    with opened(path, name, options) as file:
        for number, line in enumerate(file.lines(file.encoding()), 1):
            try:
                if text := storable(line).strip():
                    yield f"{name}, line {number}", Record(id=str(number), title=text)
            except BadRecordError as error:
                yield f"{name}, line {number}", error.cause


def _text_files(folder: Path, name: str, options: ReadOptions) -> Found:
    """Each file is a document, whose first line is its title."""
    for member in files_under(folder):
        if not member.lower().endswith(".txt"):
            continue
        lines = []
        for place, line in _lines(folder / member, f"{name}/{member}", options):
            if isinstance(line, str):
                yield place, line
            else:
                lines.append(line.title)
        if lines:
            yield member, Record(id=member, title=lines[0], description="\n".join(lines[1:]))


def _accepted(found: Found, reject: Callable[[Rejection], object]) -> Iterator[Record]:
    contents = Counter[str]()
    for place, record in found:
        if isinstance(record, str):
            reject(Rejection(place, record))
        else:
            assign_ids([record], contents)
            yield record


def _as_utf8(path: Path, name: str, options: ReadOptions, copy: Path) -> Path:
    with opened(path, name, options) as file:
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
