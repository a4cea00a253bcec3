"""The semantic knowledge base: terms and pairs ranked by how well they mark a category."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import combinations, pairwise
from typing import Self

from clustering.snippet.phrases import pair_of
from clustering.snippet.stored import Stored
from clustering.snippet.text import Analyzer, Tokenizer


class CategoryRanks(Stored, frozen=True):
    ranks: dict[str, float]
    """From 0 to 1, for each term and each pair of adjacent terms (sorted, with a space between)."""

    @classmethod
    def build(
        cls,
        texts: Iterable[tuple[str, str]],
        *,
        language: str | None = None,
        tokenizer: Tokenizer | None = None,
    ) -> Self:
        """Rank by category-centred TF-IDF, from (category, text) pairs.

        A category may be a path such as "Desserts/Cakes"; deeper ones are more specific and
        count for more. What only one text holds is left out.
        """
        texts = list(texts)
        analyzer = Analyzer([text for _, text in texts], language, tokenizer)
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for category, text in texts:
            terms = [term for term in analyzer.read(text).terms if term != ""]
            pairs = {" ".join(pair_of(a, b)) for a, b in pairwise(terms) if a and b}
            for entry in pairs.union(filter(None, terms)):
                counts[entry][category] += 1

        depths = {category: category.strip("/").count("/") + 1 for category, _ in texts}
        scores = {
            entry: math.log((1 + len(depths)) / len(found))
            * max((1 + math.log(n)) * math.sqrt(depths[category]) for category, n in found.items())
            for entry, found in counts.items()
            if found.total() > 1
        }
        top = max(scores.values(), default=1)
        return cls({entry: round(score / top, 4) for entry, score in scores.items()})

    def __contains__(self, pair: object) -> bool:
        """Whether the two terms of a sorted pair were seen side by side."""
        return isinstance(pair, tuple) and " ".join(pair) in self.ranks

    def rank(self, terms: Collection[str]) -> float:
        """A phrase ranks as its best term or pair; 0 when all are unknown."""
        entries = [*terms, *map(" ".join, combinations(sorted(terms), 2))]
        return max((self.ranks.get(entry, 0.0) for entry in entries), default=0.0)
