import csv
import json
from datetime import timedelta
from functools import partial
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from recipes_site.erasure.erasing import erasure_start
from recipes_site.jobs.runner import MAX_ATTEMPTS, jobs_tick
from recipes_site.recipes import importing
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.readers import read
from recipes_site.uploads import services, work
from recipes_site.uploads.models import Chunk, Upload
from recipes_site.uploads.reports import report_of
from recipes_site.uploads.services import upload_confirm, upload_discard
from tests.support.jobs import let_jobs_fall_due, work_once

CASES = Path(__file__).parents[1] / "recipes/readers/cases"
SOUPS = "id,title,ingredients\n" + "".join(f"s{n},Soup {n},{n} leeks\n" for n in range(5))


def titles():
    return list(Recipe.objects.order_by("pk").values_list("title", flat=True))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_unknown_columns_are_offered(send, tmp_path, suffix):
    path, row = tmp_path / f"a.{suffix}", {"Meal": "Soup, hot", "材料": "a, b, c, d", "Cook": "Jo"}
    if suffix == "xlsx":
        book = openpyxl.Workbook()
        for cells in (["Our recipes"], row, row.values()):
            book.active.append(list(cells))
        book.save(path)
    elif suffix == "parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), path)
    elif suffix == "jsonl":
        path.write_text(json.dumps(row))
    else:
        with path.open("w", encoding="utf-8-sig") as file:
            csv.writer(file, "excel" if suffix == "csv" else "excel-tab").writerows(
                [row, row.values()]
            )
    assert report_of(send(path.name, path.read_bytes())).columns == list(row)


@pytest.mark.parametrize(
    "name",
    [
        *("csv-cp932-japanese-headers.csv", "xlsx-one-sheet.xlsx", "html-microdata.html"),
        *("rakuten-three-tables.zip", "paprika-export.paprikarecipes", "json-array.json"),
    ],
)
def test_a_file_is_imported_as_the_command_reads_it(send, post, name):
    upload = send(name, (CASES / name).read_bytes())
    assert titles() == []
    post(upload, "confirm/")
    assert titles() == [record.title for batch in read(CASES / name) for record in batch.records]
    assert (upload.state, upload.report["counts"]["added"]) == ("done", len(titles()))
    assert not Chunk.objects.exists()


def test_the_preview_accounts_for_every_record(send, make_recipes, admin_client):
    make_recipes([{"id": "a", "title": "Soup"}, {"id": "b", "title": "Cake"}])
    rows = [("a", "Soup"), ("b", "Cakes"), ("c", "<script>Pie"), ("c", "Tart"), ("d", "")]
    upload = send("a.jsonl", "\n".join(json.dumps({"id": i, "title": t}) for i, t in rows))
    report = report_of(upload)
    assert report.counts == {"added": 1, "updated": 1, "unchanged": 1, "rejected": 2}
    shown = {outcome: [each.id for each in found] for outcome, found in report.examples.items()}
    assert shown == {"added": ["c"], "updated": ["b"], "unchanged": ["a"]}
    page = admin_client.get(upload.get_absolute_url()).text
    assert "a.jsonl, line 4" in page
    assert "&lt;script&gt;Pie" in page


def test_the_readers_speak_the_language_of_the_page(send, admin_client):
    url = send("a.csv", "title,date\nSoup,01/02/2024\n").get_absolute_url()
    assert "--date-order" not in admin_client.get(url).text
    page = admin_client.get(url, headers={"accept-language": "ja"}).text
    assert "a.csv の2行目</strong>: 日付「01/02/2024」は" in page


def test_columns_and_options_are_chosen_after_a_first_look(send, post):
    upload = send(
        "a.csv", "Dump of May\nKey;Plat;Stuff;When;Status\n7;Soup;1 leek;01/02/2024;odd\n"
    )
    assert "no title column" in report_of(upload).unreadable.cause
    assert report_of(upload).columns == ["Key", "Plat", "Stuff", "When", "Status"]
    assert "nothing to import" in post(upload, "confirm/")
    assert "only one field" in post(upload, title="Plat", ingredients="Plat")

    columns = {"id": "Key", "title": "Plat", "ingredients": "Stuff", "posted_at": "When"}
    post(upload, **columns, status="-", date_order="dmy", time_zone="Asia/Tokyo", source="old")
    post(upload, "confirm/")
    recipe = Recipe.objects.get(source="old", site_id="7", ingredients=["1 leek"])
    assert recipe.posted_at.isoformat() == "2024-01-31T15:00:00+00:00"


def test_a_time_is_in_the_sites_zone_unless_another_is_chosen(send, post, monkeypatch):
    monkeypatch.setenv("NIBAN_TIME_ZONE", "Asia/Tokyo")
    post(send("a.csv", "title,date\nSoup,2024-05-01 10:00\n"), "confirm/")
    assert Recipe.objects.get().posted_at.isoformat() == "2024-05-01T01:00:00+00:00"


@pytest.mark.parametrize("content", [b'[{"title": "Soup"}, {"tit', b"\0\1\2\xff" * 50, b"PK\3\4.."])
def test_an_unreadable_file_is_explained(send, content):
    upload = send("a.json", content)
    assert report_of(upload).unreadable.place == "a.json"
    assert not report_of(upload).has_changes


def test_a_file_past_the_limit_is_refused(admin_client, monkeypatch):
    monkeypatch.setattr(services, "MAX_MIB", 1)
    file = SimpleUploadedFile("a.csv", b"x" * (2**20 + 1))
    assert admin_client.post("/uploads/", {"file": file}).context["form"].errors["file"]
    assert not Upload.objects.exists()


def test_only_the_preview_that_was_seen_can_be_confirmed(send, post):
    upload = send("a.csv", SOUPS)
    seen = upload.version
    post(upload, source="other")
    assert "changed after you opened it" in post(upload, "confirm/", version=seen)
    assert titles() == []


def test_unrelated_replacements_need_leave_even_if_they_arise_later(send, post, make_recipes):
    upload = send("a.csv", SOUPS)
    make_recipes([{"id": f"s{n}", "title": "麻婆茄子"} for n in range(5)])
    post(upload, "confirm/")
    assert (upload.state, report_of(upload).n_replacements) == ("previewed", 5)
    assert "Confirm the replacements" in post(upload, "confirm/")
    assert set(titles()) == {"麻婆茄子"}
    post(upload, "confirm/", replace="on")
    assert upload.report["counts"]["updated"] == 5


@pytest.fixture
def after_first_batch(send, monkeypatch):
    """Starts an import in batches of two, and calls a function when the first is saved."""

    def start(interrupt):
        upload, apply = send("a.csv", SOUPS), importing.ImportPlan.apply

        def interrupted(plan, by, on_saved):
            return apply(plan, by, lambda count: (interrupt(upload), on_saved(count)))

        monkeypatch.setattr(work, "read", partial(read, rows=2))
        upload_confirm(upload=upload, version=upload.version, replace=False)
        with monkeypatch.context() as patch:
            patch.setattr(importing.ImportPlan, "apply", interrupted)
            work_once("upload")

    return start


def test_another_worker_finishes_what_a_dead_one_began(after_first_batch):
    def die(upload):
        raise SystemExit

    with pytest.raises(SystemExit):
        after_first_batch(die)
    work_once("upload")
    assert len(titles()) == 2
    let_jobs_fall_due()
    work_once("upload")
    assert (len(titles()), Upload.objects.get().state) == (5, "done")


def test_an_import_can_be_stopped_and_undone(after_first_batch, post):
    after_first_batch(lambda upload: upload_discard(upload=upload))
    assert (len(titles()), Upload.objects.get().state) == (2, "discarded")
    assert not Chunk.objects.exists()
    post(Upload.objects.get(), "undo/")
    assert titles() == []
    assert "nothing was done" in post(Upload.objects.get(), "undo/")


def test_a_lookalike_of_a_marker_waits_for_a_choice(send, post, admin_client):
    upload = send("a.csv", "title,steps,hide_from_search\nSoup,Boil.,1\nPie,Bake.,0\n")
    assert not report_of(upload).has_changes
    post(upload, ignored="hide_from_search")
    assert report_of(upload).statuses == {"published": 2}
    post(upload, private="hide_from_search")
    assert "Private: 1" in admin_client.get(upload.get_absolute_url()).text


def test_a_file_that_keeps_failing_is_given_up(send, monkeypatch):
    monkeypatch.setattr(work, "read", None)
    upload = send("a.csv", SOUPS)
    for _ in range(MAX_ATTEMPTS):
        work_once("upload")
    upload.refresh_from_db()
    assert (upload.state, upload.error) == (
        "previewed",
        "TypeError: 'NoneType' object is not callable",
    )


def test_a_forgotten_file_is_dropped_after_a_day(send):
    old, new = send("a.csv", SOUPS), send("b.csv", SOUPS)
    Upload.objects.filter(pk=old.pk).update(changed_at=timezone.now() - timedelta(hours=25))
    jobs_tick()
    assert list(Chunk.objects.values_list("upload", flat=True)) == [new.pk]


def test_erasing_an_unknown_author_discards_nothing(send):
    upload = send("a.csv", SOUPS)
    erasure_start(author="nobody", source="default")
    assert Upload.objects.get().state == upload.state == "previewed"


@pytest.mark.parametrize("path", ["", "1/", "1/confirm/", "1/discard/", "1/undo/"])
def test_only_an_admin_may_upload(moderator_client, path):
    assert moderator_client.post(f"/uploads/{path}").status_code == 403
