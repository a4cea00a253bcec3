"""What a file would change, or did: counts, and a few examples of each."""

import msgspec

from recipes_site.recipes.importing import Replacement
from recipes_site.recipes.notes import Note, note_of
from recipes_site.recipes.readers import Batch, Rejection
from recipes_site.recipes.record import Record
from recipes_site.recipes.revisions import Outcome, identity, outcome
from recipes_site.recipes.selectors import recipes_by_identity
from recipes_site.uploads.models import Upload

EXAMPLES = 3
REJECTIONS = 100
_CHARACTERS = 100


class Example(msgspec.Struct):
    id: str
    title: str
    author: str
    posted_at: str
    ingredients: str
    directions: str


class Report(msgspec.Struct, omit_defaults=True):
    counts: dict[str, int] = {}  # by Outcome, and "rejected"
    columns: list[str] = []
    examples: dict[Outcome, list[Example]] = {}
    rejections: list[Note] = []
    unreadable: Note | None = None
    # Only when there are so many that the import needs leave to go on.
    replacements: list[Replacement] = []
    n_replacements: int = 0

    @property
    def has_changes(self) -> bool:
        return bool(self.counts.get(Outcome.ADDED) or self.counts.get(Outcome.UPDATED))

    def add_rejection(self, rejection: Rejection) -> None:
        if len(self.rejections) < REJECTIONS:
            self.rejections.append(note_of(rejection.place, rejection.cause))

    def add_examples(self, batch: Batch, rejected: set[str]) -> None:
        """From a batch that the plan has given its ids and source."""
        records = [
            r for r, at in zip(batch.records, batch.places, strict=True) if at not in rejected
        ]
        stored = recipes_by_identity(map(identity, records))
        for record in records:
            examples = self.examples.setdefault(outcome(record, stored.get(identity(record))), [])
            if len(examples) < EXAMPLES:
                examples.append(_example(record))


def report_of(upload: Upload) -> Report:
    return msgspec.convert(upload.report, Report)


def _example(record: Record) -> Example:
    texts = (
        str(record.id),
        record.title,
        record.author,
        f"{record.posted_at:%Y-%m-%d %H:%M} UTC" if record.posted_at else "",
        " · ".join(record.ingredients),
        " · ".join(record.directions),
    )
    return Example(*(text[:_CHARACTERS] + "…" * (len(text) > _CHARACTERS) for text in texts))
