from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, pgettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from recipes_site.accounts.decorators import UserRequest, admin_required
from recipes_site.accounts.pages import cleaned, page_of, refusal_shown
from recipes_site.errors import UserError
from recipes_site.recipes.models import Status
from recipes_site.recipes.readers.limits import MIB
from recipes_site.recipes.revisions import Outcome
from recipes_site.uploads import services
from recipes_site.uploads.forms import FIELD_LABELS, ConfirmForm, FileForm, OptionsForm
from recipes_site.uploads.models import Upload
from recipes_site.uploads.reports import report_of

OUTCOMES = {
    "added": pgettext_lazy("import", "Added"),
    "updated": pgettext_lazy("import", "Updated"),
    "unchanged": pgettext_lazy("import", "Unchanged"),
    "rejected": pgettext_lazy("import", "Rejected"),
}


@admin_required
def uploads(request: UserRequest) -> HttpResponse:
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if form.is_valid():
        try:
            return redirect(services.upload_create(**form.cleaned_data, user=request.user))
        except UserError as error:
            form.add_error("file", str(error))
    limit = {"data-limit": services.MAX_MIB * MIB, "data-too-large": services.too_large()}
    form.fields["file"].widget.attrs.update(limit)
    listed = Upload.objects.select_related("user", "imported").defer("report").order_by("-pk")
    context = {"form": form, "page": page_of(request, listed, 20), "limit": services.MAX_MIB}
    return render(request, "uploads/list.html", context)


@admin_required
@never_cache
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    form = OptionsForm(request.POST or None, upload)
    if form.is_valid():
        with refusal_shown(request):
            services.upload_preview(upload=upload, **form.cleaned_data)
        return redirect(upload)
    report = report_of(upload)
    field_of = {
        name: FIELD_LABELS[field] for field, names in report.fields.items() for name in names
    }
    context = {
        "upload": upload,
        "form": form,
        "report": report,
        "error": upload.error and gettext(upload.error),
        "counts": [(label, report.counts.get(name, 0)) for name, label in OUTCOMES.items()],
        "statuses": [(each.label, report.statuses.get(each.value, 0)) for each in Status],  # type: ignore[call-overload]
        "columns": [
            (name, field_of.get(name), report.samples.get(name)) for name in report.columns
        ],
        "examples": [(OUTCOMES[each], report.examples.get(each)) for each in Outcome],
    }
    return render(request, "uploads/detail.html", context)


@admin_required
@require_POST
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    with refusal_shown(request):
        services.upload_confirm(upload=upload, **cleaned(ConfirmForm(request.POST)))
    return redirect(upload)


@admin_required
@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    with refusal_shown(request):
        services.upload_undo(upload=upload)
    return redirect(upload)


@admin_required
@require_POST
def discard(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    services.upload_discard(upload=upload)
    return redirect(upload)
