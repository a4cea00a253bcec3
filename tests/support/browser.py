"""Playwright, driving the installed Chromium against `live_server`."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.db import connections
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import require_program

PHONE = {"width": 375, "height": 740}
# The first request of a process may have kernels to compile.
PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser(django_db_setup):
    chromium = require_program("chromium")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright's event loop makes Django take the test's thread for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        connections.close_all()


@pytest.fixture
def open_page(browser, live_server):
    """open_page(user=None, **context_options) gives a page in a browser session of its own.

    The test fails if a page throws, or breaks the content security policy.
    """
    contexts, problems = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            problems.append(message.text)

    def open_page(user=None, **options):
        context = browser.new_context(base_url=live_server.url, **{"locale": "en-US"} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
            context.add_cookies([cookie])
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", note_violation)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def page(open_page):
    return open_page()


def assert_accessible(page):
    """No axe violation, and nothing that makes the page scroll sideways."""
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")


def press(page, key):
    """A key of the moderation pages that loads a page."""
    page.wait_for_selector("html[data-ready]")
    with page.expect_navigation():
        page.keyboard.press(key)
