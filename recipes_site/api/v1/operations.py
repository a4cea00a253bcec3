"""What all operations share: the token's scope and rate, the errors, and kinds of parameter."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Annotated, Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_noop as _
from ninja import Router, Status
from ninja.errors import HttpError
from ninja.security import HttpBearer
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from recipes_site.api.models import Scope, Token
from recipes_site.api.saving import FieldError
from recipes_site.api.tokens import token_for, token_spend
from recipes_site.api.v1.errors import Error, TooManyRequestsError
from recipes_site.recipes.readers.limits import NAME_CHARACTERS
from recipes_site.serving.searchers import is_forwarded, searcher_response

View = TypeVar("View", bound=Callable[..., Any])

# PostgreSQL cannot take a NUL, even to compare with.
Text = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]
Name = Annotated[Text, StringConstraints(min_length=1, max_length=NAME_CHARACTERS)]
Number = Annotated[int, Field(ge=0, lt=2**53)]
Source = Annotated[Name, Field(description=_("The site that the ids belong to."))]

MOST_KEYS = 100
_REFUSALS = frozenset([400, 401, 403, 404, 409, 410, 413, 422, 429])


class Input(BaseModel):
    """A misspelt key is refused, and an id may be given as a number."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _has_few_keys(cls, given: Any) -> Any:
        if isinstance(given, dict) and len(given) > MOST_KEYS:
            raise ValueError(f"an object has more than {MOST_KEYS} keys")
        return given


class Output(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class TokenRequest(HttpRequest):
    auth: Token


class Bearer(HttpBearer):
    def __init__(self, scope: Scope) -> None:
        super().__init__()
        self.scope = scope

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        if not (found := token_for(token)):
            return None
        if not is_forwarded(request) and (seconds := token_spend(token=found)):
            raise TooManyRequestsError(seconds)
        if self.scope not in found.scopes:
            raise HttpError(HTTPStatus.FORBIDDEN, f"The token lacks the scope `{self.scope}`.")
        return found


class Section(Router):
    def __init__(self, title: str) -> None:
        super().__init__(tags=[title])

    def operation(
        self, route: str, scope: Scope, response: Any, summary: str, status: int = HTTPStatus.OK
    ) -> Callable[[View], View]:
        """`route` is like "GET /runs". `summary` is translated on the docs page."""
        method, path = route.split()

        def register(view: View) -> View:
            @wraps(view)
            def answer(request: HttpRequest, **given: Any) -> Status[Any] | HttpResponse:
                _refuse_unknown_parameters(request, given)
                if scope == Scope.SEARCH and (response := searcher_response(request)):
                    return response
                return Status(int(status), view(request, **given))

            self.add_api_operation(
                path,
                [method],
                answer,
                auth=Bearer(scope),
                response={int(status): response, _REFUSALS: Error},
                operation_id=view.__name__,
                summary=summary,
                openapi_extra={"x-scope": scope.value},
            )
            return view

        return register


def _refuse_unknown_parameters(request: HttpRequest, given: dict[str, Any]) -> None:
    """With `source` misspelt, a request would otherwise write to another site's recipe."""
    known = {
        name
        for argument, value in given.items()
        if argument != "body"
        for name in (type(value).model_fields if isinstance(value, BaseModel) else [argument])
    }
    if unknown := sorted(request.GET.keys() - known):
        raise FieldError(unknown[0], "there is no such parameter")
