"""Keeps the index in step with the recipes, inside the transaction that writes them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from food_db.analysis import Analysis
from food_db.analyzer import Reading
from food_db.dictionary import Dictionary
from recipes_site.recipes.changes import change_note
from recipes_site.recipes.indexers import Indexer, Written
from recipes_site.search.index.digests import Digests, digest
from recipes_site.search.index.entries import find_facts, pack
from recipes_site.search.index.fulltext import documents_delete, documents_insert
from recipes_site.search.index.numberings import numbering_of
from recipes_site.search.index.tokens import documents
from recipes_site.search.models import Numbering
from recipes_site.search.vocabulary import vocabulary_of


class Indexed(NamedTuple):
    facts: NDArray[np.void]
    digests: Digests
    documents: list[str]
    numbering: Numbering


def index_prepare(analysis: Analysis, reading: Reading, dictionary: Dictionary) -> Indexed:
    vocabulary = vocabulary_of(dictionary)
    digests = digest(reading, analysis, vocabulary)
    facts = find_facts(reading, analysis, digests, vocabulary)
    return Indexed(
        facts, digests, documents(reading, digests, vocabulary), numbering_of(vocabulary)
    )


def index_update(written: Written, indexed: Indexed) -> None:
    facts, digests, texts, numbering = indexed
    facts["pk"] = pks = written.pks
    if replaced := [pk for pk in pks if pk not in written.added]:
        documents_delete(replaced)
    change_note(pks)
    Numbering.objects.bulk_create([numbering], ignore_conflicts=True)
    documents_insert(list(zip(pks, pack(facts, digests, numbering.pk), texts, strict=True)))


def index_remove(pks: list[int]) -> None:
    documents_delete(pks)
    change_note(pks)


SEARCH_INDEX = Indexer(prepare=index_prepare, store=index_update, remove=index_remove)
