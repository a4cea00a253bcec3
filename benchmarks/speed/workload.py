"""Generated recipes of one language, in the forms that the interfaces take."""

import gzip
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.generator import Generated, generate, json_line
from benchmarks.speed.figures import Cost
from benchmarks.speed.site import Site, empty_site
from recipes_site.recipes.record import Record


@dataclass
class Workload:
    language: str
    size: int
    seed: int
    parent: Path

    @cached_property
    def generated(self) -> list[Generated]:
        stream = generate(self.seed, japanese_share=float(self.language == "ja"))
        return list(islice(stream, self.size + self.size // 10))

    @cached_property
    def records(self) -> list[Record]:
        return [each.record for each in self.generated[: self.size]]

    @cached_property
    def drafts(self) -> list[Record]:
        """A tenth as many recipes, which would be posted next."""
        return [each.record for each in self.generated[self.size :]]

    @cached_property
    def file(self) -> Path:
        return self.write_recipes("recipes", self.records)

    @cached_property
    def drafts_file(self) -> Path:
        return self.write_recipes("drafts", self.drafts)

    @cached_property
    def query(self) -> str:
        """A common seasoning, which is the same at both sizes."""
        suffix = " 少々" if self.language == "ja" else " to taste"
        lines = (line for record in self.records[:500] for line in record.ingredients)
        foods = Counter(line.removesuffix(suffix) for line in lines if line.endswith(suffix))
        return foods.most_common(1)[0][0]

    @cached_property
    def loading(self) -> tuple[Site, Cost, Cost]:
        """A site with the recipes and a published run, and the costs of those two steps."""
        site = empty_site(self.parent)
        return site, site.command_cost("import", self.file), site.command_cost("recluster")

    @property
    def site(self) -> Site:
        return self.loading[0]

    def path(self, name: str) -> Path:
        return self.parent / f"{self.language}-{self.size}-{name}"

    def write_recipes(self, name: str, records: Iterable[Record]) -> Path:
        path = self.path(f"{name}.jsonl.gz")
        path.write_bytes(gzip.compress(b"".join(map(json_line, records)), compresslevel=1))
        return path


def fields(record: Record) -> dict[str, Any]:
    return msgspec.json.decode(json_line(record))
