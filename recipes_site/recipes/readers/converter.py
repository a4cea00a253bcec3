"""A row of any format becomes a Record."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from typing import Any

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.columns import fold, match_columns
from recipes_site.recipes.readers.dates import parse_date
from recipes_site.recipes.readers.errors import BadRecordError, Message
from recipes_site.recipes.readers.formats import mealie, schema_org, tandoor
from recipes_site.recipes.readers.options import ReadOptions, site_zone
from recipes_site.recipes.readers.text import is_plain, plain_lines, storable
from recipes_site.recipes.readers.values import ingredient_line, items, scalar
from recipes_site.recipes.record import FIELDS, LIST_FIELDS, PRECISIONS, Record

_STATUS_WORDS = {
    "published": "published publish public active live approved true yes 1 公開 公開中 公開済み",
    "draft": "draft autodraft pending future scheduled 下書き 下書 未公開",
    "private": "private hidden unpublished inactive archived deleted trash false no 0 非公開 削除",
}
_STATUSES = {word: status for status, words in _STATUS_WORDS.items() for word in words.split()}
_AS_DECODED = {"id", "title", "author", "description", "url", *LIST_FIELDS}
_KEPT_LAYOUTS = 1024


@dataclass(frozen=True, slots=True)
class _Layout:
    """What rows with the same keys have in common."""

    columns: dict[str, list[str]]
    missing: frozenset[str]
    # The keys that a Record can take as they are; None if any field goes by another name.
    ready: Set[str] | None
    reshape: Callable[[dict[str, Any]], dict[str, Any]] | None


class Converter:
    """Converts the rows of one file, working out each set of keys once."""

    def __init__(self, options: ReadOptions) -> None:
        self.characters = 0  # in the records so far
        self._options = options
        self._dating = options.date_order, options.timezone, site_zone()
        self._layouts: dict[tuple[str, ...], _Layout] = {}
        self._seen_columns: set[str] = set()
        self._seen_fields: set[str] = set()
        self._unknown_lists: dict[str, None] = {}

    def record(self, row: Any) -> Record:
        if isinstance(row, BadRecordError):
            raise row
        if not isinstance(row, dict):
            raise BadRecordError(Message("it is not an object with a title"))
        layout = self._layouts.get(tuple(row)) or self._layout(row)
        if layout.reshape:
            row = layout.reshape(row)
            layout = self._layouts.get(tuple(row)) or self._layout(row)
        record, size = self._as_decoded(row, layout) or self._converted(row, layout)
        if not record.title:
            raise BadRecordError(_no_title(row, layout))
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
        self.characters += size
        return record

    def absent_columns(self) -> list[str]:
        """The mapped columns that no row had."""
        columns = self._options.mapping.values() if self._layouts else ()
        return [column for column in columns if column and fold(column) not in self._seen_columns]

    def overlooked_lists(self) -> list[str]:
        """The keys of lists that were not read, if no row gave ingredients or directions."""
        found = self._options.mapping or self._seen_fields & {"ingredients", "directions"}
        return [] if found else list(self._unknown_lists)

    def _layout(self, row: dict[str, Any]) -> _Layout:
        columns = match_columns(row, self._options.mapping)
        self._seen_columns.update(fold(name) for names in columns.values() for name in names)
        self._seen_fields.update(columns)
        known = {name for names in columns.values() for name in names}
        lists = (name for name, value in row.items() if value and isinstance(value, list))
        self._unknown_lists.update(dict.fromkeys(name for name in lists if name not in known))
        if len(self._layouts) == _KEPT_LAYOUTS:
            self._layouts.clear()
        direct = "title" in columns and all(
            field in FIELDS and names == [field] for field, names in columns.items()
        )
        formats = (mealie, tandoor, schema_org)
        layout = self._layouts[tuple(row)] = _Layout(
            columns,
            missing=frozenset(FIELDS - columns.keys()),
            ready=columns.keys() & _AS_DECODED if direct else None,
            reshape=next((each.reshape for each in formats if each.has_keys(row.keys())), None),
        )
        return layout

    def _as_decoded(self, row: dict[str, Any], layout: _Layout) -> tuple[Record, int] | None:
        """The record and its size, if its text is clean already. No Python runs for each string."""
        if layout.ready is None:
            return None
        ready = row if len(layout.ready) == len(row) else {key: row[key] for key in layout.ready}
        record = Record(missing=layout.missing, **ready)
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
        if ready is not row:
            for field in layout.columns.keys() - ready.keys():
                for name, value in self._values(field, field, row[field], own=False).items():
                    setattr(record, name, value)
        return record, len(joined)

    def _converted(self, row: dict[str, Any], layout: _Layout) -> tuple[Record, int]:
        own = "source" in layout.columns
        values: dict[str, Any] = {"title": ""}
        lists: dict[str, list[str]] = {}
        missing = layout.missing
        for field, names in layout.columns.items():
            name = names[0]
            if field in LIST_FIELDS or field == "amounts":
                lists[field] = [item for name in names for item in items(row[name])]
            elif field == "published":
                meant = "status" if fold(scalar(row[name])) in _STATUSES else "posted_at"
                if meant in missing and meant not in self._options.mapping:
                    values |= self._values(meant, name, row[name], own)
                    missing -= {meant}
            else:
                values |= self._values(field, name, row[name], own)
        if stated := values.pop("stated_precision", None):
            values["posted_precision"] = stated
        if (amounts := lists.pop("amounts", None)) and "ingredients" in lists:
            lists["ingredients"] = _with_amounts(lists["ingredients"], amounts)
        for field, texts in lists.items():
            if own:
                values[field] = [storable(text) for text in texts if text]
            else:
                values[field] = [line for text in texts for line in plain_lines(text)]
        size = sum(
            len("".join(value)) for value in values.values() if isinstance(value, str | list)
        )
        return Record(missing=missing, **values), size

    def _values(self, field: str, column: str, value: Any, own: bool) -> dict[str, Any]:
        if field == "posted_at":
            moment, precision, written = parse_date(storable(scalar(value)), *self._dating)
            written = None if written == moment else written
            return {"posted_at": moment, "posted_precision": precision, "written_date": written}
        if field == "posted_precision":
            return {"stated_precision": value if value in PRECISIONS else None}
        return {field: self._value(field, column, value, own)}

    def _value(self, field: str, column: str, value: Any, own: bool) -> Any:
        if field == "title" and isinstance(value, dict):  # from WordPress, or in JSON-LD
            value = value.get("rendered") or value.get("@value")
        text = storable(scalar(value))
        match field:
            case "edited_at":
                return parse_date(text, *self._dating).moment
            case "status":
                return _status(column, text)
            case "id" | "source":
                return (text if own else text.strip()) or None
            case _ if own:
                return text
            case "url":
                return text.strip()
            case "description":
                return "\n".join(plain_lines(text))
            case _:
                return " ".join(plain_lines(text))


def _no_title(row: dict[str, Any], layout: _Layout) -> Message:
    if "title" in layout.columns:
        return Message("it has no title")
    advice = "name its key with --map title=KEY"
    return Message("it has no title among %(names)s", advice, names=list(row)[:20])


def _status(column: str, text: str) -> str:
    word = fold(text) or "published"
    if word not in _STATUSES:
        raise BadRecordError(
            Message(
                "%(column)s is %(text)r, not published, draft or private",
                "--map status= ignores it",
                column=column,
                text=text[:40],
            )
        )
    return _STATUSES[word]


def _with_amounts(names: list[str], amounts: list[str]) -> list[str]:
    """Join two parallel lists. Lists of different lengths cannot be paired."""
    if len(names) == len(amounts) == 1:  # two cells of lines
        names, amounts = names[0].splitlines(), amounts[0].splitlines()
    if len(names) != len(amounts):
        return names
    return list(map(ingredient_line, names, amounts))
