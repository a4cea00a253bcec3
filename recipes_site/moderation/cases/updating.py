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
    Standing,
    load_standing,
    stored_flags,
    stored_links,
)
from recipes_site.moderation.choices import Cause
from recipes_site.moderation.lookups import among, families
from recipes_site.moderation.models import Case, Change, Decision, Flag, Fold, Member, Pair, Stamp
from recipes_site.moderation.planning.plan import Planned, Seat
from recipes_site.moderation.planning.revisions import (
    Succession,
    Totals,
    find_successions,
    reopening,
    status_of,
    totals_of,
)
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.selectors import analysis_load

_COLUMNS = (*CASE_FIELDS, *Totals._fields, "version", "reopened")
_case_values = attrgetter(*CASE_FIELDS)


def cases_settle(
    pks: Iterable[int], *, decision: Decision | None = None, deleted: Set[int] = frozenset()
) -> None:
    """Settle every case that these recipes bear on.

    `decision` is what brought it about. `deleted` are about to be deleted.
    """
    # Families bear on no other, so a few thousand at a time bound the memory.
    settled = set[int]()
    for batch in batched(pk for pk in sorted(pks) if pk not in settled):
        settled |= (scope := families(batch))
        standing = load_standing(stored_links(scope), stored_flags(scope), scope, deleted)
        planned = list(_labelled(standing))
        successions = find_successions(standing.stored, planned, standing.precedents, deleted)
        _write_cases([each for each in successions if each.old != each.new], decision)
        folds_write(standing.plan.folds, scope)


def cases_settle_all() -> None:
    held = [
        *(model._default_manager.values_list("recipe") for model in (Member, Flag, Fold)),
        Pair.objects.values_list("first"),
    ]
    cases_settle({pk for rows in held for (pk,) in rows.iterator()})


def stamp_advance() -> None:
    if not Stamp.objects.update(value=F("value") + 1):
        Stamp.objects.create(value=1)


def _labelled(standing: Standing) -> Iterator[Planned]:
    cases, facts, dictionary = standing.plan.cases, standing.facts, site_dictionary()
    keepers, analysis = analysis_load({case.seats[0].recipe for case in cases}, dictionary)
    dishes = dict(zip(keepers, analysis.dishes(dictionary).tolist(), strict=True))
    for case in cases:
        keeper = case.seats[0].recipe
        yield replace(
            case,
            language=language_of(facts[keeper].title),
            dish="" if dishes[keeper] == NO_TERM else dictionary[dishes[keeper]].key,
        )


def _write_cases(successions: list[Succession], decision: Decision | None) -> None:
    old = {each.pk: each for each in successions if each.pk}
    fresh = [each for each in successions if not each.pk]
    new = dict(zip(reserve_pks(Case, len(fresh)), fresh, strict=True)) if fresh else {}
    insert_rows(Case, (*_COLUMNS, "id"), ((*_row(each), 1, "", pk) for pk, each in new.items()))

    rows, changes, now = [], [], timezone.now()
    versions = Case.objects.filter(pk__in=among(old)).values_list("pk", "version", "reopened")
    for pk, version, reopened in versions:
        each = old[pk]
        if cause := each.cause and (Cause.DECISION if decision else each.cause):
            version += 1
            changes.append((pk, version, now, cause, decision and decision.pk))
        reopened = reopening(reopened, status_of(each.old_seats), each.status, cause)
        rows.append((*_row(each), version, reopened, pk))
    update_rows(Case, _COLUMNS, rows)
    insert_rows(Change, ("case", "version", "at", "cause", "decision"), changes)
    seats_write({pk: (each.old_seats, each.new.seats) for pk, each in (old | new).items()})


def _row(succession: Succession) -> tuple[Any, ...]:
    return *_case_values(succession.new), *totals_of(dict.fromkeys(succession.new.seats, 1))


def seats_write(cases: Mapping[int, tuple[Sequence[Seat], Sequence[Seat]]]) -> None:
    """From the old seats of each case to the new, writing only those that differ."""
    gone = {(pk, seat.recipe) for pk, (old, new) in cases.items() for seat in {*old} - {*new}}
    if gone:
        theirs = Member.objects.filter(recipe__in=among(recipe for _, recipe in gone))
        rows = theirs.values_list("pk", "case", "recipe")
        Member.objects.filter(pk__in=among(row[0] for row in rows if row[1:] in gone)).delete()
    added = ((pk, *seat) for pk, (old, new) in cases.items() for seat in sorted({*new} - {*old}))
    insert_rows(Member, ("case", *Seat._fields), added)


def folds_write(folds: Mapping[int, int], scope: Set[int]) -> None:
    stored = dict(Fold.objects.filter(recipe__in=among(scope)).values_list("recipe", "group"))
    if stored != folds:
        outdated = (recipe for recipe, _ in stored.items() - folds.items())
        Fold.objects.filter(recipe__in=among(outdated)).delete()
        insert_rows(Fold, ("recipe", "group"), folds.items() - stored.items())
        stamp_advance()
