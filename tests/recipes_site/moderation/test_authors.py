from datetime import date

import pytest
from django.urls import reverse

from recipes_site.moderation.authors.actions import author_hide, author_watch
from recipes_site.moderation.authors.records import (
    AuthorRecord,
    author_records,
    authors_ranked,
    timeline_of,
)
from recipes_site.moderation.decisions import RefusedError, case_hide, decision_undo, recipes_decide
from recipes_site.moderation.models import Case, Decision
from recipes_site.recipes.models import Recipe
from tests.support.moderation import NASU, STEW, hidden_ids

AUTHOR = reverse("moderation:author") + "?author=ann"
HIDE = reverse("moderation:hide_author") + "?author=ann"


def queued():
    return set(Case.objects.filter(status="open").values_list("keeper__site_id", flat=True))


def test_a_few_of_a_few_outrank_a_few_of_many(make_recipes, moderator):
    # Each author's recipes, and how many of them are hidden.
    authors = {"prolific": (40, 4), "spammer": (4, 3), "done": (3, 3), "honest": (5, 0), "": (4, 2)}
    for author, (count, hidden) in authors.items():
        recipes = make_recipes([{"title": f"{author} {n}", "author": author} for n in range(count)])
        if pks := [recipe.pk for recipe in recipes[:hidden]]:
            recipes_decide(recipes=pks, action="hide", user=moderator)
    assert [record.author for record in authors_ranked()] == ["spammer", "prolific"]


def test_an_author_leaves_the_ranking_once_every_recipe_was_seen(case, post, moderator):
    case_hide(case=case, version=case.version, user=moderator)
    assert not authors_ranked()
    post("new", NASU)
    assert [record.author for record in authors_ranked()] == ["ann"]


def test_a_record_counts_one_source_or_all(case, post):
    post("x", NASU, source="blog")
    assert author_records(["ann"]) == {"ann": AuthorRecord("ann", recipes=4, proposed=2)}
    assert author_records(["ann"], "blog") == {"ann": AuthorRecord("ann", recipes=1)}


def test_a_timeline_keeps_the_quiet_days(post, moderator):
    post("a"), post("b", NASU), post("c", day=4), post("undated", day=None)
    recipes_decide(recipes=[post("d", day=4).pk], action="hide", user=moderator)
    periods = timeline_of(Recipe.objects.all())
    assert [period[2:] for period in periods] == [(2, 0), (0, 0), (0, 0), (2, 1)]
    assert (periods[0].first, periods[-1].last) == (date(2024, 5, 1), date(2024, 5, 4))


def test_the_page_covers_every_source(case, post, moderator, moderator_client):
    recipes_decide(
        recipes=[post("x", NASU, source="blog").pk], action="hide", user=moderator, note="宣伝"
    )
    page = moderator_client.get(AUTHOR + "&source=default").text
    for text in (NASU["title"], STEW["title"], case.get_absolute_url(), "宣伝", "Posts over time"):
        assert text in page
    assert AUTHOR in moderator_client.get(reverse("moderation:authors")).text


def test_everything_is_hidden_in_one_decision_and_undone(case, post, moderator):
    post("x", NASU, source="blog"), post("draft", NASU, status="draft"), post("y", author="bob")
    decision = author_hide(author="ann", user=moderator)
    assert hidden_ids() == {"a", "b", "c", "x", "draft"}
    with pytest.raises(RefusedError):
        author_hide(author="ann", user=moderator)
    decision_undo(decision=decision, user=moderator)
    assert (hidden_ids(), queued()) == (set(), {"a"})


def test_the_page_hides_only_what_it_showed_and_was_ticked(stews, post, moderator_client):
    post("x", NASU, source="blog")
    shown = moderator_client.get(HIDE).context["last_recipe"]
    post("later", NASU)
    moderator_client.post(HIDE, {"last_recipe": shown, "source": ["default"], "ground": "mass"})
    assert hidden_ids() == {"a", "b", "c"}
    assert Decision.objects.count() == 1


def test_a_watched_authors_new_and_rewritten_posts_are_queued(post, moderator, moderator_client):
    post("old", NASU), post("edited"), post("ready", status="draft")
    assert "Stop watching" in moderator_client.post(AUTHOR, {"action": "watch"}, follow=True).text
    with pytest.raises(RefusedError):
        author_watch(author="ann", user=moderator)
    post("old", NASU, url="https://example.com/"), post("edited", NASU)
    post("new", source="blog"), post("other", author="bob"), post("draft", status="draft")
    assert queued() == {"edited", "new"}
    post("draft", status="published"), post("ready", status="published")
    assert queued() == {"edited", "new", "draft", "ready"}

    decision_undo(decision=Decision.objects.get(), user=moderator)
    post("after")
    assert not queued()
