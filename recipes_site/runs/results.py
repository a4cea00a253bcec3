"""What a finished run keeps: flat arrays with a row for each recipe that it read.

Results never change, so each process caches those of the last runs that it was asked about.
"""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, wraps
from typing import NamedTuple, TypeVar
from uuid import UUID

import msgspec
import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.concepts import Concept
from food_db.dictionary import Dictionary
from recipes_site.detection.context.surroundings import members_of
from recipes_site.detection.findings import LINK, Flag, Kind, Suspicion
from recipes_site.detection.flags.flagging import equipment_flags, thin_flags
from recipes_site.detection.flags.thin import Thin
from recipes_site.detection.profiles.statistics import Statistics
from recipes_site.runs import blobs
from recipes_site.runs.models import Run

T = TypeVar("T")

CONCEPTS, STATISTICS, RECIPES, LINKS, LAYOUT = (
    blobs.RESULT + name for name in ("concepts", "statistics", "recipes", "links", "layout")
)


class RunFindings(NamedTuple):
    """What a run proposes. Its terms are positions in `run_concepts`."""

    pks: NDArray[np.int64]  # ascending; the other fields know a recipe by its row here
    hashes: NDArray[np.bytes_]  # each recipe's content hash, as the run read it
    links: NDArray[np.void]  # LINK
    flags: list[Flag]
    equipment: Ragged

    @property
    def thin(self) -> NDArray[np.uint8]:
        """One Thin for each recipe."""
        thin = np.zeros(len(self.pks), np.uint8)
        for flag in self.flags:
            if flag.kind == Kind.THIN:
                thin[flag.row] = Thin[flag.reason]
        return thin


class Layout(NamedTuple):
    """Where a run placed each recipe. Its terms are positions in `run_concepts`, or NO_TERM."""

    pks: NDArray[np.int64]
    dishes: NDArray[np.int32]
    clusters: NDArray[np.int32]
    # One entry for each close cluster.
    cluster_groups: NDArray[np.int32]
    cluster_sizes: NDArray[np.int64]
    cluster_terms: NDArray[np.int32]  # shape (clusters, terms): the heaviest by S-RF-IIF first
    # Shape (groups, 2): the dish and the method that most titles of a dish group name.
    group_terms: NDArray[np.int32]


def _cached(load: Callable[[Run], T]) -> Callable[[Run], T]:
    @lru_cache(maxsize=2)
    def by_token(token: UUID, run: Run) -> T:
        return load(run)

    # Otherwise each request that arrives during the loading loads a copy of its own.
    loading = threading.Lock()

    @wraps(load)
    def cached(run: Run) -> T:
        with loading:
            return by_token(run.token, run)

    return cached


@_cached
def run_findings(run: Run) -> RunFindings:
    stored = blobs.read_arrays(run, RECIPES) | blobs.read_arrays(run, LINKS)
    equipment = Ragged(stored["equipment_offsets"], stored["equipment"])
    if "flags" in stored:
        links, flags = stored["links"], unpack_flags(stored["flags"])
    else:  # Version 0.1 weighed no context, and stored only thin reasons and tags.
        links = np.array([(*link, Suspicion.ALIKE) for link in stored["links"].tolist()], LINK)
        flags = thin_flags(stored["thin"])
        if run.options.equipment_cases:
            flags += equipment_flags(equipment, run_dictionary(run))
    return RunFindings(stored["pks"], stored["hashes"], links, flags, equipment)


def pack_flags(flags: list[Flag]) -> NDArray[np.uint8]:
    return np.frombuffer(msgspec.msgpack.encode(flags), np.uint8)


def unpack_flags(packed: NDArray[np.uint8]) -> list[Flag]:
    return msgspec.msgpack.decode(packed.data, type=list[Flag])


@_cached
def run_layout(run: Run) -> Layout:
    return Layout(**blobs.read_arrays(run, LAYOUT))


@_cached
def run_cluster_members(run: Run) -> Ragged:
    """The rows of each close cluster."""
    return members_of(run_layout(run).clusters)


@_cached
def run_statistics(run: Run) -> Statistics:
    return Statistics.from_bytes(blobs.read(run, STATISTICS))


@_cached
def run_concepts(run: Run) -> list[Concept]:
    """The dictionary as the run found it, without spellings, so that results outlive its edits."""
    return msgspec.msgpack.decode(blobs.read(run, CONCEPTS), type=list[Concept])


@_cached
def run_dictionary(run: Run) -> Dictionary:
    return Dictionary(run_concepts(run))


def pack_concepts(dictionary: Dictionary) -> bytes:
    return msgspec.msgpack.encode([replace(each, spellings=()) for each in dictionary.concepts])
