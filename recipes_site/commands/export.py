"""Write every recipe to standard output, in import order. `niban import` reads it all back."""

import sys
from argparse import ArgumentParser, Namespace

import msgspec
from tqdm import tqdm

from recipes_site.errors import UserError
from recipes_site.moderation.history.exporting import (
    cases_csv,
    decision_lines,
    decisions_csv,
    open_case_lines,
)
from recipes_site.moderation.history.selectors import decisions_matching
from recipes_site.recipes.exporting import WRITERS, exported_records
from recipes_site.recipes.models import Recipe


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=WRITERS, default="jsonl", help="default: %(default)s")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--cases", action="store_true", help="the open cases, as scan writes them")
    instead.add_argument("--decisions", action="store_true", help="what moderators did, in order")


def run(args: Namespace) -> None:
    if args.cases or args.decisions:
        _export_moderation(args)
    else:
        _export_recipes(args)


def _export_moderation(args: Namespace) -> None:
    if args.format == "jsonld":
        raise UserError("Cases and decisions are written as jsonl or csv.")
    lines = open_case_lines() if args.cases else decision_lines(decisions_matching())
    if args.format == "csv":
        sys.stdout.writelines(cases_csv(lines) if args.cases else decisions_csv(lines))
    else:
        sys.stdout.writelines(msgspec.json.encode(line).decode() + "\n" for line in lines)


def _export_recipes(args: Namespace) -> None:
    records = exported_records()
    # On a terminal, a progress bar would be drawn across the recipes.
    hidden = sys.stdout.isatty() or not sys.stderr.isatty()
    total = Recipe.objects.count()
    with tqdm(records, "exporting", total, leave=False, unit=" recipes", disable=hidden) as shown:
        WRITERS[args.format](shown, sys.stdout)
