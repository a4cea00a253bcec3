"""Reading who did what, when and why."""

from datetime import date, datetime, time, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from recipes_site.accounts.models import User
from recipes_site.moderation.choices import Action
from recipes_site.moderation.models import Decision, Ruling

# How long a page offers to undo an action with one key. The history offers it for ever.
_RECENT = timedelta(minutes=30)


def decisions_matching(
    *,
    user: User | None = None,
    action: str = "",
    site_id: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[Decision]:
    """The newest first. Both days are included."""
    decisions = Decision.objects.select_related("user", "undoes").order_by("-pk")
    if user:
        decisions = decisions.filter(user=user)
    if action:
        decisions = decisions.filter(action=action)
    if since:
        decisions = decisions.filter(at__gte=timezone.make_aware(datetime.combine(since, time.min)))
    if until:
        decisions = decisions.filter(at__lte=timezone.make_aware(datetime.combine(until, time.max)))
    if site_id:
        naming = Ruling.objects.filter(site_id=site_id).values("decision")
        decisions = decisions.filter(pk__in=naming) | decisions.filter(undoes__in=naming)
    return decisions


def decision_to_undo(user: User) -> Decision | None:
    """The user's last action in force, if it is recent."""
    in_force = Decision.objects.filter(user=user, undone=False).exclude(action=Action.UNDO)
    last = in_force.select_related("case__keeper").order_by("-pk").first()
    return last if last and last.at > timezone.now() - _RECENT else None
