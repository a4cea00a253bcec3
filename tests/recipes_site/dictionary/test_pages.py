import msgspec
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from food_db.concepts import Category
from food_db.edits.edit import Edit
from recipes_site.dictionary import selectors, urls
from recipes_site.dictionary.edits.models import SiteEdits
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.search.hits.matching import query_matches
from tests.support.browser import PHONE, assert_accessible

FOOD = Category.INGREDIENT
ZORB = Edit(FOOD, "zorb", "ゾルブ")


def address(name, **query):
    return reverse(f"dictionary:{name}", query=query)


def opened(client, key):
    """A function that submits the concept's form as it is now, with some fields changed."""
    url = address("concept", key=key)
    form = client.get(url).context["form"]
    values = {field.name: field.value() or "" for field in form}
    return lambda **changes: client.post(url, values | changes)


def upload(client, text):
    return client.post(address("transfer"), {"file": SimpleUploadedFile("e.csv", text.encode())})


def listed(client, **query):
    return [row[0].en for row in client.get(address("concepts", **query)).context["rows"]]


@pytest.mark.parametrize("name", [pattern.name for pattern in urls.urlpatterns])
def test_only_admins_get_in(name, client, moderator):
    assert client.post(address(name)).url.startswith(reverse("accounts:login"))
    client.force_login(moderator)
    assert client.get(address(name)).status_code == client.post(address(name)).status_code == 403


def test_concepts_are_found_by_any_spelling(admin_client, edit):
    edit(ZORB)
    for query in ("Aubergines", "ﾅｽ", "茄子"):
        assert listed(admin_client, q=query)[0] == "eggplant"
    assert listed(admin_client, q="ぞる") == listed(admin_client, changed="on") == ["zorb"]
    assert listed(admin_client, q="zorb", category="dish") == listed(admin_client, q="\0") == []


def test_a_shipped_concept_is_changed_and_reverted_but_never_renamed(admin_client):
    opened(admin_client, "food:pork")(en="swine", broader="beef", density="1.1", spellings="oinker")
    pork = site_dictionary().find("food:pork")
    assert (pork.broader, pork.density, pork.spellings) == ("beef", 1.1, ("oinker",))
    assert "<ins>oinker</ins>" in admin_client.get(address("concept", key="food:pork")).text

    admin_client.post(address("revert"), {"key": "food:pork"})
    assert site_dictionary().edits == {}


def test_an_own_concept_is_renamed_and_removed(admin_client, edit):
    edit(ZORB)
    opened(admin_client, ZORB.key)(en="blip", category="seasoning")
    assert listed(admin_client, changed="on") == ["blip"]
    assert admin_client.get(address("concept", key=ZORB.key)).status_code == 404
    admin_client.post(address("revert"), {"key": "food:blip"})
    assert listed(admin_client, changed="on") == []


def test_errors_stand_at_their_fields(admin_client):
    refused = opened(admin_client, "food:meat")(broader="pork", spellings="aubergine")
    assert refused.context["form"].errors.keys() == {"broader", "spellings"}
    taken = admin_client.post(
        address("concept"), {"category": "seasoning", "en": "PORK", "ja": "x"}
    )
    assert taken.context["form"].errors == {"en": ["“pork” exists already."]}
    assert site_dictionary().edits == {}


def test_an_outdated_form_is_refused(admin_client):
    first, second = opened(admin_client, "food:pork"), opened(admin_client, "food:pork")
    first(piece="100")
    assert "Someone changed this concept" in second(density="1").text
    assert site_dictionary().find("food:pork").piece == 100


def test_what_an_upgrade_broke_is_listed_and_can_be_dropped(admin_client):
    SiteEdits.objects.create(pk=1, edits=msgspec.to_builtins([Edit(FOOD, "dodo", piece=9)]))
    assert "No “dodo” of this class" in admin_client.get(address("concepts")).text
    admin_client.post(address("revert"), {"key": "food:dodo"})
    assert site_dictionary().problems == []


def test_an_import_is_all_or_nothing_and_the_export_imports_as_no_change(admin_client):
    good = "class,en,ja,broader\ningredient,zorb,ゾルブ,blip\ningredient,blip,ブリプ,\n"
    refused = upload(admin_client, good + "dish,salad,,nothing\ningredient,Zorb,ゾ,\n")
    assert [problem[:6] for problem in refused.context["problems"]] == ["Line 4", "Line 5"]
    assert site_dictionary().edits == {}

    upload(admin_client, good)
    imported = site_dictionary()
    assert imported.find(ZORB.key).broader == "blip"
    assert upload(admin_client, admin_client.get(address("export")).text).status_code == 302
    assert site_dictionary() is imported


def test_unknown_words_are_ranked_and_a_large_site_is_sampled(
    admin_client, make_recipes, monkeypatch
):
    lines = ["2 Zorbs", "1 zorb", "3 zorbs, diced", "1 blip", "1 onion", "salt"]
    make_recipes([{"title": "Quux soup", "ingredients": [line]} for line in lines])
    survey = admin_client.get(address("unknown")).context["survey"]
    assert survey == ([("zorbs", 3, "2 Zorbs"), ("blip", 1, "1 blip")], 6)

    monkeypatch.setattr(selectors, "SAMPLE_SIZE", 3)
    survey = admin_client.get(address("unknown", **{"in": "titles"})).context["survey"]
    assert survey == ([("quux", 3, "Quux soup")], 3)


def test_adding_unknown_words_in_a_browser(open_page, admin_user, make_recipe):
    make_recipe("おひたし", ingredients=["ゾルブ 1束", "ブリプ 100g"])
    page = open_page(admin_user, viewport=PHONE, locale="ja")
    page.goto(address("unknown"))
    assert_accessible(page)
    page.get_by_role("row", name="ゾルブ").get_by_role("button", name="食材").click()
    expect(page.get_by_role("status")).to_have_text("「ゾルブ」を辞書に追加しました。")

    page.get_by_role("link", name="既存の概念の表記").click()
    page.get_by_label("名前または表記").fill("豚肉")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row").nth(1)).to_contain_text("pork")
    assert_accessible(page)
    page.get_by_role("link", name="pork", exact=True).click()
    page.get_by_role("button", name="概念を保存").click()
    expect(page.locator("ins")).to_have_text("ブリプ")
    assert_accessible(page)

    page.get_by_role("link", name="未知語").click()
    expect(page.get_by_text("未知語はありません")).to_be_visible()


def test_a_site_says_what_a_food_is_made_from(admin_client, make_recipes):
    make_recipes([{"title": "Dip", "ingredients": ["1 cup ketchup"]}])
    version = site_dictionary().version
    assert (
        opened(admin_client, "food:ketchup")(made_from="zorb").context["form"].errors["made_from"]
    )
    assert query_matches("-celery")[0]
    opened(admin_client, "food:ketchup")(made_from="tomato\nセロリ")
    assert (query_matches("-celery")[0], site_dictionary().version) == ([], version)

    exported = admin_client.get(address("export")).content.decode()
    assert "tomato|celery" in exported
    upload(admin_client, exported.replace("tomato|celery", "(none)"))
    assert query_matches("-tomato")[0]


def test_a_new_concept_shrinks_no_search_unannounced(admin_client, make_recipes, catch_up):
    make_recipes([{"title": "Dip", "ingredients": ["1 cup peanut crackle", "1 tsp zorb"]}])
    rows = "class,en,ja\ningredient,peanut crackle,ピーナッツクラックル\ndish,zorb,ゾルブ"
    page = admin_client.get(upload(admin_client, rows).url).text
    assert "A search for “peanut” no longer finds “peanut crackle”" in page
    catch_up()
    found = [bool(query_matches(query)[0]) for query in ("peanut", "-peanut", "zorb")]
    assert found == [False, False, True]
