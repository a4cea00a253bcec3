import pytest

from recipes_site.search.browsing.comparison import compare_recipes


@pytest.fixture
def compared(make_recipes):
    def compared(*lists):
        recipes = make_recipes({"title": "A", "ingredients": each.split("; ")} for each in lists)
        return compare_recipes(recipes, "en")

    return compared


def table(rows):
    return {row.name: ["; ".join(cell.lines) for cell in row.cells] for row in rows}


def test_lines_are_aligned_by_food(compared):
    found = compared("2 eggplants; 1 egg", "1 zorblat; 茄子 2本", "2 aubergines; 2 eggs; ---")
    assert table(found.differing) == {"egg": ["1 egg", "", "2 eggs"], "": ["", "1 zorblat", ""]}
    assert table(found.shared) == {"eggplant": ["2 eggplants", "茄子 2本", "2 aubergines"]}
    assert table(found.unread) == {"": ["", "", "---"]}


def test_kinds_of_one_food_differ(compared):
    found = compared("ricotta; bread", "goat cheese; bread", "feta; bread")
    assert table(found.differing) == {"cheese": ["ricotta", "goat cheese", "feta"]}
    found = compared("feta; ricotta; 1 tsp salt", "ricotta; 1 tsp vanilla")
    assert list(table(found.differing)) == ["feta", "salt", "vanilla extract"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Juice of 1 lemon", "1 lemon, juiced"),
        ("2 tbsp lemon juice", "1 lemon, juiced"),
        ("salt and pepper", "black pepper; salt"),
        ("1 cup sugar; 1/2 cup sugar", "1 1/2 cups sugar"),
        ("1 lb unsalted butter", "450 g butter"),
    ],
)
def test_wording_is_no_difference(compared, first, second):
    found = compared(first, second)
    assert found.shared
    assert found.differing == found.amounts == found.unread == []


def test_amounts_are_marked_and_a_halved_recipe_says_so(compared):
    whole = "2 eggs; 200 g flour; 100 g sugar; 80 g butter"
    half = "1 egg; 100 g flour; 50 g sugar; 40 g butter"
    found = compared(whole, half, whole.replace("80", "120"))
    assert found.scales == [None, pytest.approx(0.5), None]
    marks = [[cell.is_marked for cell in row.cells] for row in found.amounts]
    assert marks == [[False, True, False]] * 3 + [[False, True, True]]


def test_baking_and_the_oven_are_one_method(make_recipes):
    steps = ("Bake for an hour.", "Leave it for an hour in a hot oven.")
    recipes = make_recipes({"title": "Leeks", "directions": [step]} for step in steps)
    assert compare_recipes(recipes, "en").techniques == [["baked"], ["baked"]]
