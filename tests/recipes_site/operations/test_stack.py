"""The full stack, and what goes wrong in it. The tests share its processes, and leave it sound."""

import json
from contextlib import contextmanager
from functools import cached_property

import httpx
import psutil
import psycopg
import pytest
import redis

from recipes_site.runs.models import Stage
from tests.support.compose import compose_up
from tests.support.moderation import DEMO, NASU, STEW
from tests.support.programs import is_listening, wait_until

# A stage ends by deleting its shards, in the transaction that stores its output or publishes the
# run. This holds a worker just there, for as long as the test holds the stage's lock.
GATES = """
    CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        PERFORM pg_advisory_xact_lock(1, hashtext(stage)) FROM runs_run WHERE id = OLD.run_id;
        RETURN OLD;
    END $$;
    CREATE TRIGGER gate BEFORE DELETE ON runs_shard FOR EACH ROW EXECUTE FUNCTION gate();
"""
HELD_WORKER = """
    SELECT client_port FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE NOT granted AND classid = 1 AND objid = hashtext(%s)::oid
"""


class Site:
    def __init__(self, compose):
        self.compose, self.niban = compose, compose.niban
        self.http = httpx.Client(
            base_url=f"http://127.0.0.1:{compose.port}", timeout=120, trust_env=False
        )

    @cached_property
    def database(self):
        connection = psycopg.connect(self.compose.database_url, autocommit=True)
        return self.compose.cleanup.enter_context(connection)

    def sql(self, query, *parameters):
        return self.database.execute(query, parameters or None)

    def api(self, route, body=None, **query):
        method, path = route.split()
        response = self.http.request(method, f"/api/v1{path}", json=body, params=query)
        return response.raise_for_status().json()

    def hold(self, stage):
        self.sql("SELECT pg_advisory_lock(1, hashtext(%s))", stage)

    def release(self, stage):
        self.sql("SELECT pg_advisory_unlock(1, hashtext(%s))", stage)

    def held_worker(self, stage):
        """Wait for a worker to reach the gate. Gives the port that it connects from."""
        return wait_until(lambda: self.sql(HELD_WORKER, stage).fetchone(), seconds=120)[0]

    def pass_a_minute(self):
        self.sql("UPDATE jobs_job SET due_at = due_at - interval '1 min'")
        self.sql("UPDATE runs_run SET sent_at = sent_at - interval '1 min'")

    def outcome(self):
        """The published run, and what it found."""
        [(run,)] = self.sql("SELECT id FROM runs_run WHERE state = 'published'")
        pairs = "SELECT first_id, second_id, is_copy FROM moderation_pair WHERE second_id <= %s"
        return run, set(self.sql(pairs, self.n_demo))

    @contextmanager
    def reclustering(self):
        """`niban recluster` must come through whatever the block does, and find the same pairs."""
        earlier, pairs = self.outcome()
        with self.niban.background("recluster") as command:
            yield
            assert command.wait(120) == 0, self.niban.log("recluster").read_text()
        assert self.outcome() == (earlier + 1, pairs)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with compose_up(tmp_path_factory.mktemp("stack")) as compose:
        site, niban = Site(compose), compose.niban
        site.n_demo = int(niban("import", *DEMO).stdout.split()[0])
        niban("adduser", "ada", "--role=admin")
        scopes = ["read", "write", "search", "check", "decide", "run"]
        token = niban("token", "create", "t", "--user=ada", "--rate=99999", "--scope", *scopes)
        compose.secrets["token"] = token.stdout.strip()
        site.http.headers["Authorization"] = f"Bearer {compose.secrets['token']}"
        wait_until(lambda: is_listening(compose.port), seconds=240)
        url = f"GET /runs/{site.api('POST /runs', {})['id']}"
        wait_until(lambda: site.api(url)["state"] == "published", seconds=240)
        site.sql(GATES)
        compose.cleanup.callback(site.http.close)
        yield site


def test_the_stack_comes_up_healthy(site):
    wait_until(lambda: site.compose.is_healthy("web"), seconds=240)
    assert site.compose.is_healthy("worker")
    assert "Workers that answer: 1" in site.niban("doctor").stdout
    assert len(site.outcome()[1]) > 100


def test_a_run_outlives_a_worker_killed_in_every_stage(site):
    before = site.outcome()
    for stage in Stage.values:
        site.hold(stage)
    with site.reclustering():
        for stage in Stage.values:
            port = site.held_worker(stage)
            [worker] = [
                child
                for child in psutil.Process(site.compose.worker.pid).children()
                if any(each.laddr.port == port for each in child.net_connections())
            ]
            worker.kill()
            site.release(stage)
            assert site.outcome() == before
            site.pass_a_minute()


def test_a_run_and_the_site_outlive_redis_and_postgresql(site):
    compose = site.compose
    for stage in (Stage.SELECTION, Stage.ANALYSIS, Stage.RESULTS):
        site.hold(stage)
    with site.reclustering():
        site.held_worker(Stage.SELECTION)
        redis.Redis.from_url(compose.broker_url).flushall()
        site.release(Stage.SELECTION)

        site.held_worker(Stage.ANALYSIS)
        compose.redis.close()
        site.release(Stage.ANALYSIS)
        decision = use_without_redis(site)
        compose.start_redis()
        site.pass_a_minute()

        site.held_worker(Stage.RESULTS)
        before = site.outcome()
        compose.postgres.stop()
        assert [site.http.get(url).status_code for url in ("/healthz", "/readyz")] == [200, 503]
        assert 'niban_service_up{service="database"} 0' in metrics(site)
        compose.postgres.start()
        del site.database
        assert site.outcome() == before
        site.pass_a_minute()

    assert decision in site.api("GET /decisions")["items"]
    # Only beat can have noticed the recipes that were saved while Redis was down.
    wait_until(lambda: site.api("GET /cases", author="offline")["items"])


def metrics(site):
    token = site.compose.secrets["NIBAN_METRICS_TOKEN"]
    return site.http.get("/metrics", headers={"Authorization": f"Bearer {token}"}).text


def use_without_redis(site):
    assert 'niban_service_up{service="broker"} 0' in metrics(site)
    assert site.http.get("/readyz").is_success
    assert "/recipes/" in site.http.get("/search/", params={"q": "なす"}).text
    assert site.api("POST /checks", NASU)["verdict"]
    for name in ("first", "again"):
        site.api(f"PUT /recipes/{name}", STEW | {"author": "offline"})
    case = site.api("GET /cases")["items"][0]
    dismissal = {"action": "dismiss", "version": case["version"]}
    return site.api(f"POST /cases/{case['id']}/decisions", dismissal)


def test_the_logs_are_json_without_recipes_or_secrets(site):
    site.http.get("/search/", params={"q": STEW["title"]}).raise_for_status()
    logs = "".join(site.niban.log(service).read_text() for service in ("web", "worker", "beat"))
    lines = [json.loads(line) for line in logs.splitlines() if line.startswith("{")]
    assert {line.get("stage") for line in lines} >= set(Stage.values)
    assert "search:results" in {line.get("route") for line in lines}
    for private in ["barley", *site.compose.secrets.values()]:
        assert private not in logs
