"""The dictionary that this site's recipes are analysed with."""

from functools import lru_cache
from uuid import UUID

import msgspec
from django.apps import apps

from food_db.edits.edit import Edit
from food_db.edits.merging import EditedDictionary


def site_dictionary() -> EditedDictionary:
    """Everything that analyses stored recipes, or reads their analyses, gets it from here.

    Each call makes one small query, so that an edit in any process counts at once. The answer is
    the same object until then.
    """
    # By name, since the package that writes the edits stands on this one.
    stamps = apps.get_model("edits", "SiteEdits").objects.values_list("stamp", flat=True)
    return _dictionary_at(stamps.first())


def edited_dictionary(stored_edits: object) -> EditedDictionary:
    return EditedDictionary(msgspec.convert(stored_edits, list[Edit]))


@lru_cache(maxsize=1)
def _dictionary_at(stamp: UUID | None) -> EditedDictionary:
    stored = apps.get_model("edits", "SiteEdits").objects.first() if stamp else None
    return edited_dictionary(stored.edits if stored else [])
