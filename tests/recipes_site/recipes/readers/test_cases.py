"""Each file in cases/ gives the recipes, or the refusal, in the .expected.json beside it."""

import gzip
import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from recipes_site.recipes.readers import UnreadableFileError

CASES = sorted(
    path for path in (Path(__file__).parent / "cases").glob("[!.]*") if "expected" not in path.name
)
pytestmark = pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)


@pytest.mark.parametrize("packing", ["plain", "nameless", "gzip", "zip"])
def test_case(path, packing, load, zipped):
    expected = json.loads(path.with_suffix(".expected.json").read_bytes())
    content = path.read_bytes()
    file = {
        "plain": (path.name, content),
        "nameless": ("upload", content),
        "gzip": (f"{path.name}.gz", gzip.compress(content)),
        "zip": ("all.zip", zipped({f"folder/{path.name}": content})),
    }[packing]
    if "recipes" in expected:  # which may also be refused, but is not
        expected = expected["recipes"]
    if "refused" not in expected:
        batch = load(*file)
        assert batch.rejections == []
        assert [{key: getattr(r, key) for key in expected[0]} for r in batch.records] == expected
        assert batch.bytes_read == len(file[1])
    elif packing == "zip":
        batch = load(*file)
        assert (batch.records, [r.cause for r in batch.rejections]) == ([], [expected["refused"]])
    else:
        with pytest.raises(UnreadableFileError) as refusal:
            load(*file)
        assert refusal.value.cause == expected["refused"]


def test_damage_is_reported_or_leaves_storable_text(path, load):
    generator = random.Random(0)
    for _ in range(12):
        content = bytearray(path.read_bytes())
        start = generator.randrange(len(content))
        content[start : start + generator.choice([1, 3, 10_000])] = generator.randbytes(1)
        with suppress(UnreadableFileError):
            for record in load(path.name, bytes(content)).records:
                text = "".join([record.title, *record.ingredients, *record.directions])
                assert b"\0" not in text.encode()
