import pytest
from django.urls import reverse

from tests.support.moderation import NASU, hidden_ids


@pytest.fixture
def recipe(post):
    return post("n", NASU)


@pytest.fixture
def send(recipe, moderator_client):
    def send(action, hidden=False, **fields):
        posted = {"action": action, "content_hash": recipe.content_hash, "hidden": hidden}
        url = reverse("moderation:recipe", args=[recipe.pk])
        return moderator_client.post(url, posted | fields, follow=True)

    return send


def test_a_recipe_in_no_case_is_hidden_and_shown_again(send):
    assert "宣伝" in send("hide", ground="promotion").text
    assert hidden_ids() == {"n"}
    send("dismiss", hidden=True)
    assert not hidden_ids()


def test_a_decision_on_a_recipe_that_changed_is_refused_and_keeps_its_note(send, post):
    send("hide")
    refused = send("dismiss", note="Looks fine")
    assert (refused.status_code, hidden_ids()) == (409, {"n"})
    assert "Looks fine" in refused.text
    post("n", NASU | {"directions": ["続きはブログで。"]})
    assert send("dismiss", hidden=True).status_code == 409


def test_only_moderators_are_offered_it_in_search(recipe, client, visitor, moderator):
    form = f'action="{reverse("moderation:recipe", args=[recipe.pk])}"'
    for user, is_offered in ((visitor, False), (moderator, True)):
        client.force_login(user)
        assert (form in client.get(reverse("search:recipe", args=[recipe.pk])).text) == is_offered


def test_a_check_links_to_its_match_and_gives_the_authors_record(recipe, send, moderator_client):
    send("hide")
    draft = {name: "\n".join(NASU[name]) for name in ("ingredients", "directions")}
    draft |= {"title": NASU["title"], "author": "ann"}
    response = moderator_client.post(reverse("checks:check"), draft)
    url = reverse("moderation:recipe", args=[recipe.pk])
    assert f'href="{url}"' in response.text
    assert f'action="{url}"' in response.text
    assert "1 recipe: 1 hidden" in response.text


def test_it_is_found_by_its_sites_id(recipe, moderator_client):
    find = reverse("moderation:find_recipe")
    assert NASU["title"] in moderator_client.get(find, {"id": "n"}, follow=True).text
    assert moderator_client.get(find, {"id": "n", "source": "blog"}).status_code == 404
