"""When an author posted."""

from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import TruncDate

from recipes_site.recipes.models import Recipe

PERIODS = 30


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
