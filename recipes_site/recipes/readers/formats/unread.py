"""Formats that are not read. Each is refused by its name, with what to do instead."""

from pathlib import PurePath

from recipes_site.recipes.readers.errors import Message
from recipes_site.recipes.readers.files import File

_SQL = (
    rb"(?is)PGDMP|--[-\s]*(?:MySQL|MariaDB|PostgreSQL|phpMyAdmin)|"
    rb"(?:(?:--|#)[^\n]*+\s*+|/\*.*?\*/;?\s*+)*+"
    rb"(?:(?:CREATE|DROP|LOCK|ALTER) (?:TABLE|DATABASE|SCHEMA)|(?:INSERT|REPLACE) (?:IGNORE )?INTO|"
    rb"SET [\w@.]+ ?=|SET NAMES|PRAGMA |BEGIN(?: TRANSACTION)?;|START TRANSACTION|USE \S+;|"
    rb"COPY \S+ .{0,999}FROM stdin)"
)
_COOKLANG = rb"(?s)(?![\[{<]).{0,2000}?(?<!\w)@[^\s@{][^@{}\n]{0,40}\{[^{}\n]{0,20}%"
_MARKDOWN = rb"(?s)(?>---\s.{0,2000}?\n---\s+)?#{1,2} .{0,2000}?\n(?:##+|[-*]) "
_YAML = rb"(?:---\s+)?(?:- )?\w+:(?: [^\n]*+)?\s+(?:- )?\w+:\s"
_XML = rb"(?is)<\?xml(?!.{0,999}<html)|<(?:rss|recipeml|recipes?)[ >]"


def _database(name: str) -> Message:
    return Message(
        "%(format)s files are not read; load it into a database, and export the table of recipes "
        "as CSV or JSON",
        format=name,
    )


def _document(name: str) -> Message:
    return Message(
        "%(format)s files are not read; export the recipes from the site or the app as CSV or "
        "JSON, or save their web pages as HTML",
        format=name,
    )


def _sheet(name: str) -> Message:
    return Message("%(format)s files are not read; save it as .xlsx or CSV", format=name)


def _archive(name: str) -> Message:
    return Message("%(format)s files are not read; unpack it first", format=name)


# Each format's suffixes, and how its content starts.
_FORMATS = {
    _database("SQL"): (".sql .dump .pgdump", _SQL),
    _database("SQLite"): (".sqlite .sqlite3 .db", rb"SQLite format 3"),
    _database("BSON"): (".bson", None),
    _database("Access"): (".mdb .accdb", None),
    _document("PDF"): (".pdf", rb"%PDF-"),
    _document("Word"): (".docx .doc", None),
    _document("RTF"): (".rtf", rb"\{\\rtf"),
    _document("Cooklang"): (".cook", _COOKLANG),
    _document("Markdown"): (".md .markdown", _MARKDOWN),
    _document("YAML"): (".yaml .yml", _YAML),
    _document("XML"): (".xml .wxr .rss .mx2", _XML),
    _document("JPEG"): (".jpg .jpeg", rb"\xd8\xff"),
    _document("PNG"): (".png", rb"\x89PNG"),
    _sheet("OpenDocument"): (".ods .odt", None),
    _sheet("Numbers"): (".numbers", None),
    _archive("tar"): (".tar .tgz", None),
    _archive("7-Zip"): (".7z", rb"7z\xbc\xaf"),
    _archive("RAR"): (".rar", rb"Rar!\x1a"),
    _archive("bzip2"): (".bz2", rb"BZh\d1AY"),
    _archive("xz"): (".xz", rb"\xfd7zXZ"),
    _archive("Zstandard"): (".zst", rb"\x28\xb5\x2f\xfd"),
}


def by_name(name: str) -> Message | None:
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    return next((cause for cause, (some, _) in _FORMATS.items() if suffix in some.split()), None)


def by_content(file: File, is_named: bool) -> Message | None:
    """A table's cells may hold Markdown, so a file that is named as one is not taken for that."""
    unsure = (None, _COOKLANG, _MARKDOWN, _YAML, _XML) if is_named else (None,)
    starts = ((cause, start) for cause, (_, start) in _FORMATS.items() if start not in unsure)
    return next((cause for cause, start in starts if start and file.head_matches(start)), None)
