"""What a user can tell the readers, and the command-line options that say it."""

import argparse
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from typing import Any, Literal
from zoneinfo import ZoneInfo

from recipes_site.errors import UserError
from recipes_site.recipes.record import FIELDS, OWN_FIELDS

DateOrder = Literal["dmy", "mdy", "ymd"]
MAPPABLE_FIELDS = tuple(name for name in FIELDS if name not in OWN_FIELDS)


def site_zone() -> tzinfo | None:
    """NIBAN_TIME_ZONE, which a scan heeds too, though it loads no settings."""
    name = os.environ.get("NIBAN_TIME_ZONE")
    try:
        return _parse_timezone(name) if name else None
    except argparse.ArgumentTypeError as error:
        raise UserError(f"NIBAN_TIME_ZONE: {error}") from None


@dataclass(frozen=True)
class ReadOptions:
    mapping: Mapping[str, str] = field(default_factory=dict)  # field -> column, or "" for none
    date_order: DateOrder | None = None
    timezone: tzinfo | None = None  # of the times that name none; by default the site's
    encoding: str | None = None  # detected unless given
    # Gets each table's column names, even if they cannot be used. Rows have only the known ones.
    on_header: Callable[[Sequence[str]], None] | None = None

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> "ReadOptions":
        """Build from `vars(namespace)`, or from the options of a management command."""
        return cls(
            dict(arguments["map"]),
            arguments["date_order"],
            arguments["timezone"],
            arguments["encoding"],
        )


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files")
    group.add_argument(
        "--map",
        action="append",
        default=[],
        type=parse_mapping,
        metavar="FIELD=COLUMN",
        help="read a field from a column of another name, such as title=Dish, "
        "or from none, such as status=; may be repeated",
    )
    group.add_argument(
        "--date-order", choices=["dmy", "mdy", "ymd"], help="how to read dates such as 01/02/2024"
    )
    group.add_argument(
        "--timezone",
        type=_parse_timezone,
        metavar="ZONE",
        help="the zone of times that name none, such as Asia/Tokyo (default: NIBAN_TIME_ZONE)",
    )
    group.add_argument(
        "--encoding",
        type=_parse_encoding,
        metavar="NAME",
        help="the encoding of text files, such as cp932 (default: detected)",
    )


def parse_mapping(text: str) -> tuple[str, str]:
    """Split FIELD=COLUMN."""
    name, equals, column = (part.strip() for part in text.partition("="))
    if name.lower() not in MAPPABLE_FIELDS or not equals:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not FIELD=COLUMN, where FIELD is one of {', '.join(MAPPABLE_FIELDS)}"
        )
    return name.lower(), column


def _parse_timezone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise argparse.ArgumentTypeError(f"{name!r} is not a zone such as Asia/Tokyo") from None


def _parse_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name!r} is not an encoding such as cp932") from None
    return name
