"""Check the recipes in files against the stored ones, as before publishing. Nothing is stored.

A record with the id of a stored recipe is an edit of it, and is not compared with it. Records are
not compared with each other; `niban scan` does that.

With no file, or with --deploy, this is Django's check of the installation instead.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator

import msgspec

from recipes_site.checks.drafts import Check, drafts_check
from recipes_site.checks.output import check_fields
from recipes_site.commands.import_ import add_source_argument
from recipes_site.detection.cases.explaining import describe, describe_equipment
from recipes_site.detection.checking.verdicts import Verdict
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.readers import ReadOptions, read
from recipes_site.scanning.files import add_file_arguments
from recipes_site.scanning.report import one_line

_MATCHES_SHOWN = 3


def add_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    add_source_argument(parser, of="ids and authors")
    parser.add_argument("--json", action="store_true", help="one line of JSON for each record")


def run(args: Namespace) -> int:
    options = ReadOptions.from_arguments(vars(args))
    verdicts, rejected = Counter[Verdict](), 0
    for batch in (batch for path in args.files for batch in read(path, options)):
        for record in batch.records:
            record.source = args.source or record.source
        for check, place in zip(drafts_check(batch.records), batch.places, strict=True):
            verdicts[check.verdict] += 1
            if args.json:
                print(msgspec.json.encode(check_fields(check) | {"place": place}).decode())
            else:
                print(*map(one_line, _report(check, place)), sep="\n")
        for rejection in batch.rejections:
            print(f"rejected {rejection}", file=sys.stderr)
        rejected += len(batch.rejections)
    print(", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in Verdict), file=sys.stderr)
    return 1 if rejected else 0


def _report(check: Check, place: str) -> Iterator[str]:
    yield f"{check.verdict}: {check.draft.title}  ({check.draft.id or place})"
    if check.proposed:
        yield f"   proposed for hiding: {'; '.join(check.reasons(dictionary=site_dictionary()))}"
    elif check.verdict != Verdict.CLEAR:
        yield "   a lookalike: not proposed for hiding"
    if check.equipment:
        yield f"   {describe_equipment(check.equipment)}"
    for match in check.matches[:_MATCHES_SHOWN]:
        recipe = match.recipe
        details = filter(
            None,
            [recipe.site_id, recipe.author, "hidden" * recipe.hidden, "later" * match.is_later],
        )
        relation = match.relation or "close"
        yield f"   {relation:5} {match.score:.2f}  {recipe.title}  ({', '.join(details)})"
        yield f"               {'; '.join(describe(match.evidence))}"
