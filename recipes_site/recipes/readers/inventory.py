"""What became of a file's columns, so that nothing is dropped in silence."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from recipes_site.recipes.record import FIELDS, OWN_FIELDS, STATUSES, Status

MOST_NAMES = 300
_LONGEST = 100


@dataclass
class Inventory:
    # Every column that was met, with its first value. An error does not take these back.
    samples: dict[str, str] = field(default_factory=dict)
    fields: dict[str, dict[str, None]] = field(default_factory=dict)  # the columns of each
    skipped: dict[str, None] = field(default_factory=dict)  # sheets, tables and files
    statuses: Counter[Status] = field(default_factory=Counter)
    generated_ids: int = 0
    # Those that keep the file from being read, until they are mapped or ignored.
    doubts: dict[str, None] = field(default_factory=dict)

    def meet(self, row: Mapping[str, Any]) -> None:
        for name, value in row.items():
            if name and not self.samples.get(name) and len(self.samples) < MOST_NAMES:
                first = value[0] if isinstance(value, list) and value else value
                text = "" if first in (None, [], {}) else str(first)[:_LONGEST]
                if text or not name.strip("()").isdigit():  # or else an empty, nameless column
                    self.samples[name] = text

    def use(self, field: str, columns: Iterable[str]) -> None:
        if len(used := self.fields.setdefault(field, {})) < MOST_NAMES:
            used |= dict.fromkeys(columns)

    def skip(self, name: str) -> None:
        if len(self.skipped) < MOST_NAMES:
            self.skipped[name] = None

    def in_order(self) -> dict[str, list[str]]:
        """The columns of each field, less those that only niban's own exports have."""
        order = (name for name in (*FIELDS, "amounts", "units") if name not in OWN_FIELDS)
        return {name: list(self.fields[name]) for name in order if self.fields.get(name)}

    @property
    def unused(self) -> list[str]:
        used = {name for columns in self.fields.values() for name in columns}
        return [name for name in self.samples if name not in used]

    def lines(self) -> Iterator[str]:
        """The account that a command gives of a file."""
        yield "read " + ", ".join(
            field if columns == [field] else f"{field} from {listed(columns, ' + ', 3)}"
            for field, columns in self.in_order().items()
        )
        if self.unused:
            yield f"unused: {listed(self.unused, most=MOST_NAMES)}"
        if self.skipped:
            yield f"skipped: {listed(self.skipped)}"
        if self.generated_ids:
            yield f"ids generated from the content: {self.generated_ids:,}"
        yield ", ".join(f"{self.statuses[status]:,} {status}" for status in STATUSES)


def listed(names: Iterable[str], separator: str = ", ", most: int = 20) -> str:
    quoted = [repr(name[:_LONGEST]) for name in names]
    return separator.join(quoted if len(quoted) <= most else [*quoted[: most - 1], "…", quoted[-1]])
