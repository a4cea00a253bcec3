"""An edit costs a recipe its age only if it may be what made the recipe like another."""

from collections.abc import Iterable, Iterator
from copy import copy

import numpy as np
from django.db.models import Q

from recipes_site.db import batched, update_rows
from recipes_site.detection.context.matches import match_pairs
from recipes_site.moderation.comparing.evidence import prepare
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Pair
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.versions import Text, earlier_texts
from recipes_site.runs.selectors import current_options

# Today's lists were only retouched if each had this share of its runs of so many letters before.
_RETOUCHED, _RUN = 0.85, 5
_SCORE_SLACK = 0.1
_MOST_RIVALS, _MOST_TEXTS = 20, 10


def ages_update(pks: Iterable[int]) -> set[int]:
    """Date each edited recipe by the oldest of its texts that will do. Returns those redated."""
    redated = {}
    edited = Recipe.objects.filter(pk__in=among(pks)).exclude(edited_at=None)
    for batch in batched(edited):
        texts = earlier_texts(recipe.pk for recipe in batch)
        for recipe in batch:
            text = next(_as_good(recipe, texts.get(recipe.pk, [])[:_MOST_TEXTS]), recipe)
            if (time := text.edited_at or recipe.posted_at) != recipe.content_at:
                redated[recipe.pk] = time
    update_rows(Recipe, ["content_at"], ((time, pk) for pk, time in redated.items()))
    return set(redated)


def _as_good(recipe: Recipe, texts: list[Text]) -> Iterator[Text | Recipe]:
    """The texts that the recipe has added little to, or that were as like its rivals already."""
    rivals = None
    for text in texts:
        if _holds(text.ingredients, recipe.ingredients) and _holds(
            text.directions, recipe.directions
        ):
            yield text
        rivals = _rivals(recipe) if rivals is None else rivals
        if rivals and _was_as_alike(text, recipe, rivals):
            yield text


def _holds(old: list[str], new: list[str]) -> bool:
    texts = ("".join(filter(str.isalnum, "".join(lines).casefold())) for lines in (old, new))
    before, after = ({text[at : at + _RUN] for at in range(len(text))} for text in texts)
    return len(before & after) >= _RETOUCHED * len(after)


def _rivals(recipe: Recipe) -> list[Recipe]:
    """The linked recipes that were there before its last edit, the last found first."""
    pairs = Pair.objects.filter(
        Q(first=recipe, second__content_at__lt=recipe.edited_at)
        | Q(second=recipe, first__content_at__lt=recipe.edited_at)
    )
    newest = pairs.select_related("first", "second").order_by("-pk")[:_MOST_RIVALS]
    return [pair.second if pair.first_id == recipe.pk else pair.first for pair in newest]


def _was_as_alike(text: Text, recipe: Recipe, rivals: list[Recipe]) -> bool:
    earlier = copy(recipe)
    earlier.pk, earlier.title = 0, text.title
    earlier.ingredients, earlier.directions = text.ingredients, text.directions
    prepared = prepare([earlier, recipe, *rivals])
    pairs = prepared.pairs((own.pk, rival.pk) for own in (earlier, recipe) for rival in rivals)
    then, now = np.split(
        match_pairs(prepared.profiles, prepared.posts, pairs, current_options()), 2
    )
    return bool(
        (then["score"] >= now["score"] - _SCORE_SLACK).all()
        and (then["is_copy"] >= now["is_copy"]).all()
        and (then["suspicion"] >= now["suspicion"]).all()
    )
