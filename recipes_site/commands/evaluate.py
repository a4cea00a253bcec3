"""Score detection against labelled pairs: the published run, or a scan of the given files.

PAIRS is a CSV or TSV file with the columns a and b (recipe ids) and label (copy, tweak or
distinct). A pair is found when both its recipes are in one case.
"""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recipes_site.detection.arguments import add_detection_arguments, options_from
from recipes_site.detection.cases.building import Case, build_cases
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import detect
from recipes_site.detection.posts import Post, posts_of
from recipes_site.detection.verifying.evaluation import LABELS, in_one_case, score
from recipes_site.dictionary.files import add_dictionary_argument, dictionary_from
from recipes_site.errors import UserError
from recipes_site.recipes.readers import add_read_arguments
from recipes_site.recipes.readers.plain_table import read_table
from recipes_site.scanning.files import load_collection


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pairs", type=Path, metavar="PAIRS")
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument(
        "--json", action="store_true", help="print the figures and mistakes as JSON"
    )
    add_read_arguments(parser)
    add_dictionary_argument(parser)
    add_detection_arguments(parser)


def run(args: Namespace) -> None:
    table = _read_pairs(args.pairs)
    ids, cases = _scan(args) if args.files else _published(args)
    labels = np.array([label for _, (_, _, label) in table])
    found = in_one_case(cases, _rows(table, ids))
    figures = asdict(score(found, labels))
    mistakes = [
        dict(zip(("a", "b", "label"), table[at][1], strict=True))
        for at in np.flatnonzero(found == (labels == "distinct"))
    ]
    if args.json:
        print(
            json.dumps({"pairs": len(table), **figures, "mistakes": mistakes}, ensure_ascii=False)
        )
        return
    print(f"{'pairs':13} {len(table):,}")
    for name, value in figures.items():
        print(f"{name:13} {'-' if value is None else format(value, '.3f')}")
    for mistake in mistakes:
        print(f"{'flagged' if mistake['label'] == 'distinct' else 'missed':13}", *mistake.values())


def _read_pairs(path: Path) -> list[tuple[str, list[str]]]:
    table = [
        (at, [a, b, label.lower()]) for at, (a, b, label) in read_table(path, ("a", "b", "label"))
    ]
    for place, (first, second, label) in table:
        if label not in LABELS:
            raise UserError(f"{place}: the label {label!r} is not one of {', '.join(LABELS)}")
        if first == second:
            raise UserError(f"{place}: a and b are the same recipe")
    if not table:
        raise UserError(f"{path}: it has no pairs")
    return table


def _rows(table: list[tuple[str, list[str]]], ids: Sequence[str]) -> NDArray[np.int64]:
    row_of, uses = {name: row for row, name in enumerate(ids)}, Counter(ids)
    for place, (*pair, _) in table:
        for name in pair:
            if uses[name] != 1:
                raise UserError(f"{place}: {uses[name] or 'no'} recipes have the id {name!r}")
    return np.array([(row_of[first], row_of[second]) for _, (first, second, _) in table])


def _scan(args: Namespace) -> tuple[list[str], list[Case]]:
    dictionary, options = dictionary_from(args), options_from(args, Options())
    collection = load_collection(args, dictionary)
    found = detect(collection.analysis, collection.posts, dictionary, options)
    return collection.ids, found.cases(collection.posts)


def _published(args: Namespace) -> tuple[list[str], list[Case]]:
    """What the run itself proposed, before any moderator's decision."""
    if options_from(args, Options()) != Options():
        raise UserError("detection options need recipe files; the published run has its own")
    from recipes_site import bootstrap

    bootstrap.load_django()
    from recipes_site.recipes.models import Recipe
    from recipes_site.runs.results import run_findings
    from recipes_site.runs.selectors import published_run

    with bootstrap.database_errors_explained():
        bootstrap.migrate()
        if (published := published_run()) is None:
            raise UserError("no run is published: name recipe files, or run `niban recluster`")
        findings = run_findings(published)
        fields = Recipe.objects.values_list("pk", "site_id", *Post._fields)
        stored = {recipe[0]: recipe[1:] for recipe in fields.iterator()}
    recipes = [stored.get(pk, ("", "", "", None)) for pk in findings.pks.tolist()]
    posts = posts_of(recipe[1:] for recipe in recipes)
    return [recipe[0] for recipe in recipes], build_cases(findings.links, posts, findings.flags)
