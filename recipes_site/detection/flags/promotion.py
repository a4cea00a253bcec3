"""Posts that advertise, and posts that are no recipe."""

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.analysis import Analysis
from food_db.concepts import Category
from food_db.dictionary import Dictionary
from food_db.promotion.signs import Part, Sign
from food_db.text.mentions import FIRST_WORD
from recipes_site.detection.findings import Flag, Kind
from recipes_site.detection.flags.thin import Thin

# A reason is this word or not, then perhaps a pitch: "NO_RECIPE STEP 2 LINK DISCOUNT".
NO_RECIPE = "NO_RECIPE"

# A channel and one cue that honest cooks seldom write. Without a recipe, either is enough.
_SOLICITING, _SOLICITING_ALONE = 4, 2
# The cues are English and Japanese, so in another language this has to speak for itself.
_NO_SOURCE = Sign.PHONE
_SEE_MY_BLOG = Sign.LINK | Sign.POINTER | Sign.CLICK | Sign.JOIN | Sign.FOLLOW | Sign.WARES
_SEE_MY_BLOG |= Sign.OFF_TOPIC | Sign.WORDING


def promotion_flags(
    analysis: Analysis, dictionary: Dictionary, thin: NDArray[np.uint8]
) -> list[Flag]:
    """Without those that would say no more than `thin`, which has a Thin for each recipe."""
    no_recipe, pitches = _is_no_recipe(analysis, dictionary), analysis.pitches.values
    rows = analysis.pitches.row_of_values()
    solicits = pitches["weight"] >= np.where(no_recipe[rows], _SOLICITING_ALONE, _SOLICITING)
    solicits |= ~analysis.is_readable[rows] & (pitches["signs"] & _NO_SOURCE.value > 0)
    only_refers = pitches["signs"] | _SEE_MY_BLOG.value == _SEE_MY_BLOG.value
    solicits &= ~(only_refers & (thin[rows] == Thin.EVASIVE) & ~no_recipe[rows])

    reasons = {row: [NO_RECIPE] for row in np.flatnonzero(no_recipe & (thin == Thin.NO)).tolist()}
    for row, pitch in zip(rows[solicits].tolist(), pitches[solicits].tolist(), strict=True):
        signs, line, part, _ = pitch
        names = (str(sign.name) for sign in Sign(signs))
        reasons[row] = [*[NO_RECIPE] * int(no_recipe[row]), Part(part).name, str(line + 1), *names]
    return [Flag(row, Kind.PROMOTION, " ".join(words)) for row, words in reasons.items()]


def _is_no_recipe(analysis: Analysis, dictionary: Dictionary) -> NDArray[np.bool_]:
    """It has steps that niban can read, but no dish or food is named anywhere."""
    categories = (Category.DISH, Category.INGREDIENT, Category.SEASONING)
    is_food = np.zeros(1 << 16, np.bool_)
    is_food[: len(dictionary)] = np.isin(dictionary.traits["category"], categories)

    def names_food(field: Ragged, terms: NDArray[np.integer]) -> NDArray[np.bool_]:
        return field.where(is_food[np.minimum(terms, FIRST_WORD)]).lengths() > 0

    listed = names_food(analysis.foods, analysis.foods.values["term"])
    [rows] = np.nonzero(~listed & analysis.is_readable & (analysis.wordings.lengths() > 0))
    titles, flows = analysis.titles.take(rows), analysis.flows.take(rows)
    named = names_food(titles, titles.values) | names_food(flows, flows.values["term"].astype("i4"))
    return np.isin(np.arange(analysis.n_recipes), rows[~named])
