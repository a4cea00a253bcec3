"""Reading recipes and their analyses, a batch at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import QuerySet

from food_db.analysis import Analysis
from food_db.analyzer import analyze
from food_db.dictionary import Dictionary
from recipes_site.db import BATCH_SIZE, any_of, any_text, batched
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe, StoredAnalysis
from recipes_site.recipes.record import FIELDS, Record
from recipes_site.recipes.revisions import Identity, Stored, identity

# The model's name for each of a Record's FIELDS.
COLUMNS = tuple("site_id" if name == "id" else name for name in FIELDS)


def recipes_as_records(recipes: QuerySet[Recipe]) -> list[Stored]:
    return [
        Stored(pk, Record(**dict(zip(FIELDS, values, strict=True))))
        for pk, *values in recipes.values_list("pk", *COLUMNS)
    ]


def recipes_in_import_order(recipes: QuerySet[Recipe] | None = None) -> Iterator[list[Stored]]:
    """Every recipe, in batches. No cursor stays open between two of them."""
    recipes, last = Recipe.objects.all() if recipes is None else recipes, 0
    while batch := recipes_as_records(recipes.filter(pk__gt=last).order_by("pk")[:BATCH_SIZE]):
        yield batch
        last = batch[-1].pk


def recipes_by_identity(identities: Iterable[Identity]) -> dict[Identity, Stored]:
    """Those of the recipes that are stored."""
    ids_by_source = defaultdict(list)
    for source, site_id in identities:
        ids_by_source[source].append(site_id)
    return {
        identity(stored.record): stored
        for source, ids in ids_by_source.items()
        for stored in recipes_as_records(
            Recipe.objects.filter(source=source, site_id__in=any_text(ids))
        )
    }


def analysis_load(
    pks: Iterable[int], dictionary: Dictionary | None = None
) -> tuple[list[int], Analysis]:
    """The pks that still exist, in the order given, and their analysis, a row for each.

    An analysis made with another dictionary is made again for this answer. Nothing is written:
    `services.recipes_reanalyze` stores the new ones.
    """
    dictionary = dictionary or site_dictionary()
    found: list[int] = []
    parts = []
    for batch in batched(map(int, pks)):
        current = StoredAnalysis.objects.filter(
            pk__in=any_of(batch), dictionary_version=dictionary.version
        )
        blobs = dict(current.values_list("pk", "packed"))
        if others := [pk for pk in batch if pk not in blobs]:
            stale = recipes_as_records(Recipe.objects.filter(pk__in=any_of(others)))
            packed = analyze([record for _, record in stale], dictionary).pack()
            blobs.update(zip((pk for pk, _ in stale), packed, strict=True))
        present = [pk for pk in batch if pk in blobs]
        found += present
        parts.append(Analysis.unpack([blobs[pk] for pk in present]))
    return found, Analysis.concatenate(parts)


def stale_analyses(dictionary: Dictionary) -> QuerySet[StoredAnalysis]:
    """The analyses that were made with another dictionary. Their pks are their recipes'."""
    return StoredAnalysis.objects.exclude(dictionary_version=dictionary.version)
