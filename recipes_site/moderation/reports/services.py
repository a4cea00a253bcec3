from django.db.models import Q
from django.utils import timezone

from recipes_site.moderation.choices import CaseKind
from recipes_site.moderation.referrals import recipes_refer
from recipes_site.moderation.reports.models import Report
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_lock


def report_file(
    *, recipe: Recipe, reason: str, reporter: str = "", original: Recipe | None = None
) -> Report:
    """Have a case propose the recipe, unless a moderator has answered a report on this content.

    A reporter's repeat replaces their report. So does an anonymous one with the same reason.
    """
    with recipes_lock():
        (referral,) = recipes_refer(
            recipes=[recipe.pk], kind=CaseKind.REPORT, original=original.pk if original else None
        )
        same = {"reporter": reporter} | ({} if reporter else {"reason": reason})
        report = referral.reports.filter(**same).first() or Report(referral=referral, **same)
        report.reason, report.at = reason, timezone.now()
        report.original = original or report.original
        report.save()
    return report


def reports_erase(*, author: str, source: str) -> None:
    """Before the author's recipes are deleted, which takes the reports on those along.

    Reports by the author, or about copies of their recipes, stay in the queue without their words.
    """
    theirs = Q(reporter=author, referral__recipe__source=source)
    Report.objects.filter(theirs | Q(original__author=author, original__source=source)).update(
        reason=""
    )
    Report.objects.filter(theirs).update(reporter="")
