"""The commonest decision, hiding a whole case, settled without planning its family again."""

from django.db.models import F, Q

from recipes_site.moderation.choices import CaseStatus, Cause, State
from recipes_site.moderation.models import Case, Change, Decision, Flag, Pair


def stands_alone(case: Case) -> bool:
    """Whether hiding its members can alter no other case, nor the choice of its keeper."""
    recipes = case.members.values("recipe")
    first, second = Q(first__in=recipes), Q(second__in=recipes)
    # An XOR of the two could use no index.
    outward = [Pair.objects.filter(a).exclude(b) for a, b in ((first, second), (second, first))]
    ties = Flag.objects.filter(recipe__in=recipes).values("pk")
    return not case.is_single and not ties.union(*(p.values("pk") for p in outward)).exists()


def case_confirm(*, case: Case, decision: Decision) -> None:
    """What `cases_settle` would write for a case that stands alone, and has just had every member
    hidden. Scores, order and folds stay as they are."""
    case.members.filter(position__gt=0).update(state=State.HIDDEN)
    Case.objects.filter(pk=case.pk).update(
        status=CaseStatus.CONFIRMED, pending=0, reopened="", version=F("version") + 1
    )
    Change.objects.create(
        case=case, version=case.version + 1, cause=Cause.DECISION, decision=decision
    )
