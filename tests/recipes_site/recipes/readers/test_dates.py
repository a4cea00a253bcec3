from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from recipes_site.recipes.readers.dates import parse_date
from recipes_site.recipes.readers.errors import BadRecordError


@pytest.mark.parametrize(
    "text",
    [
        *("2024-05-01", "2024/5/1", "2024.05.01", "20240501", "２０２４／０５／０１", "45413"),
        *("2024年5月1日", "2024年05月01日（水）", "令和6年5月1日 水曜日", "R6.5.1", "1714521600"),
        *("1 May 2024", "May 1st, 2024", "1-May-24", "Wednesday, May 1, 2024", "1714521600000"),
        *("2024-05-01T09:00:00+09:00", "2024-05-01 09:00:00 +0900", "2024/05/01 9:00 JST"),
        *("Wed, 01 May 2024 00:00:00 GMT", "Wed May 01 2024 09:00:00 GMT+0900 (日本標準時)"),
        *("April 30, 2024 8:00 PM EDT", "20240501000000", "2024-05-01 00:00:00 UTC"),
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_date(text, None, UTC) == datetime(2024, 5, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "order", "expected"),
    [
        ("31/01/2024", None, "2024-01-31"),
        ("1/31/2024 2:05 PM", None, "2024-01-31 14:05"),
        ("03.03.2024", None, "2024-03-03"),
        ("01/02/2024", "dmy", "2024-02-01"),
        ("01/02/2024", "mdy", "2024-01-02"),
        ("24/01/02", "ymd", "2024-01-02"),
        ("2024/01/02", "dmy", "2024-01-02"),
        ("令和元年5月2日 午後3時5分", None, "2019-05-02 15:05"),
        ("2024年5月2日 15時", None, "2024-05-02 15:00"),
        ("45413.5", None, "2024-05-01 12:00"),
    ],
)
def test_orders_and_times(text, order, expected):
    assert parse_date(text, order, UTC) == datetime.fromisoformat(expected).replace(tzinfo=UTC)


def test_the_zone_applies_only_to_times_without_one():
    tokyo = ZoneInfo("Asia/Tokyo")
    assert parse_date("2024-05-01 09:00", None, tokyo) == parse_date(
        "2024-05-01T00:00Z", None, tokyo
    )


@pytest.mark.parametrize("text", ["", " ", "0000-00-00 00:00:00"])
def test_blanks(text):
    assert parse_date(text, None, UTC) is None


@pytest.mark.parametrize("text", ["01/02/2024", "1.2.2024", "25/12/23", "1/2/2024 10:00"])
def test_an_ambiguous_date_is_refused_by_name(text):
    with pytest.raises(BadRecordError, match=f"'{text}' is ambiguous.*--date-order"):
        parse_date(text, None, UTC)


@pytest.mark.parametrize(
    "text",
    [
        "soon",
        "May 2024",
        "2024",
        "5/1",
        "10:30",
        "2024-02-30",
        "2024-31-01",
        "2024-05-01 9:00 XYZ",
        "9" * 70,
    ],
)
def test_nothing_is_guessed(text):
    with pytest.raises(BadRecordError, match="is not a date"):
        parse_date(text, None, UTC)
