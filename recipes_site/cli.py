"""The `niban` command: chooses a command, runs it and reports its errors."""

import argparse
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from typing import NoReturn

from recipes_site.commands import COMMANDS
from recipes_site.errors import UserError

# What a shell reports for a process ended by SIGINT and by SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141


def run() -> NoReturn:
    """The program: `main`, in a process of its own."""
    # niban brings its own threads, and the library's would spin as it is loaded.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    status = main()
    gc.freeze()  # or the last collection would look at everything, to no purpose
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command line and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # A batch of recipes is thousands of lists without a cycle. At Python's default threshold,
    # searching them for one takes a fifth of an import.
    gc.set_threshold(250_000)
    _announce_compilation()
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes stdout again as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except (UserError, OSError) as error:
        print(f"niban: {_describe(error)}", file=sys.stderr)
        return 1
    return status or 0


def _announce_compilation() -> None:
    logger = logging.getLogger("clustering.jit")
    logger.handlers, logger.propagate = [logging.StreamHandler()], False
    logger.setLevel(logging.INFO)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def _dispatch(argv: list[str]) -> int | None:
    name = argv[0] if argv else "--help"
    if name in ("-h", "--help"):
        print(_overview())
    elif name == "--version":
        from importlib.metadata import version

        print("niban", version("niban"))
    elif name in COMMANDS and not _is_django_check(name, argv[1:]):
        return _run_command(name, argv[1:])
    else:
        _run_django_command(name, argv[1:])
    return None


def _is_django_check(name: str, arguments: list[str]) -> bool:
    """Django has a `check` too. It is meant when nothing follows, or one of its own options."""
    options = ("--deploy", "--fail-level", "--database", "--tag", "--list-tags")
    return name == "check" and (not arguments or any(a.startswith(options) for a in arguments))


def _overview() -> str:
    width = max(map(len, COMMANDS))
    commands = "\n".join(f"  {name:{width}}  {entry.help}" for name, entry in COMMANDS.items())
    return (
        "usage: niban COMMAND [ARGUMENT...]\n\n"
        "Finds near-duplicate spam on recipe sites, in Japanese and English.\n\n"
        f"commands:\n{commands}\n\n"
        "`niban COMMAND --help` describes a command. `niban help` lists Django's own commands."
    )


def _run_command(name: str, arguments: list[str]) -> int | None:
    command = COMMANDS[name]
    if command.database:
        from recipes_site import bootstrap

        bootstrap.load_django(create_home=command.create_home)
    module = import_module(f"recipes_site.commands.{command.module}")
    parser = argparse.ArgumentParser(prog=f"niban {name}", description=module.__doc__)
    module.add_arguments(parser)
    args = parser.parse_args(arguments)
    gc.freeze()  # what has been imported is never garbage
    if not command.database:
        return module.run(args)
    with bootstrap.database_errors_explained():
        if command.migrate:
            bootstrap.migrate()
        return module.run(args)


def _run_django_command(name: str, arguments: list[str]) -> None:
    from django.core.management import execute_from_command_line, get_commands

    from recipes_site import bootstrap

    bootstrap.load_django()
    if name != "help" and name not in get_commands():
        similar = get_close_matches(name, COMMANDS, n=1)
        hint = f"Did you mean `niban {similar[0]}`?" if similar else "See `niban --help`."
        raise UserError(f"there is no command {name!r}. {hint}")
    with bootstrap.database_errors_explained():
        execute_from_command_line(["niban", name, *arguments])
