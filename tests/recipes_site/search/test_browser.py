import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible

pytestmark = pytest.mark.django_db(transaction=True)


def test_searching_by_keyboard(page, demo):
    page.goto("/")
    assert_accessible(page)
    page.get_by_role("combobox").press_sequentially("avocado tomat")
    expect(page.get_by_role("option").first).to_have_text("avocado tomato")
    page.keyboard.press("ArrowDown")
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("for “avocado tomato”")

    boxes = page.get_by_role("checkbox")
    for number in range(4):
        boxes.nth(number).press("Space")
    expect(boxes.nth(4)).to_be_disabled()
    page.locator(".filters summary").press("Enter")
    assert_accessible(page)
    page.get_by_role("button", name="Compare side by side").press("Enter")
    expect(page.locator("thead th")).to_have_count(4)
    assert_accessible(page)


def test_ticks_survive_paging_and_the_columns_keep_their_names_on_a_phone(open_page, add):
    add(*(f"Soup {n}: leek, ham, egg" for n in range(25)), directions=["Simmer it well."] * 30)
    page = open_page(viewport=PHONE)
    page.goto("/search/?q=leek&view=list")
    page.get_by_role("checkbox").first.check()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".compare-bar output")).to_have_text("1 / 4")
    page.get_by_role("checkbox").check()
    page.get_by_role("link", name="Previous").click()
    expect(page.get_by_role("checkbox").first).to_be_checked()
    page.get_by_role("button", name="Compare side by side").click()
    expect(page.locator("thead th")).to_have_count(2)
    page.locator("ol li").last.scroll_into_view_if_needed()
    expect(page.locator("thead th").last).to_be_in_viewport()


def test_japanese_on_a_dark_phone(open_page, reposted):
    page = open_page(viewport=PHONE, locale="ja", color_scheme="dark")
    page.goto("/search/?q=カレー")
    expect(page.get_by_role("link", name="すべての料理")).to_be_visible()
    assert_accessible(page)
    page.locator(".hit a").first.click()
    expect(page.get_by_role("heading", name="似ているレシピと、その違い")).to_be_visible()
    assert_accessible(page)


def test_the_filters_button_covers_no_tab_on_a_narrow_phone(open_page, add):
    add("Curry: onion")
    for locale in ("en", "ja"):
        page = open_page(viewport={"width": 300, "height": 600}, locale=locale)
        page.goto("/search/?q=curry")
        button = page.locator(".filters summary").bounding_box()
        tabs = [tab.bounding_box() for tab in page.locator(".tabs a").all()]
        assert max(tab["x"] + tab["width"] for tab in tabs) <= button["x"]


def test_everything_works_without_javascript(open_page, reposted):
    page = open_page(java_script_enabled=False)
    page.goto("/")
    page.get_by_role("searchbox").fill("quince")
    page.get_by_role("button", name="Search").click()
    page.get_by_text("2 near-identical").click()
    expect(page.get_by_role("link", name="Persian lamb supper")).to_be_visible()
    page.get_by_role("link", name="Unfold").click()
    for box in page.get_by_role("checkbox").all():
        box.check()
    page.get_by_role("button", name="Compare side by side").click()
    expect(page.locator("thead th")).to_have_count(3)
