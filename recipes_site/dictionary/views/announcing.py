"""Telling an admin which searches an edit makes smaller."""

from collections.abc import Callable
from functools import wraps
from itertools import islice

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from food_db.edits.compounds import swallowed
from recipes_site.recipes.dictionary import site_dictionary

_SHOWN = 10

View = Callable[[HttpRequest], HttpResponse]


def announcing_losses(view: View) -> View:
    @wraps(view)
    def announcing(request: HttpRequest) -> HttpResponse:
        old, response = site_dictionary(), view(request)
        if request.method != "POST" or (new := site_dictionary()) is old:
            return response
        losses = swallowed(old, new)
        for spelling, concept, part in islice(losses, _SHOWN):
            message = _(
                "A search for “%(part)s” no longer finds “%(spelling)s”. If it should, make"
                " “%(name)s” a kind of “%(part)s”."
            )
            names = {"part": part, "name": concept}
            values = {key: each.name(request.LANGUAGE_CODE) for key, each in names.items()}
            messages.warning(request, message % (values | {"spelling": spelling}))
        if more := sum(1 for _loss in losses):
            message = _("Other searches that find less now: %(count)s.")
            messages.warning(request, message % {"count": more})
        return response

    return announcing
