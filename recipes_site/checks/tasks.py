from recipes_site.celery import app
from recipes_site.checks.backlog import TASK, backlog_work, worker_wake


@app.task(name=TASK)
def pending() -> None:
    """One batch to a task, so that other jobs get their turn. Beat sends it too."""
    if backlog_work():
        worker_wake()
