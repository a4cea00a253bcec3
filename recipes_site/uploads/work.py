"""A worker's part: previewing the file, importing it, or undoing that. Each can be repeated."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext_lazy
from msgspec.structs import replace

from recipes_site.jobs.kinds import JobKind, Lane
from recipes_site.jobs.models import Job
from recipes_site.recipes.importing import ImportPlan, import_plan
from recipes_site.recipes.models import Import
from recipes_site.recipes.notes import note_of
from recipes_site.recipes.readers import Batch, Inventory, Rejection, read
from recipes_site.recipes.revisions import Outcome
from recipes_site.recipes.undoing import import_undo
from recipes_site.uploads.models import WORKING, State, Upload
from recipes_site.uploads.reports import EXAMPLES, Report, report_of
from recipes_site.uploads.services import uploads_expire

# Of an import's time, roughly.
READING_SHARE = 0.2


class OutdatedUploadError(Exception):
    """The upload was discarded, or another worker took it over."""


def _work(job: Job) -> None:
    upload = Upload.objects.get(pk=job.subject, state__in=WORKING)
    with suppress(OutdatedUploadError):
        _update(upload, version=upload.version + 1)
        (_undo if upload.state == State.UNDOING else _read)(upload)


def _give_up(pk: int, cause: str) -> None:
    working = Upload.objects.filter(pk=pk, state__in=WORKING)
    working.filter(state=State.UNDOING).update(state=State.DONE, error=cause)
    working.update(state=State.PREVIEWED, version=F("version") + 1, error=cause)


def _read(upload: Upload) -> None:
    with import_plan(source=upload.source or None) as plan:
        report = _plan(upload, plan)
        if plan.unreadable:
            note = note_of(plan.unreadable[0].name, plan.unreadable[0].cause)
            refusal = replace(
                report, counts={}, examples={}, rejections=[], statuses={}, generated_ids=0
            )
            _finish(upload, State.PREVIEWED, replace(refusal, unreadable=note))
        elif upload.state == State.READING or (report.replacements and not upload.replace):
            _finish(upload, State.PREVIEWED, report)
        else:
            total = report.counts[Outcome.ADDED] + report.counts[Outcome.UPDATED]
            done = upload.imported or Import.objects.create(name=upload.name)
            _update(upload, imported_id=done.pk)
            outcomes = plan.apply(done, lambda n: _advance(upload, (1 - READING_SHARE) * n / total))
            result = replace(report, counts=_counts(plan, outcomes), samples={}, replacements=[])
            _finish(upload, State.DONE, result)


def _undo(upload: Upload) -> None:
    done = Import.objects.get(pk=upload.imported_id or 0)
    total = done.added + done.updated
    undone = import_undo(done=done, on_undone=lambda n: _advance(upload, n / total))
    _finish(upload, State.DONE, replace(report_of(upload), undone=undone._asdict()))


def _plan(upload: Upload, plan: ImportPlan) -> Report:
    report, rejected = Report(), set[str]()
    inventory = Inventory()
    is_preview = upload.state == State.READING
    options = upload.read_options

    def reject(rejection: Rejection) -> None:
        report.add_rejection(rejection)
        rejected.add(rejection.place)

    def batches(path: Path) -> Iterator[Batch]:
        for batch in read(path, options, name=upload.name, inventory=inventory):
            yield batch
            if is_preview:
                report.add_examples(batch, rejected, options.timezone)
            rejected.clear()
            _advance(upload, batch.bytes_read / upload.size * (is_preview or READING_SHARE))

    _update(upload, progress=0)
    with _local_copy(upload) as path:
        plan.add_file(batches(path), reject)
    report.add_inventory(inventory)
    report.withdrawn = plan.add_withdrawals()
    report.counts = _counts(plan, plan.changes.outcomes)
    if plan.changes.needs_leave:
        report.replacements = plan.changes.replacements[:EXAMPLES]
        report.n_replacements = len(plan.changes.replacements)
    return report


def _counts(plan: ImportPlan, outcomes: Counter[Outcome]) -> dict[str, int]:
    return {each.value: outcomes[each] for each in Outcome} | {"rejected": plan.changes.rejected}


@contextmanager
def _local_copy(upload: Upload) -> Iterator[Path]:
    with TemporaryDirectory(prefix="niban-upload-") as folder:
        path = Path(folder, "file")
        with path.open("wb") as file:
            for pk in upload.chunks.order_by("pk").values_list("pk", flat=True):
                file.writelines(upload.chunks.filter(pk=pk).values_list("data", flat=True))
        # A file that was discarded meanwhile is cut short.
        _update(upload)
        yield path


def _advance(upload: Upload, share: float) -> None:
    _update(upload, progress=min(upload.progress + share, 1))


def _finish(upload: Upload, state: State, report: Report) -> None:
    fields = {"state": state, "report": msgspec.to_builtins(report), "error": ""}
    with transaction.atomic():
        _update(upload, version=upload.version + 1, **fields)
        if state == State.DONE:
            upload.chunks.all().delete()


def _update(upload: Upload, **fields: Any) -> None:
    """Store the fields, if the upload is still this worker's."""
    fields = {"changed_at": timezone.now()} | fields
    if not Upload.objects.filter(pk=upload.pk, version=upload.version).update(**fields):
        raise OutdatedUploadError
    vars(upload).update(fields)


UPLOAD = JobKind(
    label=gettext_lazy("Reading and importing files"),
    lane=Lane.LONG,
    waiting=lambda: (
        Upload.objects.filter(state__in=WORKING).order_by("pk").values_list("pk", flat=True)
    ),
    work=_work,
    give_up=_give_up,
    tick=uploads_expire,
)
