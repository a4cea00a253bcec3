"""What is known around the matches. A scan and a run know the whole site, and a check a part."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.centres import members_by_label
from clustering.hashing import mix
from clustering.jit import kernel
from clustering.ragged import Ragged, offsets_of, row
from recipes_site.detection.posts import NO_AUTHOR, Posts

DAY = 86_400
# An account is new for this many seconds after its first post.
NEW_FOR = 14 * DAY
# With more posts than this and none older, a collection is an extract, where all accounts look new.
FEW_POSTS = 100
_LEVELS_PER_NAT = 8


class Surroundings(NamedTuple):
    """Up to `clusters`, each field has an entry for each recipe."""

    posts: Posts
    portions: Ragged  # PORTION, weighed
    sketches: NDArray[np.int64]
    steps: NDArray[np.int64]  # `step_bits`
    disguise: NDArray[np.int32]  # disguised words
    by_new_account: NDArray[np.bool_]
    clusters: NDArray[np.int32]  # its row in `cluster_members`
    # Each row holds consecutive posts of one author: the undated in import order, then by time.
    timelines: Ragged
    cluster_members: Ragged  # in import order


def site_surroundings(
    posts: Posts,
    portions: Ragged,
    sketches: NDArray[np.int64],
    flows: Ragged,
    disguise: NDArray[np.int32],
    clusters: NDArray[np.int32],
) -> Surroundings:
    new, members = _by_new_accounts(posts), members_of(clusters)
    return Surroundings(
        posts,
        portions,
        sketches,
        step_bits(flows),
        disguise,
        new,
        clusters,
        _timelines(posts),
        members,
    )


def members_of(clusters: NDArray[np.int32]) -> Ragged:
    members, offsets = members_by_label(clusters, int(clusters.max(initial=-1)) + 1)
    return Ragged(offsets.astype(np.int64), members)


@kernel
def step_bits(flows: Ragged) -> NDArray[np.int64]:
    """For each recipe, a hashed set of the times and temperatures in its steps."""
    bits = np.zeros(len(flows.offsets) - 1, np.int64)
    for recipe in range(len(bits)):
        for event in row(flows, recipe):
            if event["term"] < 0:
                level = round(np.log1p(event["value"]) * _LEVELS_PER_NAT)
                bits[recipe] |= 1 << (mix(event["term"], level) & 63)
    return bits


def _timelines(posts: Posts) -> Ragged:
    rows = np.flatnonzero(posts.authors != NO_AUTHOR)
    rows = rows[np.lexsort((np.nan_to_num(posts.times[rows], nan=-np.inf), posts.authors[rows]))]
    return Ragged(offsets_of(np.bincount(posts.authors[rows])), rows.astype(np.int32))


def _by_new_accounts(posts: Posts) -> NDArray[np.bool_]:
    """An account with an undated post may be of any age."""
    first = np.full(posts.authors.max(initial=0) + 1, np.inf)
    np.minimum.at(first, posts.authors, np.nan_to_num(posts.times, nan=-np.inf))
    is_new = (posts.authors != NO_AUTHOR) & (posts.times - first[posts.authors] <= NEW_FOR)
    return is_new & ((posts.times - first.min() > NEW_FOR) | (len(is_new) <= FEW_POSTS))
