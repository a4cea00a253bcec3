from datetime import UTC, datetime

import pytest

from recipes_site.moderation import decisions as d
from recipes_site.moderation.models import Decision, Ruling
from tests.support.moderation import NASU, THIN, case_of, decide

MAY = {"since": "2025-05-01", "until": "2025-05-31"}


@pytest.fixture
def decided(post, recluster, moderator, settings):
    """In May, by Tokyo's clock: three recipes hidden, and one cleared in bulk. One more in June."""
    settings.TIME_ZONE = "Asia/Tokyo"
    stews = [post(id, day=day) for day, id in enumerate("abc", 1)]
    post("d", day=4, author="bob")
    nasu = [post(f"n{day}", NASU, day=day) for day in (1, 2)]
    thin = post("t", THIN, author="cho")
    recluster()
    d.decision_undo(decision=decide(d.case_dismiss, case_of(stews[0]), moderator), user=moderator)
    for case, action, at, bulk in [
        (case_of(stews[0]), d.case_hide, datetime(2025, 4, 30, 16, tzinfo=UTC), False),
        (case_of(nasu[0]), d.case_dismiss, datetime(2025, 5, 31, 14, tzinfo=UTC), True),
        (case_of(thin), d.case_hide, datetime(2025, 5, 31, 16, tzinfo=UTC), False),
    ]:
        Decision.objects.filter(pk=decide(action, case, moderator).pk).update(at=at, bulk=bulk)


def test_every_figure_counts_the_recipes_that_the_history_lists(decided, moderator_client):
    history = moderator_client.get("/moderation/history/", MAY)
    assert [decision.recipes for decision in history.context["page"]] == [1, 3]
    overview = moderator_client.get("/moderation/overview/", MAY)
    assert all("3 hidden, 1 not spam" in page.text for page in (history, overview))
    columns, precision = overview.context["columns"], overview.context["precision"]
    assert (columns[0][1:], columns[-1][1:], len(columns)) == ((3, 0), (0, 1), 31)
    assert precision.by_kind == [("repost", 2, 0), ("copy", 1, 0)]
    assert sum(band.total for band in precision.by_score) == precision.overall.total == 3
    assert moderator_client.get("/moderation/overview.csv", MAY).text.split() == [
        "day,hidden,not_spam,hidden_in_bulk,not_spam_in_bulk",
        "2025-05-01,3,0,0,0",
        "2025-05-31,0,1,0,1",
    ]


def test_a_long_period_and_erased_recipes_still_add_up(decided, moderator_client):
    Ruling.objects.filter(site_id="d").delete()
    context = moderator_client.get("/moderation/overview/", {"since": "1900-01-01"}).context
    assert len(context["columns"]) <= 31
    assert sum(column.total for column in context["columns"]) == context["decided"].total == 5
    assert context["precision"].by_kind == [("repost", 2, 0), ("thin", 1, 0), (None, 1, 0)]


@pytest.mark.parametrize("query", ["since=soon", "since=2025-05-02&until=2025-05-01"])
def test_a_wrong_period_is_explained(moderator_client, query):
    assert "errorlist" in moderator_client.get(f"/moderation/overview/?{query}").text
    assert moderator_client.get(f"/moderation/overview.csv?{query}").status_code == 400
