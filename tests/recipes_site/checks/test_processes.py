"""Real processes: who checks a saved recipe, and when."""

from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
import redis

from recipes_site.checks.backlog import backlog
from tests.support.programs import free_port, wait_until


@pytest.fixture
def write(write_jsonl):
    def write(record):
        row = msgspec.to_builtins(record)
        row = {name: row[name] for name in ("id", "title", "ingredients", "directions")}
        return write_jsonl([row], f"{record.id}.jsonl")

    return write


def test_copies_imported_at_once_reach_the_queue_of_a_running_site(niban, write, stew, repost):
    with niban.serving(), ThreadPoolExecutor() as pool:
        list(pool.map(lambda record: niban("import", write(record)), [stew, repost(id="again")]))
        wait_until(lambda: niban.json_lines("export", "--cases"), seconds=120)
    [case] = niban.json_lines("export", "--cases")
    assert {case["keeper"], case["members"][0]["id"]} == {"stew", "again"}


def test_a_save_wakes_a_worker_and_outlives_a_broker_that_is_down(
    transactional_db, make_recipes, redis_url, monkeypatch, stew, mapo
):
    monkeypatch.setenv("CELERY_BROKER_URL", f"redis://127.0.0.1:{free_port()}/0")
    make_recipes([stew])
    monkeypatch.setenv("CELERY_BROKER_URL", redis_url)
    make_recipes([mapo])
    assert backlog().soon == 2
    [message] = redis.Redis.from_url(redis_url).lrange("quick", 0, -1)
    assert b"jobs.work" in message
