"""The frame that every page shares."""

import re

import pytest
from django.core.paginator import Paginator
from django.template.loader import render_to_string
from django.views.defaults import server_error
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible
from tests.support.data import PASSWORD


@pytest.mark.django_db
def test_pages_allow_nothing_inline_or_from_elsewhere(client):
    policy = client.get("/login/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert set(re.findall(r"'[^']+'", policy)) == {"'self'", "'none'"}


def test_the_error_page_needs_no_database(rf):
    assert "Something went wrong" in server_error(rf.get("/")).text


def test_pagination_keeps_the_query(rf):
    context = {"page": Paginator(range(200), 10).page(10)}
    html = render_to_string("includes/pagination.html", context, rf.get("/?q=a%26b&page=10"))
    pages = re.findall(r'href="\?q=a%26b&amp;page=(\d+)"', html)
    assert pages == ["9", "1", "9", "10", "11", "20", "11"]


def test_logging_in_and_out_in_japanese(page, moderator):
    page.goto("/password/")
    page.get_by_role("button", name="日本語").click()
    page.get_by_label("ユーザー名").fill("momo")
    page.get_by_label("パスワード").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("パスワードを変更")
    page.locator("summary", has_text="momo").click()
    page.get_by_role("button", name="ログアウト").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("ログイン")


@pytest.mark.parametrize(
    "options", [{}, {"viewport": PHONE, "locale": "ja", "color_scheme": "dark"}], ids=["en", "ja"]
)
def test_the_frame_is_accessible(open_page, admin_user, options):
    page = open_page(admin_user, **options)
    for address, status in [("/password/", 200), ("/no/such/page", 404)]:
        assert page.goto(address).status == status
        assert_accessible(page)
