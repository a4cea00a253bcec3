"""Cases follow runs and recipes, inside the transactions that write those."""

from typing import Any

from django.dispatch import receiver

from recipes_site.moderation.authors.actions import watched_refer
from recipes_site.moderation.comparing.ages import ages_update
from recipes_site.moderation.events.recording import events_record_cases
from recipes_site.moderation.findings import findings_forget, findings_revise
from recipes_site.moderation.history.advertisements import dismissals_lapse
from recipes_site.moderation.history.returning import hidden_import, rulings_detach, rulings_restore
from recipes_site.moderation.lookups import known_among
from recipes_site.moderation.publishing import findings_publish
from recipes_site.moderation.signals import cases_opened
from recipes_site.recipes.indexers import Indexer, Written
from recipes_site.runs.models import Run
from recipes_site.runs.signals import run_published


@receiver(run_published)
def reconcile_run(run: Run, **kwargs: Any) -> None:
    findings_publish(run=run)


@receiver(cases_opened)
def announce_cases(cases: list[int], **kwargs: Any) -> None:
    events_record_cases(cases)


def follow_saves(written: Written, _: None) -> None:
    pks, records, added, changed = written
    new = {(r.source, r.id): pk for pk, r in zip(pks, records, strict=True) if pk in added}
    restored = rulings_restore(new)
    hidden_import({pk for pk, r in zip(pks, records, strict=True) if r.hidden} & added - restored)
    ages_update(pk for pk, r in zip(pks, records, strict=True) if r.edited_at and pk not in added)
    if concerned := restored | known_among(set(pks) - added):
        dismissals_lapse(concerned)
        findings_revise(pks=concerned, edited=changed & concerned)
    posted = added | changed
    watched_refer((pk, r.author) for pk, r in zip(pks, records, strict=True) if pk in posted)


def follow_deletions(pks: list[int]) -> None:
    if concerned := known_among(set(pks)):
        findings_forget(pks=concerned)
        rulings_detach(concerned)


CASES = Indexer(store=follow_saves, remove=follow_deletions)
