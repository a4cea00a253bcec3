"""A client of the API, and a case made through it."""

import json

import pytest
from django.test import Client

from recipes_site.api.models import Scope
from recipes_site.api.tokens import token_create

CURRY = {
    "title": "Grandma's chicken curry",
    "ingredients": [
        *("500 g chicken thighs", "2 onions", "3 cloves garlic", "2 tbsp curry powder"),
        *("400 ml coconut milk", "1 tsp salt", "2 tomatoes", "1 tbsp grated ginger"),
    ],
    "directions": [
        "Slice the onions and fry them slowly for 12 minutes until deeply golden.",
        "Stir in the garlic, ginger and curry powder, then brown the chicken on all sides.",
        "Add the tomatoes and coconut milk, and simmer uncovered for 25 minutes.",
    ],
}
MABO = {
    "title": "麻婆茄子",
    "ingredients": ["なす 3本", "豚ひき肉 150g", "豆板醤 小さじ1", "味噌 大さじ1", "長ねぎ 1/2本"],
    "directions": ["なすを乱切りにして油で揚げ焼きにする。", "ひき肉とねぎを炒め、なすと5分煮る。"],
}


class Api:
    """Calls /api/v1 with one token. Each call checks the status and gives the JSON."""

    def __init__(self, secret):
        self.secret = secret
        self.client = Client(
            enforce_csrf_checks=True, headers={"authorization": f"Bearer {secret}"}
        )

    def __call__(self, route, body=None, status=200, headers=None, **query):
        method, path = route.split()
        data = body if isinstance(body, bytes) else "" if body is None else json.dumps(body)
        self.response = self.client.generic(
            method, f"/api/v1{path}", data, "application/json", headers=headers, query_params=query
        )
        assert self.response.status_code == status, self.response.content
        return self.response.json() if self.response.content else None

    def refused_fields(self, route, body=None, **query):
        return [each["field"] for each in self(route, body, status=422, **query)["errors"]]


@pytest.fixture
def make_api(db):
    def make_api(*scopes, **options):
        return Api(token_create(name="site", scopes=scopes, **options)[1])

    return make_api


@pytest.fixture
def api(make_api, moderator):
    return make_api(*Scope.values, user=moderator, rate=100_000)


@pytest.fixture
def curry():
    return dict(CURRY)


@pytest.fixture
def mabo():
    return dict(MABO)


@pytest.fixture
def curry_case(api, recluster):
    """An open case, as the API gives it: c1 is kept, and c2 and c3 are its copies."""
    copies = [
        CURRY | {"id": f"c{n}", "author": f"u{n}", "posted_at": f"2024-05-0{n}"} for n in (1, 2, 3)
    ]
    api("POST /recipes", {"recipes": [*copies, MABO | {"id": "m1", "author": "u1"}]})
    recluster()
    (case,) = api("GET /cases")["items"]
    return case


@pytest.fixture
def hide(api, curry_case):
    """hide(*ids) hides members of `curry_case`, by default all, and gives the decision."""

    def hide(*ids, **body):
        version = api(f"GET /cases/{curry_case['id']}")["version"]
        body |= {"action": "hide", "version": version, "recipes": [{"id": i} for i in ids] or None}
        return api(f"POST /cases/{curry_case['id']}/decisions", body, status=201)

    return hide
