"""The wheel, installed with its dependencies into a new environment. Run by `make test-wheel`."""

import subprocess
import sys
import venv

import httpx
import pytest

from tests.support import command
from tests.support.compose import ROOT

pytestmark = pytest.mark.installs

PINNED = ("--constraint", ROOT / "requirements-dev.txt")
LOWEST = ("--resolution", "lowest-direct")


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def test_the_pinned_versions_suit_the_oldest_python(tmp_path):
    wanted = (ROOT / "pyproject.toml", "--extra", "dev", "--python-version", "3.11.0")
    uv("pip", "compile", *wanted, *PINNED, "--output-file", tmp_path / "requirements.txt")


@pytest.fixture(params=[PINNED, LOWEST], ids=["pinned", "lowest"])
def installed(request, niban, tmp_path, monkeypatch):
    uv("build", "--wheel", "--out-dir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    venv.create(tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    install = ("pip", "install", "--python", programs / "python")
    uv(*install, *request.param, "--requirements", ROOT / "pyproject.toml", wheel)
    monkeypatch.setattr(command, "PROGRAM", [str(programs / "niban")])
    niban.env.pop("PYTHONPATH", None)
    return niban


def test_an_installed_wheel_goes_from_files_to_pages(installed, tmp_path):
    [demo] = tmp_path.glob("venv/lib/*/site-packages/recipes_site/demo")
    files = sorted(demo.glob("*.jsonl"))
    assert "keep" in installed("scan", *files).stdout
    installed(
        "import", *files, ROOT / "tests/recipes_site/recipes/readers/cases/xlsx-one-sheet.xlsx"
    )
    damaged = '{"title": "Tea"}\n{"title": "Toast"}\nnot JSON\n'
    assert "1 rejected" in installed("import", "-", input=damaged, status=None).stdout
    [facade] = tmp_path.glob("venv/lib/*/site-packages/niban/py.typed")
    assert facade.is_file()
    installed("recluster")
    assert installed.json_lines("export", "--cases")

    with (
        installed.serving() as url,
        httpx.Client(base_url=url, timeout=120, trust_env=False) as site,
    ):
        assert "sauces and dips" in site.get("/search/?q=avocado").text.lower()
        page = site.get("/search/?q=豚肉", headers={"accept-language": "ja"}).text
        assert "料理別" in page
        assert "カレー" in page
        assert "/api/v1/checks" in site.get("/api/v1/openapi.json").json()["paths"]
        for name in ("niban/site.css", "niban/icon.svg", "search/suggest.js", "admin/css/base.css"):
            assert site.get(f"/static/{name}").status_code == 200
