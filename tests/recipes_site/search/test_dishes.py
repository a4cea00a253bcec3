import pytest

from food_db.concepts import read_table, split_spellings
from recipes_site.search.results import recipes_search


@pytest.mark.parametrize(
    ("recipe", "label"),
    [
        ("Taco salad: onion", "salad"),
        ("Pork chops and mashed potatoes: onion", "pork chop"),
        ("Sausage and bean soup: onion", "soup"),
        ("Shrimp over linguine: onion", "pasta"),
        ("Grilled cod in a mushroom sauce: onion", "grilled dish"),
        ("Cod in a mushroom sauce: onion", None),
        ("Mushroom sauce: onion", "sauce"),
        ("Cider-braised leeks: onion", "simmered dish"),
        ("Pork and sauerkraut: onion, sauerkraut", None),
        ("Homemade sauerkraut: onion, cabbage", "sauerkraut"),
        ("つくね♪甘辛タレ: 玉ねぎ, 豚ひき肉", "tsukune"),
        ("Halibut cakes: onion, halibut", "fish cake"),
        ("Chicken with truffles: onion", None),
        ("Salmon with rice, beans and potato salad: onion", None),
        ("Chili-citrus chicken thighs: onion", None),
        ("Roasted chili-citrus chicken thighs: onion, chicken thighs", "roast chicken"),
        ("Pesto chicken: onion", None),
        ("Teriyaki salmon: onion", "teriyaki"),
        ("Salsa de tomatillo: onion", "salsa"),
        ("Roasted carrots: onion, carrots", "roasted vegetables"),
        ("Roasted duck with carrots: onion, duck, carrots", "roast duck"),
        ("Dipping sauce: onion, soy sauce", "sauce"),
        ("Lasagna rolls: onion", "lasagna"),
        ("Onion rolls", "bread roll"),
        ("我が家の鶏の唐揚げ: 玉ねぎ", "karaage"),
        ("To die for onion muffins: onion", "muffin"),
    ],
)
def test_the_dish_of_a_title(add, grouped, recipe, label):
    add(recipe)
    assert list(grouped("onion")) == [label]


def test_narrow_dishes_are_inside_the_dish_and_dishes_inside_a_course(add):
    add(*["Potato soup: leek", "Soup: leek", "Soup: leek", "Minestrone: leek"] * 2, "Pie: leek")
    results = recipes_search("leek", language="en")
    soups, pies = results.courses
    assert (soups.label("ja"), soups.total, pies.total) == ("スープ・汁物", 8, 1)
    assert [(group.key, group.total) for group in soups.groups] == [("soup", 6), ("minestrone", 2)]
    assert [(kind.key, kind.total) for kind in soups.groups[0].kinds] == [("potato soup", 2)]
    assert results.group("potato soup").total == 2
    assert results.group("chowder") is results.course("drinks") is None


def test_the_smallest_courses_share_the_last_of_fifteen(add):
    firsts = [split_spellings(row["dishes"])[0] for row in read_table("courses")]
    add(*(f"{dish}: leek" for dish in firsts), "Soup: leek", "Mystery: leek")
    results = recipes_search("leek", language="en")
    first, *_, last = results.courses
    assert (len(results.courses), first.key, last.label("en")) == (15, "soups", None)
    assert sum(course.total for course in results.courses) == results.total
    assert results.course(last.key).groups == last.groups


def test_every_broadest_dish_is_in_one_course():
    listed = [dish for row in read_table("courses") for dish in split_spellings(row["dishes"])]
    broader = {row["en"]: row["broader"] for row in read_table("dishes")}
    assert len(listed) == len(set(listed))
    assert {dish for dish in broader if not broader[dish]} <= set(listed) <= set(broader)


def test_an_unnamed_dish_is_learnt_from_recipes_that_are_no_hits(
    add, grouped, recluster, django_capture_on_commit_callbacks
):
    add("Green gold: avocado, lime, cilantro, jalapeno, quince", "Mystery: quince, octopus")
    add("Green: lime, cilantro, jalapeno, quince")
    add(*["Guacamole: avocado, lime, cilantro, jalapeno"] * 10, *["Smoothie: banana, milk"] * 10)
    assert list(grouped("quince")) == [None]
    with django_capture_on_commit_callbacks(execute=True):
        recluster()
    assert {label: sorted(titles) for label, titles in grouped("quince").items()} == {
        "guacamole": ["Green gold"],
        None: ["Green", "Mystery"],
    }
    assert grouped("avocado")["guacamole"][-1] == "Green gold"


@pytest.mark.parametrize(
    ("step", "label"),
    [
        ("Bake for 20 minutes.", "baked fish"),
        ("Steam the cod.", "steamed dish"),
        ("Simmer, then release the steam.", None),
    ],
)
def test_the_steps_name_a_dish_when_nothing_else_does(add, grouped, step, label):
    add("Lemon cod: cod", directions=[step])
    assert list(grouped("cod")) == [label]
