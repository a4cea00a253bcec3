import pytest
from msgspec.structs import replace

from recipes_site.recipes.models import Recipe
from tests.support.browser import PHONE, assert_accessible


def pasted(record, **fields):
    lists = {name: "\r\n\r\n".join(getattr(record, name)) for name in ("ingredients", "directions")}
    return {"title": record.title, **lists, **fields}


def test_only_staff_may_check(client, visitor, stew):
    assert client.post("/check/", pasted(stew)).status_code == 302
    client.force_login(visitor)
    assert client.post("/check/", pasted(stew)).status_code == 403


def test_a_copy_is_shown_as_text_and_not_stored(moderator_client, make_recipes, stew):
    hostile = "<img src=x onerror=alert(1)>"
    make_recipes([replace(stew, title=hostile, author=hostile, url="javascript:alert(1)")])
    html = moderator_client.post("/check/", pasted(stew)).text
    assert "A copy" in html
    assert "&lt;img src=x" in html
    assert hostile not in html
    assert "javascript:" not in html
    assert Recipe.objects.count() == 1
    assert "All clear" in moderator_client.post("/check/", pasted(stew, edit_of="stew")).text


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("title", " "),
        ("title", "<b></b>"),
        ("author", "a\0"),
        ("edit_of", "nope"),
        ("directions", "x" * 50_001),
    ],
    ids=lambda value: value[:10].strip("\0"),
)
def test_bad_input_names_its_field(moderator_client, stew, name, value):
    response = moderator_client.post("/check/", pasted(stew, **{name: value}))
    assert list(response.context["form"].errors) == [name]
    assert "check" not in response.context


def test_in_japanese_on_a_phone(open_page, moderator, make_recipes, mapo):
    make_recipes([mapo])
    page = open_page(moderator, viewport=PHONE, locale="ja")
    page.goto("/check/")
    for name, text in pasted(mapo, title="絶品☆マーボーなす").items():
        page.fill(f"#id_{name}", text.replace("なす", "茄子"))
    page.get_by_role("button", name="チェックする").click()
    assert page.locator("#verdict").inner_text() == "コピー"
    assert "材料6品がすべて同じ" in page.locator(".match").inner_text()
    assert_accessible(page)
