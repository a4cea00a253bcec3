"""Knowledge bases are JSON files: plain data, safe to load from anywhere."""

from pathlib import Path
from typing import Self

import msgspec


class Stored(msgspec.Struct, frozen=True, tag=True):
    def save(self, path: Path) -> None:
        """Replace the file in one step, so that a reader never sees half of it."""
        draft = path.with_name(f".{path.name}.draft")
        draft.write_bytes(msgspec.json.encode(self, order="deterministic"))
        draft.replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except msgspec.DecodeError as error:
            raise ValueError(f"{path} is not a {cls.__name__} file: {error}") from error
