"""The dictionary that this site's recipes are analysed with."""

from food_db.dictionary import Dictionary
from food_db.edits.selectors import current_dictionary


def site_dictionary() -> Dictionary:
    """Everything that analyses stored recipes, or reads their analyses, gets it from here.

    Each call makes one small query, so that an edit in any process counts at once.
    """
    return current_dictionary()
