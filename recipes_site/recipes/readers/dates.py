"""Dates in the usual spellings of English and Japanese."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache

from recipes_site.recipes.readers.errors import BadRecordError, Message
from recipes_site.recipes.readers.options import DateOrder

_NO_DATE = re.compile(r"|0|-|0000-00-00.*|0001-01-01.*")  # as databases write it
_EXCEL_EPOCH = datetime(1899, 12, 30)
_YEAR_BEFORE_ERA = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925}
_ZONE_HOURS = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "JST": 9, "BST": 1, "CET": 1, "CEST": 2},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_REWRITES = (
    (r"\(\D*\)|[月火水木金土日]曜日?", " "),  # a weekday, or the long name of a zone
    (r"(\d+)\s*年\s*(\d+)\s*月\s*(\d+)\s*日", r"\1/\2/\3 "),
    (r"(\d+)時(?:(\d+)分)?(?:(\d+)秒)?", lambda time: ":".join(time.groups("0"))),
    (r"午前\s*([\d:]+)", r"\1 AM"),
    (r"午後\s*([\d:]+)", r"\1 PM"),
    (r"(?:GMT|UTC)(?=[+-])", ""),  # dateutil would reverse the sign, as POSIX does
)
_LONGEST = 80


@lru_cache(maxsize=16384)
def parse_date(text: str, order: DateOrder | None, zone: tzinfo) -> datetime | None:
    """The moment in UTC, or None for a blank. `zone` is that of a time that names none."""
    spelled = unicodedata.normalize("NFKC", text[:_LONGEST]).strip()
    if _NO_DATE.fullmatch(spelled):
        return None
    try:
        moment = _parse(spelled, order)
        return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
    except BadRecordError:
        raise
    except (ValueError, ArithmeticError):
        cause = Message("%(text)r is not a date, such as 2024-05-01", text=spelled)
        raise BadRecordError(cause) from None


def _parse(text: str, order: DateOrder | None) -> datetime:
    if not text.replace(".", "").isdigit():
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86400))
    if re.fullmatch(r"\d{9,10}(\.\d+)?", text):
        return datetime.fromtimestamp(float(text), UTC)
    if re.fullmatch(r"\d{13}", text):
        return datetime.fromtimestamp(int(text) / 1000, UTC)

    western = re.sub(r"^(令和|平成|昭和|[RHS])\s*(\d+|元)", _western_year, text)
    for pattern, replacement in _REWRITES:
        western = re.sub(pattern, replacement, western)
    if re.match(r"\d{4}", western) or "年" in text:
        return _parse_in_order(western, "ymd")
    if not re.search(r"(?<![\d:])\d\d?[-/. ]\d\d?[-/. ]\d\d|^\d{6}", western):
        return _parse_in_order(western, "dmy")  # the month is a word
    orders: tuple[DateOrder, ...] = (order,) if order else ("dmy", "mdy", "ymd")
    readings = {_parse_in_order(western, each) for each in orders}
    if len(readings) > 1:
        advice = "give its order with --date-order dmy, mdy or ymd"
        raise BadRecordError(Message("the date %(text)r is ambiguous", advice, text=text))
    return readings.pop()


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
