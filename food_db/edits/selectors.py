"""The dictionaries that the stored edits give."""

from functools import lru_cache
from uuid import UUID

import msgspec

from food_db.edits.edit import Edit
from food_db.edits.merging import EditedDictionary
from food_db.edits.models import PastEdits, SiteEdits


def current_dictionary() -> EditedDictionary:
    """One small query. The answer is the same object until some process makes an edit."""
    return _dictionary_at(SiteEdits.objects.values_list("stamp", flat=True).first())


def past_dictionary(version: str) -> EditedDictionary | None:
    """None if it cannot be built again, as after an upgrade."""
    past = PastEdits.objects.filter(version=version).first()
    dictionary = _merged(past.edits if past else [])
    return dictionary if dictionary.version == version else None


@lru_cache(maxsize=1)
def _dictionary_at(stamp: UUID | None) -> EditedDictionary:
    stored = SiteEdits.objects.first() if stamp else None
    return _merged(stored.edits if stored else [])


def _merged(edits: object) -> EditedDictionary:
    return EditedDictionary(msgspec.convert(edits, list[Edit]))
