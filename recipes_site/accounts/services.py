import secrets

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from recipes_site.accounts.models import User
from recipes_site.errors import UserError


def password_generate() -> str:
    return "-".join(secrets.token_hex(3) for _ in range(4))


def user_create(*, username: str, role: str, password: str) -> User:
    user = User(username=User.normalize_username(username), role=role)
    try:
        user.full_clean(exclude=["password"])
        validate_password(password, user)
    except ValidationError as error:
        raise UserError(f"cannot add {username!r}: {' '.join(error.messages)}") from error
    user.set_password(password)
    user.save()
    return user
