import csv
import io
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from recipes_site.recipes.readers import UnreadableFileError

SOUP = {"title": "Soup", "ingredients": "1 leek\n1 egg", "directions": "Boil."}
NOT_PUBLIC = [
    *({name: True} for name in ("private", "is_private", "isDraft", "IS_HIDDEN", "del_flg")),
    *({name: 1} for name in ("非公開", "下書きフラグ", "削除フラグ", "in_trash", "Members Only")),
    *({name: False} for name in ("public", "Is Published", "isVisible", "active", "公開フラグ")),
    *({name: "draft"} for name in ("State", "post_status", "recipeStatus", "publication_state")),
    *({name: "2024-06-01"} for name in ("deleted_at", "Archived On", "削除日時")),
    *({name: 0} for name in ("display", "is_open", "disp_flg")),
    *({name: 1} for name in ("is_spam", "退会")),
    {"privacy": "private"},
    {"公開範囲": "自分のみ"},
    {"非公開": "○"},
    {"post_password": "swordfish"},
    {"status": "published", "visibility": "private"},
    {"is_private": "t", "status": "published", "is_public": "true"},
]


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_xlsx(rows, sheet="Sheet"):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.title = sheet
    for cells in [list(rows[0]), *(list(row.values()) for row in rows)]:
        book.active.append(cells)
    book.save(file)
    return file.getvalue()


def as_parquet(rows):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file)
    return file.getvalue()


def statuses(batch):
    assert batch.rejections == []
    return [record.status for record in batch.records]


@pytest.mark.parametrize("marks", NOT_PUBLIC, ids=str)
def test_a_marker_holds_in_every_format(load, marks):
    rows = [SOUP | marks, SOUP]
    files = {"a.csv": as_csv, "a.json": json.dumps, "a.xlsx": as_xlsx, "a.parquet": as_parquet}
    for name, write in files.items():
        marked, unmarked = statuses(load(name, write(rows)))
        assert (marked != "published", unmarked) == (True, "published"), name


@pytest.mark.parametrize(
    "document",
    [
        SOUP | {"settings": {"public": False}},
        SOUP | {"meta": '{"flags": {"draft": true}}'},
        SOUP | {"visibility": {"public": False}},
        SOUP | {"status": {"name": "draft"}},
        SOUP | {"deletedAt": {"$date": {"$numberLong": "1714550400000"}}},
        SOUP | {"parent": {"post_status": "draft"}},
        {"private": True, "recipe": SOUP},
        {"post": SOUP, "private": True},
        {"drafts": [SOUP]},
        SOUP | {"_id": "drafts.soup"},
        {"hits": {"hits": [{"_id": "1", "_source": SOUP | {"hidden": True}}]}},
        [{"model": "a.recipe", "pk": 1, "fields": SOUP | {"is_public": False}}],
        {"@type": "Recipe", **SOUP, "creativeWorkStatus": "Draft"},
    ],
    ids=str,
)
def test_nested_markers(load, document):
    assert statuses(load("a.json", json.dumps(document))) in (["draft"], ["private"])


def test_a_sheet_of_drafts(load):
    assert statuses(load("a.xlsx", as_xlsx([SOUP], sheet="下書き"))) == ["draft"]


@pytest.mark.parametrize(
    "marks",
    [
        *({"deleted_at": blank} for blank in (None, "", "0000-00-00 00:00:00", 0)),
        {"private": "no", "public": "Y", "is_draft": 0.0},
        {"active": "10 minutes", "inactive": "1 hour"},
        {"comment_status": "closed", "private_notes": "Less salt", "first_published": "2020-01-01"},
        {"image": {"hidden": True}, "comments": [{"text": "Spam", "deleted": True}]},
    ],
    ids=str,
)
def test_what_hides_nothing(load, marks):
    assert statuses(load("a.json", json.dumps(SOUP | marks))) == ["published"]


@pytest.mark.parametrize("blank", ["", " ", None])
def test_a_blank_marker_leaves_the_stored_status(load, blank):
    [record] = load("a.json", json.dumps(SOUP | {"status": blank})).records
    assert "status" in record.missing


@pytest.mark.parametrize(
    "marks",
    [{"hide_from_search": 1}, {"access_level": 2}, {"mode": "private"}, {"acl": {"public": False}}],
    ids=str,
)
def test_a_lookalike_is_refused_until_it_is_waived(load, marks):
    [name] = marks
    with pytest.raises(UnreadableFileError, match=f"'{name}.* not public.*--ignore"):
        load("a.json", json.dumps(SOUP | marks))
    assert statuses(load("a.json", json.dumps(SOUP | marks), ignored=[name])) == ["published"]


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("公開", "料理名,公開\n汁,○\n煮物,\n"),
        ("published_at", "title,published_at,created_at\nA,2024-05-02,2024-05-01\nB,,2024-05-01\n"),
    ],
)
def test_a_blank_that_may_be_a_no_waits_for_a_choice(load, name, table):
    with pytest.raises(UnreadableFileError, match=f"'{name}' is blank for some"):
        load("a.csv", table)
    shown, other = statuses(load("a.csv", table, mapping={"status": name}))
    assert shown == "published" != other
    assert statuses(load("a.csv", table, ignored=[name])) == ["published"] * 2


@pytest.mark.parametrize(("field", "name"), [("status", "hide_from_search"), ("private", "vip")])
def test_a_mapped_flag_is_not_read_backwards(load, field, name):
    table = as_csv([SOUP | {name: 1, "draft": 0}, SOUP | {name: 0}, SOUP | {name: 0, "draft": 1}])
    assert statuses(load("a.csv", table, mapping={field: name})) == [
        "private",
        "published",
        "draft",
    ]


def test_a_private_account_waits_for_a_choice(load):
    def by(is_private):
        return json.dumps([SOUP | {"author": {"name": "u7", "is_private": is_private}}])

    assert statuses(load("a.json", by(False))) == ["published"]
    with pytest.raises(UnreadableFileError, match=r"author\.is_private"):
        load("a.json", by(True))
    [record] = load("a.json", by(True), mapping={"private": "author.is_private"}).records
    assert (record.status, record.author) == ("private", "u7")
