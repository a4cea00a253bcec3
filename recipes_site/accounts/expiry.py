"""A form that is sent after its session has ended: say so, keep its note, and lead back to it."""

from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

_UNSENT = "unsent_note"
_LONGEST_NOTE = 4000


def to_login(request: HttpRequest) -> HttpResponse:
    page = request.get_full_path()
    if request.method == "POST":
        # The form's own page, since the address that it is sent to may take nothing but a POST.
        referrer = request.headers.get("Referer", "")
        if url_has_allowed_host_and_scheme(referrer, request.get_host()):
            page = urlsplit(referrer)._replace(scheme="", netloc="").geturl()
        messages.warning(
            request, _("Your session had ended, so nothing was done. Log in, and do it again.")
        )
        if note := request.POST.get("note"):
            request.session[_UNSENT] = urlsplit(page).path, note[:_LONGEST_NOTE]
    return redirect_to_login(page)


def unsent_note(request: HttpRequest) -> dict[str, object]:
    """For templates. A page that shows `note` is given the one that was typed on it, once."""

    def note() -> str:
        path, text = request.session.get(_UNSENT, ("", ""))
        if path != request.path:
            return ""
        del request.session[_UNSENT]
        return text

    return {"note": note}
