"""The wheel and the compose file."""

from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.support.compose import ROOT, compose_config

SECRETS = {"NIBAN_SECRET_KEY": "key", "POSTGRES_PASSWORD": "password"}


def test_the_wheel_holds_every_file_that_the_site_reads(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    packed = set(ZipFile(wheel).namelist())
    for folder, pattern, prefix in [
        ("templates", "*.html", "recipes_site/"),
        ("recipes_site", "*.css", ""),
        ("recipes_site", "*.js", ""),
        ("recipes_site", "*.json", ""),
        ("recipes_site", "*.mo", ""),
        ("recipes_site", "*.jsonl", ""),
        ("food_db", "*.tsv", ""),
    ]:
        files = {f"{prefix}{path.relative_to(ROOT)}" for path in (ROOT / folder).rglob(pattern)}
        assert files
        assert files <= packed


def test_the_compose_file_is_valid():
    done = compose_config(SECRETS)
    assert done.returncode == 0, done.stderr
    assert "PGPASSWORD: password" in done.stdout


@pytest.mark.parametrize("name", SECRETS)
def test_the_compose_file_has_no_default_secret(name):
    done = compose_config(SECRETS | {name: ""})
    assert done.returncode != 0
    assert name in done.stderr
