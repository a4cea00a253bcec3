import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from recipes_site.accounts.models import User
from recipes_site.api.models import Scope, Token
from recipes_site.api.tokens import token_create, token_for, token_spend
from recipes_site.api.v1 import api as ninja
from recipes_site.recipes.services import recipes_lock


def test_every_operation_needs_its_own_scope(make_api, admin_client, moderator):
    for path, methods in ninja.get_openapi_schema()["paths"].items():
        address = re.sub("{.*}", "1", path)
        for method, operation in methods.items():
            assert admin_client.generic(method, address).status_code == 401
            others = make_api(*set(Scope.values) - {operation["x-scope"]}, user=moderator)
            others(f"{method} {address.removeprefix('/api/v1')}", status=403)


def test_the_command_shows_a_secret_once_and_revokes_it(call, client):
    secret = call("token", "create", "本番", "--scope", "read", "check").out.strip()
    headers = {"authorization": f"Bearer {secret}"}
    assert client.get("/api/v1/runs", headers=headers).status_code == 200
    listed = call("token", "list").out
    assert "本番\tcheck,read\t600/min\tused 20" in listed
    assert secret[10:] not in listed + str(list(Token.objects.values()))

    call("token", "revoke", listed.split()[0])
    assert client.get("/api/v1/runs", headers=headers).status_code == 401
    assert call("token", "list").out == ""


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("create site --scope decide", "needs a moderator"),
        ("create site --scope decide --user vera", "needs a moderator"),
        ("create site --scope read --user vera", "needs a moderator"),
        ("create site --scope read --user nobody", "no login"),
        ("create site --scope read --rate 0", "rate"),
        ("revoke 99999999999999999999", "no token"),
    ],
)
def test_the_command_explains_a_refusal(call, visitor, line, cause):
    assert cause in call("token", *line.split(), status=1).err


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ({"role": "moderator"}, ["search", "read"]),
        ({"role": "visitor"}, ["search"]),
        ({"is_active": False}, []),
    ],
)
def test_what_a_login_loses_its_tokens_lose_for_good(admin_user, call, change, left):
    secrets = {
        scope: token_create(name=scope, scopes=[scope], user=admin_user)[1]
        for scope in ("search", "read", "erase")
    }
    for fields in (change, {"role": "admin", "is_active": True}):
        vars(admin_user).update(fields)
        admin_user.save()
        assert [scope for scope, secret in secrets.items() if token_for(secret)] == left
        assert [line.split("\t")[2] for line in call("token", "list").out.splitlines()] == left


@pytest.mark.parametrize("change", [{"role": "visitor"}, {"is_active": False}])
def test_so_do_those_of_a_login_that_was_changed_in_the_database(api, moderator, change):
    User.objects.update(**change)
    api("GET /recipes", status=401)
    moderator.save()
    api("GET /recipes", status=401)


def test_the_rate_limit_lasts_a_minute_and_is_for_one_token(make_api, monkeypatch):
    api = make_api("read", rate=2)
    api("GET /runs")
    api("GET /cases")
    api("GET /runs", status=429)
    assert 0 < int(api.response["Retry-After"]) <= 60
    make_api("read")("GET /runs")
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    api("GET /runs")
    api("GET /runs")
    api("GET /runs", status=429)


def test_the_rate_limit_holds_across_connections(transactional_db):
    _, secret = token_create(name="site", scopes=["read"], rate=10)

    def is_allowed(_):
        try:
            return token_spend(token=token_for(secret)) == 0
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(is_allowed, range(30))) == 10


def test_a_read_does_not_wait_for_a_writer(transactional_db, make_api):
    api = make_api("read")

    def read():
        try:
            api("GET /runs")
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, recipes_lock():
        pool.submit(read).result(timeout=20)
    api("GET /runs")
    assert Token.objects.get().used_at
