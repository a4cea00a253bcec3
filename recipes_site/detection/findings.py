"""What detection finds: links between two recipes, and flags on one. Cases are built from these.

Whatever needs context (the close cluster, the author's other posts, the times) is weighed before a
finding is made, so a case follows from its own findings and posts alone.
"""

from enum import IntEnum, StrEnum
from typing import NamedTuple

import numpy as np

# `first` and `second` are rows, the smaller first. The score runs from 0 to 1.
LINK = np.dtype(
    [("first", "i4"), ("second", "i4"), ("score", "f4"), ("is_copy", "?"), ("suspicion", "u1")]
)


class Relation(StrEnum):
    COPY = "copy"  # the same recipe, however it is worded or scaled
    TWEAK = "tweak"  # derived from it, with an ingredient or two changed


class Suspicion(IntEnum):
    """Why the later recipe of a link is proposed for hiding. The numbers are stored."""

    NONE = 0  # they are lookalikes
    ALIKE = 1  # the link was not weighed against any context
    FORMULA = 2  # they agree on what is rare in their dish
    ADAPTED = 3  # the wording was taken, perhaps with changes, and no order is proven
    WORDING = 4  # the wording was taken
    REVISED = 5  # one author posted both, and the title or list may differ
    REPOST = 6  # one author posted it twice


TAKEN = (Suspicion.ADAPTED, Suspicion.WORDING)


class Kind(StrEnum):
    REPOST = "repost"  # an author's own recipe again
    COPY = "copy"  # another author's recipe
    SERIES = "series"  # one author's template, with an ingredient changed each time
    UNATTRIBUTED = "unattributed"  # a copy whose authors are unknown
    FARM = "farm"  # one author's run of trivial variations
    RING = "ring"  # one recipe from several new accounts within days
    SERIAL = "serial"  # an account whose posts keep following other people's
    PROMOTION = "promotion"  # it solicits, or is no recipe
    THIN = "thin"  # no real preparation
    EQUIPMENT = "equipment"  # needs equipment that the site does not accept


# Flags of these kinds gather into one case: a ring's by the recipes that they follow, and the
# others by author. Any other flag is a case of its own.
CAMPAIGNS = (Kind.FARM, Kind.RING, Kind.SERIAL)


class Flag(NamedTuple):
    """Proposes a recipe for hiding. A recipe has one flag of a kind at most."""

    row: int
    kind: Kind
    # The facts that `explaining.describe_flag` puts into words. They are stored as they are.
    reason: str = ""
    # In a campaign, the recipe that it follows, and how closely. None for the post that began it.
    original: int | None = None
    score: float = 1.0
    is_copy: bool = False
