"""Dates in the usual spellings of English and Japanese."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

from recipes_site.recipes.readers.errors import BadRecordError, Message
from recipes_site.recipes.readers.options import DateOrder
from recipes_site.recipes.record import Precision

_NO_DATE = re.compile(r"|-1?|[0\W]+|0000\W00\W00.*|0001-01-01.*|-0001-11-30.*|-?infinity")
# What programs store for "no date": the days that they count from, and the last of Unix time.
_EPOCHS = (
    *(datetime(year, 1, 1) for year in (1601, 1753, 1900, 1904, 1970, 1980)),
    *(datetime(1901, 12, 13), datetime(2038, 1, 19)),
)
_YEARS = range(1600, 2099)
_EXCEL_EPOCH = datetime(1899, 12, 30)
_YEAR_BEFORE_ERA = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925}
_ZONE_HOURS = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "JST": 9, "BST": 1, "CET": 1, "CEST": 2},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_REWRITES = (
    (r"\(\D*\)|[月火水木金土日]曜日?", " "),  # a weekday, or the long name of a zone
    (r"(\d+)\s*年\s*(\d+)\s*月\s*(\d+)\s*日", r"\1/\2/\3 "),
    (r"^(\d{4})\s*年\s*(\d+)\s*月$", r"\1/\2"),
    (r"^(\d{4})\s*年$", r"\1"),
    (r"(\d+)時(?:(\d+)分)?(?:(\d+)秒)?", lambda clock: ":".join(clock.groups("0"))),
    (r"午前\s*([\d:]+)", r"\1 AM"),
    (r"午後\s*([\d:]+)", r"\1 PM"),
    (r"(?:GMT|UTC)(?=[+-])", ""),  # dateutil would reverse the sign, as POSIX does
)
_LONGEST = 80


class Date(NamedTuple):
    moment: datetime | None  # in UTC
    precision: Precision = "time"
    written: datetime | None = None  # for `Record.written_date`


@lru_cache(maxsize=16384)
def parse_date(
    text: str, order: DateOrder | None, zone: tzinfo | None, site_zone: tzinfo | None = None
) -> Date:
    """A blank or a placeholder has no moment. A time that names no zone is in the first given."""
    spelled = unicodedata.normalize("NFKC", text[:_LONGEST]).strip()
    if _NO_DATE.fullmatch(spelled):
        return Date(None)
    try:
        moment, precision = _parse(spelled, order)
        written = moment.replace(tzinfo=moment.tzinfo or zone or UTC)
        if _is_placeholder(moment.replace(tzinfo=None)):
            with suppress(OverflowError):
                return Date(None, written=written.astimezone(UTC))
            return Date(None)
        known = zone or site_zone
        placed = moment.replace(tzinfo=moment.tzinfo or known or UTC)
        precision = precision or _precision(moment, known)
        return Date(placed.astimezone(UTC), precision, written.astimezone(UTC))
    except BadRecordError:
        raise
    except (ValueError, ArithmeticError):
        cause = Message("%(text)r is not a date, such as 2024-05-01", text=spelled)
        raise BadRecordError(cause) from None


def _is_placeholder(moment: datetime) -> bool:
    return moment.year not in _YEARS or (
        not 1981 <= moment.year <= 2037 and any(abs(moment - day).days <= 2 for day in _EPOCHS)
    )


def _precision(moment: datetime, zone: tzinfo | None) -> Precision:
    """Spreadsheets and databases give a bare date the time 00:00, and may move that to UTC."""
    at_site = moment.astimezone(zone) if moment.tzinfo and zone else moment
    if time.min in (moment.time(), at_site.time()):
        return "day"
    return "time" if moment.tzinfo or zone else "local"


def _parse(text: str, order: DateOrder | None) -> tuple[datetime, Precision | None]:
    """The moment, and its precision if that is less than a day."""
    if not text.replace(".", "").isdigit():
        with suppress(ValueError):
            return datetime.fromisoformat(text), None
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86400)), None
    if re.fullmatch(r"\d{9,10}(\.\d+)?", text):
        return datetime.fromtimestamp(float(text), UTC), None
    if re.fullmatch(r"\d{13}", text):
        return datetime.fromtimestamp(int(text) / 1000, UTC), None

    western = re.sub(r"^(令和|平成|昭和|[RHS])\s*(\d+|元)", _western_year, text)
    for pattern, replacement in _REWRITES:
        western = re.sub(pattern, replacement, western)
    if part := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/]00[ 0:]*)?)?", western):
        month = int(part[2] or 0)
        return datetime(int(part[1]), month or 1, 1), "month" if month else "year"
    if re.fullmatch(r"(?:[A-Za-z]{3,9}\.?,? |\d\d?[-/.])\d{4}", western):
        return _parse_in_order(f"1 {re.sub('[-/.]', ' ', western)}", "dmy"), "month"
    if re.match(r"\d{4}", western) or "年" in text:
        return _parse_in_order(western, "ymd"), None
    if not re.search(r"(?<![\d:])\d\d?[-/. ]\d\d?[-/. ]\d\d|^\d{6}", western):
        return _parse_in_order(western, "dmy"), None  # the month is a word
    orders: tuple[DateOrder, ...] = (order,) if order else ("dmy", "mdy", "ymd")
    readings = {_parse_in_order(western, each) for each in orders}
    if len(readings) > 1:
        advice = "give its order with --date-order dmy, mdy or ymd"
        raise BadRecordError(Message("the date %(text)r is ambiguous", advice, text=text))
    return readings.pop(), None


def _parse_in_order(text: str, order: DateOrder) -> datetime:
    from dateutil import parser

    # The parser fills a gap from its default, so a date is whole if two defaults agree.
    first, second = (
        parser.parse(
            text, default=day, dayfirst=order == "dmy", yearfirst=order == "ymd", tzinfos=_offset
        )
        for day in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if first != second:
        raise ValueError(text)
    return first


def _offset(name: str | None, seconds: int | None) -> int | None:
    if seconds is not None or not name:
        return seconds
    if name not in _ZONE_HOURS:
        raise ValueError(name)
    return _ZONE_HOURS[name] * 3600


def _western_year(era: re.Match[str]) -> str:
    return str(_YEAR_BEFORE_ERA[era[1]] + (1 if era[2] == "元" else int(era[2])))
