"""The recipes as a run read them. Later stages see only this, whatever is written meanwhile."""

import threading
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
import numpy as np
from django.utils.translation import gettext_noop
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from recipes_site.detection.keys import candidate_keys
from recipes_site.detection.posts import Posts, posts_of
from recipes_site.detection.profiles import Profiles, build_profiles
from recipes_site.errors import UserError
from recipes_site.recipes.services import recipes_reanalyze
from recipes_site.runs import blobs
from recipes_site.runs.models import Run
from recipes_site.runs.results import run_concepts, run_statistics
from recipes_site.runs.selectors import published_recipes

BLOCKS = blobs.WORK + "recipes"
DICTIONARY_CHANGED = gettext_noop("The dictionary changed while the recipes were being analysed.")

# A worker lets go of a run's profiles after this long without one of its shards.
_IDLE_SECONDS = 60

_FIELDS = ("pk", "content_hash", "source", "author", "content_at", "analysis__packed")


class _Block(NamedTuple):
    """Arrays as bytes, so that loading a snapshot takes no Python step for each recipe."""

    pks: memoryview
    hashes: memoryview
    times: memoryview
    names: list[tuple[str, str]]  # the distinct (source, author)
    authors: memoryview  # positions in `names`
    analysis: list[tuple[memoryview, memoryview]]  # each field's offsets and values


class Snapshot(NamedTuple):
    pks: NDArray[np.int64]
    hashes: NDArray[np.bytes_]
    posts: Posts
    analysis: Analysis


class Corpus(NamedTuple):
    """What finding and verifying pairs needs. Any recipe may meet any other, so it is whole."""

    posts: Posts
    profiles: Profiles
    keys: NDArray[np.int64]


def read_block(run: Run, pks: NDArray[np.int64]) -> bytes:
    """Those of the recipes that are still published, with stale analyses redone first."""
    block = []
    for recipes in published_recipes(pks):
        rows = recipes.values_list("analysis__dictionary_version", *_FIELDS)
        if stale := [row[1] for row in rows if row[0] != run.dictionary_version]:
            recipes_reanalyze(pks=stale)
            rows = rows.all()
            if any(row[0] != run.dictionary_version for row in rows):
                raise UserError(DICTIONARY_CHANGED)
        block += [row[1:] for row in rows]
    return msgspec.msgpack.encode(_block_of(block))


def _block_of(rows: list[tuple[Any, ...]]) -> _Block:
    names: dict[tuple[str, str], int] = {}
    authors = [names.setdefault(row[2:4], len(names)) for row in rows]
    analysis = Analysis.unpack([row[5] for row in rows])
    return _Block(
        pks=_bytes(np.array([row[0] for row in rows], np.int64)),
        hashes=_bytes(np.array([row[1] for row in rows], "S32")),
        times=_bytes(posts_of(row[2:5] for row in rows).times),
        names=list(names),
        authors=_bytes(np.array(authors, np.int32)),
        analysis=[(_bytes(field.offsets), _bytes(field.values)) for field in analysis],
    )


def _bytes(array: NDArray[Any]) -> memoryview:
    return array.view(np.uint8).data


def load_snapshot(run: Run) -> Snapshot:
    blocks = [msgspec.msgpack.decode(data, type=_Block) for data in blobs.read_all(run, BLOCKS)]
    numbers = posts_of((*name, None) for block in blocks for name in block.names).authors
    starts = offsets_of([len(block.names) for block in blocks])
    authors = [
        numbers[start:][np.frombuffer(block.authors, np.int32)]
        for block, start in zip(blocks, starts[:-1], strict=True)
    ]
    times = np.concatenate([np.frombuffer(block.times, np.float64) for block in blocks])
    return Snapshot(
        np.concatenate([np.frombuffer(block.pks, np.int64) for block in blocks]),
        np.concatenate([np.frombuffer(block.hashes, "S32") for block in blocks]),
        Posts(np.concatenate(authors), times),
        Analysis.concatenate(list(map(_analysis_of, blocks))),
    )


def _analysis_of(block: _Block) -> Analysis:
    fields = (
        Ragged(np.frombuffer(offsets, np.int64), np.frombuffer(values, empty.values.dtype))
        for (offsets, values), empty in zip(block.analysis, Analysis.unpack([]), strict=True)
    )
    return Analysis(*fields)


class _HeldCorpus:
    """Spares a worker from building the same profiles again for each of a run's shards."""

    def __init__(self) -> None:
        self._held: dict[UUID, Corpus] = {}
        self._timer: threading.Timer | None = None

    def get(self, run: Run) -> Corpus:
        if corpus := self._held.get(run.token):
            return self._hold(run, corpus)
        self.release()
        snapshot, dictionary = load_snapshot(run), Dictionary(run_concepts(run))
        profiles = build_profiles(snapshot.analysis, dictionary, run_statistics(run))
        return self.put(run, snapshot.posts, profiles)

    def put(self, run: Run, posts: Posts, profiles: Profiles) -> Corpus:
        keys = candidate_keys(profiles.portions, profiles.minhashes)
        return self._hold(run, Corpus(posts, profiles, keys))

    def release(self) -> None:
        self._held = {}

    def _hold(self, run: Run, corpus: Corpus) -> Corpus:
        if self._timer:
            self._timer.cancel()
        self._held = {run.token: corpus}
        self._timer = threading.Timer(_IDLE_SECONDS, self.release)
        self._timer.daemon = True
        self._timer.start()
        return corpus


held_corpus = _HeldCorpus()
