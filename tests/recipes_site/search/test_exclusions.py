from django.urls import reverse

from recipes_site.search.hits.filters import Filters

# What is left out: lines that it leaves out > lines that it keeps.
LINES = """
peanuts: peanut butter|chopped nuts|satay sauce|raisins, or try peanuts > walnuts|oats, no peanuts
落花生: 柿ピー|ごま(落花生でも可) > くるみ
nuts: marzipan|pesto|Nutella|almond milk|oil, such as walnut > nutmeg|coconut|water chestnuts
"tree nuts": pecans|almond flour|mixed nuts > peanuts
sesame: tahini|hummus|ごま油 > poppy seeds
egg: mayonnaise|tartar sauce|egg noodles|卵黄 > eggplant|vegan mayonnaise|spaghetti
dairy: ghee|cheddar|生クリーム|butter or vegan butter > coconut milk|cream of tartar|vegan butter
butter: puff pastry|ghee > peanut butter|butter lettuce|milk
gluten: panko|soy sauce|beer|tortillas > corn tortillas|rice noodles|tamari|gluten-free flour
小麦: うどん|餃子の皮|カレールー|めんつゆ > 米粉|春雨|片栗粉
そば: そば粉 > 焼きそば麺
大豆: 味噌|油揚げ|豆乳|ポン酢 > 小豆
fish: Worcestershire sauce|かつお節|だし汁|ちくわ > 昆布だし|shrimp
shellfish: prawns|oyster sauce|crab meat > salmon|oyster mushrooms
pork: bacon|lard|chorizo|合いびき肉|ひき肉 > turkey bacon|beef broth|牛ひき肉
chicken: chicken broth|stock|鶏ガラスープの素 > vegetable stock|chickpeas|egg
meat: gelatin|ham|beef broth > vegetarian sausages|tofu
alcohol: rum|みりん > red wine vinegar|ginger ale
"""


def test_what_is_made_from_a_food_is_left_out_with_it(make_recipes, titles):
    cases = {}
    for line in LINES.strip().splitlines():
        food, lines = line.split(": ")
        cases[food] = [set(side.split("|")) for side in lines.split(" > ")]
    lines = sorted({line for gone, kept in cases.values() for line in gone | kept})
    make_recipes({"title": f"Dip {at}", "ingredients": [line]} for at, line in enumerate(lines))
    wrong = {}
    for food, (gone, kept) in cases.items():
        found = {lines[int(title.split()[1])] for title in titles(f"dip -{food}")}
        if mistakes := gone & found | kept - found:
            wrong[food] = mistakes
    assert wrong == {}


def test_one_line_that_is_free_of_a_food_does_not_clear_another(add, titles):
    add("Loaf: 1 cup gluten-free flour, 1 tbsp flour", "Bun: 1 cup gluten-free flour, 1 cup beer")
    assert titles("-gluten") == set()


def test_the_list_says_which_nuts_a_title_means(add, titles):
    add("Nut dip: walnuts", "Nut spread: honey")
    assert titles("-peanut") == {"Nut dip"}


def test_the_filter_follows_it_too(add, titles):
    add("Dip: tahini", "Bean dip: beans")
    assert titles("dip", filters=Filters(without=("sesame",))) == {"Bean dip"}


def test_the_page_shows_its_reading_as_chips_that_can_be_removed(add, client):
    add("Dip: 1 leek")
    query = {"q": "dip without sour cream or zorb", "ingredient": "leek"}
    page = client.get(reverse("search:results", query=query))
    parts = page.context["reading"].parts
    assert (parts[0].text, parts[1].text) == ("dip", "sour cream")
    assert parts[0].without_it == '-"sour cream" -zorb'
    assert 'href="?q=dip+-zorb&amp;ingredient=leek"' in page.text
    assert "“zorb” is not a food that this site knows" in page.text
