"""Messages carry an id at most. A lost or repeated one does no harm."""

from recipes_site.celery import app
from recipes_site.runs.execution import heartbeat, shard_execute
from recipes_site.runs.schedule import scheduled_run_start
from recipes_site.runs.supervision import runs_supervise


@app.task(name="runs.shard")
def shard(shard_id: int) -> None:
    with heartbeat(shard_id=shard_id):
        shard_execute(shard_id=shard_id)


@app.task(name="runs.tick")
def tick() -> None:
    runs_supervise()
    scheduled_run_start()
