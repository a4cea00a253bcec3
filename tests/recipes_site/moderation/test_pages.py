import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from recipes_site.detection.findings import Flag, Kind
from recipes_site.detection.verifying.verifier import Verifier, shipped_verifier
from recipes_site.moderation import decisions as d
from recipes_site.moderation.choices import DUPLICATE_KINDS
from recipes_site.moderation.findings import findings_add
from recipes_site.moderation.models import Case, Decision, Fold, Refit, Ruling
from recipes_site.runs.selectors import site_options
from tests.support.moderation import (
    DEMO,
    NASU,
    STEW,
    STEW_TWEAK,
    THIN,
    case_of,
    decide,
    hidden_ids,
    link,
)

QUEUE = reverse("moderation:queue")


@pytest.fixture
def mixed(post, recluster):
    """Gives the first of three cases: reposts, another author's copy and a thin post."""
    keeper, *_ = [post(id, day=day) for day, id in enumerate("abc", 1)]
    post("n1", NASU, day=20, author="cho")
    post("n2", NASU, day=21, author="dai")
    post("t", THIN, day=10)
    recluster()
    return case_of(keeper)


def test_the_queue_is_ordered_and_filtered(mixed, moderator_client):
    def keepers(query):
        rows = moderator_client.get(f"{QUEUE}?{query}").context["rows"]
        return [case.keeper.site_id for case, *_ in rows]

    expected = {
        "": ["a", "n1", "t"],
        "kind=copy": ["n1"],
        "dish=シチュー": ["a"],
        "author=dai": ["n1"],
        "site_id=n2": ["n1"],
        "language=en": ["a", "t"],
        "since=2024-05-10&until=2024-05-10": ["t"],
        "status=confirmed": [],
        "since=soon": [],
        "since=0001-01-01": [],
        "page=x": ["a", "n1", "t"],
    }
    assert {query: keepers(query) for query in expected} == expected


def test_a_decision_leads_to_the_next_case_of_the_filter(mixed, moderator_client):
    case = mixed
    posted = {"action": "hide", "version": case.version}
    response = moderator_client.post(f"{case.get_absolute_url()}?language=en", posted)
    assert response.url == f"{Case.objects.get(kind='thin').get_absolute_url()}?language=en"
    assert moderator_client.post(case.get_absolute_url(), posted).status_code == 409


def test_a_garbled_action_does_nothing(case, moderator_client):
    for action in ("", "keep", "hide:x", "hide:" + "9" * 30):
        response = moderator_client.post(case.get_absolute_url(), {"action": action, "version": 1})
        assert (response.status_code, Decision.objects.count()) == (400, 0)


def test_deciding_one_member_stays_on_its_page(case, stews, moderator_client):
    url = f"{case.get_absolute_url()}?kind=repost&page=2"
    assert moderator_client.post(url, {"action": f"hide:{stews[1].pk}", "version": 1}).url == url


def test_another_authors_tweak_is_not_hidden_with_the_copies(post, recluster, moderator_client):
    def hide():
        case.refresh_from_db()
        posted = {"action": "hide", "version": case.version}
        return moderator_client.post(case.get_absolute_url(), posted, follow=True).text

    keeper, _ = post("a"), post("b", day=2)
    post("tweak", STEW_TWEAK, day=9, author="bob")
    recluster()
    case, queue = case_of(keeper), moderator_client.get(QUEUE).text
    assert ">1 copy<" in queue
    assert ">1 tweak<" in queue
    assert "Hide 1 copy" in moderator_client.get(case.get_absolute_url()).text
    assert "Hide 1 tweak" in hide()
    assert hidden_ids() == {"b"}
    hide()
    assert hidden_ids() == {"b", "tweak"}


def test_a_series_is_tweaks_and_is_hidden_at_once(post, moderator_client):
    keeper, *tweaks = post("a"), post("t1", STEW_TWEAK, day=2), post("t2", STEW_TWEAK, day=3)
    link(keeper, *tweaks, is_copy=False)
    assert ">2 tweaks<" in moderator_client.get(QUEUE).text
    url = case_of(keeper).get_absolute_url()
    assert "Hide 2 tweaks" in moderator_client.get(url).text
    moderator_client.post(url, {"action": "hide", "version": 1})
    assert hidden_ids() == {"t1", "t2"}


def test_the_queue_names_the_copier(mixed, moderator_client):
    page = moderator_client.get(f"{QUEUE}?kind=copy").text
    assert (">dai<" in page, ">cho<" in page) == (True, False)


def test_a_ground_is_preset_and_a_case_is_hidden_whole(mixed, moderator_client):
    url, rulings = (
        mixed.get_absolute_url(),
        Ruling.objects.filter(role="hidden").order_by("site_id"),
    )
    assert "Hide all 3, keeper included" in moderator_client.get(url).text
    moderator_client.post(url, {"action": "hide:whole", "version": 1, "ground": "promotion"})
    moderator_client.post(
        Case.objects.get(kind="copy").get_absolute_url(), {"action": "hide", "version": 1}
    )
    grounds = dict.fromkeys("abc", "promotion") | {"n2": "copy"}
    assert dict(rulings.values_list("site_id", "ground")) == grounds
    assert "Not spam: show it again" in moderator_client.get(url).text


def test_a_farm_is_one_table_of_what_changes(post, moderator_client):
    a, b = post("a"), post("b", STEW_TWEAK, day=2)
    flags = [Flag(a.pk, Kind.FARM), Flag(b.pk, Kind.FARM, original=a.pk)]
    findings_add(read={recipe.pk: recipe.content_hash for recipe in (a, b)}, flags=flags)
    page = moderator_client.get(case_of(a).get_absolute_url()).text
    table = page[page.index("<tbody>") :]
    assert "One author posted 2 slight variations" in page
    assert ("celery" in table, "leeks" in table) == (True, False)
    moderator_client.post(case_of(a).get_absolute_url(), {"action": "hide", "version": 1})
    assert hidden_ids() == {"a", "b"}


def test_an_unknown_original_is_said_in_words_and_the_dated_recipe_kept(post, moderator_client):
    repost, dated = post("repost", day=None, author=""), post("dated", day=9)
    link(repost, dated)
    assert case_of(dated).keeper == dated
    page = moderator_client.get(case_of(dated).get_absolute_url()).text
    assert "The dates do not show which recipe came first" in page


def test_bulk_is_confirmed_first_and_never_on_a_mistyped_filter(mixed, moderator_client):
    url = reverse("moderation:bulk_hide")
    page = moderator_client.get(f"{url}?author=ann")
    assert "Hide 3 recipes?" in page.text
    assert [member.kind for member in page.context["sample"]] == ["repost", "repost", "thin"]
    counted = page.context["preview"].counted._asdict()
    moderator_client.post(f"{url}?author=ann&dish=zzz", counted)
    assert not hidden_ids()
    moderator_client.post(f"{url}?author=ann", counted)
    assert hidden_ids() == {"b", "c", "t"}


def test_an_author_is_looked_up_by_name(case, moderator_client):
    def look_up(name):
        return moderator_client.get(
            reverse("moderation:author"), {"author": name}, follow=True
        ).text

    assert "Exempt this author" in look_up("ann")
    assert "No recipe has the author “anne”" in look_up("anne")


def test_an_author_is_exempted_and_a_fold_unfolded(case, stews, moderator_client):
    url = reverse("moderation:author") + "?author=ann&source=default"
    assert "Exempted by momo" in moderator_client.post(url, follow=True).text
    url = reverse("moderation:fold", args=[stews[0].pk])
    assert "This fold changed" in moderator_client.post(url, {"size": 2}, follow=True).text
    moderator_client.post(url, {"size": 3})
    assert not Fold.objects.filter(apart=False).exists()


def test_the_history_downloads_safely(case, moderator, moderator_client):
    decide(d.case_hide, case, moderator, note="@SUM(A1)")
    response = moderator_client.get(reverse("moderation:history_csv") + "?site_id=b")
    _, *rows = b"".join(response.streaming_content).decode("utf-8-sig").splitlines()
    assert [row.split(",")[2:6] for row in rows] == [["momo", "hide", "False", "'@SUM(A1)"]] * 2


def test_a_refit_learns_from_decisions_and_is_adopted(call, recluster, admin_user, admin_client):
    url = reverse("moderation:verifier")
    assert "There are 0 and 0" in admin_client.post(url, {"action": "refit"}, follow=True).text
    call("import", *DEMO)
    recluster()
    cases = list(
        Case.objects.filter(status="open", kind__in=DUPLICATE_KINDS).order_by("score", "pk")
    )
    for action, some in ((d.case_dismiss, cases[:12]), (d.case_hide, cases[-12:])):
        for case in some:
            decide(action, case, admin_user)
    assert "cross-validated" in admin_client.post(url, {"action": "refit"}, follow=True).text
    refit = Refit.objects.get()
    assert refit.after["precision"] > refit.before["precision"]
    assert site_options().verifier == shipped_verifier()
    admin_client.post(url, {"action": f"adopt:{refit.pk}"})
    assert site_options().verifier == Verifier.from_json(refit.verifier) != shipped_verifier()

    # The adopted one has seen these pairs, so it is no yardstick and no start for the next.
    assert "In use" not in admin_client.post(url, {"action": "refit"}, follow=True).text
    assert (Refit.objects.get().before, Refit.objects.get().after) == (refit.before, refit.after)
    assert "In use" in admin_client.post(url, {"action": "revert"}, follow=True).text
    assert site_options().verifier == shipped_verifier()


def test_a_trial_shows_what_would_change(case, post, recluster, admin_client):
    post("d", day=4, title="Barley stew again")
    post("t", THIN)
    url = reverse("moderation:trial", args=[recluster(trial=True).pk])
    page = admin_client.get(f"{url}?show=changed")
    assert page.context["counts"] == {"new": 1, "gone": 0, "changed": 1}
    assert "<ins>Barley stew again</ins>" in page.text
    [link] = re.findall(r'href="(\?case=[^"]+)"', admin_client.get(url).text)
    assert "Enjoy!" in admin_client.get(url + link).text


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
