import pytest

from recipes_site.moderation.models import Case


@pytest.fixture
def report(api, curry_case):
    def report(id="m1", reason="An advertisement", **body):
        return api("POST /reports", {"id": id, "reason": reason, **body}, status=201)

    return report


def decide(api, action, case):
    body = {"action": action, "version": api(f"GET /cases/{case}")["version"]}
    return api(f"POST /cases/{case}/decisions", body, status=201)


def proposed(api, case):
    return [recipe["id"] for recipe in api(f"GET /cases/{case}")["proposed"]]


def test_a_report_opens_a_case_that_proposes_the_recipe_and_outlasts_a_run(api, report, recluster):
    answer = report()
    recluster()
    opened = api(f"GET /cases/{answer['case']}")
    assert (answer["status"], opened["kind"], opened["status"]) == ("open", "report", "open")
    assert proposed(api, opened["id"]) == ["m1"]
    decide(api, "hide", opened["id"])
    assert report(reporter="late")["status"] == "hidden"
    assert not api("GET /cases", recipe="m1")["items"]


def test_a_report_joins_the_case_of_its_recipe(api, report, curry_case):
    assert report("c2")["case"] == curry_case["id"]
    assert "c1" in proposed(api, report("c1")["case"])


def test_repeats_merge(report):
    answers = [report(), report(), report(reporter="u8"), report(reporter="u8", reason="Spam")]
    assert [answer["reports"] for answer in answers] == [1, 1, 2, 2]
    assert len({answer["case"] for answer in answers}) == 1


def test_a_dismissed_report_stays_away_until_the_recipe_is_rewritten(api, report, recluster):
    dismissal = decide(api, "dismiss", report()["case"])
    recluster()
    assert report(reporter="u9", reason="Really")["status"] == "dismissed"
    assert not api("GET /cases", recipe="m1")["items"]

    undo = f"POST /decisions/{dismissal['id']}/undo"
    api(undo, status=201)
    assert report()["status"] == "open"
    decide(api, "dismiss", report()["case"])
    api("PUT /recipes/m1", {"title": "麻婆茄子", "directions": ["続きはブログで。"]})
    assert report()["status"] == "open"
    assert api("GET /cases", recipe="m1")["items"]


def test_the_case_page_shows_reports_and_the_supposed_original(report, moderator_client):
    answer = report(reason="<b>Mine</b>", reporter="hanako", original="c1")
    page = moderator_client.get(Case.objects.get(pk=answer["case"]).get_absolute_url()).text
    for text in ("&lt;b&gt;Mine", "hanako", "Supposed original", "coconut", "豆板醤"):
        assert text in page


def test_bad_reports_are_refused(api, curry_case, make_api):
    body = {"id": "m1", "reason": "Spam"}
    make_api("read", "check")("POST /reports", body, status=403)
    api("POST /reports", body | {"id": "nothing"}, status=404)
    api("POST /reports", body, status=404, source="elsewhere")
    assert api.refused_fields("POST /reports", {"id": "m1"}) == ["reason"]
    for original in ("nothing", "m1"):
        assert api.refused_fields("POST /reports", body | {"original": original}) == ["original"]
    assert not api("GET /cases", recipe="m1")["items"]
