"""An upload's changes of state. Each is one UPDATE, conditional on the version that was seen."""

from datetime import timedelta
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from recipes_site.accounts.models import User
from recipes_site.errors import UserError
from recipes_site.jobs.runner import jobs_wake
from recipes_site.recipes.readers.limits import MIB
from recipes_site.uploads.models import OPEN, Chunk, State, Upload
from recipes_site.uploads.reports import report_of

MAX_MIB = 200
KEPT = timedelta(days=1)

EXPIRED = gettext_noop("It was not imported within a day.")
ERASED = gettext_noop("An author was erased, and the file may have held their recipes.")
STOPPED = gettext_noop("The import was stopped. The recipes saved until then remain.")


def upload_create(*, file: UploadedFile, user: User) -> Upload:
    """Store the file, and queue its preview."""
    if (file.size or 0) > MAX_MIB * MIB:
        raise UserError(too_large())
    with transaction.atomic():
        upload = Upload.objects.create(name=file.name or "", size=file.size or 0, user=user)
        for data in file.chunks(MIB):
            Chunk.objects.create(upload=upload, data=data)
        jobs_wake("upload")
    return upload


def too_large() -> str:
    message = _("The file is over %(limit)d MiB. Compress it, or use niban import.")
    return message % {"limit": MAX_MIB}


def upload_preview(*, upload: Upload, version: int, **options: Any) -> None:
    """Read the file again, with other options."""
    _start(upload, version, state=State.READING, **options)


def upload_confirm(*, upload: Upload, version: int, replace: bool) -> None:
    report = report_of(upload)
    if upload.state == State.PREVIEWED and not report.has_changes:
        raise UserError(_("There is nothing to import."))
    if report.replacements and not replace:
        raise UserError(_("Confirm the replacements, or give the file a source of its own."))
    _start(upload, version, state=State.IMPORTING, replace=replace)


def _start(upload: Upload, version: int, **fields: Any) -> None:
    seen = Upload.objects.filter(pk=upload.pk, state=State.PREVIEWED, version=version)
    fresh = {"changed_at": timezone.now(), "progress": 0, "error": ""}
    if not seen.update(version=version + 1, **fresh, **fields):
        raise UserError(_("This upload changed after you opened it, so nothing was done."))
    jobs_wake("upload")


def upload_undo(*, upload: Upload) -> None:
    seen = Upload.objects.filter(pk=upload.pk, version=upload.version)
    fresh = {"version": upload.version + 1, "progress": 0, "error": ""}
    if not (upload.can_be_undone and seen.update(state=State.UNDOING, **fresh)):
        raise UserError(_("This upload changed after you opened it, so nothing was done."))
    jobs_wake("upload")


def upload_discard(*, upload: Upload) -> None:
    row = Upload.objects.filter(pk=upload.pk)
    _discard(row.filter(state=State.IMPORTING), STOPPED)
    _discard(row, "")


def uploads_require_idle() -> None:
    if any(upload.is_taken for upload in Upload.objects.filter(state=State.IMPORTING)):
        raise UserError(_("An upload is being imported. Try again when it is done."))


def uploads_purge() -> None:
    """Forget the text of every upload. A file may be packed, so it cannot be edited instead."""
    _discard(Upload.objects.all(), ERASED)
    for upload in Upload.objects.filter(report__has_key="rejections"):
        del upload.report["rejections"]
        upload.save(update_fields=["report"])


def _discard(uploads: QuerySet[Upload], cause: str) -> None:
    if not uploads.filter(state__in=OPEN).exists():
        return
    with transaction.atomic():
        uploads.filter(state__in=OPEN).update(
            state=State.DISCARDED, version=F("version") + 1, report={}, error=cause
        )
        Chunk.objects.filter(upload__state=State.DISCARDED).delete()


def uploads_expire() -> None:
    forgotten = Upload.objects.filter(state=State.PREVIEWED, changed_at__lt=timezone.now() - KEPT)
    _discard(forgotten, EXPIRED)
