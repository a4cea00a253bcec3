"""Update an app's Japanese catalogue from its code and templates, and compile it.

    python tools/messages.py search

An app is a package in recipes_site/. Its templates are in templates/<app>/, and food_db's messages
are the dictionary's. The name `site` stands for the shared templates.
Run it, translate what it lists, and run it again.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polib

ROOT = Path(__file__).resolve().parent.parent
SITE = ROOT / "recipes_site"
TEMPLATES = ROOT / "templates"
CATALOGUE = Path("locale/ja/LC_MESSAGES/django.po")
HEADER = {
    "Language": "ja",
    "Content-Type": "text/plain; charset=UTF-8",
    "Plural-Forms": "nplurals=1; plural=0;",
}
# Django's command, told about the readers' messages, which are made without Django.
MAKE_MESSAGES = """
from django.conf import settings
from django.core.management import call_command
from django.core.management.commands.makemessages import Command

settings.configure()
Command.xgettext_options = ["--keyword=Message"]
call_command(Command(), locale=["ja"], no_location=True, verbosity=0)
"""

PACKAGES = {
    "site": SITE,
    **{path.parent.name: path.parent for path in sorted(SITE.glob("*/apps.py"))},
}


def catalogue_path(app: str) -> Path:
    return PACKAGES[app] / CATALOGUE


def source_files(app: str) -> list[Path]:
    """The files under the app's two folders; for `site`, all that no other app claims."""
    files = sorted([*SITE.rglob("*.py"), *ROOT.glob("food_db/**/*.py"), *TEMPLATES.rglob("*.html")])
    return [path for path in files if _owner(path) == app]


def _owner(path: Path) -> str:
    if ROOT / "food_db" in path.parents:
        return "dictionary"
    for app, package in PACKAGES.items():
        if app != "site" and {package, TEMPLATES / app} & set(path.parents):
            return app
    return "site"


def extract(files: list[Path]) -> polib.POFile:
    """The messages in `files`. makemessages reads a whole folder, so it gets one of copies."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "locale").mkdir()
        for number, path in enumerate(files):
            shutil.copy(path, folder / f"{number:04}-{path.name}")
        command = [sys.executable, "-c", MAKE_MESSAGES]
        subprocess.run(command, cwd=folder, check=True)
        found = folder / CATALOGUE
        return polib.pofile(found) if found.exists() else polib.POFile()


def update(app: str) -> list[polib.POEntry]:
    """Rewrite the app's .po and .mo files, and return the entries that lack a translation."""
    path = catalogue_path(app)
    # A message that has moved from another app brings its translation along.
    paths = filter(Path.exists, [*map(catalogue_path, PACKAGES), path])
    known = {
        (e.msgctxt, e.msgid): e for each in paths for e in polib.pofile(each).translated_entries()
    }
    catalogue = polib.POFile(wrapwidth=100)
    catalogue.metadata = HEADER
    for entry in extract(source_files(app)):
        old = known.get((entry.msgctxt, entry.msgid))
        text = (old.msgstr or old.msgstr_plural.get(0, "")) if old else ""
        if entry.msgid_plural:
            entry.msgstr_plural = {0: text}
        else:
            entry.msgstr = text
        catalogue.append(entry)
    path.parent.mkdir(parents=True, exist_ok=True)
    catalogue.save(str(path))
    catalogue.save_as_mofile(str(path.with_suffix(".mo")))
    return catalogue.untranslated_entries()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("app", choices=PACKAGES)
    app = parser.parse_args().app
    untranslated = update(app)
    for entry in untranslated:
        print(f"{catalogue_path(app).relative_to(ROOT)}: not translated: {entry.msgid}")
    return 1 if untranslated else 0


if __name__ == "__main__":
    sys.exit(main())
