"""The table of commands.

A command is a module with `add_arguments(parser)` and `run(args)`, which may return an exit
status. Its docstring is its `--help`. It is imported only when chosen.
"""

from typing import NamedTuple


class Command(NamedTuple):
    module: str
    help: str
    # Whether Django is loaded before the module is imported.
    database: bool = True
    # Whether the database is then migrated before the command runs.
    migrate: bool = True
    # Whether a NIBAN_HOME that does not exist is made.
    create_home: bool = True


COMMANDS = {
    "scan": Command("scan", "find spam cases in files, storing nothing", database=False),
    "recluster": Command("recluster", "cluster the stored recipes and publish their cases"),
    "check": Command("check", "check drafts against the stored recipes, storing nothing"),
    "import": Command("import_", "add recipes from files, or update them by id"),
    "imports": Command("imports", "list the imports, or undo one"),
    "export": Command("export", "write out every recipe"),
    "search": Command("search", "search the recipes, grouped by dish"),
    "analyze": Command("analyze", "show the concepts found in a text", database=False),
    "evaluate": Command("evaluate", "score detection against labelled pairs", database=False),
    "cluster": Command("cluster", "run an engine mode on any documents", database=False),
    "knowledge": Command("knowledge", "build a knowledge base for snippet mode", database=False),
    "demo": Command("demo", "load the demo recipes and serve them"),
    "adduser": Command("adduser", "make a login"),
    "token": Command("token", "make, list and revoke the API's tokens"),
    "serve": Command("serve", "serve the site"),
    "worker": Command("worker", "run a Celery worker on the configured broker"),
    "beat": Command("beat", "queue scheduled jobs on the configured broker"),
    "doctor": Command("doctor", "say what is wrong with this installation", migrate=False),
    "backup": Command("backup", "write the database to one file", migrate=False, create_home=False),
    "restore": Command("restore", "fill a new installation from a backup", migrate=False),
}
