"""Keeps the index in step with the recipes, inside the transaction that writes them."""

from typing import Any
from uuid import uuid4

from food_db.analysis import Analysis
from food_db.text.characters import language_of
from recipes_site.db import any_of, insert_rows
from recipes_site.recipes.record import Record
from recipes_site.search.digests import Digests, digest
from recipes_site.search.fulltext import documents_delete, documents_insert
from recipes_site.search.models import Entry, IndexStamp
from recipes_site.search.tokens import documents
from recipes_site.search.vocabulary import site_vocabulary


def index_update(*, pks: list[int], records: list[Record], analysis: Analysis, **_: Any) -> None:
    vocabulary = site_vocabulary()
    digests = digest(records, analysis, vocabulary)
    japanese = [language_of(" ".join([r.title, *r.ingredients[:1]])) == "ja" for r in records]
    index_remove(pks=pks)
    rows = zip(pks, japanese, *digests.to_columns(), strict=True)
    insert_rows(Entry, ["recipe", "is_japanese", *Digests._fields], rows)
    documents_insert(pks, documents(records, digests, vocabulary))


def index_remove(*, pks: list[int], **_: Any) -> None:
    Entry.objects.filter(pk__in=any_of(pks)).only("pk").delete()
    documents_delete(pks)
    IndexStamp.objects.update_or_create(pk=1, defaults={"value": uuid4()})
