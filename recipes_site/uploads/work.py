"""A worker's part: reading the file for a preview, or importing it. Either can be repeated."""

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

from recipes_site.jobs.kinds import JobKind, Lane
from recipes_site.jobs.models import Job
from recipes_site.recipes.importing import ImportPlan, import_plan
from recipes_site.recipes.notes import note_of
from recipes_site.recipes.readers import Batch, Rejection, read
from recipes_site.recipes.revisions import Outcome
from recipes_site.uploads.columns import file_columns
from recipes_site.uploads.models import WORKING, State, Upload
from recipes_site.uploads.reports import EXAMPLES, Report
from recipes_site.uploads.services import uploads_expire

# Of an import's time, roughly.
READING_SHARE = 0.2


class OutdatedUploadError(Exception):
    """The upload was discarded, or another worker took it over."""


def _work(job: Job) -> None:
    upload = Upload.objects.get(pk=job.subject, state__in=WORKING)
    with suppress(OutdatedUploadError):
        _update(upload, version=upload.version + 1)
        _read(upload)


def _give_up(pk: int, cause: str) -> None:
    working = Upload.objects.filter(pk=pk, state__in=WORKING)
    working.update(state=State.PREVIEWED, version=F("version") + 1, error=cause)


def _read(upload: Upload) -> None:
    with import_plan(source=upload.source or None) as plan:
        report = _plan(upload, plan)
        if plan.unreadable:
            note = note_of(plan.unreadable[0].name, plan.unreadable[0].cause)
            _finish(upload, State.PREVIEWED, Report(columns=report.columns, unreadable=note))
        elif upload.state == State.READING or (report.replacements and not upload.replace):
            _finish(upload, State.PREVIEWED, report)
        else:
            total = report.counts[Outcome.ADDED] + report.counts[Outcome.UPDATED]
            outcomes = plan.apply(lambda n: _advance(upload, (1 - READING_SHARE) * n / total))
            result = Report(counts=_counts(plan, outcomes), rejections=report.rejections)
            _finish(upload, State.DONE, result)


def _plan(upload: Upload, plan: ImportPlan) -> Report:
    report, rejected = Report(), set[str]()
    is_preview = upload.state == State.READING
    options = upload.read_options

    def reject(rejection: Rejection) -> None:
        report.add_rejection(rejection)
        rejected.add(rejection.place)

    def batches(path: Path) -> Iterator[Batch]:
        for batch in read(path, options, name=upload.name):
            yield batch
            if is_preview:
                report.add_examples(batch, rejected)
            rejected.clear()
            _advance(upload, batch.bytes_read / upload.size * (is_preview or READING_SHARE))

    _update(upload, progress=0)
    with _local_copy(upload) as path:
        plan.add_file(batches(path), reject)
        report.columns = file_columns(path, upload.name, options)
    report.counts = _counts(plan, plan.changes.outcomes)
    if plan.changes.replaces_many:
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
            file.writelines(upload.chunks.order_by("pk").values_list("data", flat=True).iterator(8))
        # A file that was discarded meanwhile is cut short.
        _update(upload)
        yield path


def _advance(upload: Upload, share: float) -> None:
    _update(upload, progress=min(upload.progress + share, 1))


def _finish(upload: Upload, state: State, report: Report, error: str = "") -> None:
    fields = {"state": state, "report": msgspec.to_builtins(report), "error": error}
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
