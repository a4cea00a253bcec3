"""Hiding everything by an author, and watching them. Each is one decision, and can be undone."""

from collections.abc import Collection, Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from recipes_site.accounts.models import User
from recipes_site.db import any_text
from recipes_site.moderation.authors.records import watches
from recipes_site.moderation.choices import Action, CaseKind
from recipes_site.moderation.decisions import RefusedError, recipes_decide
from recipes_site.moderation.models import Decision
from recipes_site.moderation.referrals import recipes_refer
from recipes_site.recipes.models import Recipe, Status
from recipes_site.recipes.services import recipes_lock


def recipes_to_hide(author: str) -> QuerySet[Recipe]:
    """Drafts too, so that they stay hidden when they are published."""
    return Recipe.objects.filter(author=author, hidden=False).exclude(author="")


def author_hide(
    *,
    author: str,
    user: User,
    sources: Collection[str] | None = None,
    last_recipe: int | None = None,
    ground: str = "",
    note: str = "",
) -> Decision:
    """By default in every source. Recipes that were added after `last_recipe` are left alone."""
    with recipes_lock():
        recipes = recipes_to_hide(author)
        if sources is not None:
            recipes = recipes.filter(source__in=any_text(sources))
        if last_recipe is not None:
            recipes = recipes.filter(pk__lte=last_recipe)
        if not (pks := list(recipes.values_list("pk", flat=True))):
            raise RefusedError(_("This author has no recipe left to hide."))
        return recipes_decide(
            recipes=pks,
            action=Action.HIDE,
            user=user,
            ground=ground,
            note=note,
            bulk=True,
            author=author,
        )


def author_watch(*, author: str, user: User, note: str = "") -> Decision:
    """Queue what the author posts or rewrites from now on, until this is undone."""
    with recipes_lock():
        if not (author and Recipe.objects.filter(author=author).exists()):
            raise RefusedError(_("No recipe has the author “%(author)s”.") % {"author": author})
        if watches().filter(author=author).exists():
            raise RefusedError(_("This author is watched already."))
        watch = Decision.objects.create(action=Action.WATCH, user=user, note=note, author=author)
        # These join the queue when they are published.
        drafts = recipes_to_hide(author).exclude(status=Status.PUBLISHED)
        watched_refer(drafts.values_list("pk", "author"))
    return watch


def watched_refer(posts: Iterable[tuple[int, str | None]]) -> None:
    """`posts` holds the key and the author of each recipe that is new or rewritten."""
    by_author = {watch.author: (watch, list[int]()) for watch in watches()}
    for pk, author in posts:
        if author in by_author:
            by_author[author][1].append(pk)
    for watch, pks in by_author.values():
        if pks:
            recipes_refer(recipes=pks, kind=CaseKind.WATCHED, watch=watch)
