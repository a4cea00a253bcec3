"""A row of any format becomes a Record."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

from msgspec.structs import replace

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.columns import fold, mapped_names, number_in
from recipes_site.recipes.readers.dates import parse_date
from recipes_site.recipes.readers.doubts import Doubts
from recipes_site.recipes.readers.errors import BadRecordError, Message
from recipes_site.recipes.readers.inventory import listed
from recipes_site.recipes.readers.markers import Marker, is_flag, status_of
from recipes_site.recipes.readers.objects import ListReader
from recipes_site.recipes.readers.options import ReadOptions, site_zone
from recipes_site.recipes.readers.paths import is_nested, spread
from recipes_site.recipes.readers.shapes import Shape, shape_of
from recipes_site.recipes.readers.text import is_plain, outward, plain_lines, storable
from recipes_site.recipes.readers.values import ingredient_line, scalar, unwrapped
from recipes_site.recipes.record import LIST_FIELDS, PRECISIONS, Record

_KEPT_SHAPES = 1024
_SAMPLED_ROWS = 50
_TEXTS = ("title", "description", "author")
_UNREAD: dict[str, Any] = {
    "id": None,
    "author": "",
    "url": "",
    "description": "",
    "posted_at": None,
}


class Converter:
    """Converts the rows of one file, working out each set of keys once."""

    def __init__(self, options: ReadOptions) -> None:
        self.characters = 0  # in the records so far
        self.doubts = Doubts(options)
        self._options, self._inventory = options, options.inventory
        self._dating = options.date_order, options.timezone, site_zone()
        self._mapped = [name for each in options.mapping.values() for name in mapped_names(each)]
        self._lists = {field: ListReader(field) for field in (*LIST_FIELDS, "amounts", "units")}
        self._shapes: dict[tuple[str, ...], Shape] = {}
        self._noted: set[int] = set()  # the shapes that have had a row
        self._rows = 0

    def record(self, row: Any) -> Record:
        if isinstance(row, BadRecordError):
            raise row
        if not isinstance(row, dict):
            raise BadRecordError(Message("it is not an object with a title"))
        shape = self._shape(row)
        if shape.reshape:
            row = shape.reshape(row)
            shape = self._shape(row)
        if shape.may_nest and (nested := {name for name in row if is_nested(row[name])}):
            row = spread(row, nested, self._mapped)
            shape = self._shape(row)
        self._rows += 1
        if self._rows <= _SAMPLED_ROWS or id(shape) not in self._noted:
            self._note(row, shape)
        record, size = self._as_decoded(row, shape) or self._converted(row, shape)
        if not record.title:
            raise BadRecordError(_no_title(row, shape))
        self._check_sizes(record, size)
        if shape.markers:
            marks = ((name, marker, row[name]) for name, marker in shape.markers.items())
            if status := status_of(marks):
                record.status, record.missing = status, record.missing - {"status"}
        if record.id and record.id.startswith("drafts.") and "status" in record.missing:  # Sanity
            record.status, record.missing = "draft", record.missing - {"status"}
        for name in shape.columns.get("author", ()):
            if type(row[name]) is dict:
                self.doubts.note_account(name, row[name], read=shape.markers)
        for name in shape.permits:
            self.doubts.note_permit(name, row[name])
        self.doubts.note(record, {name: row[name] for name in shape.unused})
        self.characters += size
        return record

    def refusals(self, at_end: bool) -> Iterator[Message]:
        """Why the file cannot be used, as far as it has been read."""
        for field, column in self._options.mapping.items() if at_end and self._rows else ():
            used = self._inventory.fields.get("status" if field == "private" else field, ())
            stems = [name.rstrip("0123456789") for name in mapped_names(column)]
            if stems and not any(fold(name).startswith(tuple(stems)) for name in used):
                yield Message("it lacks the column %(name)r", "--map names it", name=column)
        if not self._options.lenient:
            yield from self.doubts.causes(at_end)

    def _shape(self, row: dict[str, Any]) -> Shape:
        if shape := self._shapes.get(keys := tuple(row)):
            return shape
        if len(self._shapes) == _KEPT_SHAPES:
            self._shapes.clear()
            self._noted.clear()
        return self._shapes.setdefault(keys, shape_of(keys, self._options))

    def _note(self, row: dict[str, Any], shape: Shape) -> None:
        self._noted.add(id(shape))
        self._inventory.meet(row)
        for field, names in shape.columns.items():
            if field not in ("published", "amounts", "units"):  # their values decide
                self._inventory.use(field, names)
        if shape.markers:
            self._inventory.use("status", shape.markers)

    def _check_sizes(self, record: Record, size: int) -> None:
        if size > limits.RECORD_CHARACTERS:
            raise BadRecordError(
                Message(
                    "its text is longer than the limit of %(limit)s characters",
                    limit=f"{limits.RECORD_CHARACTERS:,}",
                )
            )
        longest = limits.NAME_CHARACTERS
        if (
            len(record.id or "") > longest
            or len(record.author) > longest
            or len(record.source or "") > longest
        ):
            raise BadRecordError(
                Message(
                    "its id, author or source is longer than %(limit)s characters", limit=longest
                )
            )
        # An export must come back whole, though it be from before there was this limit.
        if len(record.title) > limits.TITLE_CHARACTERS and not (
            record.source or self._options.lenient
        ):
            raise BadRecordError(
                Message(
                    "its title is longer than %(limit)s characters", limit=limits.TITLE_CHARACTERS
                )
            )

    def _as_decoded(self, row: dict[str, Any], shape: Shape) -> tuple[Record, int] | None:
        """The record and its size, if its text is clean already. No Python runs for each string."""
        if shape.ready is None or shape.later:
            return None
        ready = row if len(shape.ready) == len(row) else {key: row[key] for key in shape.ready}
        record = Record(missing=shape.missing, **ready)
        try:
            texts = record.ingredients + record.directions + record.comments
            if not all(texts) or record.id == "":
                return None
            texts += (
                record.title,
                record.author,
                record.description,
                record.url,
                "" if record.id is None else record.id,
            )
            joined = "".join(texts)
        except TypeError:  # not strings, or not lists of them
            return None
        if not is_plain(joined) or list(map(str.strip, texts)) != texts:
            return None
        if "posted_at" in shape.columns:
            self._date(record, row[shape.columns["posted_at"][0]])
        return record, len(joined)

    def _converted(self, row: dict[str, Any], shape: Shape) -> tuple[Record, int]:
        cells = {field: row[names[0]] for field, names in shape.columns.items()}
        texts = {field: [_text(field, cells[field])] for field in _TEXTS if field in cells}
        texts |= {field: self._items(field, row, shape) for field in LIST_FIELDS if field in cells}
        record = Record(title="", missing=shape.missing)
        if "source" in cells:
            self._restore(record, texts, cells)
        else:
            record.id = _text("id", cells.get("id")).strip() or None
            record.url = _text("url", cells.get("url")).strip()
            _fill(record, texts)
        is_undated = "posted_at" not in cells and "posted_at" not in self._options.mapping
        if is_undated and "published" in cells and not is_flag(cells["published"]):
            self._inventory.use("posted_at", shape.columns["published"])
            cells["posted_at"], record.missing = cells["published"], record.missing - {"posted_at"}
        if "posted_at" in cells:
            self._date(record, cells["posted_at"])
        if (stated := cells.get("posted_precision")) in PRECISIONS:
            record.posted_precision = stated
        if record.id is None or "id" in shape.later:
            record.former = _former(record, shape, cells.get("author"))
        size = sum(len(text) for some in texts.values() for text in some) + len(record.url)
        return record, size

    def _restore(self, record: Record, texts: dict[str, list[str]], cells: dict[str, Any]) -> None:
        """niban's own export, whose text is taken as it is."""
        for field, some in texts.items():
            kept = [storable(text) for text in some if text]
            setattr(record, field, kept if field in LIST_FIELDS else "".join(kept))
        record.id = _text("id", cells.get("id")) or None
        record.url = _text("url", cells.get("url"))
        record.links = list(map(storable, ListReader("links").items(cells.get("links") or [])))
        record.source = _text("source", cells["source"]) or None
        record.edited_at = parse_date(scalar(cells.get("edited_at")), *self._dating).moment
        record.hidden = status_of([("", Marker("restricts"), cells.get("hidden"))]) == "private"

    def _date(self, record: Record, value: Any) -> None:
        moment, precision, written = parse_date(storable(scalar(value)), *self._dating)
        record.posted_at, record.posted_precision = moment, precision
        record.written_date = None if written == moment else written

    def _items(self, field: str, row: dict[str, Any], shape: Shape) -> list[str]:
        reader, found = self._lists[field], []
        for name in shape.columns[field]:
            items = reader.items(row[name])
            if field == "ingredients" and not shape.columns.keys().isdisjoint(("amounts", "units")):
                items = self._measured(items, row, shape, number_in(name))
            found += items
            if reader.unused:
                self._inventory.meet(
                    {f"{name}[].{key}": each for key, each in reader.unused.items()}
                )
                reader.unused.clear()
        return found

    def _measured(
        self, names: list[str], row: dict[str, Any], shape: Shape, number: int
    ) -> list[str]:
        """Join parallel lists, as "Quantity 1" to "Ingredient 1", if they are as long."""
        parts = []
        for field in ("amounts", "units"):
            columns = [name for name in shape.columns.get(field, ()) if number_in(name) == number]
            items = [item for name in columns for item in self._lists[field].items(row[name])]
            if len(items) == 1:
                names, items = _in_step(names, items[0])
            if is_paired := len(items) == len(names):
                self._inventory.use(field, columns)
            parts.append(items if is_paired else repeat(""))
        return list(map(ingredient_line, names, *parts))


def _in_step(names: list[str], cell: str) -> tuple[list[str], list[str]]:
    """The ingredients and the amounts or units of one cell, split alike if they hold several."""
    separator = next((each for each in ("\n", ", ", "、") if each in cell.strip()), "\n")
    items = cell.removesuffix("\n").split(separator)
    split = names[0].removesuffix("\n").split(separator) if len(names) == 1 else names
    if len(split) == len(items):
        return split, items
    return names, [] if any("\n" in each.strip() for each in (cell, *names)) else [cell]


def _text(field: str, value: Any) -> str:
    if field == "title" and isinstance(value := unwrapped(value), dict):
        value = value.get("rendered") or value.get("@value")  # from WordPress, or in JSON-LD
    return storable(scalar(value))


def _fill(record: Record, texts: dict[str, list[str]]) -> None:
    links: list[str] = []
    for field, some in texts.items():
        found = None if field in ("author", "comments") else links
        lines = [line for text in some for line in plain_lines(text, found)]
        separator = "\n" if field == "description" else " "
        setattr(record, field, lines if field in LIST_FIELDS else separator.join(lines))
    record.links = outward(links, record.url)


def _former(record: Record, shape: Shape, author: Any) -> Record | None:
    """Without what was under names that were unknown."""
    unread = {name: _UNREAD.get(name, []) for name in shape.later}
    if isinstance(author, dict) and "@id" in author:
        unread["author"] = ""
    if "posted_at" in unread:
        unread["written_date"] = None
    return replace(record, **unread) if unread and "title" not in unread else None


def _no_title(row: dict[str, Any], shape: Shape) -> Message:
    if "title" in shape.columns:
        return Message("it has no title")
    advice = "name its key with --map title=KEY"
    return Message("it has no title among %(names)s", advice, names=listed(row))
