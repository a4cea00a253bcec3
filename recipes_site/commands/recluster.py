"""Cluster the stored recipes, find their cases and publish them. Waits until that is done."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from django.conf import settings
from django.urls import reverse

from recipes_site.detection.arguments import add_detection_arguments, options_from
from recipes_site.moderation.publishing import run_preview
from recipes_site.runs.selectors import site_options
from recipes_site.runs.services import run_start
from recipes_site.runs.waiting import run_wait
from recipes_site.search.hits.matching import query_matches

_SUMMARY = (
    "recipes: {recipes:,}; dish groups: {groups:,}; close clusters: {clusters:,}\n"
    "pairs of copies: {copies:,}; pairs of tweaks: {tweaks:,}; thin posts: {thin:,}"
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--query", type=_query, help="only the recipes that this search finds")
    parser.add_argument(
        "--trial", action="store_true", help="publish nothing, and count what would change"
    )
    add_detection_arguments(parser)
    parser.epilog = "The site's detection settings, where an admin changed them, are the defaults."


def _query(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("it is empty; leave it out to take all recipes")
    return text.strip()


def run(args: Namespace) -> None:
    options = options_from(args, site_options())
    done = run_wait(
        run_start(options=options, query=args.query or "", match=query_matches, trial=args.trial)
    )
    print(f"{done}: {done.get_state_display().lower()}")
    print(_SUMMARY.format_map(done.counts))
    if args.trial:
        new, gone, changed = map(len, run_preview(done))
        print(f"new cases: {new:,}; gone: {gone:,}; changed: {changed:,}")
        page = settings.SITE_URL + reverse("moderation:trial", args=[done.pk])
        print(f"review and publish it at {page}")
