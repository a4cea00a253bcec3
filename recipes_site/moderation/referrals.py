"""A person's word puts a recipe before a moderator: a report, an appeal, a watched author."""

from collections.abc import Collection

from django.db.models import Max, OuterRef, QuerySet, Subquery

from recipes_site.accounts.models import Role as LoginRole
from recipes_site.accounts.models import User
from recipes_site.moderation.cases.parts import Touched
from recipes_site.moderation.cases.updating import cases_update
from recipes_site.moderation.choices import CaseKind, Role, State
from recipes_site.moderation.lookups import among, verdicts_on
from recipes_site.moderation.models import Case, Decision, Member, Referral, Ruling
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_lock


def recipes_refer(
    *,
    recipes: Collection[int],
    kind: CaseKind,
    original: int | None = None,
    watch: Decision | None = None,
) -> list[Referral]:
    """Have a case propose each recipe, until a moderator hides it or marks it as not spam.

    A repeat for the same content is the same referral, so one that was dismissed does not come
    back. An appeal is new once the one before has been answered.
    """
    with recipes_lock():
        keys = among(recipes)
        answer = verdicts_on(OuterRef("recipe")).filter(decision__gt=OuterRef("after")).reverse()
        earlier = Referral.objects.filter(recipe__in=keys, kind=kind).exclude(watch__undone=True)
        hashes = dict(Recipe.objects.filter(pk__in=keys).values_list("pk", "content_hash"))
        found = {
            each.recipe_id: each
            for each in earlier.annotate(judged=Subquery(answer.values("content_hash")[:1]))
            if (
                not each.judged
                if kind == CaseKind.APPEAL
                else hashes[each.recipe_id] in (each.content_hash, each.judged)
            )
        }
        after = Decision.objects.aggregate(last=Max("pk", default=0))["last"]
        common = {"kind": kind, "original_id": original, "watch": watch, "after": after}
        new = Referral.objects.bulk_create(
            Referral(recipe_id=pk, content_hash=hashes[pk], **common)
            for pk in sorted(hashes.keys() - found.keys())
        )
        if original:
            earlier.filter(original=None, pk__in=[each.pk for each in found.values()]).update(
                original=original
            )
        if new:
            cases_update(Touched({each.recipe_id for each in new}, keeps_findings=True))
    return sorted([*found.values(), *new], key=lambda each: each.recipe_id)


def referral_answer(referral: Referral) -> Ruling | None:
    """The first verdict in force that came after it."""
    return verdicts_on(referral.recipe_id).filter(decision__gt=referral.after).last()


def referral_case(referral: Referral) -> Case | None:
    """The case that awaits the answer, or in which it was given."""
    if answer := referral_answer(referral):
        return answer.case
    members = Member.objects.filter(
        recipe=referral.recipe_id, state__in=(State.PENDING, State.HIDDEN)
    )
    return Case.objects.filter(pk__in=members.values("case")).order_by("-pending", "pk").first()


def appeals_against(user: User) -> QuerySet[Member]:
    """The members under appeal that `user` hid."""
    last = verdicts_on(OuterRef("recipe")).filter(role=Role.HIDDEN)[:1]
    appealed = Referral.objects.filter(kind=CaseKind.APPEAL).values("recipe")
    members = Member.objects.filter(recipe__in=appealed, referral=CaseKind.APPEAL)
    return members.alias(by=Subquery(last.values("decision__user"))).filter(by=user.pk)


def has_colleague(user: User) -> bool:
    """Whether another login can moderate."""
    moderators = User.objects.filter(is_active=True).exclude(role=LoginRole.VISITOR)
    return moderators.exclude(pk=user.pk).exists()
