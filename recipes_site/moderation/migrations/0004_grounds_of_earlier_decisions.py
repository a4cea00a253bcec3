from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery

_GROUNDS = {
    "repost": "repost",
    "series": "repost",
    "copy": "copy",
    "unattributed": "copy",
    "thin": "thin",
    "equipment": "equipment",
    "edited": "other",
}


def complete_members(apps: Any, editor: Any) -> None:
    """The release proposed every member."""
    members = apps.get_model("moderation", "Member").objects
    members.exclude(state="keeper").update(proposed=True)
    members.exclude(relation="").update(suspicion=1)
    members.filter(state__in=["cleared", "left"]).update(is_past=True)
    apps.get_model("moderation", "Case").objects.update(is_steady=False)


def complete_rulings(apps: Any, editor: Any) -> None:
    rulings = apps.get_model("moderation", "Ruling").objects
    for kind, ground in _GROUNDS.items():
        rulings.filter(role="hidden", kind=kind).update(ground=ground)
    case = apps.get_model("moderation", "Case").objects.filter(pk=OuterRef("case"))
    flagged = rulings.filter(role="hidden", kind__in=["thin", "equipment"])
    flagged.update(reason=Subquery(case.values("reason")))

    witnesses = rulings.filter(role="witness", kind="").values_list("decision", "case", "recipe")
    keepers = {(decision, case): recipe for decision, case, recipe in witnesses}
    copies = list(rulings.filter(role="hidden").exclude(relation="").only("decision", "case"))
    for ruling in copies:
        ruling.original_id = keepers.get((ruling.decision_id, ruling.case_id))
    rulings.bulk_update(copies, ["original"], batch_size=500)

    tombstones = apps.get_model("erasure", "Tombstone").objects.order_by("pk")
    orphans = list(rulings.filter(recipe=None).only("site_id"))
    digests = dict(tombstones.values_list("site_id", "author_digest")) if orphans else {}
    for ruling in orphans:
        ruling.author_digest = digests.get(ruling.site_id, "")
    rulings.bulk_update(orphans, ["author_digest"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("moderation", "0003_proposals_and_referrals"), ("erasure", "0001_initial")]

    operations = [migrations.RunPython(complete_members), migrations.RunPython(complete_rulings)]
