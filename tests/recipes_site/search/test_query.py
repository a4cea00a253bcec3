import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from recipes_site.errors import UserError
from recipes_site.search.hits.matching import query_matches
from recipes_site.search.hits.query import MAX_QUERY_LENGTH


def test_the_written_cases(make_recipes):
    cases = json.loads(Path(__file__).with_name("cases.json").read_text("utf-8"))
    stored = make_recipes(recipe for case in cases for recipe in case["recipes"])
    ids = {recipe.pk: recipe.site_id for recipe in stored}
    wrong = {}
    for case in cases:
        found = {ids[pk] for pk in query_matches(case["query"])[0]}
        if mistakes := (set(case["must"]) - found) | (set(case["must_not"]) & found):
            wrong[case["name"]] = mistakes
    assert wrong == {}


@pytest.mark.parametrize(
    ("query", "found", "missed"),
    [
        ("eggplant", "みそ炒め: 茄子 2本", "卵焼き: 卵 2個"),
        ("なす", "Bake: 1 aubergine", "Omelet: 1 egg"),
        ("dijon", "Dip: 1 tsp Dijon mustard", "Rub: 1 tsp yellow mustard"),
        ("zorblat", "Zorblats on toast", "Beans on toast"),
        ("ぽよぽよ", "超ぽよぽよ焼き", "ぽかぽか焼き"),
        ("easy", "Easy soup", "Effortless soup"),
        ("rice", "Pudding: 1 cup rice", "Dip: 1 tsp salt"),
        ("rice", "Mushroom risotto", "Mushroom soup"),
        ("stew", "Goulash", "Bake: 1 lb stew meat"),
        ("pie", "Shepherd's pie", "Quiche: 1 pie crust"),
        ("chocolate", "Chocolate cake: cocoa powder", "Pound cake: butter"),
        ("chicken", "Hash: 2 chicken sausages", "Risotto: 1 cup chicken broth"),
        ("豚肉", "炒め: 豚レバー 100g", "炒め物: 牛レバー 100g"),
        ("ひき肉", "そぼろ: 豚ひき肉 100g", "炒め物: 豚バラ 100g"),
        ("peppers", "Fajitas: 2 bell peppers", "Tea: 1 sprig peppermint"),
        ("tomato", "Bake: 1 can tomato sauce", "Dip: 1 cup ketchup"),
        ("garlic", "Rub: 1 tsp garlic powder", "Dip: 1 onion"),
        ("butter", "Toast: 1 tbsp butter", "Peanut butter toast: 1 tbsp peanut butter"),
        ("margarine", "Toast: 1 tbsp butter or margarine", "Roll: 1 tbsp butter"),
        ("cloves", "Tea: 3 whole cloves", "Dip: 2 cloves garlic"),
        ("egg", "Pancakes: 1 egg", "Egg-free pancakes: 1 banana"),
        ("sour cream", "Dip: 1 cup sour cream", "Sour drink: 1 cup cream"),
        ("chicken soup", "Tortilla soup: 1 chicken breast", "Salad: 1 chicken breast"),
        ("ごま 油", "和え: ごま, サラダ油", "ナムル: ごま油"),
        ("なすを使ったレシピ", "焼きびたし: ナス", "焼きびたし風: ねぎ"),
        ("pasta with tuna recipe", "Spaghetti: 1 can tuna", "Penne: 1 tomato"),
        ("pancakes without eggs", "Oat pancakes: oats", "Pancakes: 2 eggs"),
        ("パンケーキ 卵なし", "Oat pancakes: oats", "Pancakes: 2 eggs"),
        ('dip -"sour cream"', "Cream dip: 1 cup cream", "Dip: 1 cup sour cream"),
        ("キャベツ ーベーコン", "漬け: キャベツ", "煮: キャベツ, ベーコン"),
        ("cake -peanuts", "Cake: 1 egg", "Oat cake: 1 cup peanut butter"),
        ("salad -cherry", "Salad: 4 cherry tomatoes", "Fruit salad: 1 cup cherry juice"),
        ("さけ", "塩焼き: 鮭 2切れ", "煮物: 酒 大さじ1"),
        ("酒", "煮物: 酒 大さじ1", "塩焼き: 鮭 2切れ"),
        ("chicken", "Tray: 1 chicken", "Dip: Chicken marinade:, 1 cup yogurt"),
        ("鶏肉", "焼き: 【A】鶏肉", "たれ: 【鶏肉の下味】, 醤油"),
        (
            "onion",
            "Tray: 1 egg, 1 leek, salt, lettuce;tomato;onion",
            "Dip: 1 cup soup;onion is fine",
        ),
        ("ケーキ なし", "ケーキ: 梨", "チーズケーキ: 卵"),
        ("ぶたばらにく", "炒め: 豚バラ 100g", "炒め物: 牛肉 100g"),
        ("penne", "Bake: 200g penne", "Spaghetti: 1 can tuna"),
        ("chicken", "Bake: 2 сhісkеn legs", "Soup: 1 cup chicken or beef stock"),
        ("力レ一", "カレー", "シチュー"),
        ("ごぼう", "煮: こ゛ほ゛う", "煮物: 大根"),
        ("-egg", "Toast: bread", "Omelet: 2 eggs"),
    ],
)
def test_matching(add, titles, query, found, missed):
    wanted, _ = add(found, missed)
    assert titles(query) == {wanted.title}


def test_equipment_is_found_in_the_steps_but_food_is_not(add, titles):
    add("Stew: 1 lb beef", directions=["Put it in the slow cooker. Serve with potatoes."])
    assert titles("crock pot") == {"Stew"}
    assert titles("potato") == set()


def test_the_steps_stand_in_for_a_missing_list(add, titles):
    add("Supper", directions=["Boil the potatoes."])
    assert titles("potato") == {"Supper"}


@pytest.mark.parametrize("query", ["", " ", "-", "***", '"', "\x00", "-()"])
def test_punctuation_alone_finds_nothing(add, titles, query):
    add("Soup")
    assert titles(query) == set()


def test_any_text_is_harmless(add, titles):
    add("Soup: 1 egg", "なすの煮物: なす")
    pieces = ["egg", "なす", "の", "NOT", "OR", "no", "free", "soup", "chicken", "1/2", "\ud800"]
    pieces += list(" -ー\"'()*:&|!\\%_\x00\x01\n😀")

    @settings(max_examples=150, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=8).map("".join))
    def check(query):
        assert titles(query) <= {"Soup", "なすの煮物"}

    check()


def test_the_longest_query_works_and_a_longer_one_is_refused(add, titles):
    add("Soup")
    exclusions = "".join(f" -{chr(0x4E00 + number)}" for number in range(MAX_QUERY_LENGTH))
    assert titles(f"soup{exclusions}"[:MAX_QUERY_LENGTH]) == {"Soup"}
    with pytest.raises(UserError, match="at most 300 characters"):
        titles("a" * (MAX_QUERY_LENGTH + 1))
