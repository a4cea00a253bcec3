"""Search results in, a labelled tree of topics out."""

from collections.abc import Iterable, Sequence

from clustering.snippet.hierarchy import Organizer
from clustering.snippet.knowledge import AnchorTexts, CategoryRanks
from clustering.snippet.labels import Branch, grow_branch, name_topics, spell
from clustering.snippet.model import Snippet, Topic
from clustering.snippet.phrases import Phrase, find_phrases
from clustering.snippet.similarity import Similarity
from clustering.snippet.text import Analyzer, Text, Tokenizer, title_without_site

# Only the start of a long title or excerpt is read.
MAX_CHARACTERS = 1000
# A phrase needs two documents, and one more for every so many snippets.
SNIPPETS_PER_HOLDER = 400
# The weight of a phrase that no title holds; one that is always in the title weighs 1 more.
UNTITLED_WEIGHT = 0.5


def cluster_snippets(
    snippets: Sequence[Snippet],
    query: str = "",
    *,
    max_topics: int = 15,
    language: str | None = None,
    tokenizer: Tokenizer | None = None,
    categories: CategoryRanks | None = None,
    anchors: AnchorTexts | None = None,
) -> list[Topic]:
    """Group search results into labelled, overlapping topics, largest first.

    Snippets in no topic come last, in one topic whose label is None. Ids keep the order of
    `snippets`, which has no other effect. `language` is one of LANGUAGES and is guessed when
    absent; `tokenizer` reads the sentences that hold Japanese.
    """
    if max_topics < 1:
        raise ValueError(f"max_topics must be at least 1, not {max_topics}.")
    # Ties are broken by position, so fix the positions by content.
    contents = [(s.title, s.snippet, s.url, s.id) for s in snippets]
    order = sorted(range(len(snippets)), key=contents.__getitem__)
    ordered = [snippets[i] for i in order]
    analyzer = Analyzer([f"{s.title} {s.snippet}" for s in ordered], language, tokenizer)
    titles = [analyzer.read(title_without_site(s)[:MAX_CHARACTERS]) for s in ordered]
    texts = [
        title.followed_by(analyzer.read(_body(snippet, anchors)))
        for snippet, title in zip(ordered, titles, strict=True)
    ]
    query_terms = analyzer.read(query).vocabulary
    branches = _branches(titles, texts, query_terms, analyzer.vague, categories, max_topics)

    def ids(documents: Iterable[int]) -> tuple[str, ...]:
        return tuple(snippets[i].id for i in sorted(order[document] for document in documents))

    def topic(branch: Branch) -> Topic:
        children = tuple(map(topic, branch.children))
        return Topic(spell(branch.phrase, texts), ids(branch.documents), children)

    topics = [topic(branch) for branch in branches]
    leftover = set(range(len(snippets))).difference(*(branch.documents for branch in branches))
    return [*topics, Topic(None, ids(leftover))] if leftover else topics


def _body(snippet: Snippet, anchors: AnchorTexts | None) -> str:
    """The excerpt and what other pages call the page: the paper's virtual document."""
    link_texts = anchors.texts_for(snippet.url) if anchors else []
    return "\n".join([snippet.snippet[:MAX_CHARACTERS], *link_texts])


def _branches(
    titles: list[Text],
    texts: list[Text],
    query_terms: set[str],
    vague: frozenset[str],
    categories: CategoryRanks | None,
    max_topics: int,
) -> list[Branch]:
    title_terms = [title.vocabulary for title in titles]
    min_documents = 2 + len(texts) // SNIPPETS_PER_HOLDER
    weights = {
        phrase: _weight(phrase, phrase.terms - query_terms, title_terms, categories)
        for phrase in find_phrases(texts, min_documents, categories or ())
        if not all(map(str.isdigit, phrase.terms - vague - query_terms))
    }
    if not weights:
        return []

    telling_terms = [text.vocabulary - vague - query_terms for text in texts]
    organizer = Organizer(weights, Similarity(title_terms, telling_terms))
    *lower_levels, top = organizer.levels(max_topics)
    groups = sorted(organizer.settle(top), key=len, reverse=True)
    pool = organizer.leaves + [cluster for level in lower_levels[1:] for cluster in level]
    named = name_topics(groups, organizer, weights, query_terms)
    branches = [grow_branch(phrase, group, pool, query_terms) for phrase, group in named]
    return sorted(branches, key=lambda branch: -len(branch.documents))


def _weight(
    phrase: Phrase, terms: frozenset[str], titles: list[set[str]], categories: CategoryRanks | None
) -> float:
    """How much a phrase looks like a name: titles use it, and the knowledge base ranks it."""
    in_titles = sum(terms <= titles[document] for document in phrase.documents)
    weight = UNTITLED_WEIGHT + in_titles / len(phrase.documents)
    return weight * (1 + categories.rank(terms)) if categories else weight
