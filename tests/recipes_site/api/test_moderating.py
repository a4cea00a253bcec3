"""Checks, search, cases, decisions and runs, as a site would call them."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.moderation import STEW_TWEAK, hidden_ids
from tests.support.runs import execute_waiting_shards


def ids(rows):
    return [row.get("recipe", row)["id"] for row in rows]


def test_a_check_finds_the_original_and_stores_nothing(api, curry_case, mabo):
    with CaptureQueriesContext(connection) as queries:
        check = api("POST /checks", mabo | {"title": "簡単！マーボーなす"})
    writes = [q["sql"] for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    assert all(sql.startswith('UPDATE "api_token"') for sql in writes)
    assert (check["verdict"], ids(check["matches"])) == ("copy", ["m1"])
    assert check["matches"][0]["evidence"]["shared_ingredients"] == 5

    japanese = api("POST /checks", mabo, headers={"accept-language": "ja"})
    assert "材料" in japanese["matches"][0]["evidence"]["summary"]
    assert api("POST /checks", mabo | {"id": "m1"})["verdict"] == "clear"
    assert api.refused_fields("POST /checks", {"title": ""}) == ["title"]


def test_search_folds_copies_and_leaves_out_what_is_not_visible(api, hide, curry):
    api("PUT /recipes/private", curry | {"status": "private"})
    found = api("GET /search", q="curry")
    ((hit,),) = (group["hits"] for group in found["items"])
    assert (found["total"], hit["recipe"]["id"], ids(hit["copies"])) == (3, "c1", ["c2", "c3"])
    hide("c2")
    (hit,) = api("GET /search/hits", q="curry", group=found["items"][0]["key"])["items"]
    assert ids(hit["copies"]) == ["c3"]
    assert api("GET /search", q="curry", without="chicken")["total"] == 0
    assert api("GET /search", q="なす")["total"] == 1
    assert api.refused_fields("GET /search", q="curry", method="juggled") == ["method"]
    assert api.refused_fields("GET /search", q="curry " * 1000) == ["q"]
    api("GET /search/hits", q="curry", group="sushi", status=404)


def test_a_group_is_paged_to_its_end(api, curry):
    api("POST /recipes", {"recipes": [curry | {"id": n} for n in range(5)]})
    query = {"q": "curry", "group": api("GET /search", q="curry")["items"][0]["key"], "limit": 3}
    first = api("GET /search/hits", **query)
    second = api("GET /search/hits", **query, cursor=first["next_cursor"])
    assert sorted(ids(first["items"] + second["items"])) == list("01234")
    assert (first["has_more"], second["has_more"]) == (True, False)


def test_a_case_lists_its_members_with_evidence(api, curry_case):
    assert (curry_case["keeper"]["id"], curry_case["kind"], curry_case["pending"]) == (
        "c1",
        "copy",
        2,
    )
    members = api(f"GET /cases/{curry_case['id']}/members")["items"]
    assert ids(members) == ["c2", "c3"]
    assert [member["evidence"]["days_later"] for member in members] == [1, 2]
    assert api("GET /cases", author="u2")["items"] == [curry_case]
    assert api("GET /cases", kind="thin")["items"] == []
    assert api("GET /cases", recipe="c3")["items"] == [curry_case]
    assert api("GET /cases", recipe="m1")["items"] == []
    assert curry_case["page"].endswith(f"/moderation/cases/{curry_case['id']}/")


def test_a_misspelt_parameter_is_refused(api, curry_case):
    assert api.refused_fields("GET /cases", stauts="gone") == ["stauts"]
    assert api.refused_fields("DELETE /recipes/c1", sorce="other") == ["sorce"]
    api("GET /recipes/c1")


def test_a_thin_case_has_a_reason_and_no_evidence(api, curry, mabo, recluster):
    thin = {"id": "t", "title": "Cookies", "ingredients": ["1 box cookies"]}
    others = [curry | {"id": "c"}, mabo | {"id": "m"}]
    api("POST /recipes", {"recipes": [*others, thin | {"directions": ["Enjoy!"]}]})
    recluster()
    (case,) = api("GET /cases", kind="thin")["items"]
    (member,) = api(f"GET /cases/{case['id']}/members")["items"]
    assert case["reason"]
    assert (member["recipe"]["id"], member["evidence"]) == ("t", None)


def test_a_decision_and_its_undoing_reach_both_feeds(api, hide):
    decision = hide("c3", note="spam")
    assert (decision["user"], ids(decision["recipes"])) == ("momo", ["c3"])
    assert ids(api("GET /recipes", hidden=True)["items"]) == ["c3"]
    first = api("GET /events")
    undo = api(f"POST /decisions/{decision['id']}/undo", status=201)
    api(f"POST /decisions/{decision['id']}/undo", {"note": "again"}, status=409)

    events = first["items"] + api("GET /events", cursor=first["next_cursor"])["items"]
    assert [(each["type"], each["data"]["id"], each["data"]["decision"]) for each in events] == [
        ("recipe.hidden", "c3", decision["id"]),
        ("recipe.shown", "c3", undo["id"]),
    ]
    assert api("GET /decisions")["items"] == [decision | {"undone": True}, undo]


def test_another_authors_tweak_is_hidden_only_by_name(api, post, recluster):
    post("a"), post("b", day=2), post("tweak", STEW_TWEAK, day=3, author="bob")
    recluster()
    (case,) = api("GET /cases")["items"]
    route, version = f"POST /cases/{case['id']}/decisions", case["version"]
    assert ids(api(route, {"action": "hide", "version": version}, status=201)["recipes"]) == ["b"]
    hide = {"action": "hide", "version": version + 1}
    assert "Name those" in api(route, hide, status=409)["message"]
    api(route, hide | {"recipes": [{"id": "tweak"}]}, status=201)
    assert hidden_ids() == {"b", "tweak"}


def test_a_decision_on_an_outdated_case_is_refused(api, curry_case):
    route, seen = f"POST /cases/{curry_case['id']}/decisions", {"version": curry_case["version"]}
    unknown = {"action": "hide", "recipes": [{"id": "nope"}]}
    assert api.refused_fields(route, seen | unknown) == ["recipes.0.id"]
    assert api.refused_fields(route, seen | {"action": "keep"}) == ["recipes"]
    api(route, seen | {"action": "hide", "recipes": [{"id": "m1"}]}, status=409)

    api(route, seen | {"action": "keep", "recipes": [{"id": "c2"}]}, status=201)
    api(route, seen | {"action": "hide"}, status=409)
    now = api(f"GET /cases/{curry_case['id']}")
    assert (now["keeper"]["id"], now["pending"]) == ("c2", 2)
    api(route, {"action": "dismiss", "version": now["version"]}, status=201)
    assert api(f"GET /cases/{curry_case['id']}")["status"] == "dismissed"


def test_a_trial_is_started_watched_and_published(api, curry):
    api("POST /recipes", {"recipes": [curry | {"id": n} for n in range(2)]})
    run = api("POST /runs", {"trial": True, "query": "curry"}, status=202)
    assert (run["state"], run["stages"][0]["status"]) == ("running", "current")
    api(f"POST /runs/{run['id']}/publish", status=409)
    execute_waiting_shards()
    assert api(f"GET /runs/{run['id']}")["counts"]["copies"] == 1
    assert api("GET /cases")["items"] == []
    assert api(f"POST /runs/{run['id']}/publish")["state"] == "published"
    assert len(api("GET /cases")["items"]) == 1
    assert api.refused_fields("POST /runs", {"query": "sushi"}) == ["query"]


def test_only_so_many_runs_wait(api):
    runs = [api("POST /runs", status=202) for _ in range(11)]
    api("POST /runs", status=409)
    assert api(f"POST /runs/{runs[-1]['id']}/cancel")["state"] == "cancelled"
    api(f"POST /runs/{runs[-1]['id']}/cancel", status=409)
    api("POST /runs", status=202)
