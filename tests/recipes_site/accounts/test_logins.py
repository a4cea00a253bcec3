import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.test import Client

from recipes_site.accounts.decorators import admin_required, moderator_required
from recipes_site.accounts.models import User
from tests.support.data import PASSWORD

pytestmark = pytest.mark.django_db


def log_in(client, password=PASSWORD, address="127.0.0.1", **fields):
    form = {"username": "momo", "password": password, **fields}
    return client.post("/login/", form, REMOTE_ADDR=address)


def test_login_returns_to_a_page_of_this_site_only(client, moderator):
    assert log_in(client, next="/password/").url == "/password/"
    assert log_in(client, next="https://elsewhere.example/").url == "/"


def test_guessing_is_throttled_without_locking_the_owner_out(client, moderator):
    assert [log_in(client, "guess").status_code for _ in range(5)] == [200] * 4 + [429]
    assert "Too many attempts" in log_in(client).text
    assert log_in(client, address="127.0.0.2").status_code == 302


def test_logging_out_takes_a_post(moderator_client):
    assert moderator_client.get("/logout/").status_code == 405
    moderator_client.post("/logout/")
    assert moderator_client.get("/password/").status_code == 302


def test_deactivating_a_login_ends_its_sessions_for_good(moderator, admin_client):
    used, unused = Client(), Client()
    for client in (used, unused):
        client.force_login(moderator)
    page = f"/admin/accounts/user/{moderator.pk}/change/"
    admin_client.post(page, {"username": "momo", "role": "moderator"})
    assert used.get("/password/").status_code == 302
    admin_client.post(page, {"username": "momo", "role": "moderator", "is_active": "on"})
    assert User.objects.get(username="momo").is_active
    assert [each.get("/password/").status_code for each in (used, unused)] == [302, 302]


@pytest.mark.parametrize(
    ("role", "statuses"),
    [(None, [302, 302]), ("visitor", [403, 403]), ("moderator", [200, 403]), ("admin", [200, 200])],
)
def test_each_role_opens_what_it_should(rf, role, statuses):
    def status(decorator):
        request = rf.get("/")
        request.user = User(role=role) if role else AnonymousUser()
        try:
            return decorator(lambda request: HttpResponse())(request).status_code
        except PermissionDenied:
            return 403

    assert [status(moderator_required), status(admin_required)] == statuses


def test_the_admin_site_is_for_admins(client, moderator):
    assert client.get("/admin/", follow=True).redirect_chain[-1][0] == "/login/?next=/admin/"
    client.force_login(moderator)
    assert client.get("/admin/", follow=True).status_code == 403


def test_an_admin_adds_a_moderator(admin_client):
    form = {"username": "momo", "role": "moderator", "password1": PASSWORD, "password2": PASSWORD}
    assert admin_client.post("/admin/accounts/user/add/", form, follow=True).status_code == 200
    user = User.objects.get(username="momo")
    assert user.is_moderator
    assert user.check_password(PASSWORD)


def test_an_admin_cannot_demote_themselves(admin_client, admin_user):
    form = {"username": "ada", "role": "visitor"}
    assert (
        admin_client.post(f"/admin/accounts/user/{admin_user.pk}/change/", form).status_code == 302
    )
    assert User.objects.get().is_admin
