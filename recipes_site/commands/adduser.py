"""Make a login. At a terminal it asks for the password; elsewhere it generates and prints one."""

import sys
from argparse import ArgumentParser, Namespace
from getpass import getpass

from recipes_site.accounts.models import Role
from recipes_site.accounts.services import password_generate, user_create
from recipes_site.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "--role",
        required=True,
        choices=Role.values,
        help="a visitor searches, a moderator also decides cases, an admin can do everything",
    )
    parser.add_argument(
        "--password-stdin", action="store_true", help="read the password from standard input"
    )


def run(args: Namespace) -> None:
    chosen = _chosen_password(from_stdin=args.password_stdin)
    password = password_generate() if chosen is None else chosen
    user = user_create(username=args.name, role=args.role, password=password)
    print(f"Added {user.username} as {user.role}.", file=sys.stderr)
    if chosen is None:
        print(f"Password: {password}")


def _chosen_password(*, from_stdin: bool) -> str | None:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    if not sys.stdin.isatty():
        return None
    try:
        password = getpass("Password (leave empty to generate one): ")
        if password and getpass("Again: ") != password:
            raise UserError("the two passwords differ.")
    except EOFError:
        raise UserError("no password was given.") from None
    return password or None
