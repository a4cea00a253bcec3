"""A post that was cleared of promotion is cleared as it then was, description and links included.

A recipe's content hash covers neither of those, so such a ruling's `reason` is a digest of them.
"""

import hashlib
from collections.abc import Iterator, Set

import msgspec
from django.db.models import QuerySet

from recipes_site.db import update_rows
from recipes_site.moderation.choices import CaseKind, Role
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Decision, Ruling


def descriptions_record(decision: Decision) -> None:
    rows = [(digest, pk) for pk, _, digest in _cleared(decision.rulings.all())]
    update_rows(Ruling, ["reason"], rows)


def dismissals_lapse(pks: Set[int]) -> None:
    """These recipes were saved. Such a ruling now counts as one on an earlier content."""
    cleared = _cleared(Ruling.objects.filter(recipe__in=among(pks)))
    update_rows(Ruling, ["content_hash"], [("", pk) for pk, then, now in cleared if then != now])


def _cleared(rulings: QuerySet[Ruling]) -> Iterator[tuple[int, str, str]]:
    """The key of each, its digest, and its recipe's."""
    cleared = rulings.filter(role=Role.CLEARED, kind=CaseKind.PROMOTION)
    for pk, then, *texts in cleared.values_list(
        "pk", "reason", "recipe__description", "recipe__links"
    ):
        yield pk, then, hashlib.sha256(msgspec.json.encode(texts)).hexdigest()
