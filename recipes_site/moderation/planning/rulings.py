"""What the decisions in force say of a set of recipes as they now are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from datetime import datetime
from typing import NamedTuple

from recipes_site.moderation.choices import Role

# A decision and one case of it.
CaseDecision = tuple[int, int | None]


class Facts(NamedTuple):
    """Of a published recipe."""

    source: str
    author: str
    content_at: datetime | None
    posted_at: datetime | None
    posted_precision: str
    content_hash: str
    hidden: bool
    title: str


class RulingRow(NamedTuple):
    """A ruling in force."""

    decision: int
    case: int | None
    recipe: int
    role: str
    content_hash: str
    kind: str


class Rulings:
    """A dismissal or a choice of keeper lapses when the content changes. Hiding never does."""

    def __init__(
        self, rulings: Iterable[RulingRow], facts: Mapping[int, Facts], exempt: Set[tuple[str, str]]
    ) -> None:
        """`rulings` are oldest first. `exempt` holds (source, author)."""
        self._facts, self._exempt = facts, exempt
        self.verdicts: dict[int, RulingRow] = {}  # the last hiding or clearing of each recipe
        self.chosen: dict[int, int] = {}  # keepers, with the decision that chose each
        self.unfolded: set[int] = set()
        self.cleared_in: set[tuple[int | None, int]] = set()  # (case, recipe)
        self.cleared_as: set[tuple[str, int]] = set()  # (kind, recipe)
        self._cleared: dict[CaseDecision, set[int]] = defaultdict(set)
        self._named: dict[CaseDecision, set[int]] = defaultdict(set)
        self._edited_since: set[tuple[CaseDecision, int]] = set()
        for ruling in rulings:
            if ruling.recipe in facts:
                self._note(ruling)
        self._dismissals: dict[int, list[CaseDecision]] = defaultdict(list)
        for dismissal in self._cleared:
            for recipe in self._named[dismissal]:
                self._dismissals[recipe].append(dismissal)

    def _note(self, ruling: RulingRow) -> None:
        decision, case, recipe, role, content_hash, kind = ruling
        if role in (Role.HIDDEN, Role.CLEARED):
            self.verdicts[recipe] = ruling
        if role == Role.UNFOLDED:
            self.unfolded.add(recipe)
        elif content_hash != self._facts[recipe].content_hash:
            self._edited_since.add(((decision, case), recipe))
        elif role == Role.KEEPER:
            self.chosen[recipe] = decision
        elif role != Role.HIDDEN:
            self._named[decision, case].add(recipe)
            if role == Role.CLEARED:
                self._cleared[decision, case].add(recipe)
                self.cleared_in.add((case, recipe))
                self.cleared_as.add((kind, recipe))

    def dismissals(self) -> Iterator[tuple[set[int], set[int]]]:
        """Oldest first: the recipes cleared, and all that their case then had."""
        return ((cleared, self._named[dismissal]) for dismissal, cleared in self._cleared.items())

    def dismissed_with(self, recipe: int, others: Iterable[int]) -> set[int]:
        """Those of `others` that make a dismissed pair with `recipe`."""
        if recipe not in self._dismissals:
            return set()
        rivals = [
            self._named[dismissal]
            if recipe in self._cleared[dismissal]
            else self._cleared[dismissal]
            for dismissal in self._dismissals[recipe]
        ]
        return {other for other in others if any(other in named for named in rivals)}

    def without_dismissed_pairs(self, recipes: Sequence[int]) -> list[int]:
        """`recipes`, less each that makes a dismissed pair with one kept before it."""
        kept: list[int] = []
        met: dict[
            CaseDecision, bool
        ] = {}  # whether the kept recipe of a dismissal was a cleared one
        for recipe in recipes:
            mine = {s: recipe in self._cleared[s] for s in self._dismissals.get(recipe, ())}
            if not any(s in met and (cleared or met[s]) for s, cleared in mine.items()):
                kept.append(recipe)
                met |= mine
        return kept

    def edited_since_verdict(self, recipe: int, keeper: int) -> bool:
        """Whether the recipe, or the keeper that it was judged against, has changed since."""
        ruling = self.verdicts.get(recipe)
        return ruling is not None and any(
            ((ruling.decision, ruling.case), pk) in self._edited_since for pk in (recipe, keeper)
        )

    def is_exempt(self, recipe: int) -> bool:
        return self._facts[recipe][:2] in self._exempt
