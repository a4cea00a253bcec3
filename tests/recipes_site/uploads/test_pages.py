from playwright.sync_api import expect

from recipes_site.recipes.models import Recipe
from tests.support.browser import PHONE, assert_accessible
from tests.support.jobs import work_once


def test_an_admin_maps_columns_and_imports_on_a_phone(open_page, admin_user, tmp_path):
    def work():
        expect(page.get_by_role("progressbar")).to_be_visible()
        work_once("upload")
        expect(page.get_by_role("progressbar")).to_be_hidden()

    file = tmp_path / "献立.csv"
    file.write_text("料理名,材料,書いた人\n麻婆茄子,なす 2本,花子\n,卵,太郎\n", "cp932")
    page = open_page(admin_user, viewport=PHONE, locale="ja")
    page.goto("/uploads/")
    page.get_by_label("ファイル", exact=True).set_input_files(file)
    page.get_by_role("button", name="アップロードして確認").click()
    work()
    assert_accessible(page)

    page.get_by_label("投稿者").select_option(label="書いた人: 花子")
    expect(page.locator("#confirm")).to_be_disabled()
    page.get_by_role("button", name="もう一度確認").click()
    work()
    page.locator("#confirm").click()
    work()
    expect(page.get_by_text("献立.csv の3行目")).to_be_visible()
    assert list(Recipe.objects.values_list("title", "author")) == [("麻婆茄子", "花子")]

    page.get_by_text("このインポートを取り消す").click()
    page.get_by_role("button", name="取り消す").click()
    work()
    expect(page.get_by_text("このインポートは取り消されました")).to_be_visible()
    assert not Recipe.objects.exists()
