"""Text as a person reads it, whatever was done to its characters to get it past a filter."""

from food_db.text.disguises.folding import fold, unmask

__all__ = ["fold", "unmask"]
