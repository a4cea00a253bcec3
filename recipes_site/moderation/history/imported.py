"""What another installation's moderators hid stays hidden when its export is imported."""

from collections.abc import Set

from django.contrib.auth.hashers import make_password

from recipes_site.accounts.models import User
from recipes_site.moderation.choices import Action, Role
from recipes_site.moderation.history.recording import recipes_record
from recipes_site.moderation.history.visibility import visibility_impose
from recipes_site.moderation.models import Decision

# The history needs a name. No login can have this one.
_IMPORTER = "(import)"


def hidden_import(pks: Set[int]) -> None:
    """One decision, which can be undone. It has no ground, since an export gives none."""
    if pks:
        unusable = {"is_active": False, "password": make_password(None)}
        user, _ = User.objects.get_or_create(username=_IMPORTER, defaults=unusable)
        decision = Decision.objects.create(
            action=Action.HIDE, user=user, bulk=True, recipes=len(pks)
        )
        recipes_record(decision, Role.HIDDEN, pks)
        visibility_impose(decision=decision)
