"""What a file would change, or did: counts, and a few examples of each."""

from datetime import tzinfo

import msgspec
from django.utils.timezone import localtime

from recipes_site.errors import printable
from recipes_site.recipes import models
from recipes_site.recipes.importing import Replacement
from recipes_site.recipes.notes import Note, note_of
from recipes_site.recipes.readers import Batch, Inventory, Rejection
from recipes_site.recipes.readers.limits import NAME_CHARACTERS
from recipes_site.recipes.record import Record, Status
from recipes_site.recipes.revisions import Outcome, identity, outcome, revised
from recipes_site.recipes.selectors import recipes_by_identity
from recipes_site.uploads.models import Upload

EXAMPLES = 3
REJECTIONS = 100
_CHARACTERS = 100
_SHOWN = {
    "time": "%Y-%m-%d %H:%M %Z",
    "local": "%Y-%m-%d %H:%M",
    "day": "%Y-%m-%d",
    "month": "%Y-%m",
    "year": "%Y",
}


class Example(msgspec.Struct):
    id: str
    title: str
    author: str
    posted_at: str
    ingredients: str
    directions: str
    status: Status = "published"

    @property
    def status_label(self) -> str:
        return str(models.Status(self.status).label)


class Report(msgspec.Struct, omit_defaults=True):
    counts: dict[str, int] = {}  # by Outcome, and "rejected"
    columns: list[str] = []
    samples: dict[str, str] = {}  # by column, until the file is imported
    fields: dict[str, list[str]] = {}  # the columns of each
    skipped: list[str] = []
    doubts: list[str] = []
    statuses: dict[Status, int] = {}
    generated_ids: int = 0
    withdrawn: int = 0
    examples: dict[Outcome, list[Example]] = {}
    rejections: list[Note] = []
    unreadable: Note | None = None
    # Only when the import needs leave to go on.
    replacements: list[Replacement] = []
    n_replacements: int = 0
    undone: dict[str, int] = {}  # an `Undone`

    @property
    def has_changes(self) -> bool:
        return bool(self.counts.get(Outcome.ADDED) or self.counts.get(Outcome.UPDATED))

    def add_inventory(self, inventory: Inventory) -> None:
        samples = {name: text for name, text in inventory.samples.items() if _is_choice(name)}
        self.columns = list(samples)
        self.samples = {name: _shortened(printable(text), 60) for name, text in samples.items()}
        self.fields = {
            field: list(filter(_is_choice, names)) for field, names in inventory.in_order().items()
        }
        self.skipped = list(map(printable, inventory.skipped))
        self.doubts = list(filter(_is_choice, inventory.doubts))
        self.statuses, self.generated_ids = dict(inventory.statuses), inventory.generated_ids

    def add_rejection(self, rejection: Rejection) -> None:
        if len(self.rejections) < REJECTIONS:
            self.rejections.append(note_of(rejection.place, rejection.cause))

    def add_examples(self, batch: Batch, rejected: set[str], zone: tzinfo | None) -> None:
        """From a batch that the plan has given its ids and source."""
        records = [
            r for r, at in zip(batch.records, batch.places, strict=True) if at not in rejected
        ]
        stored = recipes_by_identity(map(identity, records))
        for record in records:
            old = stored.get(identity(record))
            examples = self.examples.setdefault(outcome(record, old), [])
            if len(examples) < EXAMPLES:
                examples.append(_example(revised(record, old), zone))


def report_of(upload: Upload) -> Report:
    return msgspec.convert(upload.report, Report)


def _example(record: Record, zone: tzinfo | None) -> Example:
    posted = record.posted_at and localtime(record.posted_at, zone)
    texts = {
        "id": str(record.id),
        "title": record.title,
        "author": record.author,
        "posted_at": f"{posted:{_SHOWN[record.posted_precision]}}" if posted else "",
        "ingredients": " · ".join(record.ingredients),
        "directions": " · ".join(record.directions),
    }
    shown = {name: _shortened(text, _CHARACTERS) for name, text in texts.items()}
    return Example(**shown, status=record.status)


def _shortened(text: str, length: int) -> str:
    return text[:length] + "…" * (len(text) > length)


def _is_choice(name: str) -> bool:
    return name.isprintable() and len(name) <= NAME_CHARACTERS
