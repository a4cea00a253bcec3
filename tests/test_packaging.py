"""The wheel and the compose file."""

import os
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.support.programs import require_program

ROOT = Path(__file__).parents[1]
SECRETS = {"NIBAN_SECRET_KEY": "key", "POSTGRES_PASSWORD": "password"}


def test_the_wheel_holds_every_file_that_the_site_reads(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    packed = set(ZipFile(wheel).namelist())
    for folder, pattern, prefix in [
        ("templates", "*.html", "recipes_site/"),
        ("recipes_site", "*.css", ""),
        ("recipes_site", "*.mo", ""),
        ("recipes_site", "*.jsonl", ""),
        ("food_db", "*.tsv", ""),
    ]:
        files = {f"{prefix}{path.relative_to(ROOT)}" for path in (ROOT / folder).rglob(pattern)}
        assert files
        assert files <= packed


def compose_config(variables):
    command = [require_program("docker-compose"), "config"]
    environment = {"PATH": os.environ["PATH"], **variables}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def test_the_compose_file_is_valid():
    done = compose_config(SECRETS)
    assert done.returncode == 0, done.stderr
    assert "PGPASSWORD: password" in done.stdout


@pytest.mark.parametrize("name", SECRETS)
def test_the_compose_file_has_no_default_secret(name):
    done = compose_config(SECRETS | {name: ""})
    assert done.returncode != 0
    assert name in done.stderr
