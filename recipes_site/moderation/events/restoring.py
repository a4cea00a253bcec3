"""Keeping readers right when a backup is restored, though nothing says what they heard since.

A reader of a feed shows by its cursor that it heard too much, and is told to start again. A webhook
cannot be asked, so it is told how every recipe stands.
"""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from recipes_site.db import last_pk, skip_pks
from recipes_site.moderation.appeals.models import Appeal
from recipes_site.moderation.events.models import Event, Restore
from recipes_site.moderation.events.recording import events_restate
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Decision
from recipes_site.recipes.models import Recipe, Status
from recipes_site.recipes.services import recipes_lock

# A new decision waits behind no more than this many.
RESTATED_AT_ONCE = 50
# For the site to send again the recipes that were lost with the restore.
RESENDING_TIME = timedelta(days=7)


def restore_record() -> None:
    """From now on, ids are ones that the site cannot have used after the backup."""
    with recipes_lock():
        event, decision, now = last_pk(Event), last_pk(Decision), timezone.now()
        # No site keeps up a thousand events a second, so the clock is ahead of any lost id.
        skipped_to = max(int(now.timestamp() * 1000), event, decision)
        for model in (Event, Decision, Appeal):
            skip_pks(model, to=skipped_to)
        Restore.objects.create(
            at=now,
            last_recipe=last_pk(Recipe),
            last_event=event,
            last_decision=decision,
            skipped_to=skipped_to,
        )


def is_lost(model: type[Event | Decision], cursor: int) -> bool:
    """Whether a reader got this far on a history that is no longer the site's."""
    skipped = {f"last_{model._meta.model_name}__lt": cursor, "skipped_to__gte": cursor}
    return cursor > last_pk(model) or Restore.objects.filter(**skipped).exists()


def recipes_to_restate(restore: Restore) -> QuerySet[Recipe]:
    recipes = Recipe.objects.filter(pk__gt=restore.restated_to).exclude(posted_at__gt=restore.at)
    if timezone.now() > restore.at + RESENDING_TIME:
        recipes = recipes.filter(pk__lte=restore.last_recipe)
    # To say "shown" of a private recipe would invite a receiver to publish it.
    return recipes.filter(Q(status=Status.PUBLISHED) | Q(hidden=True)).order_by("pk")


def restore_restate(*, restore: Restore) -> None:
    """Add an event for each of the next few recipes that webhooks may be wrong about."""
    with recipes_lock():
        restore.refresh_from_db()
        if pks := list(recipes_to_restate(restore).values_list("pk", flat=True)[:RESTATED_AT_ONCE]):
            events_restate(Recipe.objects.filter(pk__in=among(pks)))
            restore.restated_to = pks[-1]
            restore.save()
