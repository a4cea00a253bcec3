"""The two lanes of a real `niban serve`."""

import socket

from recipes_site.jobs.runner import jobs_running
from recipes_site.moderation.decisions import case_hide
from recipes_site.moderation.models import Case
from recipes_site.webhooks.delivery import webhook_create
from tests.support.moderation import NASU, decide
from tests.support.programs import wait_until


def test_silent_webhooks_hold_up_no_check(
    transactional_db, niban_here, case, moderator, make_recipes
):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for _ in range(4):
            webhook_create(url=f"http://127.0.0.1:{silent.getsockname()[1]}/")
        decide(case_hide, case, moderator)
        with niban_here.serving():
            sending = jobs_running().filter(kind="webhook")
            wait_until(lambda: sending.count() == 2)
            held = set(sending.values_list("pk", "started_at"))
            first, _ = make_recipes([NASU | {"id": name} for name in ("n1", "n2")])
            wait_until(Case.objects.filter(keeper=first).exists)
            assert set(sending.values_list("pk", "started_at")) == held
