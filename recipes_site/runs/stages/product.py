"""What a shard hands back to be stored."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Product:
    blobs: dict[str, bytes]
    counts: dict[str, int] = field(default_factory=dict)
    dictionary_version: str = ""
