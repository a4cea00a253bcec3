"""Cluster the stored recipes, find their cases and publish them. Waits until that is done."""

from argparse import ArgumentParser, Namespace

from recipes_site.detection.arguments import add_detection_arguments, options_from
from recipes_site.runs.selectors import site_options
from recipes_site.runs.services import run_start
from recipes_site.runs.waiting import run_wait


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trial", action="store_true", help="publish nothing, and count what would change"
    )
    parser.epilog = "An option that is left out takes its value from the site's detection settings."
    add_detection_arguments(parser)


def run(args: Namespace) -> None:
    options = options_from(args, site_options())
    done = run_wait(run_start(options=options, trial=args.trial))
    print(
        f"{done}: {done.get_state_display().lower()}. "
        "{recipes:,} recipes in {groups:,} dish groups and {clusters:,} close clusters; "
        "{copies:,} pairs of copies, {tweaks:,} of tweaks, {thin:,} thin posts.".format(
            **done.counts
        )
    )
