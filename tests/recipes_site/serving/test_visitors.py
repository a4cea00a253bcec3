from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event, Semaphore

import pytest
from django.contrib.auth.models import AnonymousUser
from django.http import HttpResponse

from recipes_site.serving import visitors


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(visitors, "_PAUSE_SECONDS", 0)


def test_an_address_is_refused_past_its_rate_and_a_login_is_not(client, settings, visitor):
    settings.VISITOR_RATE = 2

    def statuses(*addresses):
        return [client.get("/search/?q=tea", REMOTE_ADDR=each).status_code for each in addresses]

    assert statuses("192.0.2.1", "192.0.2.1", "192.0.2.1", "192.0.2.2") == [200, 200, 429, 200]
    assert statuses("2001:db8::1", "2001:db8::2", "2001:db8::3") == [200, 200, 429]
    refusal = client.get("/", REMOTE_ADDR="192.0.2.1", headers={"accept-language": "ja"})
    assert f"{refusal['Retry-After']}秒後" in refusal.text
    client.force_login(visitor)
    assert statuses("192.0.2.1") == [200]


def test_one_visitor_has_half_of_the_searches_in_progress_at_most(rf):
    begun, over = Semaphore(0), Event()

    def costly():
        begun.release()
        over.wait(30)
        return HttpResponse()

    def search(address, respond=HttpResponse):
        request = rf.get("/search/", REMOTE_ADDR=address)
        request.user = AnonymousUser()
        return visitors.within_limits(request, respond).status_code

    def begin(addresses):
        for address in addresses:
            pool.submit(search, address, costly)
            assert begun.acquire(timeout=10)

    half = visitors.MOST_SEARCHES // 2
    with ThreadPoolExecutor(2 * half) as pool, ExitStack() as stack:
        stack.callback(over.set)
        begin(["192.0.2.1"] * half)
        assert (search("192.0.2.1"), search("192.0.2.2")) == (503, 200)
        begin(f"198.51.100.{number}" for number in range(half))
        assert search("192.0.2.2") == 503
    assert search("192.0.2.1") == 200
