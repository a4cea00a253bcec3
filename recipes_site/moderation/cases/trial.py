"""What publishing a run would do to the queue."""

from typing import NamedTuple

from recipes_site.moderation.cases.loading import replan
from recipes_site.moderation.choices import CaseStatus
from recipes_site.moderation.findings import findings_with_run
from recipes_site.moderation.planning.updates import CaseUpdate, find_updates, status_of
from recipes_site.runs.models import Run


class Preview(NamedTuple):
    """Open cases, the most pressing first. A case that would reopen counts as new."""

    new: list[CaseUpdate]
    gone: list[CaseUpdate]
    changed: list[CaseUpdate]


def run_preview(run: Run) -> Preview:
    """Plan as publishing would, with the decisions that stand now, and write nothing."""
    replanned = replan(*findings_with_run(run), None)
    updates = find_updates(replanned.stored, replanned.plan.cases, replanned.rulings, set())
    preview = Preview([], [], [])
    for each in sorted(updates, key=lambda each: -each.new.priority):
        was_open = status_of(each.old_members) == CaseStatus.OPEN
        if was_open != (each.status == CaseStatus.OPEN):
            (preview.gone if was_open else preview.new).append(each)
        elif was_open and each.cause:
            preview.changed.append(each)
    return preview
