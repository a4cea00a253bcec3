"""The hits of a search by topic: snippet mode on their titles."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from food_db.text.characters import language_of
from recipes_site.db import any_of
from recipes_site.errors import UserError
from recipes_site.recipes.models import Recipe
from recipes_site.search.caching import remembered
from recipes_site.search.hits.filters import Filters
from recipes_site.search.results import recipes_search
from recipes_site.search.vocabulary import Vocabulary, site_vocabulary
from recipes_site.topics import built_knowledge, find_topics

if TYPE_CHECKING:
    from clustering import snippet

logger = logging.getLogger(__name__)

# Only the best hits are sorted into topics. The rest join those that are in none.
MAX_TITLES = 4000


class TopicHits(NamedTuple):
    label: str | None  # None for the last, of what is left
    pks: list[int]  # the best first, without folded copies
    total: int  # with them
    children: list["TopicHits"]

    @property
    def key(self) -> str:
        return self.label or "-"  # no label is a dash


def topics_search(text: str, *, language: str, filters: Filters) -> list[TopicHits]:
    """A hit may be in several topics, and each is in one. Those in `language` come first."""
    return _topics(text, language, filters, site_vocabulary(), built_knowledge())


@remembered
def _topics(
    text: str, language: str, filters: Filters, vocabulary: Vocabulary, knowledge: object
) -> list[TopicHits]:
    """`knowledge` only tells the cache when a knowledge base was built again."""
    from clustering.snippet import Snippet

    # In the query's language, so that every reader gets the same topics.
    results = recipes_search(text, language=language_of(text), filters=filters)
    ranked = results.ranked.tolist()
    best = ranked[:MAX_TITLES]
    titles = dict(Recipe.objects.filter(pk__in=any_of(best)).values_list("pk", "title"))
    snippets = [Snippet(str(pk), titles.get(pk, "")) for pk in best]
    readable = {pk for pk, title in titles.items() if language_of(title) == language}

    def topic(label: str | None, pks: list[int], children: list[TopicHits]) -> TopicHits:
        return TopicHits(label, pks, len(results.unfolded(pks)), children)

    def named(found: "Sequence[snippet.Topic]") -> list[TopicHits]:
        made = (topic(t.label, list(map(int, t.ids)), named(t.children)) for t in found if t.label)
        return sorted(made, key=lambda each: (-len(readable.intersection(each.pks)), -each.total))

    try:
        topics = named(find_topics(snippets, text, vocabulary.dictionary))
    except UserError as error:  # a damaged knowledge base, which a cook cannot repair
        logger.warning("%s", error)
        topics = named(find_topics(snippets, text, vocabulary.dictionary, knowledge=False))
    placed = {pk for each in topics for pk in each.pks}
    rest = [pk for pk in ranked if pk not in placed]
    return [*topics, topic(None, rest, [])] if rest else topics
