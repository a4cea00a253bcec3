"""JSON Lines: one recipe a line."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.errors import BadRecordError, Message
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.formats import schema_org
from recipes_site.recipes.readers.joining.dumps import of_tables
from recipes_site.recipes.readers.text import storable

_TOO_LONG = "\0too long"


def rows(file: File) -> Iterator[Row]:
    return of_tables(file, _values(file))


def _values(file: File) -> Iterator[Row]:
    decode, prefix = msgspec.json.Decoder().decode, f"{file.name}, line "
    encoding = file.options.encoding or json.detect_encoding(file.head)
    for number, line in enumerate(file.lines(encoding, _TOO_LONG), 1):
        if line.isspace() or not line:
            continue
        try:
            value = decode(line)
        except (ValueError, RecursionError):
            value = _decode_leniently(line)
        if type(value) is dict and "@graph" in value:
            yield from ((f"{prefix}{number}", found) for found in schema_org.recipes_in(value))
        else:
            yield f"{prefix}{number}", value


def _decode_leniently(line: str) -> Any:
    """Accept what Python and JavaScript write beyond the standard: NaN, and half an emoji."""
    if line is _TOO_LONG:
        return BadRecordError(limits.RECORD_TOO_LARGE)
    try:
        return json.loads(storable(line).strip().removesuffix(","), strict=False)
    except BadRecordError as error:
        return error
    except RecursionError:
        return BadRecordError(limits.NESTED_TOO_DEEP)
    except json.JSONDecodeError as error:
        detail = f"{error.msg}: column {error.colno}"
        return BadRecordError(Message("the JSON is not valid (%(error)s)", error=detail))
    except ValueError:
        return BadRecordError(Message("it has a number with too many digits"))
