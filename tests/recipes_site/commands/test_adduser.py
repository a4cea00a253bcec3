import io

import pytest

from recipes_site.accounts.models import User


def test_without_a_terminal_a_password_is_generated(call):
    password = call("adduser", "花子", "--role", "moderator").out.split()[-1]
    user = User.objects.get(username="花子")
    assert user.check_password(password)
    assert (user.is_moderator, user.is_admin) == (True, False)


def test_a_password_can_be_piped_in(call, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("a long enough phrase\r\n"))
    assert call("adduser", "ada", "--role", "admin", "--password-stdin").out == ""
    assert User.objects.get().check_password("a long enough phrase")


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [
        ("momo", "a long enough phrase", "already exists"),
        ("two words", "a long enough phrase", "valid username"),
        ("ada", "password", "too common"),
        ("ada", "", "too short"),
    ],
)
def test_a_bad_login_is_refused(call, moderator, monkeypatch, name, password, cause):
    monkeypatch.setattr("sys.stdin", io.StringIO(password))
    assert cause in call("adduser", name, "--role", "admin", "--password-stdin", status=1).err
    assert not User.objects.filter(role="admin").exists()
