"""The sentence generator: gapped term pairs, merged into longer approximate phrases."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from clustering.snippet.text import Text

# In words, stop words included: how far apart a pair may lie, and how long a phrase may be.
MAX_DISTANCE = 3
MAX_WORDS = 5
# A longer phrase replaces a part of itself when it accounts for this share of the part's uses.
COMPLETION_SHARE = 0.75

Pair = tuple[str, str]
Place = tuple[int, int, int]
"""A document, and the first and last word of a phrase in it."""


@dataclass(slots=True, eq=False)
class Phrase:
    """Terms in any order, the documents that hold them close together, and where to quote them."""

    terms: frozenset[str]
    documents: set[int]
    places: list[Place]


def pair_of(a: str, b: str) -> Pair:
    return (a, b) if a < b else (b, a)


def find_phrases(
    documents: Sequence[Text], min_documents: int, known_pairs: Container[Pair]
) -> list[Phrase]:
    """Every complete phrase, from one term to MAX_WORDS words, that enough documents share."""
    counts = Counter(chain.from_iterable(document.vocabulary for document in documents))
    common = {term for term, count in counts.items() if count >= min_documents}
    words, adjacent, gapped = _scan(documents, common)
    phrases = [Phrase(frozenset([t]), _holders(places), places) for t, places in words.items()]

    # A pair is valid when its terms stand side by side somewhere: here, or in the knowledge base.
    pairs = []
    for pair in [*adjacent, *(p for p in gapped if p in known_pairs and p not in adjacent)]:
        side_by_side, apart = adjacent.get(pair, []), gapped.get(pair, [])
        if len(side_by_side) + len(apart) >= min_documents:
            holders = _holders(side_by_side + apart)
            if len(holders) >= min_documents:
                pairs.append(Phrase(frozenset(pair), holders, side_by_side or apart))
    return _complete([*phrases, *pairs, *_merge(pairs, min_documents)])


def _holders(places: list[Place]) -> set[int]:
    return {place[0] for place in places}


def _scan(
    documents: Sequence[Text], common: set[str]
) -> tuple[dict[str, list[Place]], dict[Pair, list[Place]], dict[Pair, list[Place]]]:
    """Where the common terms are: alone, in pairs with no term between them, and in gapped ones."""
    words: defaultdict[str, list[Place]] = defaultdict(list)
    adjacent: defaultdict[Pair, list[Place]] = defaultdict(list)
    gapped: defaultdict[Pair, list[Place]] = defaultdict(list)
    for document, (_, _, terms, _) in enumerate(documents):
        for last, b in enumerate(terms):
            if b is None or b not in common:
                continue
            words[b].append((document, last, last))
            pairs, first = adjacent, last - 1
            while first >= 0 and last - first <= MAX_DISTANCE and (a := terms[first]) is not None:
                if a:
                    if a in common and a != b:
                        pairs[pair_of(a, b)].append((document, first, last))
                    pairs = gapped
                first -= 1
    return words, adjacent, gapped


def _merge(pairs: Collection[Phrase], min_documents: int) -> Iterator[Phrase]:
    """Chains of pairs that one document spells out and enough documents hold link by link."""
    links = {
        (document, first): (last, pair) for pair in pairs for document, first, last in pair.places
    }
    growing = list(pairs)
    while growing:
        longer: dict[frozenset[str], Phrase] = {}
        for phrase in growing:
            for document, first, last in phrase.places:
                if (document, last) not in links:
                    continue
                end, pair = links[document, last]
                terms = phrase.terms | pair.terms
                if end - first < MAX_WORDS and terms != phrase.terms:
                    if terms not in longer:
                        longer[terms] = Phrase(terms, phrase.documents & pair.documents, [])
                    longer[terms].places.append((document, first, end))
        growing = [phrase for phrase in longer.values() if len(phrase.documents) >= min_documents]
        yield from growing


def _complete(phrases: list[Phrase]) -> list[Phrase]:
    """Drop fragments: "Elton" when it is nearly always "Elton John"."""
    by_terms = {phrase.terms: phrase for phrase in phrases}
    fragments = set()
    for phrase in phrases:
        for term in phrase.terms:
            part = by_terms.get(phrase.terms - {term})
            if part and len(phrase.places) >= COMPLETION_SHARE * len(part.places):
                fragments.add(part)
    return [phrase for phrase in phrases if phrase not in fragments]
