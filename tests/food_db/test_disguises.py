import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from food_db.analyzer import analyze
from food_db.dictionary import load_dictionary
from food_db.posts import Text
from food_db.text.disguises import fold, unmask

ENGLISH = Text(
    "Lemon chicken",
    ["2 chicken breasts", "1 tablespoon olive oil", "200g potatoes", "salt"],
    ["Slice the potatoes and boil them until tender.", "Brown the chicken in olive oil and serve."],
)
JAPANESE = Text(
    "トマトとベーコンのカレー",
    ["トマト 2個", "ベーコン 3枚", "カレー粉 大さじ1", "薄力粉 10g", "バター 10g"],
    [
        "トマトとベーコンを一口大に切る。",
        "フライパンにバターを溶かし、カレー粉とヨーグルトを加える。",
    ],
)


def swapping(plain, odd):
    return lambda text: text.translate(str.maketrans(plain, odd))


def spreading(filler, between=" "):
    def spread(text):
        return between.join(filler.join(w) if w.isalpha() else w for w in text.split(" "))

    return spread


def spreading_japanese(filler):
    return lambda text: "".join(c + filler * (c > "々") for c in text).replace(f"{filler} ", " ")


def disguised(recipe, trick):
    return Text(trick(recipe.title), *([*map(trick, lines)] for lines in recipe[1:3]))


@pytest.mark.parametrize(
    ("recipe", "trick"),
    [
        (ENGLISH, swapping("aceopB", "асеорВ")),
        (ENGLISH, swapping("aiknotuv", "αικηοτυν")),
        (ENGLISH, swapping("nohu", "ոօհս")),
        (ENGLISH, swapping("abcdeghilnort", "ᴀʙᴄᴅᴇɢʜɪʟɴᴏʀᴛ")),
        (ENGLISH, swapping("acehilnot", "𝐚𝐜𝐞𝐡𝐢𝐥𝐧𝐨𝐭")),
        (ENGLISH, swapping("acehilnot", "ⓐⓒⓔⓗⓘⓛⓝⓞⓣ")),
        (ENGLISH, swapping("eio", "310")),
        (ENGLISH, swapping("as", "@$")),
        (ENGLISH, swapping("l", "I")),
        *(
            (ENGLISH, spreading(each))
            for each in ("\u200d", "\U000e0041", "\u034f", ".", "-", "🍋")
        ),
        (ENGLISH, spreading(" ")),
        (ENGLISH, spreading(" ", "   ")),
        (JAPANESE, swapping("トカータ力", "卜力一夕カ")),
        *(
            (JAPANESE, spreading_japanese(each))
            for each in ("\u2063", "\u3164", "\u0323", "　", "🍅")
        ),
    ],
)
def test_a_disguised_recipe_reads_as_the_plain_one_and_is_noticed(recipe, trick):
    analysis = analyze([recipe, disguised(recipe, trick)], load_dictionary())
    for field in (analysis.titles, analysis.foods, analysis.flows):
        assert field.row(1).tolist() == field.row(0).tolist()
    plain, other = (set(analysis.wordings.row(row).tolist()) for row in (0, 1))
    assert len(plain & other) >= 0.85 * len(plain)
    assert analysis.disguise[0] == 0 < analysis.disguise[1]


@pytest.mark.parametrize(
    "text",
    [
        "Нарежьте сыр и сахар, а сок с орехом оставьте. Соус варите 5 минут.",
        "Κόβουμε το κρεμμύδι και το σοτάρουμε σε ελαιόλαδο.",
        "Borscht (борщ) with сметана, and a glass of сок",
        "Smørrebrød, crème brûlée, phở, pierogi z masłem, ıspanak",
        "Bake 8x8x2 at 350F: 200g V8, 7up, 10g B12, 7in tin, 1st rack, 2eggs, salt/pepper, re-heat",
        "Yum 😋 pizza🍕night! Cake🎂 🇮🇹 see https://example.com/a_b?x=1, mail bob@example.com",
        "ひと口サイズの甘口カレー、圧力ナベで。レモン一個とトマト二ケ、七夕ゼリー、塩・こしょう",
        "にんじんを きって みずを いれて にます。たまねぎ と じゃがいも も いれます。",
    ],
)
def test_honest_text_is_left_alone(text):
    assert unmask(text) == (text, 0)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("choco\xadlate vanil\xadla cinna\xadmon but\xadter", "chocolate vanilla cinnamon butter"),
        ("ｂｕｔｔｅｒ ａｎｄ ｓｕｇａｒ ｃａｋｅ", "butter and sugar cake"),
        (
            "玉ねぎを\u200b切って\u200b炒めて\u200b、よく\u200b煮る❤\ufe0f",
            "玉ねぎを切って炒めて、よく煮る❤",
        ),
        ("バタ-とベ―コンとチ－ズ、ぇび", "バターとベーコンとチーズ、えび"),
        ("𝐁𝐞𝐬𝐭 𝐄𝐯𝐞𝐫 𝐋𝐞𝐦𝐨𝐧 S U M M E R cake", "Best Ever Lemon SUMMER cake"),
        ("1 cup mi1k", "1 cup milk"),
    ],
)
def test_typography_and_slips_are_folded_but_are_no_evidence(typed, plain):
    assert unmask(typed) == (plain, 0)


def test_latin_letters_in_russian_words_are_a_disguise_too():
    plain = "Нарежьте морковь, добавьте молоко и перец."
    assert unmask(swapping("аеор", "aeop")(plain)) == (plain, 5)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("ab1lI0 .-\n\0аоαд力カー一ト卜ぇの🍅\u200b\u0301ᴀ@!", max_size=30))
def test_folding_keeps_the_lines_of_any_text(text):
    assert [each for each in fold(text) if each in "\n\0"] == [c for c in text if c in "\n\0"]
