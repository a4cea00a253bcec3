"""The database holds the work. A lost or repeated message does no harm."""

from recipes_site.api.erasing import erasures_finish
from recipes_site.api.webhooks import webhook_deliver, webhooks_wake
from recipes_site.celery import app


@app.task(name="api.webhook")
def webhook(webhook_id: int) -> None:
    webhook_deliver(webhook_id=webhook_id)


@app.task(name="api.tick")
def tick() -> None:
    webhooks_wake()
    erasures_finish()
