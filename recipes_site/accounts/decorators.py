"""Who may open a view. Without a login, go to the login page; with too low a role, 403."""

from collections.abc import Callable
from typing import TypeVar

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.decorators import user_passes_test
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from recipes_site.accounts.models import User

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class UserRequest(HttpRequest):
    """The type of a request that has passed one of these decorators."""

    user: User


def moderator_required(view: View) -> View:
    return _restrict(view, lambda user: user.is_moderator)


def admin_required(view: View) -> View:
    return _restrict(view, lambda user: user.is_admin)


def _restrict(view: View, allows: Callable[[User], bool]) -> View:
    def passes(user: AbstractBaseUser | AnonymousUser) -> bool:
        if not isinstance(user, User):
            return False
        if not allows(user):
            raise PermissionDenied
        return True

    return user_passes_test(passes)(view)
