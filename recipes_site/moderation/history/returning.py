"""Decisions that come with a recipe.

They outlast its deletion, in case it comes back. And what another installation's moderators hid
stays hidden when its export is imported.
"""

from collections.abc import Mapping, Set

from django.contrib.auth.hashers import make_password

from recipes_site.accounts.models import User
from recipes_site.db import any_text, update_rows
from recipes_site.moderation.choices import Action, Role
from recipes_site.moderation.events.recording import events_forget
from recipes_site.moderation.history.recording import (
    recipes_record,
    visibility_impose,
    visibility_update,
)
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Decision, Ruling
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.revisions import author_digest

# The history needs a name. No login can have this one.
_IMPORTER = "(import)"


def rulings_detach(pks: Set[int]) -> None:
    """These recipes are about to be deleted."""
    rulings = Ruling.objects.filter(recipe__in=among(pks))
    rows = [
        (None, author and author_digest(source, author), pk)
        for pk, source, author in rulings.values_list("pk", "source", "recipe__author")
    ]
    update_rows(Ruling, ("recipe", "author_digest"), rows)
    Ruling.objects.filter(original__in=among(pks)).update(original=None)


def rulings_restore(new: Mapping[tuple[str | None, str | None], int]) -> set[int]:
    """Give their decisions back to those of the new recipes that were here before.

    An id alone does not show that. The author must be the same, or else the content.
    """
    orphans = Ruling.objects.filter(recipe=None)
    if not new or not orphans.exists():
        return set()
    named = orphans.filter(site_id__in=any_text(str(site_id) for _, site_id in new))
    columns = "pk", "source", "site_id", "author_digest", "content_hash"
    found = [
        (pk, new[source, site_id], digest, content)
        for pk, source, site_id, digest, content in named.values_list(*columns)
        if (source, site_id) in new
    ]
    recipes = Recipe.objects.filter(pk__in=among(row[1] for row in found))
    marks = {
        pk: (author_digest(source, author), content)
        for pk, source, author, content in recipes.values_list(
            "pk", "source", "author", "content_hash"
        )
    }
    back = {(pk, digest) for _, pk, digest, content in found if {digest, content} & {*marks[pk]}}
    rows = [(pk, "", ruling) for ruling, pk, digest, _ in found if (pk, digest) in back]
    update_rows(Ruling, ("recipe", "author_digest"), rows)
    restored = {pk for pk, _ in back}
    events_forget(recipes.exclude(pk__in=among(restored)))
    visibility_update(restored)
    return restored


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
