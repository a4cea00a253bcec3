"""The dictionary that this site's recipes are analysed with."""

from food_db.dictionary import Dictionary, load_dictionary


def site_dictionary() -> Dictionary:
    """Everything that analyses stored recipes, or reads their analyses, gets it from here."""
    return load_dictionary()
