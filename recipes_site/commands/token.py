"""Make, list and revoke the tokens of the API. A new token's secret is printed once."""

import sys
from argparse import ArgumentParser, Namespace

from django.utils.timezone import localtime

from recipes_site.accounts.models import User
from recipes_site.api.models import DEFAULT_RATE, Scope, Token
from recipes_site.api.tokens import token_create, token_revoke
from recipes_site.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True)
    create = actions.add_parser("create", help="make a token and print its secret")
    create.set_defaults(action=_create)
    create.add_argument("name", metavar="NAME", help="what the token is for")
    create.add_argument(
        "--scope",
        required=True,
        nargs="+",
        action="extend",
        choices=Scope.values,
        metavar="SCOPE",
        help="; ".join(f"{value}: {str(label).lower()}" for value, label in Scope.choices),
    )
    create.add_argument("--user", metavar="LOGIN", help="the moderator in whose name it decides")
    create.add_argument(
        "--rate",
        type=int,
        default=DEFAULT_RATE,
        metavar="N",
        help="requests a minute (%(default)s)",
    )
    actions.add_parser("list", help="list the tokens in force").set_defaults(action=_list)
    revoke = actions.add_parser("revoke", help="end a token")
    revoke.set_defaults(action=_revoke)
    revoke.add_argument("number", type=int, metavar="NUMBER", help="as `list` shows it")


def run(args: Namespace) -> None:
    args.action(args)


def _create(args: Namespace) -> None:
    user = User.objects.filter(username=args.user, is_active=True).first() if args.user else None
    if args.user and not user:
        raise UserError(f"there is no login {args.user!r}.")
    token, secret = token_create(name=args.name, scopes=args.scope, user=user, rate=args.rate)
    print(f"Made token {token.pk}. Its secret is not shown again.", file=sys.stderr)
    print(secret)


def _list(args: Namespace) -> None:
    for token in Token.objects.select_related("user").order_by("pk"):
        if not token.is_in_force:
            continue
        used = f"used {localtime(token.used_at):%Y-%m-%d %H:%M}" if token.used_at else "never used"
        scopes = ",".join(token.scopes)
        print(token.pk, f"{token.hint}…", token.name, scopes, f"{token.rate}/min", used, sep="\t")


def _revoke(args: Namespace) -> None:
    if not (token := Token.objects.filter(pk=args.number).first()):
        raise UserError(f"there is no token {args.number}. See `niban token list`.")
    token_revoke(token=token)
    print(f"Revoked token {token.pk} ({token.name}).", file=sys.stderr)
