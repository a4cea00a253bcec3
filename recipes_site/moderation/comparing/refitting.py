"""Fitting the verifier to a site's own decisions."""

from collections import Counter

import numpy as np
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from recipes_site.detection.findings import Relation
from recipes_site.detection.verifying.comparison import compare
from recipes_site.detection.verifying.evaluation import score
from recipes_site.detection.verifying.fitting import Examples, fit_folds, fit_verifier
from recipes_site.detection.verifying.verifier import Verifier, shipped_verifier
from recipes_site.moderation.choices import DUPLICATE_GROUNDS, DUPLICATE_KINDS, CaseKind, Role
from recipes_site.moderation.comparing.evidence import prepare
from recipes_site.moderation.decisions import RefusedError
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Refit, Ruling
from recipes_site.recipes.models import Recipe
from recipes_site.runs.selectors import site_options
from recipes_site.runs.services import verifier_adopt

FEWEST_CASES = 10  # of each verdict
_MOST_PAIRS, _MOST_PAIRS_OF_A_CASE = 5000, 10
# Moderators only see pairs that scored high, so the fit must stay near what is known of the rest.
_PULL = 1.0


def refit_create() -> Refit:
    """Fit and cross-validate a verifier. It replaces any that waits, and is not used yet."""
    examples, cases = _examples()
    # Not an adopted verifier, which has seen these pairs and would flatter both measures.
    start, threshold = shipped_verifier(), site_options().sensitivity.threshold
    held_out = np.empty(len(cases))
    for rows, verifier in fit_folds(examples, cases, start, _PULL):
        held_out[rows] = verifier.judge(examples.comparisons[rows])[0]
    with transaction.atomic():
        Refit.objects.all().delete()
        return Refit.objects.create(
            verifier=fit_verifier(examples, start, _PULL).to_json(),
            confirmed=int(examples.related.sum()),
            dismissed=int((~examples.related).sum()),
            before=_measures(start.judge(examples.comparisons)[0] >= threshold, examples)
            | {"shipped": True},
            after=_measures(held_out >= threshold, examples),
        )


@transaction.atomic
def refit_adopt(*, refit: Refit) -> None:
    """Runs from now on use it."""
    verifier_adopt(verifier=Verifier.from_json(refit.verifier))
    refit.delete()


def _examples() -> tuple[Examples, NDArray[np.int64]]:
    """The newest verdicts on pairs that a moderator looked at and that are unedited since."""
    looked_at: QuerySet[Ruling] = Ruling.objects.filter(
        decision__undone=False, decision__bulk=False, content_hash=F("recipe__content_hash")
    )
    # Only a keeper or an original has no kind.
    witnesses = looked_at.filter(role=Role.WITNESS, kind="")
    keepers = dict(witnesses.values_list("decision", "recipe"))
    # Of a large case, the members that were on its first page.
    # A recipe that was hidden as a copy counts whether or not it had been found.
    dismissed = Q(role=Role.CLEARED, kind__in=DUPLICATE_KINDS)
    copied = Q(ground__in=DUPLICATE_GROUNDS, original__isnull=False) & ~Q(kind=CaseKind.SERIAL)
    verdicts = looked_at.filter(dismissed | copied).order_by("-decision", "pk")
    chosen: dict[tuple[int, int], tuple[int, bool, bool]] = {}
    taken = Counter[int]()
    for decision, case, recipe, role, relation in verdicts.values_list(
        "decision", "case", "recipe", "role", "relation"
    ):
        pair, case = (keepers.get(decision, recipe), recipe), case or -decision
        if pair[0] != recipe and pair not in chosen and taken[case] < _MOST_PAIRS_OF_A_CASE:
            chosen[pair] = case, role == Role.HIDDEN, relation != Relation.TWEAK
            taken[case] += 1
            if len(chosen) == _MOST_PAIRS:
                break

    cases, related, is_copy = np.array(list(chosen.values()), np.int64).reshape(-1, 3).T
    hidden, cleared = (len(np.unique(cases[related == verdict])) for verdict in (1, 0))
    if min(hidden, cleared) < FEWEST_CASES:
        message = _(
            "A refit needs %(needed)d confirmed and %(needed)d dismissed duplicate cases, decided "
            "one by one. There are %(hidden)d and %(cleared)d."
        )
        raise RefusedError(message % {"needed": FEWEST_CASES, "hidden": hidden, "cleared": cleared})
    prepared = prepare(Recipe.objects.filter(pk__in=among({pk for pair in chosen for pk in pair})))
    comparisons = compare(prepared.profiles, prepared.posts, prepared.pairs(chosen))
    # Each case weighs the same, however many members it has.
    weights = 1 / np.array([taken[case] for case in cases.tolist()])
    return Examples(comparisons, related == 1, is_copy == 1, weights), cases


def _measures(found: NDArray[np.bool_], examples: Examples) -> dict[str, float | None]:
    scores = score(found, np.where(examples.related, "copy", "distinct"))
    return {"precision": scores.precision, "recall": scores.recall, "f1": scores.f1}
