import json


def test_json_lists_every_hit_once_with_its_copies(call, reposted):
    ids = [recipe.site_id for recipe in reposted]
    assert json.loads(call("search", "--json", "--", "quince").out) == {
        "total": 3,
        "groups": [
            {
                "label": "stew",
                "ids": ids,
                "sources": ["default"] * 3,
                "clusters": [{"label": None, "ids": ids}],
            }
        ],
        "copies": [ids],
        "query": {"words": ["quince"], "without": [], "unknown": [], "correction": None},
    }


def test_labels_follow_the_language_of_the_query(call, add):
    add("Eggplant curry")
    assert "カレー (1)" in call("search", "なす").out
    assert "curry (1)" in call("search", "--language", "en", "なす").out


def test_exclusions_and_filters(call, add):
    add("Leek soup: ham", "Leek pie: egg", "Leek tart: feta")
    out = call("search", "--without", "ham", "--", "leek", "-egg").out
    assert ["soup" in out, "pie" in out, "Leek tart" in out] == [False, False, True]


def test_no_hit_is_a_success_with_a_hint(call, add):
    add("Tomato soup")
    done = call("search", "tomtao")
    assert (done.out, "Did you mean “tomato”?" in done.err) == ("", True)
    answer = json.loads(call("search", "--json", "x").out)
    assert (answer["total"], answer["groups"], answer["copies"]) == (0, [], [])


def test_it_says_what_was_left_out_and_what_it_does_not_know(call, add):
    add("Tomato soup")
    done = call("search", "--json", "soup without peanuts or zorb")
    assert json.loads(done.out)["query"]["unknown"] == ["zorb"]
    assert "peanut butter" in done.err
    assert "“zorb” is no known food" in done.err


def test_a_title_cannot_control_the_terminal(call, add):
    add("Soup \x1b[2J")
    assert "\x1b" not in call("search", "soup").out
