from http import HTTPStatus
from typing import Any, Literal

from django.http import HttpRequest
from django.utils.translation import gettext_noop as _
from ninja import Query
from pydantic import Field

from recipes_site.api.models import Scope
from recipes_site.api.saving import FieldError
from recipes_site.api.v1.checks import AuthorRecord
from recipes_site.api.v1.decisions import Decision, Grounds, describe_decisions, moderator_of
from recipes_site.api.v1.operations import Name, Section, TokenRequest
from recipes_site.api.v1.paging import Page, Paging, page_by_rank
from recipes_site.moderation.authors.actions import author_hide, author_watch
from recipes_site.moderation.authors.records import author_records, authors_ranked
from recipes_site.recipes.models import DEFAULT_SOURCE

router = Section(_("Authors"))


class AuthorQuery(Paging):
    author: Name | None = Field(None, description=_("Only this one, needing a look or not."))


class AuthorPage(Page):
    items: list[AuthorRecord]


class AuthorDecision(Grounds):
    action: Literal["hide", "watch"]
    author: Name
    source: Name | None = Field(DEFAULT_SOURCE, description=_("For hide. Null is every source."))


@router.operation(
    "GET /authors", Scope.READ, AuthorPage, _("Rank the authors who need a look, in all sources.")
)
def list_authors(request: HttpRequest, query: Query[AuthorQuery]) -> dict[str, Any]:
    records = author_records([query.author]).values() if query.author else authors_ranked()
    return page_by_rank([record for record in records if record.recipes], query, list)


@router.operation(
    "POST /authors/decisions",
    Scope.DECIDE,
    Decision,
    _("Hide everything by an author, or watch them so that their new posts are queued."),
    HTTPStatus.CREATED,
)
def decide_author(request: TokenRequest, body: AuthorDecision) -> dict[str, Any]:
    given: dict[str, Any] = {
        "author": body.author,
        "user": moderator_of(request),
        "note": body.note,
    }
    if body.action == "hide":
        sources = [body.source] if body.source else None
        decision = author_hide(sources=sources, ground=body.ground or "", **given)
    elif body.source and "source" in body.model_fields_set:
        raise FieldError("source", "an author is watched in every source")
    else:
        decision = author_watch(**given)
    return describe_decisions([decision])[0]
