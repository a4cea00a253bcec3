"""Search the stored recipes, and print the hits grouped by dish."""

import argparse
import json
import sys
from typing import Any

from django.conf import settings
from django.template.defaultfilters import pluralize

from food_db.text.characters import language_of
from recipes_site.db import any_of
from recipes_site.dictionary.reanalysis import reanalysis_step
from recipes_site.errors import printable
from recipes_site.recipes.models import Recipe
from recipes_site.search.browsing.reading import QueryReading, query_reading
from recipes_site.search.grouping.groups import Group, Results
from recipes_site.search.hits.filters import NAMESPACES, Filters
from recipes_site.search.results import recipes_search

_SHOWN_GROUPS, _SHOWN_VERSIONS, _SHOWN_HITS = 12, 4, 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", help="all words must match; after --, -WORD excludes")
    parser.add_argument("--json", action="store_true", help="every hit, as one JSON object")
    parser.add_argument("--all", action="store_true", help="list every hit, not the best few")
    parser.add_argument(
        "--language",
        choices=dict(settings.LANGUAGES),
        help="of the labels, and of the hits that come first (default: the query's)",
    )
    for kind in NAMESPACES:
        parser.add_argument(
            f"--{kind}", action="append", default=[], metavar="NAME", help="filter by English name"
        )


def run(args: argparse.Namespace) -> None:
    # After a change of dictionary there may be no worker to bring the index up to date.
    while reanalysis_step():
        pass
    text = " ".join(args.query)
    language = args.language or language_of(text)
    filters = Filters(**{kind: tuple(getattr(args, kind)) for kind in NAMESPACES})
    results = recipes_search(text, language=language, filters=filters, limit=None)
    reading = query_reading(text, language)
    _print_notes(reading)
    if args.json:
        answer = _as_json(results, language) | {"query": reading.summary()}
        print(json.dumps(answer, ensure_ascii=False))
    elif results.total:
        _print_groups(results, language, everything=args.all)
    else:
        print("No recipe matches.", file=sys.stderr)


def _print_notes(reading: QueryReading) -> None:
    notes = [
        f"“{word}” is no known food: only recipes with that very word are left out."
        for word in reading.unknown
    ]
    if reading.left_out:
        also = f"; also {', '.join(reading.also)} and the like" if reading.also else ""
        notes.insert(0, f"Left out: {', '.join(part.text for part in reading.left_out)}{also}.")
    if reading.correction:
        notes.append(f"Did you mean “{reading.correction}”?")
    for note in notes:
        print(printable(note), file=sys.stderr)


def _as_json(results: Results, language: str) -> dict[str, Any]:
    pks = results.unfolded(results.ranked.tolist())
    ids, sources = _values(pks, "site_id"), _values(pks, "source")

    def describe(group: Group) -> dict[str, Any]:
        versions = group.versions
        clusters = [
            {"label": version.label(language), "ids": _named(results.unfolded(version.pks), ids)}
            for version in versions
        ]
        members = results.unfolded([pk for version in versions for pk in version.pks])
        return {
            "label": group.label(language),
            "ids": _named(members, ids),
            "sources": _named(members, sources),
            "clusters": clusters,
        }

    return {
        "total": results.total,
        "groups": list(map(describe, results.groups)),
        "copies": [_named(results.unfolded([pk]), ids) for pk in results.copies],
    }


def _print_groups(results: Results, language: str, *, everything: bool) -> None:
    n_groups, n_versions, n_hits = (
        (None, None, None) if everything else (_SHOWN_GROUPS, _SHOWN_VERSIONS, _SHOWN_HITS)
    )
    shown = [(group, group.versions[:n_versions]) for group in results.groups[:n_groups]]
    pks = [pk for _, versions in shown for version in versions for pk in version.pks[:n_hits]]
    ids, titles = _values(pks, "site_id"), _values(pks, "title")
    print(f"{_count(results.total, 'recipe')} in {_count(len(results.groups), 'group')}")
    for group, versions in shown:
        print(f"\n{group.label(language) or 'Other'} ({group.total:,})")
        for version in versions:
            if len(versions) > 1:
                print(f"  {version.label(language) or 'other versions'} ({version.total:,})")
            for pk in version.pks[:n_hits]:
                copies = results.copies.get(pk)
                folded = f"  +{len(copies)} near-identical" if copies else ""
                print(printable(f"    {titles.get(pk, '')}  [{ids.get(pk, '')}]{folded}"))
    if len(pks) < len(results.ranked):
        print("\nThese are the first hits of the largest groups; --all lists every one.")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"


def _values(pks: list[int], field: str) -> dict[int, str]:
    return dict(Recipe.objects.filter(pk__in=any_of(pks)).values_list("pk", field))


def _named(pks: list[int], ids: dict[int, str]) -> list[str]:
    return [ids[pk] for pk in pks if pk in ids]
