"""Cursor paging. A cursor holds a position, so rows that come or go do not shift later pages."""

from collections.abc import Callable, Iterable, Sequence
from http import HTTPStatus
from typing import Annotated, Any, TypeVar

from django.db.models import Model, QuerySet
from django.utils.translation import gettext_noop as _
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from recipes_site.api.v1.operations import Output
from recipes_site.moderation.events.restoring import is_lost

T = TypeVar("T")
M = TypeVar("M", bound=Model)

Cursor = Annotated[
    str, Field(pattern=r"^[0-9]{1,18}$", description=_("The `next_cursor` of the page before."))
]


class Paging(BaseModel):
    cursor: Cursor = "0"
    limit: int = Field(50, ge=1, le=200)


class Page(Output):
    next_cursor: str = Field(description=_("Given on the last page too, to ask for news later."))
    has_more: bool


def page_by_key(
    rows: QuerySet[M],
    paging: Paging,
    describe: Callable[[list[M]], Iterable[Any]] = list,
    key: str = "pk",
) -> dict[str, Any]:
    later = rows.filter(**{f"{key}__gt": int(paging.cursor)}).order_by(key)
    found = list(later[: paging.limit + 1])
    shown = found[: paging.limit]
    return {
        "items": list(describe(shown)),
        "next_cursor": str(getattr(shown[-1], key)) if shown else paging.cursor,
        "has_more": len(found) > paging.limit,
    }


def page_by_rank(
    ranked: Sequence[T], paging: Paging, describe: Callable[[Sequence[T]], Iterable[Any]]
) -> dict[str, Any]:
    start = int(paging.cursor)
    shown = ranked[start : start + paging.limit]
    return {
        "items": list(describe(shown)),
        "next_cursor": str(start + len(shown)),
        "has_more": start + len(shown) < len(ranked),
    }


def page_of_feed(
    rows: QuerySet[Any], paging: Paging, describe: Callable[[list[Any]], Iterable[Any]]
) -> dict[str, Any]:
    if is_lost(rows.model, int(paging.cursor)):
        raise HttpError(
            HTTPStatus.GONE,
            "The site was restored from a backup that is older than this cursor. "
            "Forget all that this feed told you, and read it again without a cursor.",
        )
    return page_by_key(rows, paging, describe)
