from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from recipes_site.recipes.readers.dates import parse_date
from recipes_site.recipes.readers.errors import BadRecordError
from recipes_site.recipes.record import assign_ids

TOKYO = ZoneInfo("Asia/Tokyo")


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
    assert parse_date(text, None, UTC).moment == datetime(2024, 5, 1, tzinfo=UTC)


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
    assert parse_date(text, order, UTC).moment == datetime.fromisoformat(expected).replace(
        tzinfo=UTC
    )


def test_the_zone_applies_only_to_times_without_one():
    assert parse_date("2024-05-01 10:00", None, TOKYO) == parse_date(
        "2024-05-01T01:00Z", None, TOKYO
    )


@pytest.mark.parametrize(
    ("text", "zone", "moment", "precision"),
    [
        ("2024-05-01T10:00+09:00", None, "2024-05-01 01:00", "time"),
        ("2024-05-01 10:00", None, "2024-05-01 10:00", "local"),
        ("2024-05-01 10:00", TOKYO, "2024-05-01 01:00", "time"),
        ("2024-05-01", TOKYO, "2024-04-30 15:00", "day"),
        ("2024-05-01 00:00:00", None, "2024-05-01", "day"),
        ("2024-04-30T15:00:00Z", TOKYO, "2024-04-30 15:00", "day"),
        *(
            (month, None, "2015-06-01", "month")
            for month in (
                "2015-06",
                "2015年6月",
                "June 2015",
                "06/2015",
                "2015-06-00",
                "平成27年6月",
            )
        ),
        *((year, None, "2015-01-01", "year") for year in ("2015", "2015年", "2015-00-00")),
    ],
)
def test_precision(text, zone, moment, precision):
    expected = datetime.fromisoformat(moment).replace(tzinfo=UTC), precision
    assert parse_date(text, None, None, zone)[:2] == expected


def test_the_sites_zone_and_placeholders_leave_generated_ids_as_released(load, monkeypatch):
    monkeypatch.setenv("NIBAN_TIME_ZONE", "Asia/Tokyo")
    records = load("a.csv", "title,date\nSoup,2024-05-01 10:00\nSoup,1970-01-01\n").records
    assign_ids(records, {})
    assert [record.posted_at for record in records] == [datetime(2024, 5, 1, 1, tzinfo=UTC), None]
    assert [record.id for record in records] == ["460fd4467d34ed27-1", "74ea6a893b973833-1"]


@pytest.mark.parametrize(
    "text",
    [
        *("", " ", "0000-00-00 00:00:00", "0000/00/00", "1970-01-01", "1970-01-01 09:00:00"),
        *("1969-12-31T19:00:00-05:00", "9999-12-31", "9999-12-31T23:59:59-05:00", "1899-12-30"),
        *("1900/1/1", "1753-01-01", "2099-12-31", "2038-01-19 03:14:07", "infinity"),
    ],
)
def test_blanks_and_placeholders(text):
    assert parse_date(text, None, UTC).moment is None


@pytest.mark.parametrize("text", ["01/02/2024", "1.2.2024", "25/12/23", "1/2/2024 10:00"])
def test_an_ambiguous_date_is_refused_by_name(text):
    with pytest.raises(BadRecordError, match=f"'{text}' is ambiguous.*--date-order"):
        parse_date(text, None, UTC)


@pytest.mark.parametrize(
    "text",
    [
        "soon",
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
