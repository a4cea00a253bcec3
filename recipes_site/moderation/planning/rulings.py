"""What the decisions in force, and people's referrals, say of some recipes as they now are."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from datetime import datetime
from typing import NamedTuple

from recipes_site.moderation.choices import (
    DUPLICATE_GROUNDS,
    DUPLICATE_KINDS,
    SINGLE_KINDS,
    VERDICTS,
    CaseKind,
    Ground,
    Role,
)

# A decision and one case of it.
CaseDecision = tuple[int, int | None]


class Facts(NamedTuple):
    """Of a recipe. It starts with the fields of a Post."""

    source: str
    author: str
    content_at: datetime | None
    posted_at: datetime | None
    posted_precision: str
    content_hash: str
    hidden: bool
    is_published: bool


class RulingRow(NamedTuple):
    """A ruling in force."""

    decision: int
    case: int | None
    recipe: int
    role: str
    content_hash: str
    kind: str
    ground: str
    original: int | None
    last_recipe: int  # the decision's

    @property
    def hides_spam(self) -> bool:
        """Whether a copy of the recipe is spam too: not so if it was only second, or unfinished."""
        is_second = self.kind in DUPLICATE_KINDS and self.ground in DUPLICATE_GROUNDS
        is_lacking = self.ground in (Ground.THIN, Ground.EQUIPMENT)
        return bool(self.ground) and not (is_second or is_lacking)


class Rulings:
    """A dismissal or a choice of keeper lapses when the content changes. Hiding never does."""

    def __init__(
        self,
        rulings: Iterable[RulingRow],
        referrals: Iterable[tuple[int, str, int]],
        facts: Mapping[int, Facts],
        exempt: Set[tuple[str, str]],
    ) -> None:
        """Oldest first. `referrals` hold (recipe, kind, after), and `exempt` (source, author)."""
        self._facts, self._exempt = facts, exempt
        self.verdicts: dict[int, RulingRow] = {}  # the last hiding or clearing of each recipe
        self.chosen: dict[int, int] = {}  # keepers, with the decision that chose each
        self.unfolded: set[int] = set()
        self.cleared: set[int] = set()  # in a case of several recipes
        self.cleared_as: set[tuple[str, int]] = set()  # (kind, recipe)
        self.decided_in: dict[tuple[int | None, int], str] = {}  # the role, by (case, recipe)
        self._cleared: dict[CaseDecision, set[int]] = defaultdict(set)
        self._named: dict[CaseDecision, set[int]] = defaultdict(set)
        self._edited_since: set[tuple[CaseDecision, int]] = set()
        for ruling in rulings:
            self._note(ruling)
        self._dismissals: dict[int, list[CaseDecision]] = defaultdict(list)
        for dismissal in self._cleared:
            for recipe in self._named[dismissal]:
                self._dismissals[recipe].append(dismissal)
        # The kind of each recipe's newest referral that awaits an answer.
        self.referred = {
            recipe: kind
            for recipe, kind, after in referrals
            if facts[recipe].hidden == (kind == CaseKind.APPEAL)
            and (recipe not in self.verdicts or self.verdicts[recipe].decision <= after)
        }

    def _note(self, ruling: RulingRow) -> None:
        decision, case, recipe, role, content_hash, kind, *_ = ruling
        if is_verdict := role in VERDICTS:
            self.verdicts[recipe] = ruling
        if role == Role.UNFOLDED:
            self.unfolded.add(recipe)
        elif content_hash != self._facts[recipe].content_hash:
            self._edited_since.add(((decision, case), recipe))
        elif role == Role.KEEPER:
            self.chosen[recipe] = decision
        else:
            if is_verdict:
                self.decided_in[case, recipe] = role
            if role != Role.HIDDEN:
                self._named[decision, case].add(recipe)
            # Clearing a keeper, or a recipe in no case, only shows it again.
            if role == Role.CLEARED and kind:
                self.cleared_as.add((kind, recipe))
                if kind not in SINGLE_KINDS:
                    self._cleared[decision, case].add(recipe)
                    self.cleared.add(recipe)

    def dismissals_of(self, recipe: int) -> dict[CaseDecision, tuple[set[int], set[int]]]:
        """Oldest first, each that names it: the recipes cleared, and all that their case had."""
        return {key: (self._cleared[key], self._named[key]) for key in self._dismissals[recipe]}

    def dismissed_with(self, recipe: int, others: Set[int]) -> set[int]:
        """Those of `others` that make a dismissed pair with `recipe`."""
        dismissals = self.dismissals_of(recipe).values()
        rivals = (named if recipe in cleared else cleared for cleared, named in dismissals)
        return {other for each in rivals for other in each & others} - {recipe}

    def edited_since_verdict(self, recipe: int, keeper: int) -> bool:
        """Whether the recipe, or the keeper that it was judged against, has changed since."""
        ruling = self.verdicts.get(recipe) if self._edited_since else None
        return ruling is not None and any(
            ((ruling.decision, ruling.case), pk) in self._edited_since for pk in (recipe, keeper)
        )

    def is_exempt(self, recipe: int) -> bool:
        return self._facts[recipe][:2] in self._exempt
