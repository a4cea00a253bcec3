"""Recipes as JSON Lines, CSV or JSON-LD. Importing any of the three restores every field."""

import csv
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from operator import attrgetter
from typing import Any, TextIO

import msgspec

from recipes_site.recipes.models import Recipe
from recipes_site.recipes.record import FIELDS, OWN_FIELDS, Record
from recipes_site.recipes.selectors import recipes_in_import_order
from recipes_site.spreadsheets import BYTE_ORDER_MARK, inert_cell

_USUAL, _OWN = [name for name in FIELDS if name not in OWN_FIELDS], (*OWN_FIELDS, "hidden")
# The readers know niban's own exports by these names, and take their text verbatim.
KEYS = (*_USUAL, *(f"niban_{name}" for name in _OWN))
_values = attrgetter(*_USUAL, *_OWN)


def exported_records() -> Iterator[Record]:
    """Every recipe, in import order, saying whether moderators hid it."""
    for batch in recipes_in_import_order():
        of_batch = Recipe.objects.filter(pk__range=(batch[0].pk, batch[-1].pk))
        states = {row[0]: row[1:] for row in of_batch.values_list("pk", "hidden", "content_at")}
        for pk, record in batch:
            record.hidden, content_at = states.get(pk, (False, record.edited_at))
            # Earlier texts are not exported, so an edit that cost it no age must not count as one.
            record.edited_at = None if content_at == record.posted_at else content_at
            yield record


def write_json_lines(records: Iterable[Record], output: TextIO) -> None:
    for record in records:
        output.write(_json(dict(zip(KEYS, _values(record), strict=True))) + "\n")


def write_csv(records: Iterable[Record], output: TextIO) -> None:
    output.write(BYTE_ORDER_MARK)
    writer = csv.writer(output)
    writer.writerow(KEYS)
    writer.writerows(map(_cell, _values(record)) for record in records)


def write_json_ld(records: Iterable[Record], output: TextIO) -> None:
    output.write('{"@context":"https://schema.org","@graph":[')
    for number, record in enumerate(records):
        output.write(("," if number else "") + "\n" + _json(schema_org(record)))
    output.write("\n]}\n")


WRITERS: dict[str, Callable[[Iterable[Record], TextIO], None]] = {
    "jsonl": write_json_lines,
    "csv": write_csv,
    "jsonld": write_json_ld,
}


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _cell(value: str | list[str] | datetime | bool | None) -> str:
    if isinstance(value, list | bool):
        return _json(value)
    return value.isoformat() if isinstance(value, datetime) else inert_cell(value or "")


def schema_org(record: Record) -> dict[str, Any]:
    return {
        "@type": "Recipe",
        "identifier": record.id,
        "name": record.title,
        "recipeIngredient": record.ingredients,
        "recipeInstructions": [{"@type": "HowToStep", "text": text} for text in record.directions],
        "comment": [{"@type": "Comment", "text": text} for text in record.comments],
        "description": record.description,
        "url": record.url,
        "author": {"@type": "Person", "name": record.author} if record.author else None,
        "datePublished": record.posted_at,
        "creativeWorkStatus": record.status,
        "niban_links": record.links,
        "niban_posted_precision": record.posted_precision,
        "niban_source": record.source,
        "niban_edited_at": record.edited_at,
        "niban_hidden": record.hidden,
    }
