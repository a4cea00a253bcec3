"""Posted recipes, read and saved by the rules of an import."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from recipes_site.errors import UserError
from recipes_site.recipes.importing import import_plan
from recipes_site.recipes.readers import Batch, ReadOptions, Rejection
from recipes_site.recipes.readers.converter import Converter
from recipes_site.recipes.readers.errors import BadRecordError, without_advice
from recipes_site.recipes.record import Record
from recipes_site.recipes.revisions import Outcome
from recipes_site.recipes.services import recipes_save


class FieldError(UserError):
    def __init__(self, field: str | None, message: str) -> None:
        super().__init__(message)
        self.field = field


class UnrelatedRecipesError(UserError):
    """Stored recipes would be replaced by unrelated ones."""


def record_of(fields: Mapping[str, Any]) -> Record:
    """A field that is not given is `missing`, and keeps its stored value."""
    try:
        record = _convert(fields)
    except BadRecordError as error:
        raise next(_field_errors(fields), FieldError(None, without_advice(error.cause))) from error
    if fields.get("id") is not None and record.id is None:
        raise FieldError("id", "it is blank")
    return record


def _convert(fields: Mapping[str, Any]) -> Record:
    return Converter(ReadOptions()).record(dict(fields))


def _field_errors(fields: Mapping[str, Any]) -> Iterator[FieldError]:
    """The converter speaks of whole records, so each field is tried on its own."""
    for name, value in fields.items():
        try:
            _convert({"title": "-", name: value})
        except BadRecordError as error:
            yield FieldError(name, without_advice(error.cause))


def records_save(
    *, records: Mapping[str, Record], source: str, replace: bool
) -> Iterable[tuple[str, Outcome | FieldError]]:
    """What became of each record, by its place in the request."""
    rejections: list[Rejection] = []
    with import_plan(source=source) as plan:
        plan.add_file([Batch(list(records.values()), list(records))], rejections.append)
    if plan.changes.needs_leave and not replace:
        raise UnrelatedRecipesError(
            f"Nothing was saved: unrelated recipes with the same ids would replace "
            f"{len(plan.changes.replacements)} of those stored. If these come from another site, "
            "give it a `source`. If they really were rewritten, set `replace`."
        )
    posted = list(records)
    places = [posted[number] for number in plan.changes.seen.values()]
    saved = recipes_save(records=[records[place] for place in places])
    results: dict[str, Outcome | FieldError] = dict.fromkeys(records, Outcome.UNCHANGED)
    results |= {place: each.outcome for place, each in zip(places, saved, strict=True)}
    results |= {each.place: FieldError("id", each.cause) for each in rejections}
    return results.items()
