"""What a site or a run may choose about detection."""

from dataclasses import dataclass, field
from enum import StrEnum

from clustering.two_stage import CLUSTER_MIN_GAIN
from recipes_site.detection.verifying.verifier import Verifier, shipped_verifier

SPECIAL_EQUIPMENT = "special equipment"


class Sensitivity(StrEnum):
    STRICT = "strict"
    BALANCED = "balanced"
    BROAD = "broad"

    @property
    def threshold(self) -> float:
        """The lowest score that makes a case."""
        return {"strict": 0.8, "balanced": 0.4, "broad": 0.2}[self]


class SecondStage(StrEnum):
    """The mode that divides dish groups into close clusters."""

    BISECTION = "bisection"
    CCC = "ccc"
    STREAMING = "streaming"
    PARTITION = "partition"


@dataclass(frozen=True, kw_only=True)
class Options:
    sensitivity: Sensitivity = Sensitivity.BALANCED
    verifier: Verifier = field(default_factory=shipped_verifier)
    # S-RF-IIF's weights for an ingredient in the title and elsewhere.
    alpha: float = 1.0
    beta: float = 0.5
    # A fixed number of dish groups; by default it follows from the gain of a split.
    n_groups: int | None = None
    second_stage: SecondStage = SecondStage.BISECTION
    # Bisection: what a split of a close cluster must gain. More gives larger clusters.
    min_gain: float = CLUSTER_MIN_GAIN
    # CCC and streaming: the cosine at which a recipe joins another, or a cluster.
    min_similarity: float = 0.5
    # Partition: the most recipes in a close cluster, unless they are identical.
    max_size: int = 20
    # English names of the equipment that gets a tag, narrower concepts included.
    equipment: tuple[str, ...] = (SPECIAL_EQUIPMENT,)
    # Whether such a tag also makes a case.
    equipment_cases: bool = False
