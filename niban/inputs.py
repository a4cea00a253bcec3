"""What a Python program passes, in the terms of the readers and of detection."""

import warnings
from argparse import ArgumentError, ArgumentParser
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from os import PathLike, fspath
from typing import Any, Literal, Protocol, TypedDict

from food_db.analyzer import CHUNK
from recipes_site.detection.arguments import add_detection_arguments, options_from
from recipes_site.detection.options import Options
from recipes_site.dictionary.files import add_dictionary_argument, dictionary_from
from recipes_site.errors import UserError
from recipes_site.recipes.readers import Batch, ReadOptions, add_read_arguments, read, read_rows
from recipes_site.recipes.record import Record
from recipes_site.scanning.collection import Collection, collect


class DataFrame(Protocol):
    """Of pandas or Polars."""

    @property
    def columns(self) -> Any: ...


Recipes = str | PathLike[str] | DataFrame | Iterable[Mapping[str, Any] | str | PathLike[str]]


class Settings(TypedDict, total=False):
    """Each is the option of `niban scan` with that name."""

    map: Mapping[str, str]  # field: column
    ignore: Sequence[str]
    date_order: Literal["dmy", "mdy", "ymd"]
    timezone: str
    encoding: str
    dictionary: str | PathLike[str]
    sensitivity: Literal["strict", "balanced", "broad"]


class Inputs:
    def __init__(self, settings: Settings) -> None:
        parser = ArgumentParser(exit_on_error=False)
        for add in (add_read_arguments, add_dictionary_argument, add_detection_arguments):
            add(parser)
        try:
            arguments = parser.parse_args(list(_as_options(settings)))
        except ArgumentError as error:
            raise UserError(str(error)) from None
        self.reading = ReadOptions.from_arguments(vars(arguments))
        self.dictionary = dictionary_from(arguments)
        self.options = options_from(arguments, Options())

    def collect(self, recipes: Recipes, kept: list[Record] | None = None) -> Collection:
        collection = collect(self._batches(recipes), self.dictionary, kept)
        if rejected := collection.rejections:
            message = f"rejected records: {len(rejected):,}, first {rejected[0]}"
            warnings.warn(message, stacklevel=3)
        return collection

    def draft(self, draft: Mapping[str, Any]) -> Record:
        if not isinstance(draft, Mapping):
            raise TypeError(f"a draft is a dict, not {type(draft).__name__}")
        [batch] = read_rows([("draft", _plain(draft))], self.reading, name="draft")
        if batch.rejections:
            raise UserError(str(batch.rejections[0]))
        return batch.records[0]

    def _batches(self, recipes: Recipes) -> Iterator[Batch]:
        numbered = enumerate(_items(recipes))
        for are_paths, items in groupby(numbered, lambda item: isinstance(item[1], str | PathLike)):
            if are_paths:
                for _, path in items:
                    yield from read(fspath(path), self.reading, rows=CHUNK)
            else:
                rows = ((f"row {number}", _plain(row)) for number, row in items)
                yield from map(_named, read_rows(rows, self.reading, name="recipes", size=CHUNK))


def _as_options(settings: Mapping[str, Any]) -> Iterator[str]:
    for name, value in settings.items():
        if name not in Settings.__annotations__:
            raise TypeError(f"{name!r} is not one of {', '.join(Settings.__annotations__)}")
        if isinstance(value, Mapping):
            value = [f"{field}={column}" for field, column in value.items()]
        for each in value if isinstance(value, list | tuple | set) else [value]:
            if each is not None:
                yield f"--{name.replace('_', '-')}={each}"


def _items(recipes: Any) -> Iterable[Any]:
    if isinstance(recipes, str | PathLike | Mapping):
        return [recipes]
    if hasattr(recipes, "iter_rows"):
        return recipes.iter_rows(named=True)
    if hasattr(recipes, "reset_index"):
        named = [name for name in recipes.index.names if name and name not in recipes.columns]
        return recipes.reset_index(named).to_dict("records")
    return recipes


def _plain(value: Any) -> Any:
    """With lists for arrays and tuples, and None for the missing values of pandas."""
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    return None if type(value).__name__ in ("NAType", "NaTType") else value


def _named(batch: Batch) -> Batch:
    """A program can find a row again by its position, but not by a generated id."""
    for record, place in zip(batch.records, batch.places, strict=True):
        record.id = record.id or place
    return batch
