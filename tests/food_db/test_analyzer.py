import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from food_db import analyzer
from food_db.analysis import Analysis
from food_db.analyzer import analyze, analyze_and_read, analyze_ingredients
from food_db.dictionary import load_dictionary
from food_db.explain import explain
from food_db.text.lexicon import Field
from recipes_site.recipes.record import Record


def seen(text, field):
    return [concept.en for concept in explain(text, load_dictionary(), field).concepts]


@pytest.mark.parametrize(
    ("line", "foods"),
    [
        *((spelling, ["eggplant"]) for spelling in ["なす", "ナス", "茄子", "ﾅｽ", "★茄子 2本"]),
        ("2 AUBERGINES", ["eggplant"]),
        ("〇しょうが", ["ginger"]),
        ("A酒大1", ["sake"]),
        ("鮭 2切れ", ["salmon"]),
        ("玉\u200bねぎ", ["onion"]),
        ("塩こしょう 少々", ["salt", "black pepper"]),
        ("バター(又は菜種油)", ["butter"]),
        ("olive oil 大さじ1", ["olive oil"]),
        ("3 jalapenos", ["jalapeño"]),
        ("1 jalapen\u0303o", ["jalapeño"]),
        ("6 anchovies", ["anchovy"]),
        ("2 tomatoes, for the salad", ["tomato"]),
        ("1 tsp cream of tartar", ["cream of tartar"]),
        ("1/2 c Sugar; brown", ["brown sugar"]),
        ("4 cloves of garlic", ["garlic"]),
        ("3 cloves", ["clove"]),
        ("butter or margarine", ["butter"]),
        ("1 green\x00 apple", ["apple"]),
    ],
)
def test_foods_in_a_line(line, foods):
    assert seen(line, Field.INGREDIENT) == foods


@pytest.mark.parametrize(
    ("line", "amount", "unit"),
    [
        ("醤油 大さじ1と1/2", 22.5, "ml"),
        ("醤油 大さじ１．５", 22.5, "ml"),
        ("醤油 大さじ2杯", 30, "ml"),
        ("みりん 大1", 15, "ml"),
        ("塩 小さじ１／２", 2.5, "ml"),
        ("だし汁 1カップ", 200, "ml"),
        ("だし汁 カップ1/2", 100, "ml"),
        ("水 ２００ｃｃ", 200, "ml"),
        ("玉ねぎ 大1個", 1, "piece"),
        ("玉ねぎ 半分", 0.5, "piece"),
        ("なす 2本半(160g)", 2.5, "piece"),
        ("卵 1〜2個", 1.5, "piece"),
        ("8枚切り食パン 2", 2, "piece"),
        ("ツナ 2缶(140g)", 140, "g"),
        ("①砂糖 10g", 10, "g"),
        ("1½ cups flour", 360, "ml"),
        ("1-1/2 cups flour", 360, "ml"),
        ("11/2 cups flour", 360, "ml"),
        ("2 tb butter", 30, "ml"),
        ("1 T sugar", 15, "ml"),
        ("1 t sugar", 5, "ml"),
        ("2 to 3 heaped tsp sugar", 12.5, "ml"),
        ("1/4 cup plus 2 tablespoons parsley", 90, "ml"),
        ("1 (14 ounce) can tomatoes", 396.9, "g"),
        ("2 14-ounce cans tomatoes", 793.8, "g"),
        ("2 cans (14 oz) tomatoes", 793.8, "g"),
        ("3 (.25 ounce) packages yeast", 21.26, "g"),
        ("1 lb 4 oz beef", 567, "g"),
        ("1,5 kg beef", 1500, "g"),
        ("1,000 g beef", 1000, "g"),
        ("50g/2oz raisins", 50, "g"),
        ("1 (9 inch) pie crust", 1, "piece"),
        ("half an avocado", 0.5, "piece"),
    ],
)
def test_amounts(line, amount, unit):
    [found] = explain(line, load_dictionary(), Field.INGREDIENT).quantities
    assert found == (pytest.approx(amount, rel=1e-3), unit)


@pytest.mark.parametrize(
    "line", ["塩 少々", "塩 ひとつまみ", "1 pinch salt", "tomatoes, cut in half"]
)
def test_lines_without_an_amount(line):
    assert explain(line, load_dictionary(), Field.INGREDIENT).quantities == []


@pytest.mark.parametrize(
    ("title", "concepts"),
    [
        ("簡単☆豚バラのキーマカレー♪", ["keema curry", "pork belly"]),
        ("バナナスムージー", ["smoothie", "banana"]),
        ("卵なし！バナナスムージー", ["smoothie", "banana"]),
        ("Best Ever Avocado Salad with Croutons", ["salad", "avocado", "crouton"]),
    ],
)
def test_titles_give_the_main_dish_first_and_no_sizzle(title, concepts):
    assert seen(title, Field.TITLE) == concepts


def test_a_very_long_japanese_title():
    analysis = analyze([Record(title="なす炒め" * 190_000)], load_dictionary())
    assert load_dictionary()[analysis.dishes(load_dictionary())[0]].en == "stir-fry"


def test_the_dictionary_outranks_mecab():
    assert {"eggplant", "miso"} <= set(seen("ひき肉となすのみそあん", Field.TITLE))


@pytest.mark.parametrize(
    ("line", "word"), [("3 quuxberries, washed", "quuxberries"), ("ポポー 2個", "ポポー")]
)
def test_an_unknown_noun_is_still_a_feature(line, word):
    assert explain(line, load_dictionary()).unknown == [word]


@pytest.mark.parametrize(
    ("direction", "concepts", "settings"),
    [
        (
            "Chop the onions; bake at 350 degrees F (175 degrees C) for 1 1/2 hours.",
            ["chop", "onion", "bake"],
            [(177, "°C"), (90, "min")],
        ),
        ("玉ねぎを切って、600Wで5分チンする。", ["onion", "cut", "microwave"], [(5, "min")]),
        ("圧力鍋は使いません。", [], []),
        ("No bread machine needed.", [], []),
    ],
)
def test_the_cooking_flow(direction, concepts, settings):
    found = explain(direction, load_dictionary(), Field.DIRECTION)
    assert ([concept.en for concept in found.concepts], found.quantities) == (concepts, settings)


def test_respelling_and_scaling_leave_the_wording_alone():
    def wording(direction):
        recipe = Record(title="", directions=[direction])
        return analyze([recipe], load_dictionary()).wordings.values.tolist()

    assert (
        wording("玉ねぎ1個を炒める")
        == wording("タマネギ２個を炒める")
        != wording("なす1個を炒める")
    )


TEXT = st.lists(
    st.sampled_from([*"1 /.,()-½大半とT\n\x00\x01", "cup", "egg", "なす", "大さじ", "no"])
    | st.text(max_size=3),
    max_size=12,
).map("".join)
RECIPES = st.builds(
    Record,
    title=TEXT,
    ingredients=st.lists(TEXT, max_size=3),
    directions=st.lists(TEXT, max_size=2),
)


@settings(max_examples=60)
@given(st.lists(RECIPES, max_size=4))
def test_a_recipe_reads_the_same_alone_in_a_batch_and_unpacked(recipes):
    dictionary = load_dictionary()
    together = analyze(recipes, dictionary).pack()
    assert together == [analyze([recipe], dictionary).pack()[0] for recipe in recipes]
    assert Analysis.unpack(together).pack() == together


@pytest.mark.parametrize(
    ("line", "heads"),
    [
        ("米麹こだわり仕込み本みりん 大さじ1", ["mirin"]),
        ("酒みりん 各大さじ1", ["sake", "mirin"]),
        ("しょうが・しょうゆ 各少々", ["ginger", "soy sauce"]),
        ("Chicken marinade:", []),
        ("<豚肉の下味>", []),
    ],
)
def test_the_foods_that_a_line_calls_for(line, heads):
    foods = analyze_ingredients([[line]], load_dictionary()).values
    assert [load_dictionary()[term].en for term in foods["term"][foods["is_head"]]] == heads


def test_a_reading_does_not_depend_on_where_its_chunks_end(monkeypatch):
    def read():
        analysis, (*rows, lists) = analyze_and_read(recipes, load_dictionary())
        return analysis.pack(), [[each.tolist() for each in part] for part in rows], lists.tolist()

    lines = ["2 leeks", "なす 1本", "salt"]
    recipes = [Record(title=f"Soup {n}", ingredients=lines[: n % 4]) for n in range(7)]
    whole = read()
    monkeypatch.setattr(analyzer, "CHUNK", 3)
    assert read() == whole
