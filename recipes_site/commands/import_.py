"""Add recipes from files, or update them by id.

The exit status is 1 if any record was rejected or any file could not be read. The other records
and files are imported all the same.
"""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from django.template.defaultfilters import pluralize
from tqdm import tqdm

from recipes_site.checks.backlog import backlog
from recipes_site.errors import UserError
from recipes_site.recipes.importing import Changes, ImportPlan, import_plan
from recipes_site.recipes.models import DEFAULT_SOURCE, Import, Recipe
from recipes_site.recipes.notes import printable
from recipes_site.recipes.readers import Batch, Inventory, ReadOptions, read, total_bytes
from recipes_site.recipes.readers.formats.nii import is_table
from recipes_site.recipes.readers.limits import NAME_CHARACTERS
from recipes_site.recipes.revisions import Outcome
from recipes_site.recipes.services import recipes_delete
from recipes_site.scanning.files import add_file_arguments

EXAMPLES = 10


def add_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    add_source_argument(parser, of="ids")
    parser.add_argument("--dry-run", action="store_true", help="only say what would change")
    parser.add_argument(
        "--replace",
        action="store_true",
        help="go on even if recipes would be replaced by unrelated ones",
    )
    parser.add_argument(
        "--sync",
        action="store_true",
        help="also delete the source's recipes that the files lack, after a preview",
    )
    parser.add_argument("--yes", action="store_true", help="confirm the deletions of --sync")
    parser.add_argument(
        "--max-deletions",
        type=int,
        metavar="N",
        help="let --sync --yes delete this many (default: a fifth of the source's recipes)",
    )


def run(args: Namespace) -> int:
    with import_plan(source=args.source) as plan:
        _read_files(plan, args.files, ReadOptions.from_arguments(vars(args)))
        if plan.changes.needs_leave and not args.replace:
            raise UserError(_replacement_warning(plan.changes))
        absent = _absent(plan) if args.sync else []
        if not absent and (count := plan.add_withdrawals()):  # --sync deletes those anyway
            _say(f"Earlier versions, unpublished with the recipes that have no id: {count:,}")
        if args.dry_run:
            print("Dry run, nothing changed:", _summary(plan, plan.changes.outcomes, len(absent)))
        else:
            if absent and args.yes:
                _limit_deletion(len(absent), plan.stored_of_sources().count(), args.max_deletions)
            elif absent:
                _confirm_deletion(len(absent))
            outcomes = _save(plan, ", ".join(path.name or str(path) for path in args.files))
            print(_summary(plan, outcomes, recipes_delete(pks=absent)))
            _say_backlog()
        return 0 if plan.is_complete else 1


def add_source_argument(parser: ArgumentParser, *, of: str) -> None:
    parser.add_argument(
        "--source",
        type=_source_name,
        metavar="NAME",
        help=f"the site that the {of} belong to (default: {DEFAULT_SOURCE})",
    )


def _source_name(text: str) -> str:
    name = text.strip()
    if not 0 < len(name) <= NAME_CHARACTERS or not name.isprintable():
        raise ArgumentTypeError(f"a source is a name of 1 to {NAME_CHARACTERS} characters")
    return name


def _say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def _read_files(plan: ImportPlan, paths: list[Path], options: ReadOptions) -> None:
    # A file that is named twice must not make copies of its recipes that have no id.
    paths = list({path.resolve(): path for path in paths}.values())
    total, accounts = total_bytes(paths), dict[tuple[str, ...], list[Path]]()
    with tqdm(
        desc="reading", total=total, unit="B", unit_scale=True, leave=False, disable=None
    ) as bar:

        def batches(path: Path) -> Iterator[Batch]:
            found, inventory = False, Inventory()
            for batch in read(path, options, inventory=inventory):
                found |= bool(batch.records or batch.rejections)
                yield batch
                bar.update(batch.bytes_read)
            if inventory.statuses:
                accounts.setdefault(tuple(inventory.lines()), []).append(path)
            if not found:
                hint = ": this table is read only through its data set's table of recipes"
                _say(f"no recipes in {path}{hint if is_table(path.name) else ''}")

        for path in paths:
            plan.add_file(batches(path), lambda rejection: _say(f"rejected {rejection}"))
    for lines, alike in accounts.items():
        name = f"each of {len(alike):,} files" if alike[1:] else alike[0]
        _say("\n  ".join([f"{name}:", *lines]))
    for error in plan.unreadable:
        _say(f"nothing imported from {error}")


def _replacement_warning(changes: Changes) -> str:
    examples = "".join(
        f"  {each.id!r}: {each.old_title!r} would become {each.new_title!r}\n"
        for each in changes.replacements[:EXAMPLES]
    )
    return (
        f"nothing was imported: unrelated recipes with the same ids would replace "
        f"{len(changes.replacements):,} of those stored, such as\n{examples}"
        "If the files come from another site, give it a name with --source NAME. "
        "If the recipes really were rewritten, add --replace."
    )


def _absent(plan: ImportPlan) -> list[int]:
    """The recipes that --sync deletes, with a preview of them."""
    if not plan.is_complete:
        _say("--sync deletes nothing: a recipe may only seem absent because it could not be read.")
        return []
    if pks := plan.absent_pks():
        _say(f"Stored, but not in the files: {len(pks):,}")
        for recipe in Recipe.objects.filter(pk__in=pks[:EXAMPLES]).order_by("pk"):
            _say(f"  {recipe.site_id!r}: {recipe.title!r}")
        if len(pks) > EXAMPLES:
            _say(f"  and {len(pks) - EXAMPLES:,} more")
    return pks


def _limit_deletion(count: int, stored: int, limit: int | None) -> None:
    """A dump that was cut short between two lines looks like a whole one."""
    if limit is None:
        limit = max(stored // 5, min(stored // 2, 10), 2)
    if count > limit:
        raise UserError(
            f"nothing was changed: --sync would delete {count:,} of {stored:,} recipes, so the "
            f"files may be cut short. If they are whole, add --max-deletions {count}."
        )


def _confirm_deletion(count: int) -> None:
    if not sys.stdin.isatty():
        raise UserError("nothing was changed. To import and delete these, add --yes.")
    print(f"Delete {count:,} for good? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise UserError("nothing was changed.")


def _save(plan: ImportPlan, name: str) -> Counter[Outcome]:
    if not (total := plan.changes.outcomes[Outcome.ADDED] + plan.changes.outcomes[Outcome.UPDATED]):
        return plan.changes.outcomes
    done = Import.objects.create(name=printable(name))
    _say(f"To undo this import: niban imports --undo {done.pk}")
    with tqdm(desc="saving", total=total, unit=" recipes", leave=False, disable=None) as bar:
        return plan.apply(done, bar.update)


def _say_backlog() -> None:
    soon, for_run = backlog()
    if soon:
        _say(f"Recipes that `niban serve` or a worker will check for the queue: {soon:,}")
    if for_run:
        _say(f"Recipes that join the queue with the next `niban recluster`: {for_run:,}")


def _summary(plan: ImportPlan, outcomes: Counter[Outcome], deleted: int) -> str:
    counts = [f"{outcomes[outcome]:,} {outcome}" for outcome in Outcome]
    counts.append(f"{plan.changes.rejected:,} rejected")
    if deleted:
        counts.append(f"{deleted:,} deleted")
    if plan.unreadable:
        counts.append(f"{len(plan.unreadable):,} file{pluralize(plan.unreadable)} unreadable")
    return ", ".join(counts)
