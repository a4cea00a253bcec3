"""Importing files: first plan what they would change, then apply the plan.

Planning writes nothing to the database, so a file that turns out to be cut short, or to belong to
another site, costs nothing. The records to save wait in a temporary file. Applying takes a short
transaction for each batch, so the site stays usable and an interrupted import can be run again.
"""

import errno
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import starmap
from tempfile import TemporaryFile, gettempdir
from typing import IO, NamedTuple

import msgspec

from recipes_site.db import BATCH_SIZE
from recipes_site.errors import UserError
from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe
from recipes_site.recipes.readers import Batch, Rejection, UnreadableFileError
from recipes_site.recipes.record import Record, assign_ids
from recipes_site.recipes.revisions import (
    Identity,
    Outcome,
    field_values,
    identity,
    is_unrelated,
    outcome,
)
from recipes_site.recipes.selectors import recipes_by_identity
from recipes_site.recipes.services import recipes_save_batches

# This many unrelated replacements stop an import, however many of its other records are sound.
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
    # For each recipe, a hash of its record and the place where that was read.
    seen: dict[Identity, tuple[int, str]] = field(default_factory=dict)
    # Where each batch of records to save lies in the temporary file: (offset, size).
    batches: list[tuple[int, int]] = field(default_factory=list)

    def include(self, other: "Changes") -> None:
        self.outcomes += other.outcomes
        self.rejected += other.rejected
        self.matched += other.matched
        self.replacements += other.replacements
        self.seen |= other.seen
        self.batches += other.batches

    @property
    def replaces_many(self) -> bool:
        """One rewritten recipe is an edit. Many mean that another site uses the same ids."""
        count = len(self.replacements)
        return count >= MANY_REPLACEMENTS or (count > 1 and 2 * count >= self.matched)


class ImportPlan:
    def __init__(self, spool: IO[bytes], source: str | None) -> None:
        self.changes = Changes()
        self.unreadable: list[UnreadableFileError] = []
        self._spool = spool
        self._source = source
        self._generated_ids = Counter[str]()

    def add_file(self, batches: Iterable[Batch], on_rejection: Callable[[Rejection], None]) -> None:
        """Plan one file's records: all of them or, if it cannot be read to its end, none."""
        file, generated_ids = Changes(), self._generated_ids.copy()
        try:
            for batch in batches:
                assign_ids(batch.records, generated_ids)
                records, conflicts = self._first_of_each_id(batch, file)
                self._plan(records, file)
                for rejection in [*batch.rejections, *conflicts]:
                    file.rejected += 1
                    on_rejection(rejection)
        except UnreadableFileError as error:
            self.unreadable.append(error)
        else:
            self.changes.include(file)
            self._generated_ids = generated_ids

    def _first_of_each_id(
        self, batch: Batch, file: Changes
    ) -> tuple[list[Record], list[Rejection]]:
        records, conflicts = [], []
        for record, place in zip(batch.records, batch.places, strict=True):
            record.source = self._source or record.source or DEFAULT_SOURCE
            key, digest = identity(record), hash(msgspec.msgpack.encode(field_values(record)))
            earlier = file.seen.get(key) or self.changes.seen.get(key)
            if earlier is None:
                file.seen[key] = digest, place
                records.append(record)
            elif earlier[0] == digest:
                file.outcomes[Outcome.UNCHANGED] += 1
            else:
                cause = f"the id {record.id!r} is already used, with other content, at {earlier[1]}"
                conflicts.append(Rejection(place, cause))
        return records, conflicts

    def _plan(self, records: list[Record], file: Changes) -> None:
        stored = recipes_by_identity(map(identity, records))
        file.matched += len(stored)
        to_save = []
        for record in records:
            old = stored.get(identity(record))
            result = outcome(record, old)
            file.outcomes[result] += 1
            if result is Outcome.UNCHANGED:
                continue
            to_save.append(record)
            if old and is_unrelated(record, old.record):
                file.replacements.append(
                    Replacement(str(record.id), old.record.title, record.title)
                )
        if to_save:
            offset = self._spool.tell()
            file.batches.append((offset, self._spool.write(msgspec.msgpack.encode(to_save))))

    @property
    def is_complete(self) -> bool:
        """Whether every record of every file was read."""
        return not self.unreadable and not self.changes.rejected

    def absent_pks(self) -> list[int]:
        """The stored recipes that the files lack, among the sources that they have."""
        seen = self.changes.seen
        recipes = Recipe.objects.filter(source__in={source for source, _ in seen})
        rows = recipes.values_list("pk", "source", "site_id").iterator(BATCH_SIZE)
        return sorted(pk for pk, source, site_id in rows if (source, site_id) not in seen)

    def apply(self, on_saved: Callable[[int], object]) -> Counter[Outcome]:
        """Save the records, and count what became of them. `on_saved` gets each batch's size."""
        outcomes = Counter({Outcome.UNCHANGED: self.changes.outcomes[Outcome.UNCHANGED]})
        for saved in recipes_save_batches(batches=starmap(self._spooled, self.changes.batches)):
            outcomes.update(each.outcome for each in saved)
            on_saved(len(saved))
        return outcomes

    def _spooled(self, offset: int, size: int) -> list[Record]:
        self._spool.seek(offset)
        return msgspec.msgpack.decode(self._spool.read(size), type=list[Record])


@contextmanager
def import_plan(*, source: str | None = None) -> Iterator[ImportPlan]:
    """An empty plan. `source` overrides the one that the records of an export name."""
    try:
        with TemporaryFile() as spool:
            yield ImportPlan(spool, source)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise UserError(
            f"cannot write a temporary file in {gettempdir()}: {error.strerror}. "
            "Make room there, or set TMPDIR to another folder."
        ) from error
