"""Build one of the two optional knowledge bases that snippet clustering draws on."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from clustering.snippet import LANGUAGES, AnchorTexts, CategoryRanks
from clustering.snippet.urls import is_web_url
from food_db.dictionary import Dictionary, load_dictionary
from food_db.tokenizer import japanese_tokenizer
from recipes_site.errors import UserError
from recipes_site.home import home_path
from recipes_site.recipes.readers import ReadOptions, UnreadableFileError, read
from recipes_site.topics import knowledge_path


def add_arguments(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True)

    categories = kinds.add_parser("categories", help="rank terms by the categories they mark")
    categories.add_argument(
        "file",
        type=Path,
        nargs="?",
        help="a table of texts: CSV, Excel, JSON Lines... (default: the site's titles, by dish)",
    )
    for column in ("category", "text"):
        categories.add_argument(
            f"--{column}",
            default=column,
            metavar="COLUMN",
            help="its column (default: %(default)s)",
        )
    categories.add_argument(
        "--language", choices=LANGUAGES, metavar="NAME", help="such as german (default: guessed)"
    )
    categories.set_defaults(build=_categories)

    anchors = kinds.add_parser("anchors", help="collect the link texts of saved HTML pages")
    anchors.add_argument("folder", type=Path)
    anchors.add_argument(
        "--base-url", default="", metavar="URL", help="the folder's address, for relative links"
    )
    anchors.set_defaults(build=_anchors)

    for name, kind in kinds.choices.items():
        kind.add_argument("--output", type=Path, help=f"default: knowledge/{name}.json in the home")


def run(args: Namespace) -> None:
    if args.output and (args.output.is_dir() or not args.output.parent.is_dir()):
        raise UserError(f"--output must name a file in a folder that exists, not {args.output}")
    knowledge, summary = args.build(args)
    path = args.output or knowledge_path(args.kind)
    if not args.output:
        home_path().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
    knowledge.save(path)
    print(f"Saved {summary} to {path}.", file=sys.stderr)


def _categories(args: Namespace) -> tuple[CategoryRanks, str]:
    if args.file and args.output and args.output.resolve() == args.file.resolve():
        raise UserError(f"--output would overwrite {args.file}")
    if args.file:
        texts, dictionary = list(_categorised_texts(args)), load_dictionary()
        too_few = f"{args.file} has fewer than two categories; {_columns_advice(args)}"
    else:
        texts, dictionary = _site_texts()
        too_few = "the site has fewer than two dishes; import recipes, or name a table of texts"
    n_categories = len({category for category, _ in texts})
    if n_categories < 2:
        raise UserError(too_few)
    tokenizer = japanese_tokenizer(dictionary)
    knowledge = CategoryRanks.build(texts, language=args.language, tokenizer=tokenizer)
    if not knowledge.ranks:
        raise UserError(f"no two texts of {args.file or 'the site'} share a word")
    return knowledge, f"{len(knowledge.ranks):,} terms and pairs of {n_categories:,} categories"


def _site_texts() -> tuple[list[tuple[str, str]], Dictionary]:
    """The one part of this command that needs the database."""
    from recipes_site import bootstrap

    bootstrap.load_django()
    from recipes_site.lab.reading import titles_by_dish
    from recipes_site.recipes.dictionary import site_dictionary

    with bootstrap.database_errors_explained():
        bootstrap.migrate()
        dictionary = site_dictionary()
        return list(titles_by_dish(dictionary)), dictionary


def _categorised_texts(args: Namespace) -> Iterator[tuple[str, str]]:
    # The recipe readers know every format of table: borrow two of a recipe's fields.
    options = ReadOptions(
        {"title": args.text, "description": args.category, "status": ""}, lenient=True
    )
    try:
        for batch in read(args.file, options):
            yield from ((row.description, row.title) for row in batch.records if row.description)
            for rejection in batch.rejections:
                print(f"Skipped {rejection}".replace("no title", "no text"), file=sys.stderr)
    except UnreadableFileError as error:
        # Their advice for a missing column is an option that this command lacks.
        is_column = "--map" in str(error)
        message = f"{args.file} lacks a column; {_columns_advice(args)}" if is_column else error
        raise UserError(message) from error


def _columns_advice(args: Namespace) -> str:
    return f"it needs {args.category!r} and {args.text!r}, or others named by --category and --text"


def _anchors(args: Namespace) -> tuple[AnchorTexts, str]:
    if not args.folder.is_dir():
        raise UserError(f"{args.folder} is not a folder")
    if args.base_url and not is_web_url(args.base_url):
        raise UserError("--base-url must start with http:// or https://")
    knowledge = AnchorTexts.build(args.folder, args.base_url)
    if not knowledge.texts:
        raise UserError(
            f"no HTML file under {args.folder} links to a web address; "
            "relative links need --base-url"
        )
    return knowledge, f"the link texts of {len(knowledge.texts):,} pages"
