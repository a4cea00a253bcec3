"""Run one engine mode on recipes, texts or a sparse matrix. Nothing is stored."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import msgspec

from recipes_site.dictionary.files import add_dictionary_argument, dictionary_from
from recipes_site.errors import UserError
from recipes_site.lab.engine.corpus import CorpusBuilder, PartsOnDisk
from recipes_site.lab.engine.files import read_file
from recipes_site.lab.engine.formats import FORMATS
from recipes_site.lab.engine.layouts import bayon_lines, tree_lines
from recipes_site.lab.engine.modes import run_mode
from recipes_site.lab.engine.parameters import (
    MODE_HELP,
    MODES,
    PARAMETERS,
    Parameter,
    Values,
    conflict,
)
from recipes_site.recipes.readers import ReadOptions, Rejection, add_read_arguments
from recipes_site.recipes.readers.errors import UnknownFormatError

_OTHER_FORMATS = "A matrix needs tabs and no quotes, and plain text needs --format lines."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file, a folder or -")
    modes = " ".join(f"{mode}: {text}" for mode, text in MODE_HELP.items())
    parser.add_argument("--mode", required=True, choices=MODES, help=modes)
    parser.add_argument(
        "--query",
        default="",
        help="the search that found the documents: no label repeats it, and partition routes it",
    )
    parser.add_argument("--format", choices=FORMATS, default="", help="default: by the content")
    parser.add_argument("--idf", action="store_true", help="weigh a matrix's columns by IDF")
    add_dictionary_argument(parser)

    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON instead of a tree")
    output.add_argument("--bayon", action="store_true", help="print bayon's layout instead")
    output.add_argument(
        "--examples",
        type=partial(_number, Parameter(int, "", least=0)),
        default=3,
        metavar="N",
        help="the documents to show of each cluster in the tree (default: 3)",
    )

    group = parser.add_argument_group("parameters, with their modes and defaults")
    for name, parameter in PARAMETERS.items():
        group.add_argument(_flag(name), help=_help(name), **_reading(parameter))
    add_read_arguments(parser)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _help(name: str) -> str:
    defaults = ", ".join(
        mode if values[name] is None else f"{mode}: {str(values[name]).lower()}"
        for mode, values in MODES.items()
        if name in values
    )
    label = PARAMETERS[name].label
    return f"{label[0].lower()}{label[1:]} [{defaults}]"


def _reading(parameter: Parameter) -> dict[str, Any]:
    if parameter.kind is bool:
        return {"action": BooleanOptionalAction}
    if parameter.choices:
        return {"choices": parameter.choices}
    return {"type": partial(_number, parameter), "metavar": "N" if parameter.kind is int else "X"}


def _number(parameter: Parameter, text: str) -> float:
    try:
        if parameter.least <= (value := parameter.kind(text)) <= parameter.most:
            return value
    except ValueError:
        pass
    kind = "a whole number" if parameter.kind is int else "a number"
    raise ArgumentTypeError(
        f"expected {kind} from {parameter.least} to {parameter.most:,}, not {text!r}"
    )


def run(args: Namespace) -> int:
    values, dictionary, n_rejected = _values(args), dictionary_from(args), 0

    def reject(rejection: Rejection) -> None:
        nonlocal n_rejected
        n_rejected += 1
        print(f"rejected {rejection}", file=sys.stderr)

    with TemporaryFile() as file:
        builder = CorpusBuilder(dictionary, args.query, parts=PartsOnDisk(file))
        options = ReadOptions.from_arguments(vars(args))
        try:
            read_file(builder, args.file, options, reject, form=args.format)
        except UnknownFormatError as error:
            raise UserError(f"{error}. {_OTHER_FORMATS}") from error
        corpus = builder.build(idf=args.idf)
        result = run_mode(args.mode, corpus, values, dictionary)
        if args.json:
            lines = iter([msgspec.json.encode(result).decode()])
        elif args.bayon:
            lines = bayon_lines(result, overlapping=args.mode == "snippet")
        else:
            lines = tree_lines(result, corpus, args.examples)
        for line in lines:
            print(line)

    kind = "matrix rows" if corpus.kind == "matrix" else corpus.kind
    n_clusters = sum(cluster.label is not None for cluster in result.leaves())
    could_ask = n_clusters == 1 and values.get("n_clusters", 1) is None
    hint = " (--n-clusters asks for more)" if could_ask else ""
    print(f"{kind}: {len(corpus.ids):,}; clusters: {n_clusters:,}{hint}", file=sys.stderr)
    return 1 if n_rejected else 0


def _values(args: Namespace) -> Values:
    given = {name: value for name in PARAMETERS if (value := getattr(args, name)) is not None}
    if foreign := [name for name in given if name not in MODES[args.mode]]:
        own = ", ".join(map(_flag, MODES[args.mode]))
        raise UserError(f"{_flag(foreign[0])} is not for --mode {args.mode}, which takes {own}")
    values = {**MODES[args.mode], **given}
    if problem := conflict(values):
        raise UserError(problem)
    return values
