import json
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from django.test import Client

from recipes_site.api.models import Scope
from recipes_site.api.tokens import token_create
from tests.support.programs import require_program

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
def case(api, recluster):
    """An open case, as the API gives it: c1 is kept, and c2 and c3 are its copies."""
    copies = [
        CURRY | {"id": f"c{n}", "author": f"u{n}", "posted_at": f"2024-05-0{n}"} for n in (1, 2, 3)
    ]
    api("POST /recipes", {"recipes": [*copies, MABO | {"id": "m1", "author": "u1"}]})
    recluster()
    (case,) = api("GET /cases")["items"]
    return case


@pytest.fixture
def hide(api, case):
    """hide(*ids) hides members of `case`, by default all, and gives the decision."""

    def hide(*ids, **body):
        version = api(f"GET /cases/{case['id']}")["version"]
        body |= {"action": "hide", "version": version, "recipes": [{"id": i} for i in ids] or None}
        return api(f"POST /cases/{case['id']}/decisions", body, status=201)

    return hide


@pytest.fixture
def receiver():
    with receiving() as state:
        yield state


@pytest.fixture
def secure_receiver(tmp_path):
    """Over HTTPS, with a `certificate` for 127.0.0.1 that no one trusts."""
    key, certificate = str(tmp_path / "key.pem"), str(tmp_path / "certificate.pem")
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [require_program("openssl"), *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with receiving(context) as state:
        state.certificate = certificate
        yield state


@contextmanager
def receiving(tls=None):
    """A server on loopback that keeps what it gets, and gives its `answers` and then 204."""
    state = SimpleNamespace(requests=[], answers=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            state.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
            status, headers = state.answers.pop(0) if state.answers else (204, {})
            if status is None:
                return  # hangs up without a word
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

        do_GET = do_POST

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        state.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield state
        server.shutdown()
