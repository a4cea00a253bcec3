"""What the views behind a login share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from recipes_site.errors import UserError


def page_of(request: HttpRequest, rows: Any, size: int) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For forms that a browser cannot get wrong."""
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    return form.cleaned_data


@contextmanager
def refusal_shown(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except UserError as refusal:
        messages.error(request, str(refusal))


def csv_headers(name: str) -> dict[str, str]:
    disposition = f'attachment; filename="{name}.csv"'
    return {"Content-Type": "text/csv; charset=utf-8", "Content-Disposition": disposition}
