import json

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from food_db.analyzer import analyze
from recipes_site.checks.signatures import signatures_of
from recipes_site.jobs.runner import job_claim
from recipes_site.moderation.decisions import author_exempt, case_add_note, decision_undo
from recipes_site.moderation.models import Case
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.revisions import author_digest
from recipes_site.runs.models import Run
from recipes_site.runs.results import run_statistics
from recipes_site.runs.selectors import published_run
from recipes_site.runs.services import run_cancel, run_start
from recipes_site.uploads.models import Upload
from recipes_site.uploads.services import upload_confirm, upload_create
from recipes_site.webhooks.delivery import webhook_create
from tests.support.jobs import let_jobs_fall_due, work_once
from tests.support.runs import execute_waiting_shards

# Every text of the author's holds this word, and nobody else's does.
MARK = "zorblax"
AUTHOR = f"{MARK}-the-cook"


def tables():
    """All the bytes of every table, those behind the full-text index included."""
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            cells = (cell for row in cursor.fetchall() for cell in row)
            blobs = (
                bytes(c) if isinstance(c, bytes | memoryview) else str(c).encode() for c in cells
            )
            yield table, b"|".join(blobs)


def tables_holding(traces):
    return {table for table, data in tables() if any(trace in data for trace in traces)}


def derived_from_author():
    """The hashes, analyses, keys and search tokens that only the author's recipes have."""

    def pieces(recipe):
        [sketch], [keys], _ = signatures_of(analyze([recipe], site_dictionary()), site_dictionary())
        with connection.cursor() as cursor:
            cursor.execute("SELECT tokens FROM search_document WHERE rowid = %s", [recipe.pk])
            tokens = cursor.fetchone()[0].replace("'", "").encode().split()
        keys = (key.tobytes() for key in keys if abs(key) > 1)
        whole = (
            recipe.content_hash.encode(),
            recipe.analysis.packed,
            sketch.tobytes(),
        )
        return {*map(bytes, whole), *keys, *tokens}

    theirs = set().union(*map(pieces, Recipe.objects.filter(author=AUTHOR)))
    return theirs.difference(*map(pieces, Recipe.objects.exclude(author=AUTHOR)))


def upload(rows, user):
    content = "".join(json.dumps(row) + "\n" for row in rows).encode()
    made = upload_create(file=SimpleUploadedFile("recipes.jsonl", content), user=user)
    work_once("upload")
    made.refresh_from_db()
    return made


def work_on_erasures():
    let_jobs_fall_due()
    work_once("erasure")


def finish():
    work_on_erasures()
    execute_waiting_shards()
    work_on_erasures()


def erase(api, author=AUTHOR, **body):
    return api("POST /erasures", {"author": author, **body}, status=202)


def test_no_table_keeps_anything_of_an_erased_author(
    api, curry_case, hide, curry, recluster, moderator, receiver
):
    own = {"author": AUTHOR, "description": MARK, "comments": [MARK], "url": f"https://{MARK}.test"}
    copy = curry | own | {"title": f"{MARK} curry", "posted_at": "2024-06-01"}
    unique = own | {
        "title": f"{MARK} jam",
        "ingredients": [f"2 {MARK}s", "9 quinces", "1 kg honey"],
    }
    unique["directions"] = [f"Poach the quinces with {MARK} leaves for 73 minutes, then bottle."]
    rows = [copy | {"id": f"{MARK}-1"}, copy | {"id": f"{MARK}-2"}, unique | {"id": f"{MARK}-3"}]
    imported = upload([*rows, unique | {"id": "x", "posted_at": MARK}], moderator)
    upload_confirm(upload=imported, version=imported.version, replace=False)
    work_once("upload")
    upload(rows, moderator)
    recluster(), recluster(), recluster(trial=True)

    webhook_create(url=receiver.url)
    hide("c2", f"{MARK}-1", f"{MARK}-2", note=f"{AUTHOR} again")
    case_add_note(case=Case.objects.get(pk=curry_case["id"]), user=moderator, note=MARK)
    exemption = author_exempt(source="default", author=AUTHOR, user=moderator, note=MARK)
    decision_undo(decision=exemption, user=moderator, note=MARK)
    api("POST /appeals", {"id": f"{MARK}-1", "reason": MARK}, status=201)
    for report in (
        {"id": f"{MARK}-3"},
        {"id": "m1", "reporter": AUTHOR},
        {"id": "m1", "original": f"{MARK}-3"},
    ):
        api("POST /reports", report | {"reason": MARK}, status=201)
    for action in ("watch", "hide"):
        decision = {"action": action, "author": AUTHOR, "note": MARK}
        api("POST /authors/decisions", decision, status=201)
    traces = {MARK.encode(), *derived_from_author()}
    api(f"DELETE /recipes/{MARK}-2", status=204)
    run_start(trial=True)
    execute_waiting_shards(until="clusters")
    assert tables_holding(traces) >= {
        *("recipes_recipe", "recipes_storedanalysis", "search_document", "runs_blob"),
        *(
            "checks_signature",
            "checks_page",
            "uploads_upload",
            "uploads_chunk",
            "erasure_tombstone",
        ),
        *("moderation_decision", "moderation_ruling", "moderation_event"),
        *("moderation_report", "moderation_appeal", "moderation_referral"),
    }

    erasure = erase(api)
    assert (erasure["recipes"], erasure["finished_at"]) == (2, None)
    assert {name for name in tables_holding(traces) if "search_document_" not in name} == {
        "runs_blob"
    }
    finish(), finish()
    assert api(f"GET /erasures/{erasure['id']}")["finished_at"]
    assert tables_holding(traces) == set()

    # The statistics are those of a site that never had the author, and the rest is as it was.
    kept, fresh = run_statistics(published_run()), run_statistics(recluster(trial=True))
    assert all(map(np.array_equal, kept, fresh))
    work_once("webhook")
    assert [json.loads(each.body)["data"]["id"] for each in receiver.requests] == ["c2"]
    members = api(f"GET /cases/{curry_case['id']}/members")["items"]
    assert {m["recipe"]["id"]: m["state"] for m in members} == {"c2": "hidden", "c3": "pending"}


def test_the_history_pages_outlive_an_erasure(api, curry_case, hide, moderator, moderator_client):
    decision = hide("c3")["id"]
    author_exempt(source="default", author="u2", user=moderator)
    for author in ("u1", "u2", "u3"):
        erase(api, author)
    pages = ["history/", f"cases/{curry_case['id']}/", f"history/{decision}/", "authors/"]
    for page in pages:
        assert moderator_client.get(f"/moderation/{page}").status_code == 200
    assert [each["recipes"] for each in api("GET /decisions")["items"]] == [[]]
    assert api(f"GET /cases/{curry_case['id']}")["keeper"] is None
    api(f"POST /decisions/{decision}/undo", status=201)


def test_an_author_whom_no_run_read_needs_no_run(api, curry_case):
    api("PUT /recipes/new", {"title": "Soup", "author": "Tom &amp; Jo"})
    api("PUT /recipes/new", {"title": "Soup", "author": "Tom &amp; Jo"}, source="other")
    erasure = erase(api, "Tom &amp; Jo")
    work_on_erasures()
    assert api(f"GET /erasures/{erasure['id']}")["finished_at"]
    assert (erasure["recipes"], Run.objects.count()) == (1, 1)
    api("GET /recipes/new", source="other")


def test_a_cancelled_run_leaves_the_erasure_unfinished(api, curry_case):
    erasure = erase(api, "u2")
    work_on_erasures()
    run_cancel(run=Run.objects.latest("pk"))
    finish()
    assert api(f"GET /erasures/{erasure['id']}")["finished_at"] is None
    Run.objects.update(created_at="2020-01-01T00:00Z")
    finish()
    assert api(f"GET /erasures/{erasure['id']}")["finished_at"]


def test_an_id_that_went_to_another_author_keeps_its_decisions(api, hide, curry):
    hide("c2")
    api("DELETE /recipes/c2", status=204)
    api("PUT /recipes/c2", curry | {"author": "u9"})
    erase(api, "u2")
    assert api("GET /decisions")["items"][0]["recipes"][0]["id"] == "c2"


def test_but_not_those_on_the_erased_recipe_that_had_it_before(api, hide, mabo):
    hide("c2", note=MARK)
    api("DELETE /recipes/c2", status=204)
    api("PUT /recipes/c2", mabo | {"author": "u9"})
    erase(api, "u2")
    assert not tables_holding([MARK.encode(), author_digest("default", "u2").encode()])


def test_a_namesake_in_another_source_stays_watched(api):
    for source in ("default", "blog"):
        api("PUT /recipes/r1", {"title": "Soup", "author": "u7"}, source=source)
    for body in ({"action": "watch"}, {"action": "hide", "source": "default"}):
        api("POST /authors/decisions", body | {"author": "u7"}, status=201)
    erase(api, "u7")
    assert [each["author"] for each in api("GET /decisions")["items"]] == ["u7", None]


@pytest.mark.parametrize("author", ["", " ", "<br>"])
def test_a_blank_name_erases_nobody(api, author):
    api("PUT /recipes/r1", {"title": "Soup"})
    assert api.refused_fields("POST /erasures", {"author": author}) == ["author"]
    api("GET /recipes/r1")


def test_an_erasure_waits_for_an_upload_that_is_being_imported(api, moderator):
    upload([{"title": "Soup", "author": AUTHOR}], moderator)
    Upload.objects.update(state="importing")
    job_claim("upload")
    assert "being imported" in api("POST /erasures", {"author": AUTHOR}, status=409)["message"]
