from django.contrib.auth import views
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from recipes_site.accounts.models import User


class LoginView(views.LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: object) -> dict[str, object]:
        no_logins = not User.objects.filter(is_active=True).exists()
        return super().get_context_data(no_logins=no_logins, **kwargs)


class PasswordChangeView(SuccessMessageMixin, views.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = "/"
    success_message = _("Your password has been changed.")


def admin_login(request: HttpRequest) -> HttpResponse:
    """Stands in for the admin site's login page, so that the site has only one."""
    if request.user.is_authenticated and not request.user.is_staff:
        raise PermissionDenied
    return views.redirect_to_login(request.GET.get("next", reverse("admin:index")))
