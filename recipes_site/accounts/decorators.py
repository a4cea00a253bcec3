"""Who may open a view. Without a login, go to the login page; with too low a role, 403."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from recipes_site.accounts.expiry import to_login
from recipes_site.accounts.models import User

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class UserRequest(HttpRequest):
    """The type of a request that has passed one of these decorators."""

    user: User


def moderator_required(view: View) -> View:
    return _restrict(view, lambda user: user.is_moderator)


def moderator_page(view: View) -> View:
    """One that only reads, and that a browser must not show from its cache."""
    return moderator_required(require_safe(never_cache(view)))


def moderator_form(view: View) -> View:
    """The same, but it also takes a POST."""
    return moderator_required(require_http_methods(["GET", "HEAD", "POST"])(never_cache(view)))


def admin_required(view: View) -> View:
    return _restrict(view, lambda user: user.is_admin)


def _restrict(view: View, allows: Callable[[User], bool]) -> View:
    @wraps(view)
    def restricted(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not isinstance(request.user, User):
            return to_login(request)
        if not allows(request.user):
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return cast(View, restricted)
