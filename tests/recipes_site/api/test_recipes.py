from urllib.parse import quote

import pytest

from recipes_site.recipes.models import Recipe


def outcomes(answer):
    return [each["outcome"] for each in answer["results"]]


def test_a_recipe_is_added_updated_and_deleted(api, mabo):
    assert api("PUT /recipes/r1", mabo)["outcome"] == "added"
    assert api("PUT /recipes/r1", mabo)["outcome"] == "unchanged"
    assert api("PUT /recipes/r1", mabo | {"author": 7})["outcome"] == "updated"
    assert api("GET /recipes/r1").items() >= (mabo | {"id": "r1", "author": "7"}).items()
    api("DELETE /recipes/r1", status=204)
    api("GET /recipes/r1", status=404)
    api("DELETE /recipes/r1", status=404)


def test_an_absent_field_is_kept_and_null_clears(api, mabo):
    api("PUT /recipes/r1", mabo | {"author": "u7", "status": "draft"})
    api("PUT /recipes/r1", {"title": "茄子", "directions": None})
    stored = api("GET /recipes/r1")
    assert (stored["author"], stored["status"]) == ("u7", "draft")
    assert (stored["ingredients"], stored["directions"]) == (mabo["ingredients"], [])


@pytest.mark.parametrize("blank", ["", " ", None])
def test_a_blank_status_publishes_nothing(api, mabo, blank):
    api("PUT /recipes/r1", mabo | {"status": "private"})
    api("PUT /recipes/r1", mabo | {"status": blank})
    api("POST /recipes", {"recipes": [mabo | {"id": "r1", "status": blank}]})
    assert api("GET /recipes/r1")["status"] == "private"


def test_ids_and_dates_are_those_of_a_file(api, call, write_jsonl, mabo):
    rows = [mabo | {"id": id, "posted_at": "2015-06"} for id in (1.0, "a\nb")]
    call("import", write_jsonl(rows))
    assert outcomes(api("POST /recipes", {"recipes": rows})) == ["unchanged"] * 2
    stored = api("GET /recipes/a%0Ab")
    api("PUT /recipes/a%0Ab", mabo | {"posted_at": stored["posted_at"]})
    assert api("GET /recipes/a%0Ab")["posted_precision"] == "month"


def test_only_a_put_replaces_one_recipe_with_an_unrelated_one(api, mabo):
    other = {"id": "r1", "title": "Toast", "ingredients": ["1 slice bread"]}
    api("PUT /recipes/r1", mabo)
    api("POST /recipes", {"recipes": [other]}, status=409)
    assert api("PUT /recipes/r1", other)["outcome"] == "updated"


def test_a_recipe_is_stored_as_an_import_would_store_it(api, call, write_jsonl):
    row = {
        "id": 12,
        "title": " Mac &amp; cheese\0 ",
        "ingredients": ["<li>2 cups macaroni</li><li>cheese</li>", ""],
        "directions": ["Boil.\nBake."],
        "posted_at": "2024年5月1日",
        "status": "下書き",
    }
    api("POST /recipes", {"recipes": [row]})
    assert call("import", write_jsonl([row])).out.startswith("0 added, 0 updated, 1 unchanged")
    assert api("GET /recipes/12")["title"] == "Mac & cheese"


def test_half_an_emoji_is_mended(api):
    api("PUT /recipes/r1", {"title": "Soup \ud83d"})
    assert api("GET /recipes/r1")["title"] == "Soup \ufffd"
    half = {"id": "\udc80", "title": "Soup"}
    assert outcomes(api("POST /recipes", {"recipes": [half, {"\ud83d": 1}]})) == ["rejected"] * 2
    api("POST /erasures", {"author": "\ud83d"}, status=422)
    api("POST /checks", half | {"\ud83d": 1}, status=422)


@pytest.mark.parametrize("site_id", ["2024/05/soup", "レシピ 1", "a?b#c%d"])
def test_any_id_can_be_addressed(api, site_id):
    api(f"PUT /recipes/{quote(site_id)}", {"title": "Soup"})
    assert api(f"GET /recipes/{quote(site_id)}")["id"] == site_id


def test_sources_keep_their_ids_apart(api):
    api("PUT /recipes/1", {"title": "Soup"})
    api("PUT /recipes/1", {"title": "Cake"}, source="other")
    assert api("GET /recipes/1")["title"] == "Soup"
    assert [each["title"] for each in api("GET /recipes", source="other")["items"]] == ["Cake"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "title"),
        ({"title": " <br> "}, "title"),
        ({"title": "x", "instructions": []}, "instructions"),
        ({"title": "x", "ingredients": ["egg", {}, {}]}, "ingredients.1"),
        (dict.fromkeys(range(101)), None),
        ({"title": "x", "posted_at": "01/02/2024"}, "posted_at"),
        ({"title": "x", "status": "soon"}, "status"),
        ({"title": "x", "author": "a" * 256}, "author"),
        ({"title": "x", "description": "a" * 1_000_001}, "description"),
        ({"title": "x", "id": "another"}, "id"),
    ],
)
def test_a_refusal_names_the_field(api, body, field):
    assert api.refused_fields("PUT /recipes/r1", body) == [field]
    assert "--" not in api.response.json()["message"]
    assert not Recipe.objects.exists()


def test_a_body_that_is_not_json_or_too_large_is_refused(api):
    assert "line 1 column 11" in api("PUT /recipes/r1", b'{"title": ', status=400)["message"]
    api("PUT /recipes/r1", b"[" * 100_000, status=400)
    api("PUT /recipes/r1", b" " * 3_000_000, status=413)
    api("PUT /recipes/r1", status=422)
    assert api.refused_fields("POST /recipes", {"recipes": [{}] * 501}) == ["recipes"]
    assert api.refused_fields("GET /recipes/a%00") == ["id"]
    assert "/api/docs/" in api("POST /recipe", status=404)["message"]


def test_a_batch_accounts_for_every_recipe(api):
    recipes = [
        {"id": "a", "title": "Soup"},
        {"id": "b", "title": "Cake", "posted_at": "someday"},
        {"id": "a", "title": "Soup"},
        {"id": "a", "title": "Stew"},
        {"title": "Pie"},
        {"id": " ", "title": "Pie"},
        "Tart",
        {"id": "c", "title": "Soup"},
    ]
    answer = api("POST /recipes", {"recipes": recipes})
    assert outcomes(answer) == ["added", "rejected", "unchanged", *["rejected"] * 4, "added"]
    assert [error["field"] for each in answer["results"] for error in each["errors"]] == [
        *("recipes.1.posted_at", "recipes.3.id", "recipes.4.id", "recipes.5.id", "recipes.6")
    ]
    assert (answer["added"], answer["unchanged"], answer["rejected"]) == (2, 1, 5)
    assert dict(Recipe.objects.values_list("site_id", "title")) == {"a": "Soup", "c": "Soup"}


def test_a_batch_from_another_site_does_not_overwrite(api, curry, mabo):
    api("POST /recipes", {"recipes": [curry | {"id": n} for n in range(3)]})
    other = {"recipes": [mabo | {"id": n} for n in range(3)]}
    assert "`source`" in api("POST /recipes", other, status=409)["message"]
    assert api("GET /recipes/0")["title"] == curry["title"]
    assert outcomes(api("POST /recipes", other | {"replace": True})) == ["updated"] * 3


def test_a_cursor_survives_deletions_and_finds_later_recipes(api):
    api("POST /recipes", {"recipes": [{"id": n, "title": "Soup"} for n in range(4)]})
    first = api("GET /recipes", limit=2)
    api("DELETE /recipes/0", status=204)
    second = api("GET /recipes", limit=2, cursor=first["next_cursor"])
    assert [each["id"] for each in first["items"] + second["items"]] == list("0123")
    assert (first["has_more"], second["has_more"]) == (True, False)
    api("PUT /recipes/4", {"title": "Soup"})
    assert len(api("GET /recipes", cursor=second["next_cursor"])["items"]) == 1
    assert api.refused_fields("GET /recipes", cursor="x", limit=0) == ["cursor", "limit"]


def test_a_batch_is_deleted_in_one_source(api, curry_case, mabo):
    api("PUT /recipes/c2", mabo, source="blog")
    answer = api("POST /deletions", {"ids": ["c2", "c3", "c2", 7]})
    assert answer == {"deleted": 2, "unknown": ["7"]}
    assert [recipe["id"] for recipe in api("GET /recipes")["items"]] == ["c1", "m1", "c2"]
    assert not api("GET /cases")["items"]
    assert api.refused_fields("POST /deletions", {"ids": ["c1"] * 501}) == ["ids"]
