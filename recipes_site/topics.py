"""Snippet mode as the site runs it: with its dictionary, and the knowledge bases that are built."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from food_db.dictionary import Dictionary
from food_db.tokenizer import japanese_tokenizer
from recipes_site.errors import UserError
from recipes_site.home import home_path

# The package loads scikit-learn, so it is imported only when topics are asked for.
if TYPE_CHECKING:
    from clustering.snippet import Snippet, Topic

_KINDS = {"categories": "CategoryRanks", "anchors": "AnchorTexts"}


def knowledge_path(kind: str) -> Path:
    return home_path() / "knowledge" / f"{kind}.json"


def built_knowledge() -> tuple[tuple[str, int], ...]:
    """The kind of each knowledge base in the home, and when it was built."""
    paths = {kind: knowledge_path(kind) for kind in _KINDS}
    return tuple((kind, path.stat().st_mtime_ns) for kind, path in paths.items() if path.exists())


def find_topics(
    snippets: Sequence["Snippet"],
    query: str,
    dictionary: Dictionary,
    *,
    knowledge: bool = True,
    **options: Any,
) -> list["Topic"]:
    """`options` are those of `cluster_snippets`."""
    from clustering.snippet import cluster_snippets

    bases = _loaded(built_knowledge()) if knowledge else {}
    tokenizer = japanese_tokenizer(dictionary)
    return cluster_snippets(snippets, query, tokenizer=tokenizer, **bases, **options)


@lru_cache(maxsize=1)
def _loaded(built: tuple[tuple[str, int], ...]) -> dict[str, Any]:
    from clustering import snippet

    bases = {}
    for kind, _ in built:
        try:
            bases[kind] = getattr(snippet, _KINDS[kind]).load(knowledge_path(kind))
        except ValueError as error:
            raise UserError(f"{error}. Delete it, or run `niban knowledge {kind}`.") from error
    return bases
