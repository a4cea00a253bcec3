"""What is known against each author, when they posted, and who needs a look."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import TruncDate

from recipes_site.db import any_text
from recipes_site.moderation.cases.loading import exemptions
from recipes_site.moderation.choices import Action, CaseKind, CaseStatus, Role, State
from recipes_site.moderation.models import Decision, Member, Referral, Ruling
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.record import Record

PERIODS = 30


@dataclass(frozen=True)
class AuthorRecord:
    """The numbers count recipes."""

    author: str
    recipes: int = 0
    hidden: int = 0
    proposed: int = 0  # visible, and awaiting a decision
    cleared: int = 0  # visible, and marked as not spam
    reported: int = 0
    watched: bool = False
    exempt: bool = False

    @property
    def suspicion(self) -> float:
        """The hidden and proposed recipes times their share, so that 5 of 5 outrank 10 of 500."""
        return (self.hidden + self.proposed) ** 2 / max(self.recipes, 1)


def watches() -> QuerySet[Decision]:
    return Decision.objects.filter(action=Action.WATCH, undone=False)


def author_records(authors: Collection[str], source: str = "") -> dict[str, AuthorRecord]:
    """Of one source, or of all."""
    names = any_text(sorted(authors))
    theirs = {"author__in": names} | ({"source": source} if source else {})
    # From the authors' recipes outwards, so that the time does not grow with the queue.
    counts = Recipe.objects.filter(**theirs).values_list("author").annotate(**_counts())
    records = {author: AuthorRecord(author) for author in authors}
    records |= {row[0]: AuthorRecord(*row) for row in counts}
    for author in watches().filter(author__in=names).values_list("author", flat=True):
        records[author] = replace(records[author], watched=True)
    for author in exemptions().filter(**theirs).values_list("author", flat=True):
        records[author] = replace(records[author], exempt=True)
    return records


@cache
def _counts() -> dict[str, Count]:
    """The numbers of an AuthorRecord, in its order."""

    def having(rows: QuerySet[Any]) -> Q:
        return Q(Exists(rows.filter(recipe=OuterRef("pk"))))

    cleared = Ruling.objects.filter(role=Role.CLEARED, decision__undone=False)
    conditions = (
        None,
        Q(hidden=True),
        Q(hidden=False) & having(_pending()),
        Q(hidden=False) & having(cleared),
        having(Referral.objects.filter(kind=CaseKind.REPORT)),
    )
    return {f"count{n}": Count("pk", filter=each) for n, each in enumerate(conditions)}


def records_of_authors(posts: Sequence[Record]) -> list[AuthorRecord | None]:
    """Each in the source of the post."""
    names = defaultdict[str, set[str]](set)
    for post in posts:
        if post.author:
            names[post.source or ""].add(post.author)
    found = {source: author_records(authors, source) for source, authors in names.items()}
    return [found[post.source or ""][post.author] if post.author else None for post in posts]


def authors_ranked() -> list[AuthorRecord]:
    """Those with a recipe in the queue, or with hidden ones and others that no one has seen."""
    queued = set(
        _pending().filter(recipe__hidden=False).values_list("recipe__author", flat=True).distinct()
    )
    in_force = Ruling.objects.filter(decision__undone=False)
    offenders = in_force.filter(role=Role.HIDDEN, recipe__hidden=True).values("recipe__author")
    theirs = Recipe.objects.visible().filter(author__in=offenders.exclude(recipe__author=""))
    unseen = theirs.exclude(Exists(in_force.filter(recipe=OuterRef("pk"))))
    names = {*queued, *unseen.values_list("author", flat=True).distinct()} - {""}
    records = (each for each in author_records(names).values() if each.proposed or not each.exempt)
    return sorted(records, key=lambda record: (-record.suspicion, record.author))


def author_decisions(author: str) -> QuerySet[Decision]:
    """On the author, or on a recipe of theirs. The newest first."""
    rulings = Ruling.objects.filter(recipe__author=author).exclude(role=Role.WITNESS)
    decisions = Decision.objects.filter(Q(author=author) | Q(pk__in=rulings.values("decision")))
    return decisions.select_related("user").order_by("-pk")


def _pending() -> QuerySet[Member]:
    return Member.objects.filter(case__status=CaseStatus.OPEN, state=State.PENDING, proposed=True)


class Period(NamedTuple):
    first: date
    last: date
    posts: int
    hidden: int


def timeline_of(recipes: QuerySet[Recipe]) -> list[Period]:
    """Equal periods of whole days, from the first dated post to the last."""
    dated = recipes.exclude(posted_at=None).values_list(TruncDate("posted_at"))
    if not (days := sorted(dated.annotate(n=Count("*"), hid=Count("pk", filter=Q(hidden=True))))):
        return []
    start, end = days[0][0], days[-1][0]
    length = (end - start).days // PERIODS + 1
    posts, hidden = Counter[int](), Counter[int]()
    for day, posted, hid in days:
        posts[number := (day - start).days // length] += posted
        hidden[number] += hid
    firsts = (start + timedelta(n * length) for n in range(max(posts) + 1))
    return [
        Period(first, first + min(timedelta(length - 1), end - first), posts[n], hidden[n])
        for n, first in enumerate(firsts)
    ]
