"""All that can be worked out about a batch before it is written. Nothing here uses the database."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from food_db.analysis import Analysis
from food_db.analyzer import analyze_and_read
from food_db.dictionary import Dictionary
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.record import Record
from recipes_site.recipes.revisions import Identity, Stored, content_hash, identity, revised
from recipes_site.recipes.signals import recipes_analysed

# Batches that are prepared while another is written.
_AHEAD = 2


class Analysed(NamedTuple):
    """Named like the arguments of `recipes_saved`."""

    records: list[Record]
    analysis: Analysis
    dictionary: Dictionary
    prepared: dict[Callable[..., Any], Any]


class Basis(NamedTuple):
    """Records to save, and the state of the database that they meet."""

    records: list[Record]
    stored: dict[Identity, Stored]
    dictionary: Dictionary


class Revision(NamedTuple):
    """A batch that is ready to be written, if the database still holds its basis."""

    basis: Basis
    analysed: Analysed  # the new and the updated records, whole
    before: list[Stored | None]
    hashes: list[str]
    packed: list[bytes]


def analysed(records: list[Record], dictionary: Dictionary) -> Analysed:
    analysis, reading = analyze_and_read(records, dictionary)
    arguments = {"records": records, "analysis": analysis, "dictionary": dictionary}
    prepared = dict(recipes_analysed.send(Recipe, reading=reading, **arguments)) if records else {}
    return Analysed(records, analysis, dictionary, prepared)


def prepare(basis: Basis) -> Revision:
    records, before = [], []
    for record in basis.records:
        old = basis.stored.get(identity(record))
        whole = revised(record, old)
        if old is None or whole != old.record:
            records.append(whole)
            before.append(old)
    batch = analysed(records, basis.dictionary)
    return Revision(basis, batch, before, list(map(content_hash, records)), batch.analysis.pack())


def prepare_ahead(bases: Iterable[Basis]) -> Iterator[Revision]:
    """`map(prepare, bases)`, on another thread. `bases` is read on the caller's."""
    with ThreadPoolExecutor(1) as pool:
        waiting = deque[Future[Revision]]()
        for basis in bases:
            waiting.append(pool.submit(prepare, basis))
            if len(waiting) > _AHEAD:
                yield waiting.popleft().result()
        yield from map(Future.result, waiting)
