"""Counting the terms of documents, in columns that are numbered as the terms turn up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from clustering.ragged import offsets_of
from food_db.analyzer import analyze_ingredients, analyze_titles
from food_db.dictionary import Dictionary
from food_db.text.characters import language_of
from food_db.text.mentions import FIRST_WORD
from food_db.tokenizer import japanese_tokenizer
from recipes_site.recipes.record import Record


class TermCounter:
    def __init__(self) -> None:
        self.names: list[str] = []  # of each column; "" for one that makes no label
        self._columns: dict[Any, int] = {}

    def count(self, records: Sequence[Record]) -> sparse.csr_array:
        """A row for each record. A later call may give more columns."""
        raise NotImplementedError

    def _column(self, term: Any, name: str) -> int:
        column = self._columns.setdefault(term, len(self._columns))
        if column == len(self.names):
            self.names.append(name)
        return column

    def _counts(self, columns: Any, offsets: Any) -> sparse.csr_array:
        cells = (np.ones(len(columns), np.float32), np.asarray(columns, np.int32), offsets)
        counts = sparse.csr_array(cells, shape=(len(offsets) - 1, len(self.names)))
        counts.sum_duplicates()
        return counts


class ConceptCounter(TermCounter):
    """Recipes: the concepts in title and ingredients, named in `language` or else the sample's."""

    def __init__(self, sample: Sequence[Record], dictionary: Dictionary, language: str) -> None:
        super().__init__()
        n_japanese = sum(language_of(record.title) == "ja" for record in sample)
        self._language = language or ("ja" if 2 * n_japanese > len(sample) else "en")
        self._dictionary = dictionary

    def count(self, records: Sequence[Record]) -> sparse.csr_array:
        titles = analyze_titles([record.title for record in records], self._dictionary)
        foods = analyze_ingredients([record.ingredients for record in records], self._dictionary)
        terms, places = np.unique(np.r_[titles.values, foods.values["term"]], return_inverse=True)
        columns = np.array([self._column(t, self._name(t)) for t in terms.tolist()], int)[places]
        in_titles, in_lists = np.split(columns, [len(titles.values)])
        # What a cook puts in the title says more than one line of the list.
        return 3 * self._counts(in_titles, titles.offsets) + self._counts(in_lists, foods.offsets)

    def _name(self, term: int) -> str:
        return self._dictionary[term].name(self._language) if term < FIRST_WORD else ""


class WordCounter(TermCounter):
    """Other texts: stemmed words, as snippet mode reads them, named by their first spelling."""

    def __init__(self, sample: Sequence[Record], dictionary: Dictionary) -> None:
        from clustering.snippet.text import Analyzer

        super().__init__()
        self._analyzer = Analyzer(list(map(_text, sample)), None, japanese_tokenizer(dictionary))

    def count(self, records: Sequence[Record]) -> sparse.csr_array:
        texts, vague = map(self._analyzer.read, map(_text, records)), self._analyzer.vague
        rows = [
            [
                self._column(term, "" if term in vague or term.isdigit() else word.lower())
                for word, term in zip(text.words, text.terms, strict=True)
                if term
            ]
            for text in texts
        ]
        columns = [column for row in rows for column in row]
        return self._counts(columns, offsets_of(list(map(len, rows))))


def _text(record: Record) -> str:
    return "\n".join([record.title, record.description, *record.ingredients])
