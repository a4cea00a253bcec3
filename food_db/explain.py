"""What the analyzer sees in one text, in words."""

from dataclasses import dataclass

from food_db.analyzer import analyze
from food_db.concepts import Category, Concept
from food_db.dictionary import Dictionary
from food_db.fields.directions import CELSIUS, MINUTES
from food_db.posts import Text
from food_db.text.disguises import fold
from food_db.text.japanese import unmarked
from food_db.text.lexicon import NO_TERM, Field, Measure
from food_db.text.mentions import FIRST_WORD, find_mentions, prepare

UNIT_NAMES = {
    Measure.MASS: "g",
    Measure.VOLUME: "ml",
    Measure.PIECE: "piece",
    Measure.PACKAGE: "package",
}
SETTING_NAMES = {MINUTES: "min", CELSIUS: "°C"}


@dataclass(frozen=True)
class Explanation:
    field: Field
    concepts: list[Concept]
    unknown: list[str]  # nouns that the dictionary lacks, which are features all the same
    sizzle: list[str]
    quantities: list[tuple[float, str]]


def explain(text: str, dictionary: Dictionary, field: Field | None = None) -> Explanation:
    """Without a `field`, a text with an amount is an ingredient line and any other a title."""
    text = fold(text)
    # With other lines beside it, the text is read as one ingredient line whatever it holds.
    analysis = analyze([Text(text, [text, "", "", ""], [text])], dictionary)
    foods, events = analysis.foods.values, analysis.flows.values
    if field is None:
        field = Field.INGREDIENT if foods["measure"].any() else Field.TITLE

    quantities = []
    if field == Field.TITLE:
        terms = analysis.titles.values.tolist()
    elif field == Field.INGREDIENT:
        terms = foods["term"].tolist()
        measured = foods[foods["measure"] != Measure.NONE][:1]
        quantities = [(float(food["amount"]), UNIT_NAMES[food["measure"]]) for food in measured]
    else:
        terms = [term for term in events["term"].tolist() if term >= 0]
        quantities = [(value, SETTING_NAMES[term]) for term, value in events.tolist() if term < 0]

    prepared = prepare(text, field)
    mentions = find_mentions([text], field, dictionary.lexicon).values
    spelled = [
        (mention, unmarked(prepared[mention["start"] : mention["end"]])) for mention in mentions
    ]
    return Explanation(
        field,
        concepts=[dictionary[term] for term in terms if term < FIRST_WORD],
        unknown=[spelling for mention, spelling in spelled if mention["word"] in terms],
        sizzle=[
            spelling
            for mention, spelling in spelled
            if mention["concept"] != NO_TERM
            and dictionary[mention["concept"]].category == Category.SIZZLE
        ],
        quantities=quantities,
    )
