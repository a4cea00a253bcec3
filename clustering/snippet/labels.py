"""Names for the topics, and the subtopics under them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clustering.snippet.hierarchy import Cluster, Organizer, prune
from clustering.snippet.phrases import Phrase
from clustering.snippet.text import Text

MAX_DEPTH = 3
MAX_CHILDREN = 6
MIN_PARENT_SIZE = 5
# A subtopic lies mostly inside its parent, and is clearly smaller.
MIN_SHARE_INSIDE, MAX_SHARE_OF_PARENT = 0.5, 0.8
# Documents plus terms: two snippets that share one word are a coincidence, not a subtopic.
MIN_EVIDENCE = 4
# What a phrase gains over a lone word when both could name a topic.
PHRASE_BONUS = 1.3
_NAMES_TRIED = 10
_SPELLINGS_COMPARED = 9


class Branch(NamedTuple):
    phrase: Phrase
    documents: set[int]
    children: list["Branch"]


def name_topics(
    groups: list[set[int]], organizer: Organizer, weights: dict[Phrase, float], query: set[str]
) -> Iterator[tuple[Phrase, set[int]]]:
    """Give each group the phrase that fits it best and repeats no earlier group's name."""
    phrases = list(weights)
    appeal = np.array([w * (PHRASE_BONUS if len(p.terms) > 1 else 1) for p, w in weights.items()])
    holders = np.array([len(phrase.documents) for phrase in phrases])
    taken: list[frozenset[str]] = []
    for group, shared in zip(groups, organizer.shared_documents(groups).T, strict=True):
        fit = appeal * shared * (shared > 1) / (holders + len(group))
        for i in np.argsort(-fit, kind="stable")[:_NAMES_TRIED]:
            if fit[i] and _is_new(phrases[i].terms - query, taken):
                taken.append(phrases[i].terms - query)
                yield phrases[i], organizer.narrow(group, phrases[i])
                break


def grow_branch(
    phrase: Phrase, documents: set[int], pool: Sequence[Cluster], said: set[str], depth: int = 1
) -> Branch:
    """Hang the best cover of the clusters in `pool` under a topic. `said` is its path's terms."""
    children = []
    if depth < MAX_DEPTH and len(documents) >= MIN_PARENT_SIZE:
        said = said | phrase.terms
        inside = list(_inside(documents, pool, said))
        taken: list[frozenset[str]] = []
        for child in prune(inside, MAX_CHILDREN):
            if _is_new(child.phrase.terms - said, taken):
                taken.append(child.phrase.terms - said)
                children.append(grow_branch(child.phrase, child.documents, inside, said, depth + 1))
        children.sort(key=lambda branch: -len(branch.documents))
    return Branch(phrase, documents, children)


def spell(phrase: Phrase, texts: Sequence[Text]) -> str:
    """The commonest way a phrase is written; among equals the shortest, and not in capitals."""
    places = phrase.places[:: len(phrase.places) // _SPELLINGS_COMPARED + 1]
    places = [(d, _start_of_name(texts[d], first), last) for d, first, last in places]
    spellings = [" ".join(texts[d].words[first : last + 1]) for d, first, last in places]
    lower = [spelling.lower() for spelling in spellings]
    best = min(spellings, key=lambda s: (-lower.count(s.lower()), len(s), s.isupper(), s))
    document, first, last = places[spellings.index(best)]
    if first < last:
        best = texts[document].quote(first, last)
    best = best.removesuffix("'s").removesuffix("’s")
    return best[:1].upper() + best[1:] if best.partition(" ")[0].islower() else best


def _start_of_name(text: Text, first: int) -> int:
    """A capitalised stop word is part of a name such as "Six Flags"."""
    follows_stop_word = first > 0 and text.terms[first - 1] == ""
    is_name = follows_stop_word and text.words[first - 1].istitle() and text.words[first].istitle()
    return first - 1 if is_name else first


def _inside(parent: set[int], pool: Sequence[Cluster], said: set[str]) -> Iterator[Cluster]:
    largest = MAX_SHARE_OF_PARENT * len(parent)
    for phrase, documents, rank in pool:
        if rank <= 0 or parent.isdisjoint(documents):
            continue
        shared = documents & parent
        share = len(shared) / len(documents)
        if (
            1 < len(shared) <= largest
            and share >= MIN_SHARE_INSIDE
            and len(shared) + len(phrase.terms) >= MIN_EVIDENCE
            and not phrase.terms <= said
        ):
            yield Cluster(phrase, shared, rank * share)


def _is_new(terms: frozenset[str], taken: list[frozenset[str]]) -> bool:
    return not any(terms <= other or other <= terms for other in taken)
