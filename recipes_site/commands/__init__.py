"""The table of commands.

A command is a module with `add_arguments(parser)` and `run(args)`, which may return an exit
status. Its docstring is its `--help`. It is imported only when chosen.
"""

from typing import NamedTuple


class Command(NamedTuple):
    module: str
    help: str
    # Whether Django is loaded before the module is imported, and the database migrated.
    database: bool = True


COMMANDS = {
    "scan": Command("scan", "find spam cases in files, storing nothing", database=False),
    "analyze": Command("analyze", "show the concepts found in a text", database=False),
    "knowledge": Command("knowledge", "build a knowledge base for snippet mode", database=False),
    "adduser": Command("adduser", "make a login"),
    "serve": Command("serve", "serve the site"),
    "worker": Command("worker", "run a Celery worker on the configured broker"),
    "beat": Command("beat", "queue scheduled jobs on the configured broker"),
}
