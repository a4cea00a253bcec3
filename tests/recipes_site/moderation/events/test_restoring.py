"""What a site's readers make of a restore. They know only `recipe.hidden` and `recipe.shown`."""

import io
import json
from datetime import timedelta

import pytest
from django.apps import apps

from recipes_site.moderation.events import restoring
from recipes_site.operations import tables
from recipes_site.operations.backups import backup_restore, backup_write
from recipes_site.webhooks.delivery import webhook_create
from tests.support.jobs import work_off

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def decide(api):
    def decide(action, *ids):
        api("POST /decisions", {"action": action, "recipes": [{"id": i} for i in ids]}, status=201)
        work_off("webhook")

    recipes = [{"id": id, "title": f"Soup {id}"} for id in "abcd"]
    api("POST /recipes", {"recipes": [*recipes, {"id": "p", "title": "Pie", "status": "private"}]})
    return decide


def back_up():
    """Gives the function that restores it."""
    backup_write(file=(file := io.BytesIO()))

    def restore(**options):
        tables.tables_empty(tables.model_tables(apps))
        backup_restore(file=io.BytesIO(file.getvalue()), **options)

    return restore


def hidden_after(events):
    is_hidden = {"recipe.hidden": True, "recipe.shown": False}
    states = {event["data"]["id"]: is_hidden[event["type"]] for event in events}
    return {id for id, hidden in states.items() if hidden}


@pytest.mark.parametrize("feed", ["GET /events", "GET /decisions"])
def test_a_reader_that_heard_too_much_is_told_to_start_again(api, decide, feed):
    decide("hide", "a")
    restore, before = back_up(), api(feed)
    decide("hide", "b")
    lost = [api(feed)["next_cursor"]]
    for _ in range(2):
        restore()
        decide("hide", "c"), decide("hide", "d")
        for cursor in lost:
            assert "without a cursor" in api(feed, cursor=cursor, status=410)["message"]
        news = api(feed, cursor=before["next_cursor"])
        assert len(news["items"]) == 2
        assert api(feed)["items"] == before["items"] + news["items"]
        assert api(feed, cursor=news["next_cursor"])["items"] == []
        lost.append(news["next_cursor"])
    api(feed, cursor=int(lost[-1]) + 1000, status=410)


def test_a_webhook_ends_in_step_and_no_id_repeats(api, decide, receiver, monkeypatch):
    def received():
        work_off("webhook")
        return [json.loads(request.body) for request in receiver.requests]

    monkeypatch.setattr(restoring, "RESTATED_AT_ONCE", 2)
    webhook_create(url=receiver.url)
    decide("hide", "a")
    restore = back_up()
    api("PUT /recipes/lost", {"title": "Lost soup"})
    decide("dismiss", "a"), decide("hide", "b", "lost")
    assert hidden_after(received()) == {"b", "lost"}

    restore()
    decide("hide", "d")
    api("PUT /recipes/lost", {"title": "Lost soup"})
    events = received()
    assert hidden_after(events) == hidden_after(api("GET /events")["items"]) == {"a", "d"}
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == len(events)
    assert [event["id"] for event in events] == sorted(event["id"] for event in events)
    restated = [event["data"]["id"] for event in events if event["data"].get("restated")]
    assert restated == [*"abcd", "lost"]

    monkeypatch.setattr(restoring, "RESENDING_TIME", timedelta())
    api("PUT /recipes/new", {"title": "New soup"})
    assert received() == events


def test_a_move_changes_nothing_for_readers(api, decide, receiver):
    webhook_create(url=receiver.url)
    decide("hide", "a")
    back_up()(is_move=True)
    decide("hide", "b")
    first, second = (json.loads(request.body)["id"] for request in receiver.requests)
    assert second == first + 1
