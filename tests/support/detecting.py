"""Invented recipes, and detection on them without a database."""

from datetime import UTC, datetime

from msgspec.structs import replace

from food_db.analyzer import analyze
from food_db.dictionary import load_dictionary
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import detect
from recipes_site.detection.posts import posts_of
from recipes_site.recipes.record import Record

CRUMBLE = Record(
    title="Plum Crumble",
    ingredients=[
        "6 plums",
        "1 cup flour",
        "1/2 cup butter",
        "3/4 cup brown sugar",
        "1/3 cup oats",
        "2 tsp cinnamon",
        "1 tbsp honey",
    ],
    directions=[
        "Halve the plums, lay them snugly in a dish and drizzle with the honey.",
        "Rub the butter into the flour, then stir in the brown sugar, oats and cinnamon.",
        "Scatter over the fruit and bake at 375 F for 35 minutes.",
    ],
    author="u1",
    posted_at=datetime(2024, 5, 1, tzinfo=UTC),
)


def later(recipe, days=2, **changes):
    return replace(recipe, **{"posted_at": recipe.posted_at.replace(day=1 + days)} | changes)


def swapped(recipe, old, new, **changes):
    return later(
        recipe,
        title=recipe.title.lower().replace(old, new),
        ingredients=[line.replace(old, new) for line in recipe.ingredients],
        directions=[line.replace(old, new) for line in recipe.directions],
        **changes,
    )


class Detected:
    def __init__(self, records, **options):
        self.records, self.dictionary = records, load_dictionary()
        self.analysis = analyze(records, self.dictionary)
        self.posts = posts_of((None, record.author, record.posted_at) for record in records)
        self.found = detect(self.analysis, self.posts, self.dictionary, Options(**options))
        self.cases = self.found.cases(self.posts)

    def summary(self):
        return [
            (case.kind, case.keeper, [(member.row, member.relation) for member in case.members])
            for case in self.cases
        ]
