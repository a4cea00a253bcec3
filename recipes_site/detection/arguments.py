"""Detection's options on a command line."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields, replace

from recipes_site.detection.options import Options, SecondStage, Sensitivity

_LARGEST_WEIGHT = 1000


def add_detection_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("detection")
    group.add_argument(
        "--sensitivity", type=Sensitivity, choices=list(Sensitivity), help="default: balanced"
    )
    group.add_argument("--alpha", type=_weight, help="S-RF-IIF weight in the title (default: 1)")
    group.add_argument("--beta", type=_weight, help="S-RF-IIF weight elsewhere (default: 0.5)")
    group.add_argument("--n-groups", type=_count, metavar="N", help="fix the number of dish groups")
    group.add_argument(
        "--second-stage",
        type=SecondStage,
        choices=list(SecondStage),
        help="the mode that makes the close clusters (default: bisection)",
    )
    group.add_argument(
        "--min-gain", type=_weight, metavar="GAIN", help="bisection: more gives larger clusters"
    )
    group.add_argument(
        "--min-similarity",
        type=_similarity,
        metavar="X",
        help="ccc and streaming: more gives smaller clusters (default: 0.5)",
    )
    group.add_argument(
        "--max-size", type=_count, metavar="N", help="partition: the largest cluster (default: 20)"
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
    if not 0 <= (value := float(text)) <= _LARGEST_WEIGHT:
        raise ArgumentTypeError(f"expected a number from 0 to {_LARGEST_WEIGHT}, not {text}")
    return value


def _similarity(text: str) -> float:
    if not 0 < (value := float(text)) <= 1:
        raise ArgumentTypeError(f"expected a number above 0 and at most 1, not {text}")
    return value


def _count(text: str) -> int:
    if (value := int(text)) < 1:
        raise ArgumentTypeError(f"expected a whole number from 1 up, not {text}")
    return value
