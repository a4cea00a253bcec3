"""Open cases and decisions, as objects for JSON Lines and as rows for a spreadsheet."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from typing import Any, cast

from django.db.models import QuerySet

from recipes_site.db import batched
from recipes_site.detection.cases import building as detected
from recipes_site.detection.cases.output import case_line, member_pairs
from recipes_site.detection.findings import Relation
from recipes_site.moderation.choices import CaseKind, CaseStatus, Role, State
from recipes_site.moderation.comparing.evidence import evidence_for
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Case, Decision, Member, Ruling
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe
from recipes_site.spreadsheets import BYTE_ORDER_MARK, inert_cell

Line = dict[str, Any]

_AT_ONCE = 2000
_CASE_COLUMNS = ("keeper", "kind", "original_known", "reason")
_MEMBER_COLUMNS = ("source", "id", "relation", "score", "summary")
_DECISION_COLUMNS = ("decision", "at", "user", "action", "bulk", "note", "undoes", "undone")
_RULING_COLUMNS = ("case", "author", "source", "id", "kind", "score")


def open_case_lines() -> Iterator[Line]:
    """As `scan` writes them, with the members that await a decision."""
    kinds = {kind: place for place, kind in enumerate(CaseKind.values)}
    cases = sorted(
        Case.objects.filter(status=CaseStatus.OPEN),
        key=lambda case: (
            -case.priority,
            *((0, kinds[case.kind]) if case.is_single else (-case.pending, 0)),
            case.keeper_id,
        ),
    )
    for batch in batched(cases, _AT_ONCE):
        yield from _case_lines(batch)


def _case_lines(cases: list[Case]) -> Iterator[Line]:
    listed = Member.objects.filter(
        case__in=among(case.pk for case in cases), state__in=(State.KEEPER, State.PENDING)
    )
    recipes: list[Recipe] = []
    by_case: dict[int, list[tuple[int, Member]]] = defaultdict(list)
    for row, each in enumerate(listed.select_related("recipe").in_order()):
        recipes.append(each.recipe)
        by_case[each.case_id].append((row, each))

    found = {}
    # A case that was decided while the export ran has no one left to list.
    for case in (case for case in cases if len(by_case[case.pk]) > (not case.is_single)):
        (keeper, _), *others = by_case[case.pk]
        members = tuple(
            detected.Member(row, m.score or 0, Relation(m.relation), detected.Kind(m.kind))
            for row, m in others
        )
        # Detection has no kind for a hidden recipe that was edited, and only passes it on.
        kind = cast(detected.Kind, case.kind)
        found[case] = detected.Case(
            keeper,
            kind,
            members,
            case.original_known,
            tuple(row for row, _ in others) or (keeper,),
            case.reason,
        )
    pairs = [(recipes[a], recipes[b]) for a, b in member_pairs(list(found.values()))]
    ids, evidence = [recipe.site_id for recipe in recipes], iter(evidence_for(pairs))
    dictionary = site_dictionary()
    for case, rows in found.items():
        line = case_line(rows, ids, evidence, dictionary)
        for part, (row, _) in zip([line, *line["members"]], by_case[case.pk], strict=True):
            if recipes[row].source != DEFAULT_SOURCE:
                part["source"] = recipes[row].source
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
        member.get("evidence", {}) | member | {name: line.get(name) for name in _CASE_COLUMNS}
        for line in lines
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
