import pytest


@pytest.fixture
def hide_alone(api, curry_case):
    def hide_alone(id, **body):
        body |= {"action": "hide", "recipes": [{"id": id}]}
        return api("POST /decisions", body, status=201)

    return hide_alone


def last_data(api):
    return api("GET /events")["items"][-1]["data"]


def test_a_statement_has_the_ground_the_facts_the_original_and_the_means(api, hide):
    api("POST /reports", {"id": "c2", "reason": "REASON", "reporter": "REPORTER"}, status=201)
    hide("c2", note="NOTE")
    data = last_data(api)
    assert (data["ground"], data["language"]) == ("copy", "en")
    for words in (
        "does not accept copies",
        "It repeats “Grandma's chicken curry” (c1).",
        "posted 1 day earlier",
        "the same 8 ingredients",
        "It was reported to us. It was detected automatically. The decision was made by a person.",
        "you can appeal",
    ):
        assert words in data["statement"]
    assert not any(word in str(data) for word in ("REASON", "REPORTER", "NOTE", "momo"))


def test_a_statement_is_in_the_recipes_language_and_claims_no_detection(api, hide_alone):
    hide_alone("m1", ground="promotion")
    data = last_data(api)
    assert (data["ground"], data["language"]) == ("promotion", "ja")
    assert "「麻婆茄子」" in data["statement"]
    assert "宣伝" in data["statement"]
    assert "自動" not in data["statement"]


def test_a_statement_names_no_original_that_others_may_not_see(api, hide, curry):
    hide("c2")
    api("PUT /recipes/c1", curry | {"status": "private"})
    assert "(c1)" not in last_data(api)["statement"]


def test_a_statement_takes_no_facts_from_a_later_edit(api, hide, mabo):
    hide("c2")
    api("PUT /recipes/c1", mabo)
    assert "Side by side" not in last_data(api)["statement"]


def test_a_hide_that_comes_back_by_an_undo_has_its_statement(api, hide):
    hide("c2")
    first = last_data(api)
    cleared = api("POST /decisions", {"action": "dismiss", "recipes": [{"id": "c2"}]}, status=201)
    assert last_data(api) == {"source": "default", "id": "c2", "decision": cleared["id"]}
    api(f"POST /decisions/{cleared['id']}/undo", status=201)
    assert last_data(api)["statement"] == first["statement"]


def test_a_case_is_hidden_whole(api, hide, curry_case):
    hide("c1", "c2", "c3")
    events = api("GET /events")["items"]
    assert [event["data"]["id"] for event in events] == ["c1", "c2", "c3"]
    assert all(event["data"]["statement"] for event in events)
    assert api(f"GET /cases/{curry_case['id']}")["status"] == "confirmed"


def test_only_a_reader_that_asks_hears_of_cases(api, curry_case, hide, recluster):
    recluster()
    hide()
    api("POST /appeals", {"id": "c2"}, status=201)
    assert [event["type"] for event in api("GET /events")["items"]] == ["recipe.hidden"] * 2
    events = api("GET /events", types=["case.opened", "recipe.hidden"])["items"]
    assert [event["data"].get("case") for event in events] == [
        curry_case["id"],
        None,
        None,
        curry_case["id"],
    ]
    assert api.refused_fields("GET /events", types="case") == ["types.0"]


def test_bad_decisions_on_recipes_are_refused(api, curry_case):
    body = {"action": "hide", "recipes": [{"id": "m1"}, {"id": "nothing"}]}
    assert api.refused_fields("POST /decisions", body) == ["recipes.1.id"]
    body |= {"recipes": [{"id": "m1"}], "original": {"id": "m1"}}
    assert api.refused_fields("POST /decisions", body) == ["original.id"]
    assert not api("GET /events")["items"]


def test_a_recipe_that_takes_an_id_does_not_take_its_events(api, hide, mabo):
    hide()
    api("DELETE /recipes/c2", status=204)
    api("PUT /recipes/c2", mabo | {"author": "u9"})
    assert [event["data"]["id"] for event in api("GET /events")["items"]] == ["c3"]


def test_the_facts_follow_the_ground_that_the_moderator_chose(api, hide):
    hide("c2", ground="promotion")
    statement = last_data(api)["statement"]
    assert "advertising" in statement
    assert "repeats" not in statement
