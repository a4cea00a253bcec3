"""Cases as a report for a terminal."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from recipes_site.scanning.cards import Cards

_MEMBERS_SHOWN, _LOOKALIKES_SHOWN = 10, 10
_HEADINGS = {
    "repost": "repost by one author",
    "copy": "copy by another author",
    "series": "series from one template",
    "unattributed": "unattributed copy or tweak",
    "serial": "serial copier",
}
# A title must not move the cursor, or start a line of its own.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def report_lines(cases: Sequence[dict[str, Any]], records: Cards) -> Iterator[str]:
    """What is proposed, and then the first lookalikes. `cases` are lines of CASES.jsonl."""
    open_cases = [case for case in cases if case["proposed"]]
    lookalikes = [case for case in cases if not case["proposed"]]
    if cases:
        count = len({name for case in open_cases for name in case["proposed"]})
        yield f"Proposed for hiding: {count:,} of {len(records):,} recipes\n"
    for number, case in enumerate(open_cases, 1):
        yield from _case_lines(number, case, records)
    if lookalikes:
        yield f"Lookalikes, where nothing points to spam: {len(lookalikes):,}\n"
    for number, case in enumerate(lookalikes[:_LOOKALIKES_SHOWN], len(open_cases) + 1):
        yield from _case_lines(number, case, records)
    yield from _more(len(lookalikes) - _LOOKALIKES_SHOWN)


def _case_lines(number: int, case: dict[str, Any], records: Cards) -> Iterator[str]:
    members, proposed = case["members"], set(case["proposed"])

    def named(recipe_id: str) -> str:
        record = records.named(recipe_id)
        day = f"{record.posted_at:%Y-%m-%d}" if record.posted_at else ""
        details = ", ".join(filter(None, [recipe_id, record.author, day]))
        return one_line(f"{record.title}  ({details})")

    def action(recipe_id: str) -> str:
        return "hide" if recipe_id in proposed else "keep"

    heading = _HEADINGS.get(case["kind"], case["kind"]) if proposed else "lookalikes"
    yield f"{number}. {heading}: {case.get('reason') or f'{len(members) + 1:,} recipes'}"
    if proposed and members and not case["original_known"]:
        yield "   The dates do not show which is the original."
    if case["kind"] != "serial":
        yield f"   {action(case['keeper'])}  {named(case['keeper'])}"
    for member in members[:_MEMBERS_SHOWN]:
        yield f"   {action(member['id'])}  {named(member['id'])}"
        if "original" in member:
            yield f"         follows {named(member['original'])}"
        summary = member["evidence"]["summary"].removesuffix("; author unknown")
        yield f"         {member['relation']} {member['score']:.2f}: {summary}"
        if "reason" in member:
            yield f"         proposed because {member['reason']}"
    yield from _more(len(members) - _MEMBERS_SHOWN)
    yield ""


def _more(count: int) -> Iterator[str]:
    if count > 0:
        yield f"   and {count:,} more, which --output lists"
