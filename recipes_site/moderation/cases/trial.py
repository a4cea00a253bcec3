"""What publishing a run would do to the queue."""

from typing import NamedTuple

from recipes_site.moderation.cases.loading import load_standing
from recipes_site.moderation.choices import CaseStatus
from recipes_site.moderation.findings import findings_with_run
from recipes_site.moderation.planning.revisions import Succession, find_successions, status_of
from recipes_site.runs.models import Run


class Preview(NamedTuple):
    """Open cases, the most pressing first. A case that would reopen counts as new."""

    new: list[Succession]
    gone: list[Succession]
    changed: list[Succession]


def run_preview(run: Run) -> Preview:
    """Plan as publishing would, with the decisions that stand now, and write nothing."""
    standing = load_standing(*findings_with_run(run), None)
    successions = find_successions(standing.stored, standing.plan.cases, standing.precedents, set())
    preview = Preview([], [], [])
    for each in sorted(successions, key=lambda each: -each.new.priority):
        was_open = status_of(each.old_seats) == CaseStatus.OPEN
        if was_open != (each.status == CaseStatus.OPEN):
            (preview.gone if was_open else preview.new).append(each)
        elif was_open and each.cause:
            preview.changed.append(each)
    return preview
