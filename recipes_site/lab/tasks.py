"""The database holds the work. A lost or repeated message does no harm."""

from recipes_site.celery import app
from recipes_site.lab.services import experiments_supervise
from recipes_site.lab.work import task_work


@app.task(name="lab.work")
def work(task_id: int) -> None:
    task_work(task_id=task_id)


@app.task(name="lab.tick")
def tick() -> None:
    experiments_supervise()
