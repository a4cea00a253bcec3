import httpx
import psutil

from recipes_site.api.tokens import token_create
from recipes_site.moderation.decisions import recipes_decide
from tests.support.programs import free_port, is_listening, wait_until


def test_searches_are_answered_by_processes_that_live_and_die_with_the_server(
    niban_here, make_recipe, moderator
):
    recipe, port = make_recipe("Miso soup", ingredients=["tofu"]), free_port()
    _, secret = token_create(name="site", scopes=["search"], rate=2)
    niban_here.env["NIBAN_METRICS_TOKEN"] = secret
    options = ("--port", port, "--searchers", 2)
    with (
        niban_here.background("serve", *options, ready=lambda: is_listening(port)) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as site,
    ):
        site.headers["Authorization"] = f"Bearer {secret}"

        def searchers():
            return [each for each in psutil.Process(server.pid).children() if each.nice() > own]

        def shown():
            return {"Miso soup" in site.get("/search/?q=tofu").text for _ in range(6)}

        own = psutil.Process(server.pid).nice()
        assert (len(searchers()), shown()) == (2, {True})
        answers = [site.get("/api/v1/search?q=tofu") for _ in range(3)]
        assert [each.status_code for each in answers] == [200, 200, 429]
        assert answers[0].json()["total"] == 1
        counted = 'niban_request_seconds_count{route="search:results",status="200"} 6.0'
        assert counted in site.get("/metrics").text

        recipes_decide(action="hide", recipes=[recipe.pk], user=moderator)
        assert shown() == {False}

        searchers()[0].kill()
        assert {site.get("/search/?q=tofu").status_code for _ in range(3)} == {200}
        left = searchers()
        assert left
        server.kill()
        wait_until(lambda: not any(map(is_alive, left)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
