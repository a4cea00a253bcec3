"""What publishing a run would do to the queue."""

from typing import NamedTuple

from recipes_site.moderation.cases.loading import replan, stored_cases
from recipes_site.moderation.choices import CaseStatus, State
from recipes_site.moderation.findings import findings_with_run
from recipes_site.moderation.planning.updates import CaseUpdate
from recipes_site.runs.models import Run


class Preview(NamedTuple):
    """Open cases, the most pressing first. A case that would reopen counts as new."""

    new: list[CaseUpdate]
    gone: list[CaseUpdate]
    changed: list[CaseUpdate]


def run_preview(run: Run) -> Preview:
    """Plan as publishing would, with the decisions that stand now, and write nothing."""
    (graph, flags), stored = findings_with_run(run), stored_cases(None)
    scope = graph.recipes() | {
        pk for flag in flags.values() for pk in (flag.row, flag.original) if pk
    }
    scope |= {member.recipe for case in stored.values() for member in case.members}
    preview = Preview([], [], [])
    for each in sorted(
        replan(graph, flags, stored, scope).updates, key=lambda u: -u.totals.priority
    ):
        was_open = bool(each.old and any(m.state == State.PENDING for m in each.old.members))
        if was_open != (each.totals.status == CaseStatus.OPEN):
            (preview.gone if was_open else preview.new).append(each)
        elif was_open and each.cause:
            preview.changed.append(each)
    return preview
