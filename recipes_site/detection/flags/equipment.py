"""Which recipes need special equipment."""

from collections.abc import Iterable

import numpy as np

from clustering.ragged import Ragged
from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from recipes_site.errors import UserError


def equipment_needed(analysis: Analysis, dictionary: Dictionary, names: Iterable[str]) -> Ragged:
    """For each recipe, the terms of the named equipment that its title or directions call for."""
    keys = [f"equipment:{name}" for name in names]
    for key in keys:
        if key not in dictionary.terms:
            raise UserError(f"the dictionary has no equipment named “{key.partition(':')[2]}”")
    wanted = np.flatnonzero(dictionary.kinds_of(keys))
    found = []
    for terms in (analysis.titles, Ragged(analysis.flows.offsets, analysis.flows.values["term"])):
        [places] = np.nonzero(np.isin(terms.values, wanted))
        rows = np.searchsorted(terms.offsets, places, side="right") - 1
        found.append(rows * len(dictionary) + terms.values[places])
    rows, needed = np.divmod(np.unique(np.concatenate(found)), len(dictionary))
    return Ragged(np.searchsorted(rows, np.arange(analysis.n_recipes + 1)), needed)
