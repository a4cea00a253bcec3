import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from recipes_site.detection.verifier import Verifier, shipped_verifier
from recipes_site.moderation import decisions as d
from recipes_site.moderation.models import Case, Decision, Fold, Refit
from recipes_site.moderation.overview import decided_by_day, measured_precision
from recipes_site.runs.selectors import site_options
from tests.support.moderation import DEMO, NASU, STEW, THIN, case_of, decide, hidden_ids

QUEUE = reverse("moderation:queue")


@pytest.fixture
def mixed(stews, post, recluster):
    post("n1", NASU, day=20, author="cho")
    post("n2", NASU, day=21, author="dai")
    post("t", THIN, day=10)
    recluster()


def test_the_queue_is_ordered_and_filtered(mixed, moderator_client):
    def keepers(query):
        rows = moderator_client.get(f"{QUEUE}?{query}").context["rows"]
        return [case.keeper.site_id for case, _ in rows]

    expected = {
        "": ["a", "n1", "t"],
        "kind=copy": ["n1"],
        "dish=シチュー": ["a"],
        "author=dai": ["n1"],
        "language=en": ["a", "t"],
        "since=2024-05-10&until=2024-05-10": ["t"],
        "status=confirmed": [],
        "since=soon": [],
        "since=0001-01-01": [],
        "page=x": ["a", "n1", "t"],
    }
    assert {query: keepers(query) for query in expected} == expected


def test_a_decision_leads_to_the_next_case_of_the_filter(mixed, stews, moderator_client):
    case = case_of(stews[0])
    posted = {"action": "hide", "version": case.version}
    response = moderator_client.post(f"{case.get_absolute_url()}?language=en", posted)
    assert response.url == f"{Case.objects.get(kind='thin').get_absolute_url()}?language=en"
    assert moderator_client.post(case.get_absolute_url(), posted).status_code == 409


@pytest.mark.parametrize("action", ["", "keep", "hide:x", "hide:" + "9" * 30])
def test_a_garbled_action_does_nothing(action, case, moderator_client):
    response = moderator_client.post(case.get_absolute_url(), {"action": action, "version": 1})
    assert (response.status_code, Decision.objects.count()) == (400, 0)


def test_bulk_is_confirmed_first_and_never_on_a_mistyped_filter(mixed, moderator_client):
    url = reverse("moderation:bulk_hide")
    page = moderator_client.get(f"{url}?author=ann")
    assert "Hide 3 recipes?" in page.text
    counted = page.context["preview"].counted._asdict()
    moderator_client.post(f"{url}?author=ann&dish=zzz", counted)
    assert not hidden_ids()
    moderator_client.post(f"{url}?author=ann", counted)
    assert hidden_ids() == {"b", "c", "t"}


def test_an_author_is_exempted_and_a_fold_unfolded(case, stews, moderator_client):
    url = reverse("moderation:author") + "?author=ann&source=default"
    assert "Exempted by momo" in moderator_client.post(url, follow=True).text
    url = reverse("moderation:fold", args=[stews[0].pk])
    assert "This fold changed" in moderator_client.post(url, {"size": 2}, follow=True).text
    moderator_client.post(url, {"size": 3})
    assert not Fold.objects.exists()


def test_the_history_downloads_safely(case, moderator, moderator_client):
    decide(d.case_hide, case, moderator, note="@SUM(A1)")
    response = moderator_client.get(reverse("moderation:history_csv") + "?site_id=b")
    _, *rows = b"".join(response.streaming_content).decode("utf-8-sig").splitlines()
    assert [row.split(",")[2:6] for row in rows] == [["momo", "hide", "False", "'@SUM(A1)"]] * 2


def test_precision_counts_standing_decisions(mixed, moderator):
    first, second, third = Case.objects.order_by("pk")
    decide(d.case_hide, first, moderator)
    decide(d.case_dismiss, second, moderator)
    d.decision_undo(decision=decide(d.case_hide, third, moderator), user=moderator)
    precision = measured_precision()
    assert precision.overall.share == 0.5
    assert precision.by_kind == [("repost", 1, 0), ("copy", 0, 1)]
    assert decided_by_day(2)[-1][1:] == (1, 1)


def test_a_refit_learns_from_decisions_and_is_adopted(call, recluster, admin_user, admin_client):
    url = reverse("moderation:verifier")
    assert "There are 0 and 0" in admin_client.post(url, {"action": "refit"}, follow=True).text
    call("import", *DEMO)
    recluster()
    cases = list(Case.objects.exclude(score=None).order_by("score", "pk"))
    for action, some in ((d.case_dismiss, cases[:12]), (d.case_hide, cases[-12:])):
        for case in some:
            decide(action, case, admin_user)
    assert "cross-validated" in admin_client.post(url, {"action": "refit"}, follow=True).text
    refit = Refit.objects.get()
    assert refit.after["precision"] > refit.before["precision"]
    assert site_options().verifier == shipped_verifier()
    admin_client.post(url, {"action": f"adopt:{refit.pk}"})
    assert site_options().verifier == Verifier.from_json(refit.verifier) != shipped_verifier()
    admin_client.post(url, {"action": "revert"})
    assert site_options().verifier == shipped_verifier()


def test_a_trial_shows_what_would_change(case, post, recluster, admin_client):
    post("d", day=4, title="Barley stew again")
    post("t", THIN)
    url = reverse("moderation:trial", args=[recluster(trial=True).pk])
    page = admin_client.get(f"{url}?show=changed")
    assert page.context["counts"] == {"new": 1, "gone": 0, "changed": 1}
    assert "<ins>Barley stew again</ins>" in page.text


def test_queries_do_not_grow_with_a_case(mixed, make_recipes, recluster, moderator, client):
    def queries(case):
        counts = []
        for url, posted in ((QUEUE, None), (case.get_absolute_url(), None), (QUEUE, "hide")):
            with CaptureQueriesContext(connection) as captured:
                made = decide(d.case_hide, case, moderator) if posted else client.get(url)
            counts.append(len(captured))
        d.decision_undo(decision=made, user=moderator)
        return counts

    client.force_login(moderator)
    case = Case.objects.earliest("pk")
    few = [queries(case), queries(case)][1]
    make_recipes([STEW] * 60 + [THIN | {"ingredients": [f"{n} figs"]} for n in range(9)])
    recluster()
    case.refresh_from_db()
    assert case.size == 62
    assert [queries(case), queries(case)][1] == few
