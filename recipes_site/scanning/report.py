"""Cases as a report for a terminal."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from recipes_site.scanning.cards import Cards

_MEMBERS_SHOWN = 10
_HEADINGS = {
    "repost": "repost by one author",
    "copy": "copy by another author",
    "series": "series from one template",
    "unattributed": "unattributed copy or tweak",
}
# A title must not move the cursor, or start a line of its own.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def report_lines(cases: Iterable[dict[str, Any]], records: Cards) -> Iterator[str]:
    def named(recipe_id: str) -> str:
        record = records.named(recipe_id)
        details = [
            recipe_id,
            record.author,
            f"{record.posted_at:%Y-%m-%d}" if record.posted_at else "",
        ]
        return one_line(f"{record.title}  ({', '.join(filter(None, details))})")

    for number, case in enumerate(cases, 1):
        members = case["members"]
        if not members:
            yield f"{number}. {case['kind']}: {case['reason']}"
            yield f"   {named(case['keeper'])}\n"
            continue
        unknown = "" if case["original_known"] else ", original unknown"
        yield f"{number}. {_HEADINGS[case['kind']]}: {len(members) + 1:,} recipes{unknown}"
        yield f"   keep        {named(case['keeper'])}"
        for member in members[:_MEMBERS_SHOWN]:
            yield f"   {member['relation']:5} {member['score']:.2f}  {named(member['id'])}"
            yield f"               {member['evidence']['summary'].removesuffix('; author unknown')}"
        if len(members) > _MEMBERS_SHOWN:
            yield f"   and {len(members) - _MEMBERS_SHOWN:,} more, which --output lists"
        yield ""
