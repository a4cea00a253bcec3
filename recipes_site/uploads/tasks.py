"""The database holds the work. A lost or repeated message does no harm."""

from recipes_site.celery import app
from recipes_site.uploads.services import uploads_supervise
from recipes_site.uploads.work import upload_work


@app.task(name="uploads.work")
def work(upload_id: int) -> None:
    upload_work(upload_id=upload_id)


@app.task(name="uploads.tick")
def tick() -> None:
    uploads_supervise()
