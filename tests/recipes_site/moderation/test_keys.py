"""The keys where they could hit the wrong thing, or lose what was typed."""

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from recipes_site.moderation.models import Decision, Ruling
from tests.support.browser import press
from tests.support.data import PASSWORD
from tests.support.moderation import STEW, case_of, hidden_ids


def test_the_selection_moves_on_from_a_decided_member_and_over_pages(
    transactional_db, post, recluster, open_page, moderator
):
    recipes = [post(f"r{day:02}", day=day) for day in range(1, 14)]
    recluster()
    page = open_page(moderator)
    page.goto(case_of(recipes[0]).get_absolute_url())
    page.wait_for_selector("html[data-ready]")
    page.keyboard.type("j" * 9)
    # The tenth member, the one that takes its place, on to the second page and back, and the next.
    for key in "xdjkd":
        press(page, key)
    verdicts = Ruling.objects.exclude(role="witness").order_by("pk").values_list("site_id", "role")
    assert list(verdicts) == [("r11", "cleared"), ("r12", "hidden"), ("r13", "hidden")]


def test_keys_rest_while_an_ime_composes(transactional_db, case, open_page, moderator):
    page = open_page(moderator, locale="ja")
    page.goto(case.get_absolute_url())
    page.wait_for_selector("html[data-ready]")
    browser = page.context.new_cdp_session(page)

    def send(key, **fields):
        browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, **fields})

    # Outside a field an IME composes nothing, and marks the keys that it takes by their code.
    send("h", windowsVirtualKeyCode=229)
    page.keyboard.press("c")
    for typed in ("h", "ほ", "ほn", "ほん"):
        send(typed[-1], windowsVirtualKeyCode=229)
        at = len(typed)
        browser.send(
            "Input.imeSetComposition", {"text": typed, "selectionStart": at, "selectionEnd": at}
        )
    # These pick and cancel the IME's candidates: they neither leave the note nor save it.
    send("Escape")
    send("Enter", modifiers=2)
    note = page.locator("textarea[name=note]")
    expect(note).to_be_focused()
    browser.send("Input.insertText", {"text": "本物"})
    page.keyboard.press("Escape")
    press(page, "n")
    assert list(Decision.objects.values_list("action", "note")) == [("dismiss", "本物")]


def test_an_expired_session_loses_no_note_and_undo_says_what_it_undid(
    transactional_db, case, open_page, moderator
):
    page = open_page(moderator)

    def after_expiry(key):
        Session.objects.all().delete()
        before = page.url
        press(page, key)
        expect(page.get_by_text("nothing was done")).to_be_visible()
        page.get_by_label("Username").fill("momo")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.wait_for_url(before)

    page.goto("/moderation/")
    after_expiry("r")
    press(page, "r")
    page.locator("textarea[name=note]").fill("三度目")
    page.keyboard.press("Escape")
    after_expiry("h")
    assert not hidden_ids()
    press(page, "h")
    assert Decision.objects.get().note == "三度目"

    page.goto("/moderation/history/")
    press(page, "u")
    expect(page.get_by_text(f"Undone: Hid · 2 recipes · {STEW['title']}")).to_be_visible()
    expect(page.locator("h1")).to_have_text("History")
    assert not hidden_ids()
