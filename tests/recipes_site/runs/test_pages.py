from datetime import time

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from recipes_site.detection.options import Options, Sensitivity
from recipes_site.recipes.models import Recipe
from recipes_site.runs.models import Run, Stage, State
from recipes_site.runs.selectors import published_run, site_options, site_settings
from recipes_site.runs.services import run_start
from recipes_site.runs.urls import run_urls
from tests.support.browser import PHONE, assert_accessible
from tests.support.runs import execute_waiting_shards

OPTIONS = {"sensitivity": "strict", "alpha": "2", "beta": "0.25", "min_gain": "1", "n_groups": ""}
OPTIONS |= {"second_stage": "streaming", "min_similarity": "0.7", "max_size": "9"}
CHOSEN = {"sensitivity": Sensitivity.STRICT, "alpha": 2.0, "beta": 0.25, "min_gain": 1.0}
CHOSEN |= {"second_stage": "streaming", "min_similarity": 0.7, "max_size": 9}


def url(name, *arguments):
    return reverse(f"runs:{name}", args=arguments)


def test_every_page_is_for_admins_only(client, moderator):
    pages = [url(page.name, *[1] * len(page.pattern.converters)) for page in run_urls(None)[0]]
    assert {client.post(page).status_code for page in pages} == {302}
    client.force_login(moderator)
    assert {client.post(page).status_code for page in pages} == {403}


@pytest.mark.parametrize("action", ["cancel", "retry", "publish", "restore"])
def test_an_action_needs_a_post_and_a_run_that_allows_it(action, admin_client, recluster):
    run, *_ = [recluster() for _ in range(3)]
    assert admin_client.get(url(action, run.pk)).status_code == 405
    assert admin_client.post(url(action, run.pk + 3)).status_code == 404
    [message] = admin_client.post(url(action, run.pk), follow=True).context["messages"]
    assert message.level_tag in ("warning", "error")
    assert Run.objects.get(pk=run.pk).published_at == run.published_at


@pytest.mark.parametrize(("button", "trial"), [({}, True), ({"publish": ""}, False)])
def test_starting_a_run(button, trial, admin_client, recipes):
    response = admin_client.post(url("start"), OPTIONS | button | {"query": " banana "})
    execute_waiting_shards()
    run = Run.objects.get()
    assert response.url == url("detail", run.pk)
    assert (run.trial, run.query, run.started_by) == (trial, "banana", "ada")
    assert (run.options, run.counts["recipes"]) == (Options(**CHOSEN), 2)


@pytest.mark.parametrize(
    "wrong", [{"alpha": "-1"}, {"beta": "nan"}, {"n_groups": "0"}, {"query": "okra"}]
)
def test_a_wrong_field_is_named_and_starts_nothing(wrong, admin_client, recipes):
    assert admin_client.post(url("start"), OPTIONS | wrong).context["form"].errors.keys() == {
        *wrong
    }
    assert not Run.objects.exists()


def test_cancel_then_retry(admin_client, recipes):
    run = run_start(options=Options(alpha=3.0), trial=True)
    admin_client.post(url("cancel", run.pk))
    admin_client.post(url("retry", run.pk))
    first, second = Run.objects.order_by("pk")
    assert (first.state, second.state) == (State.CANCELLED, State.RUNNING)
    assert (second.options, second.trial) == (run.options, True)


def test_saving_the_settings(admin_client):
    schedule = {"frequency": "daily", "weekday": "0", "time_of_day": "04:15"}
    admin_client.post(url("settings"), OPTIONS | schedule | {"equipment": ["oven", "wok"]})
    assert site_options() == Options(**CHOSEN, equipment=("oven", "wok"))
    assert site_settings().next_run_at.time() == time(4, 15)
    assert "Next scheduled run" in admin_client.get(url("list")).text


def test_browsing_escapes_text_and_omits_what_turned_private(admin_client, make_recipes, recluster):
    make_recipes([{"title": "<i>Curry</i>"}, {"title": "Secret curry", "id": "s"}])
    run = recluster()
    Recipe.objects.filter(site_id="s").update(status="private")
    text = admin_client.get(url("cluster", run.pk, 0)).text
    assert "&lt;i&gt;Curry" in text
    assert "Secret" not in text
    assert "no such dish group" in admin_client.get(url("groups", run.pk), {"q": "stew"}).text
    for name in ("group", "cluster"):
        assert admin_client.get(url(name, run.pk, 1)).status_code == 404


def test_a_trial_is_followed_published_and_undone(open_page, admin_user, recipes, recluster):
    first = recluster()
    page = open_page(admin_user)
    page.goto(url("list"))
    page.get_by_role("link", name="New run").click()
    page.get_by_role("button", name="Start a trial").click()
    current = page.locator("[aria-current=step]")
    expect(current).to_contain_text("Selecting recipes")
    execute_waiting_shards(until=Stage.CLUSTERS)
    expect(current).to_contain_text("(0/3)")
    assert_accessible(page)
    execute_waiting_shards()
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_role("status")).to_contain_text("The run is published.")
    assert published_run() != first
    page.goto(url("detail", first.pk))
    page.get_by_role("button", name="Restore this run").click()
    expect(page.get_by_role("status")).to_contain_text("restored")
    assert published_run() == first


def test_browsing_in_japanese_on_a_phone(open_page, admin_user, recipes, recluster):
    recluster()
    page = open_page(admin_user, viewport=PHONE, locale="ja")
    page.goto(url("list"))
    page.get_by_role("link", name="料理グループを見る").click()
    assert_accessible(page)
    page.locator(".treemap a", has_text="麻婆茄子").click()
    expect(page.locator(".treemap")).to_have_count(0)  # one cluster makes no picture
    page.get_by_role("table").get_by_role("link").click()
    expect(page.get_by_role("heading", level=2)).to_have_text("麻婆茄子")


def test_publishing_twice_is_no_error(admin_client, recipes, recluster):
    first, trial = recluster(), recluster(trial=True)
    for action, run in [
        ("publish", trial),
        ("publish", trial),
        ("restore", first),
        ("restore", first),
    ]:
        assert "notice error" not in admin_client.post(url(action, run.pk), follow=True).text
        assert published_run() == run
    assert "notice error" in admin_client.post(url("publish", trial.pk), follow=True).text


def test_an_empty_site_links_to_what_comes_next(admin_client, make_recipe):
    for page in ("/", url("list")):
        assert 'href="/uploads/"' in admin_client.get(page).text.partition('class="empty"')[2]
    make_recipe()
    assert url("start") in admin_client.get(url("list")).text.partition('class="empty"')[2]
