import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from recipes_site.commands import COMMANDS
from tests.support.command import PROGRAM


def test_help_loads_nothing_heavy_and_makes_no_home(niban):
    niban.env["PYTHONPROFILEIMPORTTIME"] = "1"
    done = niban("--help")
    assert all(f"  {name} " in done.stdout for name in COMMANDS)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "recipes_site.cli" in imported
    assert not imported & {"django", "numpy", "celery"}
    assert not niban.home.exists()


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_describes_itself(call, capsys, name):
    with pytest.raises(SystemExit, match="0"):
        call(name, "--help")
    assert f"usage: niban {name}" in capsys.readouterr().out


def test_a_mistyped_command_gets_a_hint(call):
    assert "Did you mean `niban import`?" in call("imprt", status=1).err


def test_first_commands_at_once_set_the_home_up_once_and_privately(niban):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda name: niban("adduser", name, "--role", "admin"), "abc"))
    assert sum("Setting up" in done.stderr for done in runs) == 1
    private = [niban.home, niban.home / "secret-key", *niban.home.glob("*.sqlite3")]
    assert [path.stat().st_mode & 0o077 for path in private] == [0] * len(private)


def test_the_migrations_match_the_models(call):
    assert "No changes" in call("makemigrations", "--check", "--dry-run").out


def test_djangos_deployment_checks_pass_behind_https(niban):
    niban.env["NIBAN_URL"] = "https://niban.example.com"
    assert "no issues" in niban("check", "--deploy", "--fail-level", "WARNING").stdout


@pytest.mark.parametrize(
    ("name", "value"),
    [("DATABASE_URL", "mysql://x"), ("NIBAN_URL", "example.com"), ("NIBAN_TIME_ZONE", "Tokio")],
)
def test_a_bad_setting_is_named(niban, name, value):
    niban.env[name] = value
    assert name in niban("export", status=1).stderr


def test_a_missing_database_is_explained(niban, postgres):
    niban.env["DATABASE_URL"] = postgres.url("absent")
    message = niban("export", status=1).stderr
    assert "cannot use the database" in message
    assert postgres.password not in message


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen(
        [*PROGRAM, "--help"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.close()
        assert run.stderr.read() == b""
    assert run.returncode == 141
