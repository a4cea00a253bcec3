"""Importing files: first plan what they would change, then apply the plan.

Planning writes nothing to the database, so a file that turns out to be cut short, or to belong to
another site, costs nothing. The records wait in a temporary file. Applying takes a short
transaction for each batch, so the site stays usable and an interrupted import can be run again.
"""

import re
from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

from django.db.models import QuerySet

from recipes_site.db import BATCH_SIZE, batched
from recipes_site.recipes.models import DEFAULT_SOURCE, Import, Recipe
from recipes_site.recipes.readers import Batch, Rejection, UnreadableFileError
from recipes_site.recipes.readers.errors import Message
from recipes_site.recipes.record import GENERATED_ID, Record, assign_ids
from recipes_site.recipes.revisions import (
    Identity,
    Outcome,
    Stored,
    identity,
    is_unrelated,
    may_be_rewritten,
    outcome,
)
from recipes_site.recipes.selectors import recipes_by_identity
from recipes_site.recipes.services import recipes_save_batches
from recipes_site.recipes.waiting import WaitingRecords, waiting_records
from recipes_site.recipes.withdrawing import withdrawals

# This many unrelated replacements stop an import, though each might be its author's rewriting.
MANY_REPLACEMENTS = 50


class Replacement(NamedTuple):
    """A record that looks nothing like the stored recipe with its id."""

    id: str
    old_title: str
    new_title: str


@dataclass
class Changes:
    """What some files would change."""

    outcomes: Counter[Outcome] = field(default_factory=Counter)
    rejected: int = 0
    # How many records have the id of a stored recipe, and which of those look unrelated to it.
    matched: int = 0
    replacements: list[Replacement] = field(default_factory=list)
    replaces_another: bool = False  # nothing says of one of those that it is the same post
    # The records without ids that are not public, and were until now unknown or public.
    unpublished: list[Record] = field(default_factory=list)
    # For each recipe, the number of its first record among all that were read.
    seen: dict[Identity, int] = field(default_factory=dict)
    # For each batch that waits and has records to save, whether each record is one.
    batches: dict[int, bytes] = field(default_factory=dict)

    def note(self, record: Record, stored: Stored | None) -> bool:
        """Count the first record of an id, and say whether it has to be saved."""
        result = outcome(record, stored)
        self.outcomes[result] += 1
        is_unpublished = record.status != "published" and result is not Outcome.UNCHANGED
        if is_unpublished and re.fullmatch(GENERATED_ID, str(record.id)):
            self.unpublished.append(record)
        if stored is None:
            return True
        self.matched += 1
        if result is Outcome.UPDATED and is_unrelated(record, stored.record):
            self.replacements.append(Replacement(str(record.id), stored.record.title, record.title))
            self.replaces_another |= not may_be_rewritten(record, stored.record)
        return result is Outcome.UPDATED

    def include(self, other: "Changes") -> None:
        self.outcomes += other.outcomes
        self.rejected += other.rejected
        self.matched += other.matched
        self.replacements += other.replacements
        self.replaces_another |= other.replaces_another
        self.unpublished += other.unpublished
        self.seen |= other.seen
        self.batches |= other.batches

    @property
    def needs_leave(self) -> bool:
        """Whether the records seem to come from another site that uses the same ids."""
        count = len(self.replacements)
        are_many = count >= MANY_REPLACEMENTS or (count > 1 and 2 * count >= self.matched)
        return are_many or self.replaces_another


class ImportPlan:
    def __init__(self, waiting: WaitingRecords, source: str | None) -> None:
        self.changes = Changes()
        self.unreadable: list[UnreadableFileError] = []
        self._waiting = waiting
        self._source = source
        self._generated_ids: dict[str, int] = {}

    def add_file(self, batches: Iterable[Batch], on_rejection: Callable[[Rejection], None]) -> None:
        """Plan one file's records: all of them or, if it cannot be read to its end, none."""
        file, generated_ids = Changes(), ChainMap[str, int]({}, self._generated_ids)
        try:
            for batch in batches:
                assign_ids(batch.records, generated_ids)
                for rejection in [*batch.rejections, *self._plan(batch, file)]:
                    file.rejected += 1
                    on_rejection(rejection)
        except UnreadableFileError as error:
            self.unreadable.append(error)
        else:
            self.changes.include(file)
            self._generated_ids |= generated_ids.maps[0]

    def add_withdrawals(self) -> int:
        """After the last file, plan to unpublish the earlier versions of its private recipes."""
        before = len(self.changes.seen)
        for records in batched(withdrawals(self.changes.unpublished[:], self.changes.seen)):
            self._plan(Batch(records, [""] * len(records)), self.changes)
        return len(self.changes.seen) - before

    def _plan(self, batch: Batch, file: Changes) -> list[Rejection]:
        """Add a batch to its file's changes. Returns the records whose id is already taken."""
        for record in batch.records:
            record.source = self._source or record.source or DEFAULT_SOURCE
        _take_former_ids(batch.records)
        first = self._waiting.add(batch.records, batch.places)
        keys = list(map(identity, batch.records))
        stored = recipes_by_identity(keys)
        to_save, conflicts = bytearray(len(keys)), []
        for row, key in enumerate(keys):
            if (earlier := file.seen.get(key, self.changes.seen.get(key))) is None:
                file.seen[key] = first + row
                to_save[row] = file.note(batch.records[row], stored.get(key))
            elif conflict := self._conflict(batch.records[row], first + row, earlier):
                conflicts.append(conflict)
            else:
                file.outcomes[Outcome.UNCHANGED] += 1
        if any(to_save):
            file.batches[first] = bytes(to_save)
        return conflicts

    def _conflict(self, record: Record, number: int, earlier: int) -> Rejection | None:
        content, place = self._waiting.summary(number)
        earlier_content, earlier_place = self._waiting.summary(earlier)
        if content == earlier_content:
            return None
        cause = Message(
            "the id %(id)r is already used, with other content, at %(place)s",
            id=record.id,
            place=earlier_place,
        )
        return Rejection(place, cause)

    @property
    def is_complete(self) -> bool:
        """Whether every record of every file was read."""
        return not self.unreadable and not self.changes.rejected

    def stored_of_sources(self) -> QuerySet[Recipe]:
        return Recipe.objects.filter(source__in={source for source, _ in self.changes.seen})

    def absent_pks(self) -> list[int]:
        """The stored recipes that the files lack, among the sources that they have."""
        seen = self.changes.seen
        rows = self.stored_of_sources().values_list("pk", "source", "site_id").iterator(BATCH_SIZE)
        return sorted(pk for pk, source, site_id in rows if (source, site_id) not in seen)

    def apply(self, by: Import, on_saved: Callable[[int], object]) -> Counter[Outcome]:
        """Save the records, and count what became of them. `on_saved` gets each batch's size."""
        outcomes = Counter({Outcome.UNCHANGED: self.changes.outcomes[Outcome.UNCHANGED]})
        batches = (
            list(compress(self._waiting.batch(first)[0], to_save))
            for first, to_save in self.changes.batches.items()
        )
        for saved in recipes_save_batches(batches=batches, by=by):
            outcomes.update(each.outcome for each in saved)
            on_saved(len(saved))
        return outcomes


def _take_former_ids(records: list[Record]) -> None:
    """A recipe that is now read more fully than when it was stored is still that recipe."""
    formers = [(record, record.former) for record in records if record.former]
    known = recipes_by_identity((str(r.source), str(e.id)) for r, f in formers for e in (r, f))
    for record, former in formers:
        old = known.get((str(record.source), str(former.id)))
        if old and identity(record) not in known:
            added = ((getattr(old.record, n), getattr(record, n)) for n in ("author", "posted_at"))
            if all(not stored or stored == read for stored, read in added):
                record.id = former.id


@contextmanager
def import_plan(*, source: str | None = None) -> Iterator[ImportPlan]:
    """An empty plan. `source` overrides the one that the records of an export name."""
    with waiting_records() as waiting:
        yield ImportPlan(waiting, source)
