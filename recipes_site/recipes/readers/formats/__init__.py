"""One module for each format. Each is imported, with its library, when such a file is met."""

from collections.abc import Iterator
from importlib import import_module

from recipes_site.recipes.readers.errors import Message, UnknownFormatError
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.formats import unread

BY_SUFFIX = {
    **dict.fromkeys((".jsonl", ".ndjson"), "json_lines"),
    **dict.fromkeys((".json", ".jsonld"), "json_document"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "web_page"),
    **dict.fromkeys((".mmf", ".mm"), "mealmaster"),
    ".parquet": "parquet",
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), "excel"),
}
_MEAL_MASTER = rb"(?ims).*?^(MMMMM|-----)[^\r\n]{0,80}Meal-Master"


def rows(file: File) -> Iterator[Row]:
    """The rows of a file that is not an archive."""
    found: Iterator[Row] = import_module(f"{__name__}.{_format(file)}").rows(file)
    return found


def _format(file: File) -> str:
    """Content decides where it can, since files get renamed and standard input has no name."""
    named = BY_SUFFIX.get(file.suffix)
    if not file.head_matches(rb"."):
        if named == "json_lines" or not file.suffix:  # no recipes is what an empty site exports
            return "json_lines"
        raise UnknownFormatError(file.name, Message("the file is empty"))
    if file.head.startswith(b"PAR1"):
        return "parquet"
    is_meal_master = not named and file.head_matches(_MEAL_MASTER)
    if not (is_meal_master or file.head_matches(rb'[\[{]\s*["{\[]')) and (
        cause := unread.by_content(file, is_named=bool(named)) or unread.by_name(file.name)
    ):
        raise UnknownFormatError(file.name, cause)
    if named == "excel" or file.head.startswith(b"\xd0\xcf\x11\xe0"):
        raise file.error(Message("it is not an .xlsx workbook; save it as one, without a password"))
    if file.suffix in (".mhtml", ".mht", ".webarchive"):
        raise file.error(Message("it is a web archive; save the page as HTML instead"))
    if file.head_matches(rb"\{[^\r\n]*\}[ \t]*+[\r\n]\s*+\{"):
        return "json_lines"
    if file.head_matches(rb"\[\s*[{\]]|\{\s*?[\r\n]"):
        return "json_document"
    if named:
        return named
    if file.head_matches(rb'\{\s*"'):
        return "json_document"
    if file.head_matches(rb"<"):
        return "web_page"
    return "mealmaster" if is_meal_master else "delimited"
