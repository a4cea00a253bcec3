"""Records, from any source, into one analysed collection."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from food_db.analysis import Analysis
from food_db.analyzer import analyze
from food_db.dictionary import Dictionary
from recipes_site.detection.posts import Posts
from recipes_site.recipes.readers import Batch, Rejection
from recipes_site.recipes.record import Record, assign_ids
from recipes_site.scanning.cards import Cards

_RENAMED = "recipes whose id was already taken, named by id and place"


@dataclass(frozen=True)
class Collection:
    records: Cards
    ids: list[str]
    analysis: Analysis
    posts: Posts
    rejections: list[Rejection]
    notes: Counter[str]  # how many records were left out or renamed, by what became of them


def collect(
    batches: Iterable[Batch], dictionary: Dictionary, kept: list[Record] | None = None
) -> Collection:
    """The published recipes of `batches`. Their whole records are added to `kept`."""
    cards, notes, seen, rejections = Cards(), Counter[str](), Counter[str](), list[Rejection]()

    def added() -> Iterator[Record]:
        for batch in batches:
            assign_ids(batch.records, seen)
            rejections.extend(batch.rejections)
            for record, place in zip(batch.records, batch.places, strict=True):
                if note := _add(cards, record, place):
                    notes[note] += 1
                if note in (None, _RENAMED):
                    if kept is not None:
                        kept.append(record)
                    yield record

    analysis = analyze(added(), dictionary)
    return Collection(cards, list(cards.rows), analysis, cards.posts(), rejections, notes)


def _add(cards: Cards, record: Record, place: str) -> str | None:
    """Add the record under its id, or say what became of it instead."""
    if record.status != "published":
        return "drafts and private recipes, left out"
    name = record.id or ""
    if name not in cards.rows:
        cards.add(name, record)
        return None
    renamed = f"{name} ({place})"
    if cards.holds(name, record) or renamed in cards.rows:
        return "records that repeat an earlier one, id and all, read once"
    cards.add(renamed, record)
    return _RENAMED
