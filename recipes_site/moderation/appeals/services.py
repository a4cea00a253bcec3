from django.utils.translation import gettext as _

from recipes_site.moderation.appeals.models import Appeal, AppealStatus
from recipes_site.moderation.choices import VERDICTS, CaseKind, Role
from recipes_site.moderation.events.models import EventType
from recipes_site.moderation.events.recording import event_record_appeal
from recipes_site.moderation.lookups import verdicts_on
from recipes_site.moderation.models import Decision, RefusedError
from recipes_site.moderation.referrals import has_colleague, recipes_refer
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_lock

_EVENTS = {
    AppealStatus.GRANTED: EventType.APPEAL_GRANTED,
    AppealStatus.REFUSED: EventType.APPEAL_REFUSED,
    AppealStatus.OPEN: EventType.APPEAL_REOPENED,
}


def appeal_file(*, recipe: Recipe, reason: str = "") -> Appeal:
    """Reopen the case of a hidden recipe. A repeat gives the same appeal.

    A refusal is final until the recipe is rewritten.
    """
    with recipes_lock():
        hiding = verdicts_on(recipe.pk).first()
        if not hiding or hiding.role != Role.HIDDEN:
            raise RefusedError(_("That recipe is not hidden, so there is nothing to appeal."))
        recipe.refresh_from_db()
        earlier = Appeal.objects.filter(referral__recipe=recipe)
        refused = earlier.filter(
            decision=hiding.decision_id, referral__content_hash=recipe.content_hash
        )
        if repeated := earlier.filter(status=AppealStatus.OPEN).last() or refused.last():
            if reason and not repeated.decision_id:
                repeated.reason = reason
                repeated.save()
            return repeated
        (referral,) = recipes_refer(recipes=[recipe.pk], kind=CaseKind.APPEAL)
        return Appeal.objects.create(referral=referral, reason=reason, against=hiding.decision)


def appeals_follow(decision: Decision) -> None:
    """Grant, refuse or reopen the appeals that the newest decision bears on."""
    verdicts = (decision.undoes or decision).rulings.filter(role__in=VERDICTS)
    appeals = Appeal.objects.filter(referral__recipe__in=verdicts.values("recipe"))
    for appeal in appeals.select_related("referral", "against", "decision").order_by("pk"):
        if appeal.decision and not appeal.decision.undone:
            continue
        status = _status(appeal)
        is_own = decision.user_id == appeal.against.user_id and not decision.undoes
        if status == AppealStatus.REFUSED and is_own and has_colleague(decision.user):
            raise RefusedError(_("You hid this recipe, so only a colleague can refuse its appeal."))
        if status != appeal.status:
            recipe = appeal.referral.recipe_id
            event_record_appeal(_EVENTS[status], appeal=appeal.pk, recipe=recipe, decision=decision)
        appeal.status, appeal.decision = status, None if status == AppealStatus.OPEN else decision
        appeal.save()


def _status(appeal: Appeal) -> AppealStatus:
    verdict = verdicts_on(appeal.referral.recipe_id).first()
    if not verdict or verdict.role != Role.HIDDEN:
        return AppealStatus.GRANTED
    is_later = verdict.decision_id > appeal.referral.after
    return AppealStatus.REFUSED if is_later else AppealStatus.OPEN
