"""List the latest imports, or undo one.

Undoing removes the recipes that the import added, and gives those that it changed their earlier
values. Later edits and moderators' decisions stand. What --sync deleted does not come back.
"""

from argparse import ArgumentParser, Namespace

from django.utils.timezone import localtime

from recipes_site.errors import UserError
from recipes_site.recipes.models import Import
from recipes_site.recipes.undoing import import_undo, import_undo_preview

LISTED = 50


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--undo", type=int, metavar="NUMBER", help="undo this import")
    parser.add_argument("--dry-run", action="store_true", help="only say what --undo would do")


def run(args: Namespace) -> None:
    if args.undo is None:
        for each in reversed(Import.objects.order_by("-pk")[:LISTED]):
            counts = f"{each.added:,} added, {each.updated:,} updated"
            when = f"{localtime(each.started_at):%Y-%m-%d %H:%M}"
            print(each.pk, when, counts + ", undone" * bool(each.undone_at), each.name, sep="\t")
        return
    if not (done := Import.objects.filter(pk=args.undo).first()):
        raise UserError(f"there is no import {args.undo}; `niban imports` lists them")
    if done.undone_at:
        raise UserError(f"import {args.undo} is undone already")
    removed, restored, kept = import_undo_preview(done) if args.dry_run else import_undo(done=done)
    summary = f"{removed:,} removed, {restored:,} restored, {kept:,} edited since and kept"
    print(f"Dry run, nothing changed: {summary}" if args.dry_run else summary)
