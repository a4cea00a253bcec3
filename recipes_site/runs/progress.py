"""How far a run has come."""

from typing import NamedTuple

from django.db.models import Count, Q
from django.utils import timezone

from recipes_site.runs.models import Run, Stage, State


class StageProgress(NamedTuple):
    stage: Stage
    status: str  # "done", "current", "stopped" or "ahead"
    seconds: float | None = None
    done: int = 0  # shards, while it is the current stage
    total: int = 0


def run_progress(run: Run) -> list[StageProgress]:
    stopped = run.state in (State.FAILED, State.CANCELLED)
    stages = []
    for stage in Stage:
        if stage == run.stage and run.state == State.RUNNING and run.stage_started_at:
            shards = run.shards.aggregate(
                done=Count("pk", filter=Q(is_done=True)), total=Count("pk")
            )
            seconds = (timezone.now() - run.stage_started_at).total_seconds()
            stages.append(StageProgress(stage, "current", seconds, **shards))
        elif stage in run.timings:
            status = "stopped" if stopped and stage == run.stage else "done"
            stages.append(StageProgress(stage, status, run.timings[stage]))
        else:
            stages.append(StageProgress(stage, "ahead"))
    return stages
