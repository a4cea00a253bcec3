"""Keeps the index in step with the recipes, inside the transaction that writes them."""

from typing import Any
from uuid import uuid4

from food_db.analysis import Analysis
from recipes_site.db import any_of, insert_rows
from recipes_site.recipes.record import Record
from recipes_site.search.digests import digest
from recipes_site.search.entries import find_facts, pack
from recipes_site.search.fulltext import documents_delete, documents_insert
from recipes_site.search.models import Entry, IndexStamp
from recipes_site.search.tokens import documents
from recipes_site.search.vocabulary import site_vocabulary


def index_update(*, pks: list[int], records: list[Record], analysis: Analysis, **_: Any) -> None:
    vocabulary = site_vocabulary()
    digests = digest(records, analysis, vocabulary)
    packed = pack(find_facts(pks, records, analysis, digests, vocabulary), digests)
    index_remove(pks=pks)
    insert_rows(Entry, ["recipe", "packed"], zip(pks, packed, strict=True))
    documents_insert(pks, documents(records, digests, vocabulary))


def index_remove(*, pks: list[int], **_: Any) -> None:
    Entry.objects.filter(pk__in=any_of(pks)).only("pk").delete()
    documents_delete(pks)
    IndexStamp.objects.update_or_create(pk=1, defaults={"value": uuid4()})
