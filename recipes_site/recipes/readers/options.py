"""What a user can tell the readers, and the command-line options that say it."""

import argparse
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import accumulate
from typing import Any, Literal
from zoneinfo import ZoneInfo

from recipes_site.errors import UserError
from recipes_site.recipes.readers.columns import SERIES_FIELDS, fold
from recipes_site.recipes.readers.inventory import Inventory
from recipes_site.recipes.record import FIELDS, OWN_FIELDS

DateOrder = Literal["dmy", "mdy", "ymd"]
MARKER_FIELDS = ("status", "private")
MAPPABLE_FIELDS = (*(n for n in FIELDS if n not in OWN_FIELDS), "private", "amounts", "units")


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
    ignored: Sequence[str] = ()  # columns, keys and sheets to leave unread
    # For texts that are not recipes to store: nothing unused is refused, and a title may be long.
    lenient: bool = False
    inventory: Inventory = field(default_factory=Inventory, compare=False)  # the readers fill it

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> "ReadOptions":
        """Build from `vars(namespace)`, or from the options of a management command."""
        mapping: dict[str, str] = {}
        for name, column in arguments["map"]:
            adds = column and mapping.get(name) and name in (*SERIES_FIELDS, *MARKER_FIELDS)
            mapping[name] = f"{mapping[name]},{column}" if adds else column
        return cls(
            mapping,
            arguments["date_order"],
            arguments["timezone"],
            arguments["encoding"],
            tuple(arguments["ignore"]),
        )

    def ignores(self, name: str) -> bool:
        """An ignored object takes its keys with it."""
        if not self.ignored:
            return False
        paths = accumulate(map(fold, name.split(".")))
        return not set(map(fold, self.ignored)).isdisjoint(paths)


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files")
    group.add_argument(
        "--map",
        action="append",
        default=[],
        type=parse_mapping,
        metavar="FIELD=COLUMN",
        help="read a field from a column of another name, such as title=Dish, from a nested key "
        "(title=data.label), a series (ingredients=Ing) or none (status=); may be repeated",
    )
    group.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="COLUMN",
        help="leave a column, key or sheet unread, whatever it looks like; may be repeated",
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
