"""The modes and their parameters, from which both the command's options and the form are made."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from clustering.similarity import METRICS
from food_db.edits.edit import gettext_noop

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Parameter:
    kind: type
    label: str
    least: float = 1
    most: float = 1_000_000
    choices: tuple[str, ...] = ()


PARAMETERS = {
    "n_clusters": Parameter(int, gettext_noop("Number of clusters")),
    "min_gain": Parameter(
        float,
        gettext_noop("Least gain of a split (1.5 unless a number of clusters is given)"),
        least=0,
    ),
    "refine": Parameter(bool, gettext_noop("Let documents change clusters after a split")),
    "tree": Parameter(bool, gettext_noop("Nest the clusters as they were split")),
    "threshold": Parameter(float, gettext_noop("Least similarity"), 0.001, 1),
    "merge_threshold": Parameter(
        float, gettext_noop("Least similarity in a second pass"), 0.001, 1
    ),
    "metric": Parameter(str, gettext_noop("Measure"), choices=METRICS),
    "k_pos": Parameter(int, gettext_noop("Links that a document looks for"), most=100),
    "k_max": Parameter(int, gettext_noop("Most comparisons for a document"), most=100_000),
    "min_shared": Parameter(int, gettext_noop("Fewest terms that a link shares")),
    "max_topics": Parameter(int, gettext_noop("Most topics"), most=100),
    "knowledge": Parameter(bool, gettext_noop("Use the knowledge bases that are built")),
    "max_size": Parameter(
        int, gettext_noop("Largest partition (50 unless a number of clusters is given)")
    ),
    "similarity": Parameter(
        str, gettext_noop("Similarity"), choices=("cosine", "soft", "combined")
    ),
    "terms": Parameter(
        str, gettext_noop("Related terms for soft cosine"), choices=("cooccurrence", "dictionary")
    ),
    "direction": Parameter(
        str,
        gettext_noop("Direction (vertical divides the terms)"),
        choices=("horizontal", "vertical"),
    ),
    "seed": Parameter(int, gettext_noop("Random seed"), least=0, most=2**31 - 1),
}

MODE_HELP = {
    "bisection": gettext_noop("Halves clusters for as long as that makes them tighter."),
    "ccc": gettext_noop("Links similar documents, and takes the connected ones as clusters."),
    "streaming": gettext_noop("Lets each document join the nearest cluster, or open a new one."),
    "snippet": gettext_noop("Finds overlapping topics, and names them by phrases."),
    "partition": gettext_noop(
        "Divides the documents into a tree, and routes the query to one part."
    ),
}

# Each mode's parameters and their defaults. None leaves the choice to the mode.
MODES: dict[str, Values] = {
    "bisection": {"n_clusters": None, "min_gain": None, "refine": True, "tree": False, "seed": 0},
    "ccc": {
        "threshold": 0.5,
        "metric": "dice",
        "k_pos": 1,
        "k_max": 2000,
        "min_shared": 1,
        "seed": 0,
    },
    "streaming": {"threshold": 0.25, "merge_threshold": None, "metric": "dice", "seed": 0},
    "snippet": {"max_topics": 15, "knowledge": True},
    "partition": {
        "n_clusters": None,
        "max_size": None,
        "similarity": "cosine",
        "terms": "cooccurrence",
        "direction": "horizontal",
        "refine": True,
        "tree": True,
        "seed": 0,
    },
}


def conflict(values: Values) -> str | None:
    """Why these values cannot go together."""
    if values.get("terms") != "dictionary":
        return None
    if values["similarity"] == "cosine":
        return gettext_noop("The dictionary's related terms need the similarity soft or combined.")
    if values["direction"] == "vertical":
        return gettext_noop("The dictionary's related terms need the horizontal direction.")
    return None
