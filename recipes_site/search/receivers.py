"""What search does after a re-clustering."""

from typing import Any

from django.db import transaction
from django.dispatch import receiver

from recipes_site.runs.models import Run
from recipes_site.runs.signals import run_published


@receiver(run_published)
def follow_runs(run: Run, **kwargs: Any) -> None:
    # Here, so that commands which never search do not load it.
    from recipes_site.search.grouping.learning import dishes_learn

    if run.is_whole:
        # By then, saves no longer wait for the publishing.
        transaction.on_commit(dishes_learn, robust=True)
