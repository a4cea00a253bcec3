import pytest

from food_db.analyzer import analyze
from food_db.dictionary import load_dictionary
from food_db.posts import Text

LISTS = {
    "en": ["2 carrots, chopped", "1 1/2 cups rice", "1 (14 oz) can tomatoes", "2 tbsp butter"],
    "ja": ["にんじん 2本", "米 1,5合", "トマト缶(カット、無塩) 1缶", "バター 大さじ2"],
}
STEPS = {
    "en": ["Melt the butter and fry the carrots.", "Add the rest, cover and simmer. Stir well."],
    "ja": ["バターを溶かし、にんじんを炒める。", "残りを加え、蓋をして煮る。よく混ぜる。"],
}


def read(*posts):
    return analyze(posts, load_dictionary())


def foods(analysis, row):
    return analysis.foods.row(row)[["term", "amount", "measure"]].tolist()


@pytest.mark.parametrize("language", LISTS)
@pytest.mark.parametrize(
    "moved",
    [
        lambda lines, steps: ([", ".join(lines)], steps),
        lambda lines, steps: (["、".join(lines)], steps),
        lambda lines, steps: ([" / ".join(lines)], steps),
        lambda lines, steps: (["; ".join(lines[:3]), lines[3]], steps),
        lambda lines, steps: ([], [*lines, *steps]),
        lambda lines, steps: (["see below"], [*steps, *lines]),
        lambda lines, steps: ([], [", ".join(lines), *steps]),
        lambda lines, steps: ([], steps, "\n".join(lines)),
        lambda lines, steps: ([], [], "\n".join([*lines, *steps])),
        lambda lines, steps: (lines, [], " ".join(steps)),
    ],
)
def test_the_list_and_the_steps_are_read_wherever_they_are(language, moved):
    parts = LISTS[language], STEPS[language]
    analysis = read(Text("Pilaf", *parts), Text("Pilaf", *moved(*parts)))
    assert foods(analysis, 1) == foods(analysis, 0)
    assert analysis.wordings.row(1).tolist() == analysis.wordings.row(0).tolist()


@pytest.mark.parametrize(
    ("step", "lines"),
    [
        (
            "Beat 2 eggs with 1/2 cup of sugar for 5 minutes, add flour, then the other eggs.",
            ["2 eggs", "1/2 cup sugar", "flour"],
        ),
        ("卵2個に砂糖を大さじ1加え、牛乳で5分のばす。", ["卵 2個", "砂糖 大さじ1", "牛乳"]),
    ],
)
def test_without_a_list_the_foods_of_the_steps_are_one(step, lines):
    analysis = read(Text("", lines, [step]), Text("", [], [step]))
    assert foods(analysis, 1) == foods(analysis, 0)


def test_praise_is_no_method_and_examples_are_no_list():
    lines = ["2 cups fruit, such as apples, pears or plums", "1 cup sugar"]
    analysis = read(Text("Jam", lines, [], "A lovely jam to serve with baked scones and cream."))
    assert (len(analysis.foods.values), len(analysis.wordings.values)) == (2, 0)
