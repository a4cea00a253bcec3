"""Detection's options on a command line."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields, replace
from math import inf

from recipes_site.detection.options import Options, Sensitivity


def add_detection_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("detection")
    group.add_argument(
        "--sensitivity", type=Sensitivity, choices=list(Sensitivity), help="default: balanced"
    )
    group.add_argument("--alpha", type=_weight, help="S-RF-IIF weight in the title (default: 1)")
    group.add_argument("--beta", type=_weight, help="S-RF-IIF weight elsewhere (default: 0.5)")
    group.add_argument("--n-groups", type=_count, metavar="N", help="fix the number of dish groups")
    group.add_argument(
        "--min-gain", type=_weight, metavar="GAIN", help="more gives larger close clusters"
    )
    group.add_argument(
        "--equipment",
        type=lambda names: tuple(filter(None, map(str.strip, names.split(",")))),
        metavar="NAMES",
        help="the equipment to tag, comma-separated (default: all special equipment)",
    )
    group.add_argument(
        "--equipment-cases",
        action="store_true",
        default=None,
        help="make a case of each recipe that needs such equipment",
    )


def options_from(args: Namespace, defaults: Options) -> Options:
    given = {field.name: getattr(args, field.name, None) for field in fields(Options)}
    return replace(defaults, **{name: value for name, value in given.items() if value is not None})


def _weight(text: str) -> float:
    if not 0 <= (value := float(text)) < inf:
        raise ArgumentTypeError(f"expected a number from 0 up, not {text}")
    return value


def _count(text: str) -> int:
    if (value := int(text)) < 1:
        raise ArgumentTypeError(f"expected a whole number from 1 up, not {text}")
    return value
