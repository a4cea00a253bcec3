"""Write every recipe to standard output, in import order. `niban import` reads it all back."""

import sys
from argparse import ArgumentParser, Namespace

from tqdm import tqdm

from recipes_site.recipes.exporting import WRITERS
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.selectors import recipes_in_import_order


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=WRITERS, default="jsonl", help="default: %(default)s")


def run(args: Namespace) -> None:
    records = (record for batch in recipes_in_import_order() for _, record in batch)
    # On a terminal, a progress bar would be drawn across the recipes.
    hidden = sys.stdout.isatty() or not sys.stderr.isatty()
    total = Recipe.objects.count()
    with tqdm(records, "exporting", total, leave=False, unit=" recipes", disable=hidden) as shown:
        WRITERS[args.format](shown, sys.stdout)
