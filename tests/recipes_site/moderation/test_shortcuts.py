"""The shortcuts against the planner. `test_interleaving` compares them in tangled families."""

import pytest

from recipes_site.moderation import decisions as d
from recipes_site.moderation import findings
from recipes_site.moderation.planning.graph import Link
from tests.support.moderation import assert_up_to_date, decide, states


@pytest.fixture
def unplanned(case, monkeypatch):
    for module in (d, findings):
        monkeypatch.setattr(module, "cases_update", lambda *_, **__: pytest.fail("planned again"))


def test_hiding_one_at_a_time_and_a_new_copy(case, stews, post, moderator, unplanned):
    for recipe in stews[1:]:
        decide(d.case_hide, case, moderator, recipes=[recipe.pk])
        assert_up_to_date()
    new = post("d", day=9)
    read = {recipe.pk: recipe.content_hash for recipe in (stews[2], new)}
    findings.findings_add(read=read, links=[Link(*read, 0.75, True)])
    case.refresh_from_db()
    assert (case.status, case.reopened, case.score, case.size) == ("open", "joined", 0.75, 3)
    assert states(case) == {"a": "keeper", "b": "hidden", "c": "hidden", "d": "pending"}
    assert_up_to_date()


def test_dismissing_all(case, moderator, unplanned):
    decide(d.case_dismiss, case, moderator)
    assert (case.status, case.pending) == ("dismissed", 0)
    assert_up_to_date()
