from typing import Any, ClassVar, Self

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.contrib.sessions.models import Session
from django.db import models, transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

# Sent with the User `before` and `after` a change of its role, or of whether it is active.
access_changed = Signal()


class Role(models.TextChoices):
    """Each role can do all that the one before it can."""

    VISITOR = "visitor", _("Visitor")
    MODERATOR = "moderator", _("Moderator")
    ADMIN = "admin", _("Administrator")


class User(AbstractBaseUser):
    """A login. Its role is all of its permissions."""

    username = models.CharField(
        _("username"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    role = models.CharField(_("role"), max_length=16, choices=Role.choices, default=Role.VISITOR)
    is_active = models.BooleanField(
        _("active"),
        default=True,
        help_text=_("Turn this off to end a login. The history keeps its name."),
    )

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    USERNAME_FIELD = "username"

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        before = User.objects.filter(pk=self.pk).first()
        super().save(*args, **kwargs)
        if before and before.is_active != self.is_active:
            self._end_sessions()
        if before and (before.role, before.is_active) != (self.role, self.is_active):
            access_changed.send(User, before=before, after=self)

    def _end_sessions(self) -> None:
        """Django only ignores an inactive user's sessions, so they would come back."""
        for session in Session.objects.filter(expire_date__gt=timezone.now()):
            if session.get_decoded().get(SESSION_KEY) == str(self.pk):
                session.delete()

    @property
    def is_moderator(self) -> bool:
        return self.is_active and self.role in (Role.MODERATOR, Role.ADMIN)

    @property
    def is_admin(self) -> bool:
        return self.is_active and self.role == Role.ADMIN

    # What Django's admin site asks of a user.

    @property
    def is_staff(self) -> bool:
        return self.is_admin

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_admin

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_admin
