"""Every refusal, in one shape."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.db import OperationalError
from django.http import Http404, HttpRequest, JsonResponse
from django.utils.translation import gettext_noop as _
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from pydantic import BaseModel, Field

from recipes_site.api.saving import FieldError
from recipes_site.errors import UserError

logger = logging.getLogger(__name__)


class Problem(BaseModel):
    field: str | None = Field(description=_("The path to the value, such as ingredients.2."))
    message: str


class Error(BaseModel):
    message: str
    errors: list[Problem]


class TooManyRequestsError(Exception):
    def __init__(self, seconds: int) -> None:
        self.seconds = seconds


def problem(path: Sequence[str | int | None], message: str) -> Problem:
    field = ".".join(str(part) for part in path if part is not None)
    return Problem(field=field or None, message=message)


def validation_problems(errors: Iterable[Mapping[str, Any]], *prefix: str) -> list[Problem]:
    return [problem([*prefix, *error["loc"]], error["msg"]) for error in errors]


def refusal(status: int, message: str, errors: Sequence[Problem] = (), **more: Any) -> JsonResponse:
    body = Error(message=message, errors=list(errors)).model_dump()
    return JsonResponse(body, status=status, **more)


def _invalid(problems: Sequence[Problem]) -> JsonResponse:
    first = problems[0]
    message = f"{first.field or 'the body'}: {first.message}"
    return refusal(HTTPStatus.UNPROCESSABLE_ENTITY, message, problems[:100])


def _path(place: str, *path: str | int) -> Sequence[str | int]:
    """In a body, and for an item of a list in the query, it starts with the view's argument."""
    return path[1:] if place == "body" or len(path) > 2 else path


def _respond(request: HttpRequest, error: Any) -> JsonResponse:
    match error:
        case ValidationError():
            errors = (each | {"loc": _path(*each["loc"])} for each in error.errors)
            return _invalid(validation_problems(errors))
        case FieldError():
            return _invalid([problem([error.field], str(error))])
        case AuthenticationError():
            message = "Send a token that is in force, as `Authorization: Bearer TOKEN`."
            return refusal(HTTPStatus.UNAUTHORIZED, message, headers={"WWW-Authenticate": "Bearer"})
        case TooManyRequestsError():
            message = f"The token is over its rate limit. Try again in {error.seconds} seconds."
            wait = {"Retry-After": error.seconds}
            return refusal(HTTPStatus.TOO_MANY_REQUESTS, message, headers=wait)
        case HttpError():
            cause = f": {error.__cause__}" if error.__cause__ else ""
            return refusal(error.status_code, f"{error}{cause}")
        case Http404():
            return refusal(HTTPStatus.NOT_FOUND, str(error))
        case RequestDataTooBig():
            message = f"The body is over {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."
            return refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
        case TooManyFieldsSent():
            return refusal(HTTPStatus.BAD_REQUEST, "The query has too many parameters.")
        case UserError():
            return refusal(HTTPStatus.CONFLICT, str(error))
        case OperationalError():
            logger.error("The database failed", exc_info=error)
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, "The database is busy or down.")
    logger.error("An API request failed", exc_info=error)
    return refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "Something went wrong. It is in the log.")


def handle_errors(api: NinjaAPI) -> None:
    # These are the ones that the library would answer in its own shape.
    for kind in (Exception, Http404, HttpError, ValidationError):
        api.add_exception_handler(kind, _respond)
