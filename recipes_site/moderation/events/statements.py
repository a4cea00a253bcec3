"""What the author of a hidden recipe is told.

It gives what article 17(3) of the EU's Digital Services Act asks for: the measure, the ground, the
facts, any use of automatic detection, and the redress. No note and no report is read here.
"""

from collections.abc import Iterator, Sequence
from statistics import mode
from typing import NamedTuple

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from food_db.text.characters import language_of
from recipes_site.detection.cases.evidence import Evidence
from recipes_site.detection.cases.explaining import describe, describe_flag
from recipes_site.detection.findings import Kind, Relation
from recipes_site.moderation.choices import (
    DUPLICATE_GROUNDS,
    DUPLICATE_KINDS,
    GROUNDS,
    CaseKind,
    Ground,
)
from recipes_site.moderation.comparing.evidence import evidence_for
from recipes_site.moderation.events.models import Event, EventType
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Ruling
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe, Status

_RULES = {
    Ground.COPY: gettext_lazy(
        "This site does not accept copies of other recipes, even with small changes."
    ),
    Ground.REPOST: gettext_lazy(
        "This site does not accept a recipe posted again, even with small changes."
    ),
    Ground.MASS: gettext_lazy("This site does not accept posts that are made in bulk."),
    Ground.PROMOTION: gettext_lazy("This site does not accept advertising or soliciting."),
    Ground.THIN: gettext_lazy("A recipe on this site must say how the dish is made."),
    Ground.EQUIPMENT: gettext_lazy(
        "This site does not accept recipes that need certain equipment."
    ),
    Ground.OTHER: gettext_lazy("It is against this site's rules for recipes."),
}


class Statement(NamedTuple):
    ground: str
    language: str
    statement: str


def statements_for(events: Sequence[Event]) -> dict[int, Statement]:
    """By the id of each event that hides a recipe, or refuses an appeal."""
    hiding = [e for e in events if e.type in (EventType.HIDDEN, EventType.APPEAL_REFUSED)]
    named = Ruling.objects.filter(pk__in=among(e.ruling_id or 0 for e in hiding))
    rulings = {r.pk: r for r in named.select_related("recipe", "original", "case", "decision")}
    pairs = {pk: pair for pk, ruling in rulings.items() if (pair := _compared(ruling))}
    evidence = dict(zip(pairs, evidence_for(list(pairs.values())), strict=True))
    return {
        event.pk: _statement(event, ruling, evidence.get(ruling.pk))
        for event in hiding
        if (ruling := rulings.get(event.ruling_id or 0))
    }


def _compared(ruling: Ruling) -> tuple[Recipe, Recipe] | None:
    """The original and the recipe, while both read as they did for the moderator."""
    original, recipe = ruling.original, ruling.recipe
    if not (original and recipe) or recipe.content_hash != ruling.content_hash:
        return None
    is_edited = original.edited_at and original.edited_at > ruling.decision.at
    return None if is_edited else (original, recipe)


def _statement(event: Event, ruling: Ruling, evidence: Evidence | None) -> Statement:
    language, ground = _language(ruling), Ground(ruling.ground or Ground.OTHER)
    with translation.override(language):
        facts = _facts(ruling, ground, evidence, language)
        space = "" if language == "ja" else " "
        paragraphs = (
            _measure(event, ruling.recipe),
            _("Ground: %s") % _RULES[ground],
            "\n".join([_("Facts:"), *(_("- %s") % fact for fact in facts)]),
            space.join(_means(event, ruling)),
            _redress(event),
        )
    return Statement(ground, language, "\n\n".join(paragraphs))


def _language(ruling: Ruling) -> str:
    if recipe := ruling.recipe:
        return mode(map(language_of, [recipe.title, *recipe.ingredients, *recipe.directions]))
    return (ruling.case and ruling.case.language) or "en"


def _measure(event: Event, recipe: Recipe | None) -> str:
    name = {"title": recipe.title if recipe else event.site_id}
    if event.type == EventType.APPEAL_REFUSED:
        return _("Your appeal was considered, and your recipe “%(title)s” stays hidden.") % name
    return _("Your recipe “%(title)s” is hidden from other people until further notice.") % name


def _facts(
    ruling: Ruling, ground: Ground, evidence: Evidence | None, language: str
) -> Iterator[str]:
    """Only those that bear on the ground, which the moderator may have changed."""
    reason = ruling.reason if GROUNDS.get(ruling.kind) == ground else ""
    if found := reason and describe_flag(ruling.kind, reason, language, site_dictionary()):
        yield _("Found: %s.") % found
    relation = ruling.relation if ground in DUPLICATE_GROUNDS or ruling.original else ""
    if relation == Relation.COPY:
        yield _("It repeats %s.") % _original(ruling.original)
    elif relation == Relation.TWEAK:
        yield _("It differs only slightly from %s.") % _original(ruling.original)
    elif ruling.original:
        yield _("A moderator compared it with %s.") % _original(ruling.original)
    elif not found:
        yield _judgement(ruling, ground)
    if evidence:
        yield from _comparison(evidence, language)


def _comparison(evidence: Evidence, language: str) -> Iterator[str]:
    if (days := evidence.days_later or 0) > 0:
        text = ngettext(
            "That recipe was posted %(days)s day earlier.",
            "That recipe was posted %(days)s days earlier.",
            days,
        )
        yield text % {"days": f"{days:,}"}
    *clauses, _authors = describe(evidence, language)
    yield _("Side by side: %s.") % ("／" if language == "ja" else "; ").join(clauses)


def _judgement(ruling: Ruling, ground: Ground) -> str:
    if ground == Ground.MASS and ruling.case and ruling.case.kind in DUPLICATE_KINDS:
        return _("It is one of several posts that are much the same.")
    if ruling.decision.author:
        return _("It was hidden together with the other recipes of your account.")
    return _("A moderator judged the content of the post to break this rule.")


def _original(original: Recipe | None) -> str:
    """By name only while anyone may see it."""
    if not original or original.hidden or original.status != Status.PUBLISHED:
        return _("another recipe that was posted on this site")
    name = {"title": original.title, "address": original.link or original.site_id}
    return _("“%(title)s” (%(address)s)") % name


def _means(event: Event, ruling: Ruling) -> Iterator[str]:
    if event.reported:
        yield _("It was reported to us.")
    if ruling.kind in set(Kind):
        yield _("It was detected automatically.")
    elif ruling.kind == CaseKind.WATCHED:
        yield _("It was queued for review automatically, as every new post of your account is.")
    elif ruling.ground and not (ruling.kind or event.reported):
        yield _("It came up in our own review.")
    yield _("The decision was made by a person.")


def _redress(event: Event) -> str:
    if event.type == EventType.APPEAL_REFUSED:
        return _(
            "Where the law provides, you can take the matter to an out-of-court dispute "
            "settlement body or to a court."
        )
    return _(
        "If you think that this is wrong, you can appeal to this site, and a moderator will look "
        "again. Where the law provides, you can also turn to an out-of-court dispute settlement "
        "body or to a court."
    )
