"""Open cases and decisions, as objects for JSON Lines and as rows for a spreadsheet."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from typing import Any, cast

import numpy as np
from django.db.models import Count, Min, Q, QuerySet

from recipes_site.db import batched
from recipes_site.detection.cases.output import case_line, member_pairs
from recipes_site.detection.findings import CAMPAIGNS
from recipes_site.detection.posts import post_of, posts_of
from recipes_site.moderation.choices import UNDECIDED, CaseStatus, Role
from recipes_site.moderation.comparing.evidence import evidence_for
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Case, Decision, Member, Ruling
from recipes_site.moderation.planning.plan import Membership, Planned
from recipes_site.moderation.planning.totals import as_detected
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe
from recipes_site.spreadsheets import BYTE_ORDER_MARK, inert_cell

Line = dict[str, Any]

_AT_ONCE = 2000
_CASE_COLUMNS = ("keeper", "kind", "original_known", "reason")
_MEMBER_COLUMNS = ("source", "id", "relation", "score", "summary", "proposed", "original")
_DECISION_COLUMNS = ("decision", "at", "user", "action", "bulk", "note", "undoes", "undone")
_RULING_COLUMNS = ("case", "author", "source", "id", "kind", "score")


def open_case_lines() -> Iterator[Line]:
    """The open cases and the lookalikes as `scan` writes them, with their undecided members."""
    undecided = Q(members__state__in=UNDECIDED) & ~Q(members__relation="")
    cases = Case.objects.filter(status__in=(CaseStatus.OPEN, CaseStatus.LOOKALIKE))
    ordered = cases.annotate(
        listed=Count("members", filter=undecided), first=Min("members__recipe", filter=undecided)
    )
    order = "-status", "-priority", "-pending", "-listed", "keeper", "kind", "first"
    for batch in batched(ordered.order_by(*order), _AT_ONCE):
        yield from _case_lines(batch)


def _case_lines(cases: Sequence[Case]) -> Iterator[Line]:
    members = Member.objects.filter(case__in=among(case.pk for case in cases), state__in=UNDECIDED)
    listed = defaultdict(list)
    in_order = members.order_by("-proposed", "relation", "-score", "recipe")
    for case, *row in in_order.values_list("case", *Membership._fields):
        listed[case].append(Membership(*row))
    named = {pk for each in listed.values() for m in each for pk in (m.recipe, m.original) if pk}
    recipes = Recipe.objects.in_bulk(named | {case.keeper_id for case in cases})

    found = []
    # A case that was decided while the export ran has no one left to list.
    for case in (case for case in cases if listed[case.pk] and case.keeper_id in recipes):
        shown = listed[case.pk]
        if case.kind in CAMPAIGNS:
            shown.sort()
            posts = posts_of(post_of(recipes[member.recipe]) for member in shown)
            shown = [shown[row] for row in posts.oldest_first(np.arange(len(shown)))]
            shown.sort(key=lambda member: member.kind not in CAMPAIGNS)
        planned = Planned(case.keeper_id, case.kind, [], case.original_known, reason=case.reason)
        found.append(as_detected(planned, shown))
    evidence = iter(evidence_for([(recipes[a], recipes[b]) for a, b in member_pairs(found)]))
    ids, dictionary = {pk: recipe.site_id for pk, recipe in recipes.items()}, site_dictionary()
    for each in found:
        line = case_line(each, cast(Sequence[str], ids), evidence, dictionary)
        pks = [each.keeper, *(member.row for member in each.members)]
        for part, pk in zip([line, *line["members"]], pks, strict=True):
            if recipes[pk].source != DEFAULT_SOURCE:
                part["source"] = recipes[pk].source
        yield line


def decision_lines(decisions: QuerySet[Decision]) -> Iterator[Line]:
    """The oldest first, each with the recipes that it is about; an undo's are those it undoes."""
    last = 0
    while batch := list(decisions.filter(pk__gt=last).order_by("pk")[:_AT_ONCE]):
        last = batch[-1].pk
        rulings = Ruling.objects.filter(decision__in=among(d.undoes_id or d.pk for d in batch))
        named = defaultdict(list)
        for pk, *values in (
            rulings.exclude(role=Role.WITNESS)
            .order_by("pk")
            .values_list("decision", "case", "recipe__author", "source", "site_id", "kind", "score")
        ):
            ruling: Line = dict(zip(_RULING_COLUMNS, values, strict=True))
            named[pk].append(ruling | {"score": ruling["score"] and round(ruling["score"], 3)})
        for decision in batch:
            subject = decision.undoes or decision
            yield {
                "decision": decision.pk,
                "at": decision.at.isoformat(timespec="seconds"),
                "user": decision.user.username,
                "action": decision.action,
                "bulk": decision.bulk,
                "note": decision.note,
                "undoes": decision.undoes_id,
                "undone": decision.undone,
                "case": decision.case_id,
                "source": subject.source or None,
                "author": subject.author or None,
                "recipes": named[subject.pk],
            }


def cases_csv(lines: Iterable[Line]) -> Iterator[str]:
    """A row for each member."""
    rows = (
        member.get("evidence", {})
        | member
        | {name: line.get(name) for name in _CASE_COLUMNS}
        | {"proposed": member.get("id", line["keeper"]) in proposed}
        for line in lines
        for proposed in [set(line["proposed"])]
        for member in line["members"] or [{"source": line.get("source")}]
    )
    return _csv((*_CASE_COLUMNS, *_MEMBER_COLUMNS), rows)


def decisions_csv(lines: Iterable[Line]) -> Iterator[str]:
    """A row for each recipe of each decision."""
    rows = (line | recipe for line in lines for recipe in line["recipes"] or [{}])
    return _csv((*_DECISION_COLUMNS, *_RULING_COLUMNS), rows)


def _csv(columns: Sequence[str], rows: Iterable[Line]) -> Iterator[str]:
    yield BYTE_ORDER_MARK + ",".join(columns) + "\r\n"
    for batch in batched(rows, _AT_ONCE):
        text = StringIO()
        cells = (map(row.get, columns) for row in batch)
        csv.writer(text).writerows(
            [inert_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in cells
        )
        yield text.getvalue()
