import pytest

from recipes_site.moderation.cases.queue import CaseFilter, case_take_next
from recipes_site.moderation.events.models import EventType


@pytest.fixture
def appeal(api, hide):
    hide()
    return lambda id="c2", **body: api("POST /appeals", {"id": id, **body}, status=201)


@pytest.fixture
def other(make_api, colleague):
    return make_api("read", "decide", user=colleague)


def decide(api, action, case, status=201):
    body = {"action": action, "version": api(f"GET /cases/{case}")["version"]}
    return api(f"POST /cases/{case}/decisions", body, status=status)


def events_after_hiding(api):
    types = [each for each in EventType if each != EventType.CASE_OPENED]
    return [(e["type"], e["data"]["id"]) for e in api("GET /events", types=types)["items"][2:]]


def test_a_granted_appeal_shows_the_recipe_again(api, appeal, curry_case, other, moderator_client):
    filed = appeal(reason="It is my own")
    assert filed == appeal()
    assert (filed["status"], filed["case"]) == ("open", curry_case["id"])
    assert "It is my own" in moderator_client.get(curry_case["page"]).text
    assert api("GET /recipes/c2")["hidden"]

    decision = decide(other, "dismiss", curry_case["id"])
    assert events_after_hiding(api) == [("recipe.shown", "c2"), ("appeal.granted", "c2")]
    outcome = api(f"GET /appeals/{filed['appeal']}")
    assert (outcome["status"], outcome["decision"]) == ("granted", decision["id"])
    assert [recipe["id"] for recipe in api("GET /recipes", hidden=True)["items"]] == ["c3"]


def test_a_refusal_is_final_until_it_is_undone_or_the_recipe_rewritten(
    api, appeal, curry_case, other
):
    filed = appeal()
    refusal = decide(other, "hide", filed["case"])
    assert appeal()["status"] == "refused"
    assert not api("GET /cases")["items"]
    (event,) = api("GET /events", types="appeal.refused")["items"]
    assert event["data"]["appeal"] == filed["appeal"]
    assert "stays hidden" in event["data"]["statement"]

    api(f"POST /decisions/{refusal['id']}/undo", status=201)
    assert appeal() == filed
    decide(other, "hide", filed["case"])
    outcomes = ["appeal.refused", "appeal.reopened", "appeal.refused"]
    assert events_after_hiding(api) == [(outcome, "c2") for outcome in outcomes]
    api(
        "PUT /recipes/c2", {"title": "Toast", "ingredients": ["bread"], "directions": ["Toast it."]}
    )
    assert appeal()["status"] == "open"


def test_an_appeal_is_for_another_moderator(api, appeal, moderator, colleague):
    case = appeal()["case"]
    assert case_take_next(user=moderator, wanted=CaseFilter()) is None
    assert case_take_next(user=colleague, wanted=CaseFilter()).pk == case
    assert "colleague" in decide(api, "hide", case, status=409)["message"]
    assert appeal()["status"] == "open"

    colleague.is_active = False
    colleague.save()
    decide(api, "hide", case)
    assert appeal()["status"] == "refused"


def test_undoing_the_hide_grants_the_appeal(api, appeal):
    filed = appeal()
    (hiding,) = api("GET /decisions")["items"]
    api(f"POST /decisions/{hiding['id']}/undo", status=201)
    assert api(f"GET /appeals/{filed['appeal']}")["status"] == "granted"


def test_a_recipe_that_its_site_unpublished_can_be_appealed(api, appeal, curry, other):
    api("PUT /recipes/c2", curry | {"status": "private"})
    decide(other, "dismiss", appeal()["case"])
    assert not api("GET /recipes/c2")["hidden"]


def test_only_a_hidden_recipe_can_be_appealed(api, appeal, make_api):
    api("POST /appeals", {"id": "c1"}, status=409)
    api("POST /appeals", {"id": "nothing"}, status=404)
    make_api("read")("POST /appeals", {"id": "c2"}, status=403)
