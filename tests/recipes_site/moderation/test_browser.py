import pytest
from playwright.sync_api import expect

from recipes_site.moderation.models import Decision
from tests.support.browser import PHONE, assert_accessible, press
from tests.support.moderation import NASU, STEW, hidden_ids


@pytest.fixture
def queue(transactional_db, stews, post, recluster):
    post("n1", NASU, author="cho")
    post("n2", NASU, day=2, author="dai", title="簡単♪なすの味噌炒め")
    recluster()


def review(open_page, user, **options):
    page = open_page(user, **options)
    page.goto("/moderation/")
    press(page, "r")
    return page


def test_the_queue_is_cleared_by_keyboard_with_undo(queue, open_page, moderator):
    page = review(open_page, moderator)
    assert_accessible(page)
    page.keyboard.press("j")
    press(page, "x")

    page.wait_for_selector("html[data-ready]")
    page.keyboard.press("c")
    page.keyboard.type("hns")
    page.keyboard.press("Escape")
    page.dispatch_event("body", "keydown", {"key": "n", "isComposing": True})
    press(page, "h")
    expect(page.locator("h1")).to_have_text(NASU["title"])
    assert hidden_ids() == {"b"}
    assert list(Decision.objects.order_by("pk").values_list("action", "note")) == [
        ("dismiss", ""),
        ("hide", "hns"),
    ]

    press(page, "u")
    expect(page.locator("h1")).to_have_text(STEW["title"])
    assert not hidden_ids()
    for key in "ohn":
        press(page, key)
    expect(page.get_by_text("The queue is clear")).to_be_visible()
    assert hidden_ids() == {"a"}


def test_two_moderators_in_two_languages(queue, open_page, moderator, colleague):
    mine = review(open_page, moderator)
    theirs = review(open_page, colleague, locale="ja", viewport=PHONE, color_scheme="dark")
    expect(theirs.locator("h2 ins")).to_have_text("簡単♪")
    assert_accessible(theirs)

    theirs.goto(mine.url)
    expect(theirs.get_by_text("momo さんがこのケースを開いています。")).to_be_visible()
    press(mine, "n")
    theirs.get_by_label("メモ").fill("同じ内容")
    theirs.get_by_role("button", name="コピー2件を非表示").click()
    expect(theirs.get_by_role("alert")).to_contain_text("momo")
    expect(theirs.get_by_label("メモ")).to_have_value("同じ内容")
    assert not hidden_ids()
