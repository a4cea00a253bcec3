"""The queue, and handing its cases out."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from recipes_site.accounts.models import User
from recipes_site.moderation.choices import REFERRAL_KINDS, Action, CaseStatus, State
from recipes_site.moderation.models import Case, Claim, Decision, Member
from recipes_site.moderation.referrals import appeals_against, has_colleague
from recipes_site.recipes.services import recipes_lock

CLAIM_TIME = timedelta(minutes=10)
SKIP_TIME = timedelta(hours=8)


@dataclass(frozen=True, kw_only=True)
class CaseFilter:
    """An empty field matches every case."""

    status: str = CaseStatus.OPEN
    kind: str = ""
    dishes: tuple[str, ...] = ()  # keys of concepts
    language: str = ""
    author: str = ""
    site_id: str = ""  # of a recipe in the case
    source: str = ""  # of that author or recipe
    # Of the case's newest recipe, both days included.
    since: date | None = None
    until: date | None = None

    def of_members(self) -> Q:
        named = {"author": self.author, "site_id": self.site_id}
        named["source"] = self.source if self.author or self.site_id else ""
        return Q(**{f"recipe__{name}": value for name, value in named.items() if value})


def cases_matching(wanted: CaseFilter) -> QuerySet[Case]:
    """The surest first, and among those the largest."""
    conditions = {
        "status": wanted.status,
        "kind": "" if wanted.kind in REFERRAL_KINDS else wanted.kind,
        "dish__in": wanted.dishes,
        "language": wanted.language,
        "posted_at__gte": wanted.since and _local(wanted.since, time.min),
        "posted_at__lte": wanted.until and _local(wanted.until, time.max),
    }
    cases = Case.objects.filter(**{name: value for name, value in conditions.items() if value})
    if wanted.kind in REFERRAL_KINDS:
        joined = Member.objects.filter(state=State.PENDING, referral=wanted.kind).values("case")
        cases = cases.filter(Q(kind=wanted.kind) | Q(pk__in=joined))
    if named := wanted.of_members():
        members = Member.objects.filter(named).exclude(state=State.LEFT)
        cases = cases.filter(pk__in=members.values("case"))
    return cases.order_by("-priority", "-pending", "pk")


def claims_in_force() -> QuerySet[Claim]:
    return Claim.objects.filter(until__gt=timezone.now())


def claims_of_others(user: User) -> QuerySet[Claim]:
    return claims_in_force().exclude(user=user)


def case_take_next(*, user: User, wanted: CaseFilter) -> Case | None:
    """Hand over the first open case that no one else has, and that `user` has not just skipped.

    An appeal goes to another moderator than the one who hid the recipe, if there is one.
    """
    skips = Decision.objects.filter(
        action=Action.SKIP, user=user, at__gt=timezone.now() - SKIP_TIME, undone=False
    )
    free = (
        cases_matching(wanted)
        .filter(status=CaseStatus.OPEN)
        .exclude(pk__in=claims_of_others(user).values("case"))
        .exclude(pk__in=skips.values("case"))
    )
    if (appealed := appeals_against(user)).exists() and has_colleague(user):
        free = free.exclude(pk__in=appealed.values("case"))
    with recipes_lock():
        _hold(user, case := free.first())
    return case


def case_claim(*, user: User, case: Case) -> None:
    """Keep a case that `user` is looking at from being handed out, unless someone has it."""
    with recipes_lock():
        if not claims_of_others(user).filter(case=case).exists():
            _hold(user, case)


def _hold(user: User, case: Case | None) -> None:
    Claim.objects.filter(user=user).delete()
    if case:
        Claim.objects.create(user=user, case=case, until=timezone.now() + CLAIM_TIME)


def _local(day: date, moment: time) -> datetime:
    return timezone.make_aware(datetime.combine(day, moment))
