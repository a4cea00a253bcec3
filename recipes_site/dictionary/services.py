"""Every write to a site's edits."""

from collections.abc import Collection, Mapping
from uuid import uuid4

import msgspec
from django.db import transaction

from food_db.edits.edit import Edit
from food_db.edits.revising import revise
from recipes_site.dictionary.edits.models import PastEdits, SiteEdits
from recipes_site.dictionary.reanalysis import reanalysis_restart
from recipes_site.recipes.dictionary import site_dictionary


@transaction.atomic
def edits_save(*, edits: Mapping[int, Edit], revert: Collection[str] = ()) -> int:
    """Store all of a revision (see `revise`) or raise EditError. Returns how many edits changed."""
    stored, _ = SiteEdits.objects.select_for_update().get_or_create(pk=1)
    old = site_dictionary()
    new = revise(old, edits, revert)
    changed = sum(old.edits.get(key) != new.edits.get(key) for key in old.edits | new.edits)
    if changed:
        PastEdits.objects.get_or_create(version=old.version, defaults={"edits": stored.edits})
        stored.stamp, stored.edits = uuid4(), msgspec.to_builtins(list(new.edits.values()))
        stored.save()
        reanalysis_restart()
    return changed
