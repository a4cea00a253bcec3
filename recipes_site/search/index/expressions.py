"""What to look for in the index: tokens joined in FTS5's syntax. "" matches nothing."""

from collections.abc import Iterable

from recipes_site.search.index.tokens import EVERY_RECIPE

Expression = str
NOTHING: Expression = ""


def token(number: int) -> Expression:
    return f"{number:08x}"


def any_of(expressions: Iterable[Expression]) -> Expression:
    return _join(" OR ", list(filter(None, expressions)))


def all_of(expressions: Iterable[Expression]) -> Expression:
    expressions = list(expressions)
    return _join(" AND ", expressions) if all(expressions) else NOTHING


def but_not(wanted: Expression, unwanted: Expression) -> Expression:
    return f"({wanted} NOT {unwanted})" if wanted and unwanted else wanted


EVERYTHING = token(EVERY_RECIPE)


def _join(operator: str, expressions: list[Expression]) -> Expression:
    distinct = list(dict.fromkeys(expressions))
    return f"({operator.join(distinct)})" if len(distinct) > 1 else "".join(distinct)
