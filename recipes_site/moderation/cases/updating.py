"""Bring cases and folds into line with findings and decisions. Callers hold the recipes lock."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from operator import attrgetter
from typing import Any

from django.utils import timezone

from food_db.text.characters import language_of
from food_db.text.lexicon import NO_TERM
from recipes_site.db import batched, insert_rows, reserve_pks, update_rows
from recipes_site.moderation.cases.families import families
from recipes_site.moderation.cases.loading import (
    CASE_FIELDS,
    Replan,
    replan,
    stored_cases,
    stored_flags,
    stored_folds,
    stored_links,
)
from recipes_site.moderation.cases.parts import Touched, replan_part
from recipes_site.moderation.choices import CaseStatus, Cause
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Case, Change, Decision, Flag, Fold, Member, Pair
from recipes_site.moderation.planning.plan import Folded, Membership
from recipes_site.moderation.planning.totals import Totals
from recipes_site.moderation.planning.updates import CaseUpdate, reopening
from recipes_site.moderation.signals import cases_opened
from recipes_site.recipes.changes import change_note
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.selectors import analysis_load
from recipes_site.recipes.services import recipes_lock

_COLUMNS = (*CASE_FIELDS, *Totals._fields, "version", "reopened")
_case_values = attrgetter(*CASE_FIELDS)


def cases_update(touched: Touched, *, decision: Decision | None = None) -> None:
    """Update every case that the change bears on. `decision` is what brought it about."""
    if part := replan_part(touched):
        _write(part, decision)
    else:
        cases_update_families(touched.recipes, touched.deleted, decision)


def cases_update_families(
    pks: Iterable[int], deleted: Set[int] = frozenset(), decision: Decision | None = None
) -> None:
    # Families bear on no other, so a few thousand at a time bound the memory.
    done = set[int]()
    for batch in batched(pk for pk in sorted(pks) if pk not in done):
        done |= (scope := families(batch))
        findings = stored_links(scope), stored_flags(scope)
        _write(replan(*findings, stored_cases(scope), scope, deleted), decision)


def cases_update_all() -> None:
    with recipes_lock():
        cases_update_families(recipes_in_cases())


def recipes_in_cases() -> set[int]:
    """Or in folds, or with findings."""
    held = [
        *(model._default_manager.values_list("recipe") for model in (Member, Flag, Fold)),
        Pair.objects.values_list("first"),
    ]
    return {pk for rows in held for (pk,) in rows.iterator()}


def _write(planned: Replan, decision: Decision | None) -> None:
    updates = [each for each in _labelled(planned.updates) if each.old != each.new]
    old = {each.pk: each for each in updates if each.pk}
    fresh = [each for each in updates if not each.pk]
    new = dict(zip(reserve_pks(Case, len(fresh)), fresh, strict=True)) if fresh else {}
    insert_rows(Case, (*_COLUMNS, "id"), ((*_row(each), 1, "", pk) for pk, each in new.items()))

    rows, changes, now = [], [], timezone.now()
    opened = {pk for pk, each in (old | new).items() if each.totals.status == CaseStatus.OPEN}
    stored = Case.objects.filter(pk__in=among(old))
    for pk, status, version, reopened in stored.values_list("pk", "status", "version", "reopened"):
        each = old[pk]
        if cause := each.cause and (Cause.DECISION if decision else each.cause):
            version += 1
            changes.append((pk, version, now, cause, decision and decision.pk))
        rows.append(
            (*_row(each), version, reopening(reopened, status, each.totals.status, cause), pk)
        )
        if status == CaseStatus.OPEN:
            opened.discard(pk)
    update_rows(Case, _COLUMNS, rows)
    insert_rows(Change, ("case", "version", "at", "cause", "decision"), changes)
    _write_members(old | new)
    _write_folds(planned.folds, planned.scope)
    if opened:
        cases_opened.send(Case, cases=sorted(opened))


def _labelled(updates: list[CaseUpdate]) -> Iterable[CaseUpdate]:
    """With the language and the dish of each keeper."""
    keepers, dictionary = (
        {each.new.keeper for each in updates if each.new.keeper},
        site_dictionary(),
    )
    titles = dict(Recipe.objects.filter(pk__in=among(keepers)).values_list("pk", "title"))
    pks, analysis = analysis_load(keepers, dictionary)
    dishes = dict(zip(pks, analysis.dishes(dictionary).tolist(), strict=True))
    for each in updates:
        if keeper := each.new.keeper:
            dish = "" if dishes[keeper] == NO_TERM else dictionary[dishes[keeper]].key
            yield replace(
                each, new=replace(each.new, language=language_of(titles[keeper]), dish=dish)
            )
        else:
            yield each


def _row(update: CaseUpdate) -> tuple[Any, ...]:
    return *_case_values(update.new), *update.totals


def _write_members(updates: Mapping[int, CaseUpdate]) -> None:
    """Only those that differ."""
    gone, added = set[tuple[int, int]](), list[tuple[Any, ...]]()
    for pk, each in updates.items():
        old, new = set(each.old.members if each.old else ()), set(each.new.members)
        gone.update((pk, member.recipe) for member in old - new)
        added += ((pk, *member) for member in sorted(new - old))
    if gone:
        theirs = Member.objects.filter(recipe__in=among(recipe for _, recipe in gone))
        rows = theirs.values_list("pk", "case", "recipe")
        Member.objects.filter(pk__in=among(row[0] for row in rows if row[1:] in gone)).delete()
    insert_rows(Member, ("case", *Membership._fields), added)


def _write_folds(folds: Mapping[int, Folded], scope: Set[int]) -> None:
    if (stored := stored_folds(scope)) != folds:
        outdated = (recipe for recipe, _ in stored.items() - folds.items())
        Fold.objects.filter(recipe__in=among(outdated)).delete()
        added = ((recipe, *fold) for recipe, fold in folds.items() - stored.items())
        insert_rows(Fold, ("recipe", *Folded._fields), added)
        change_note({recipe for recipe, _ in stored.items() ^ folds.items()})
