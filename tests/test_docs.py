"""The docs' examples run, and their links lead somewhere.

A page's `python` blocks make one program; a `py` block is a fragment, and is not run.
"""

import re
import shlex
import subprocess
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import pytest

from recipes_site.commands import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, *languages):
    return re.findall(
        rf"^```(?:{'|'.join(languages)})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S
    )


def pages_with(*languages):
    chosen = [page for page in PAGES if not languages or blocks(page, *languages)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: str(page.relative_to(ROOT)))


@pages_with("python")
def test_python_examples_run(page, niban):
    niban.python("\n".join(blocks(page, "python")))


@pages_with("console", "sh")
def test_commands_take_the_options_shown(page):
    for line in re.findall(
        r"(?:^|[ (])niban ([^\n|<>)#]+)", "".join(blocks(page, "console", "sh")), re.M
    ):
        name, *arguments = shlex.split(line.partition("`")[0])
        if name in COMMANDS:
            parser = ArgumentParser()
            import_module(f"recipes_site.commands.{COMMANDS[name].module}").add_arguments(parser)
            assert parser.parse_known_args(arguments)[1] == [], line


@pytest.mark.parametrize("name", ["dictionary.md", "engine/README.md"])
def test_commands_print_what_is_shown(name, niban):
    session = blocks(ROOT / "docs" / name, "console")[0]
    shown = 0
    for command, output in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", session, re.M):
        if command.startswith("printf"):
            subprocess.run(command, shell=True, check=True, cwd=niban.folder)
        elif output:
            assert niban(*shlex.split(command)[1:]).stdout == output
            shown += 1
    assert shown


@pages_with()
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.M)
            slugs = [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
            assert anchor in slugs, f"{path}#{anchor}"
