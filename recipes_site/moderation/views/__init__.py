"""The moderators' pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from recipes_site.moderation.decisions import RefusedError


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
    except RefusedError as refusal:
        messages.error(request, str(refusal))
