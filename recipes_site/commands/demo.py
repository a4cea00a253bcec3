"""Load the demo recipes, find their cases, make a login and serve the site.

It refuses an installation that is in real use. Running it again keeps what you decided.
"""

import sys
from argparse import Namespace

from django.conf import settings

from recipes_site.accounts.models import Role, User
from recipes_site.accounts.services import password_generate, user_create
from recipes_site.commands import serve
from recipes_site.errors import UserError
from recipes_site.home import create_private_file, home_path
from recipes_site.recipes.importing import import_plan
from recipes_site.recipes.models import Import, Recipe
from recipes_site.recipes.readers import read
from recipes_site.runs.selectors import published_run
from recipes_site.runs.services import run_start
from recipes_site.runs.waiting import run_wait

SOURCE = "demo"
USERNAME = "demo"
PASSWORD_FILE = "demo-password"

add_arguments = serve.add_arguments


def run(args: Namespace) -> None:
    in_use = Recipe.objects.exists() or User.objects.exists()
    if in_use and not Recipe.objects.filter(source=SOURCE).exists():
        raise UserError(
            "this installation has real recipes or logins. Give the demo a folder of its own: "
            "NIBAN_HOME=.demo niban demo"
        )
    _load_recipes()
    if published_run() is None:
        print("Finding their cases…", file=sys.stderr)
        run_wait(run_start())
    print(f"\nLog in as {USERNAME} with {_password()}", flush=True)
    serve.run(args)


def _load_recipes() -> None:
    print("Loading the demo recipes…", file=sys.stderr)
    with import_plan(source=SOURCE) as plan:
        for path in sorted((settings.PACKAGE_DIR / "demo").glob("*.jsonl")):
            plan.add_file(read(path), lambda rejection: print(rejection, file=sys.stderr))
        plan.apply(Import.objects.create(name="demo"), lambda count: None)


def _password() -> str:
    """Make the login if need be, and say what its password is."""
    create_private_file(PASSWORD_FILE, password_generate())
    password = (home_path() / PASSWORD_FILE).read_text()
    user = User.objects.filter(username=USERNAME).first() or user_create(
        username=USERNAME, role=Role.ADMIN, password=password
    )
    return f"the password {password}" if user.check_password(password) else "the password you chose"
