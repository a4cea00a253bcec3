"""Inventing one recipe, disguising it and writing it down, for `benchmarks.generator`."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import Generic, NamedTuple, TypeVar

from benchmarks.data.labelled import DEMO
from food_db.analyzer import analyze_ingredients
from food_db.concepts import Category, Concept
from food_db.dictionary import load_dictionary
from recipes_site.recipes.record import Record

T = TypeVar("T")

_GRAMS = (20, 30, 40, 50, 60, 70, 80, 100, 120, 150, 180, 200, 250, 300, 350, 400, 500)
_FEW = (0.25, 0.5, 0.75, 1, 1, 1, 1.5, 2, 2, 2.5, 3, 4)
# A line's layout and its usual amounts. The first two are for ingredients, the rest for seasonings.
_LINES = {
    "en": [
        ("{amount:g} g {food}", _GRAMS),
        ("{amount:g} cups {food}", _FEW),
        ("{amount:g} tablespoons {food}", _FEW),
        ("{amount:g} teaspoons {food}", _FEW),
        ("{food} to taste", (1,)),
    ],
    "ja": [
        ("{food} {amount:g}g", _GRAMS),
        ("{food} {amount:g}カップ", _FEW),
        ("{food} 大さじ{amount:g}", _FEW),
        ("{food} 小さじ{amount:g}", _FEW),
        ("{food} 少々", (1,)),
    ],
}
_TITLES = {
    "en": ("{dish}", "{food} {dish}", "{sizzle} {food} {dish}", "{method} {dish} with {food}"),
    "ja": ("{dish}", "{food}の{dish}", "{sizzle}♪{food}の{dish}", "{food}の{method}{dish}"),
}
_STEPS = {
    "en": (
        "{action} the {a} and {b}.",
        "{action} the {a} with the {b} for {minutes} minutes.",
        "Take the {a}, {action} for about {minutes} minutes and add {b}.",
        "Next, {action} {a} together with {b}.",
        "Once the {a} is ready, {action} the {b}.",
        "Put in {a} and {b}, then {action} {minutes} minutes more.",
    ),
    "ja": (
        "{a}と{b}を{action}。",
        "{a}に{b}を加え、{minutes}分{action}。",
        "{a}は{b}と一緒に{minutes}分ほど{action}。",
        "次に{a}と{b}を{action}。",
        "{a}の用意ができたら、{b}を{action}。",
        "{a}、{b}を入れて、さらに{minutes}分{action}。",
    ),
}
_MINUTES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 45, 60)


class Line(NamedTuple):
    food: Concept
    layout: str
    amount: float


class Step(NamedTuple):
    layout: str
    action: str
    lines: tuple[int, int]
    minutes: int
    remark: str


class Plan(NamedTuple):
    dish: int
    title: str
    lines: list[Line]
    steps: list[Step]
    spelling: int = 0


class Zipf(Generic[T]):
    """Draws the item of rank r in proportion to 1 / (r + `head`)."""

    def __init__(self, items: Sequence[T], rng: Random, head: int = 2) -> None:
        self._items, self._rng = items, rng
        self._weights = list(accumulate(1 / (rank + head) for rank in range(len(items))))

    def draw(self, count: int) -> list[T]:
        return self._rng.choices(self._items, cum_weights=self._weights, k=count)


class Inventor:
    """The words and habits of one language."""

    def __init__(self, language: str, rng: Random) -> None:
        self.language, self.rng = language, rng
        dictionary = load_dictionary()
        path = DEMO / f"recipes-{language}.jsonl"
        demo = [json.loads(line) for line in path.read_bytes().splitlines()]

        def names(category: Category) -> list[str]:
            found = [c.name(language) for c in dictionary.concepts if c.category == category]
            return rng.sample(found, len(found))

        # The demo's foods are the common ones, and the rest of the dictionary is the tail.
        listed = analyze_ingredients([recipe["ingredients"] for recipe in demo], dictionary)
        uses = Counter(listed.values["term"].tolist())
        ranked = sorted(range(len(dictionary)), key=lambda term: (-uses[term], rng.random()))
        edible = (Category.INGREDIENT, Category.SEASONING)
        foods = [dictionary[term] for term in ranked if dictionary[term].category in edible]
        self._foods = Zipf(foods, rng, head=6)
        self._dish_names = names(Category.DISH)
        self._dishes = Zipf(range(len(self._dish_names)), rng)
        self._staples = [self._foods.draw(9) for _ in self._dish_names]
        self._sizzle, self._methods = names(Category.SIZZLE), names(Category.METHOD)
        self._actions = Zipf(names(Category.ACTION), rng, head=6)
        # Halves of the demo's sentences, which remarks join at random.
        steps = [step for recipe in demo for step in recipe.get("directions", ())]
        pieces = (re.split(r"[,.!] |[、。！]", re.sub(r"\d", "", step)) for step in steps)
        self._clauses = sorted({clause.strip(". ") for each in pieces for clause in each} - {""})

    def invent(self) -> Plan:
        rng = self.rng
        [dish] = self._dishes.draw(1)
        staples = [food for food in self._staples[dish] if rng.random() < 0.6]
        foods = {food.en: food for food in staples + self._foods.draw(rng.randint(2, 6))}
        lines = list(map(self._line, rng.sample(list(foods.values()), len(foods))))
        pairs = [(first, (first + 1) % len(lines)) for first in range(0, len(lines), 2)]
        steps = [
            Step(
                rng.choice(_STEPS[self.language]),
                action,
                pair,
                rng.choice(_MINUTES),
                self._remark(),
            )
            for action, pair in zip(self._actions.draw(len(pairs)), pairs, strict=True)
        ]
        return Plan(dish, self._title(dish, lines), lines, steps)

    def disguise(self, plan: Plan, kind: str) -> Plan:
        rng, lines = self.rng, plan.lines
        if kind == "repost":
            return plan
        dish = self._dishes.draw(1)[0] if kind == "retitle" else plan.dish
        plan = plan._replace(title=self._title(dish, lines))
        if kind == "scale":
            factor = rng.choice((0.5, 2, 3))
            return plan._replace(
                lines=[line._replace(amount=line.amount * factor) for line in lines]
            )
        if kind == "respell":
            return plan._replace(spelling=rng.randint(1, 3))
        if kind == "reword":
            layouts = _STEPS[self.language]
            steps = [
                step._replace(layout=rng.choice(layouts), remark=self._remark())
                for step in plan.steps
            ]
            return plan._replace(steps=steps)
        if kind == "swap":
            unused = (
                food for food in self._foods.draw(50) if all(food != line.food for line in lines)
            )
            at = rng.randrange(len(lines))
            return plan._replace(lines=[*lines[:at], self._line(next(unused)), *lines[at + 1 :]])
        return plan

    def write(self, plan: Plan) -> Record:
        names = [self._spelt(line.food, plan.spelling) for line in plan.lines]
        return Record(
            title=plan.title,
            ingredients=[
                line.layout.format(food=name, amount=line.amount)
                for line, name in zip(plan.lines, names, strict=True)
            ],
            directions=[
                layout.format(action=action, a=names[a], b=names[b], minutes=minutes) + remark
                for layout, action, (a, b), minutes, remark in plan.steps
            ],
        )

    def _line(self, food: Concept) -> Line:
        layouts = _LINES[self.language]
        is_seasoning = food.category == Category.SEASONING
        layout, amounts = self.rng.choice(layouts[2:] if is_seasoning else layouts[:2])
        return Line(food, layout, self.rng.choice(amounts))

    def _title(self, dish: int, lines: list[Line]) -> str:
        choice = self.rng.choice
        return choice(_TITLES[self.language]).format(
            dish=self._dish_names[dish],
            food=choice(lines).food.name(self.language),
            sizzle=choice(self._sizzle),
            method=choice(self._methods),
        )

    def _remark(self) -> str:
        layout = "{}、{}。" if self.language == "ja" else " {}, {}."
        if self.rng.random() < 0.3:
            return ""
        return layout.format(*self.rng.choices(self._clauses, k=2))

    def _spelt(self, food: Concept, spelling: int) -> str:
        if spelling:
            others = [each for each in food.spellings if each.isascii() == (self.language == "en")]
            if others:
                return others[spelling % len(others)]
        return food.name(self.language)
