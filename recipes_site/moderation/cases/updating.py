"""Bring cases and folds into line with findings and decisions. Callers hold the recipes lock."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from operator import attrgetter
from typing import Any

from django.db.models import F
from django.utils import timezone

from food_db.text.characters import language_of
from food_db.text.lexicon import NO_TERM
from recipes_site.db import batched, insert_rows, reserve_pks, update_rows
from recipes_site.moderation.cases.loading import (
    CASE_FIELDS,
    Replan,
    replan,
    stored_flags,
    stored_links,
)
from recipes_site.moderation.choices import Cause
from recipes_site.moderation.lookups import among, families
from recipes_site.moderation.models import Case, Change, Decision, Flag, Fold, Member, Pair, Stamp
from recipes_site.moderation.planning.plan import Membership, Planned
from recipes_site.moderation.planning.updates import (
    CaseUpdate,
    Totals,
    find_updates,
    reopening,
    status_of,
    totals_of,
)
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.selectors import analysis_load

_COLUMNS = (*CASE_FIELDS, *Totals._fields, "version", "reopened")
_case_values = attrgetter(*CASE_FIELDS)


def cases_update(
    pks: Iterable[int], *, decision: Decision | None = None, deleted: Set[int] = frozenset()
) -> None:
    """Update every case that these recipes bear on.

    `decision` is what brought it about. `deleted` are about to be deleted.
    """
    # Families bear on no other, so a few thousand at a time bound the memory.
    done = set[int]()
    for batch in batched(pk for pk in sorted(pks) if pk not in done):
        done |= (scope := families(batch))
        replanned = replan(stored_links(scope), stored_flags(scope), scope, deleted)
        planned = list(_labelled(replanned))
        updates = find_updates(replanned.stored, planned, replanned.rulings, deleted)
        _write_cases([each for each in updates if each.old != each.new], decision)
        folds_write(replanned.plan.folds, scope)


def cases_update_all() -> None:
    held = [
        *(model._default_manager.values_list("recipe") for model in (Member, Flag, Fold)),
        Pair.objects.values_list("first"),
    ]
    cases_update({pk for rows in held for (pk,) in rows.iterator()})


def stamp_advance() -> None:
    if not Stamp.objects.update(value=F("value") + 1):
        Stamp.objects.create(value=1)


def _labelled(replanned: Replan) -> Iterator[Planned]:
    cases, facts, dictionary = replanned.plan.cases, replanned.facts, site_dictionary()
    keepers, analysis = analysis_load({case.members[0].recipe for case in cases}, dictionary)
    dishes = dict(zip(keepers, analysis.dishes(dictionary).tolist(), strict=True))
    for case in cases:
        keeper = case.members[0].recipe
        yield replace(
            case,
            language=language_of(facts[keeper].title),
            dish="" if dishes[keeper] == NO_TERM else dictionary[dishes[keeper]].key,
        )


def _write_cases(updates: list[CaseUpdate], decision: Decision | None) -> None:
    old = {each.pk: each for each in updates if each.pk}
    fresh = [each for each in updates if not each.pk]
    new = dict(zip(reserve_pks(Case, len(fresh)), fresh, strict=True)) if fresh else {}
    insert_rows(Case, (*_COLUMNS, "id"), ((*_row(each), 1, "", pk) for pk, each in new.items()))

    rows, changes, now = [], [], timezone.now()
    versions = Case.objects.filter(pk__in=among(old)).values_list("pk", "version", "reopened")
    for pk, version, reopened in versions:
        each = old[pk]
        if cause := each.cause and (Cause.DECISION if decision else each.cause):
            version += 1
            changes.append((pk, version, now, cause, decision and decision.pk))
        reopened = reopening(reopened, status_of(each.old_members), each.status, cause)
        rows.append((*_row(each), version, reopened, pk))
    update_rows(Case, _COLUMNS, rows)
    insert_rows(Change, ("case", "version", "at", "cause", "decision"), changes)
    members_write({pk: (each.old_members, each.new.members) for pk, each in (old | new).items()})


def _row(update: CaseUpdate) -> tuple[Any, ...]:
    return *_case_values(update.new), *totals_of(dict.fromkeys(update.new.members, 1))


def members_write(cases: Mapping[int, tuple[Sequence[Membership], Sequence[Membership]]]) -> None:
    """From the old members of each case to the new, writing only those that differ."""
    gone = {(pk, member.recipe) for pk, (old, new) in cases.items() for member in {*old} - {*new}}
    if gone:
        theirs = Member.objects.filter(recipe__in=among(recipe for _, recipe in gone))
        rows = theirs.values_list("pk", "case", "recipe")
        Member.objects.filter(pk__in=among(row[0] for row in rows if row[1:] in gone)).delete()
    added = (
        (pk, *member) for pk, (old, new) in cases.items() for member in sorted({*new} - {*old})
    )
    insert_rows(Member, ("case", *Membership._fields), added)


def folds_write(folds: Mapping[int, int], scope: Set[int]) -> None:
    stored = dict(Fold.objects.filter(recipe__in=among(scope)).values_list("recipe", "group"))
    if stored != folds:
        outdated = (recipe for recipe, _ in stored.items() - folds.items())
        Fold.objects.filter(recipe__in=among(outdated)).delete()
        insert_rows(Fold, ("recipe", "group"), folds.items() - stored.items())
        stamp_advance()
