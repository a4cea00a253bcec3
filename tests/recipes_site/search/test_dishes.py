import pytest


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
        ("Halibut cakes: onion", "fish cake"),
        ("Lasagna rolls: onion", "lasagna"),
        ("Onion rolls", "bread roll"),
        ("我が家の鶏の唐揚げ: 玉ねぎ", "karaage"),
        ("To die for onion muffins: onion", "muffin"),
    ],
)
def test_the_dish_of_a_title(add, grouped, recipe, label):
    add(recipe)
    assert list(grouped("onion")) == [label]


def test_a_narrow_dish_with_few_hits_joins_the_broader_one(add, grouped):
    add("Potato soup: leek", *["Soup: leek"] * 20, *["Minestrone: leek"] * 4)
    sizes = {label: len(titles) for label, titles in grouped("leek").items()}
    assert sizes == {"soup": 21, "minestrone": 4}


def test_an_unnamed_dish_is_inferred_and_only_the_rest_is_left_over(add, grouped):
    add(*[f"Guacamole {n}: avocado, lime, cilantro, jalapeno, onion" for n in range(4)])
    add(*[f"Smoothie {n}: avocado, banana, milk, honey" for n in range(4)])
    add("Green gold: avocado, lime, cilantro, jalapeno", "Mystery: avocado, quince, octopus")
    groups = grouped("avocado")
    assert "Green gold" in groups["guacamole"]
    assert list(groups.items())[-1] == (None, ["Mystery"])


def test_the_steps_name_a_dish_when_nothing_else_does(add, grouped):
    add("Lemon cod: cod", directions=["Bake for 20 minutes."])
    assert list(grouped("cod")) == ["baked dish"]
