"""The peers of `niban scan`: gzipped JSON Lines in, the number of similar pairs out.

python -m benchmarks.peers.minhash PEER LANGUAGE FILE...
"""

import gzip
import json
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

HASHES = 128
_WORD = re.compile(r"\w+")


def shingles(language: str, paths: Iterable[str]) -> Iterator[list[str]]:
    """Each recipe's 3-grams: of words in English, and of characters in Japanese."""
    for path in paths:
        with gzip.open(path) as lines:
            for recipe in map(json.loads, lines):
                text = " ".join([recipe["title"], *recipe["ingredients"], *recipe["directions"]])
                words = text if language == "ja" else _WORD.findall(text.lower())
                yield list(map(" ".join, zip(words, words[1:], words[2:], strict=False)))


def rensa(recipes: Iterable[list[str]]) -> int:
    from rensa import RMinHash, RMinHashLSH

    def sketch(grams: list[str]) -> Any:
        minhash = RMinHash(num_perm=HASHES, seed=0)
        minhash.update(grams)
        return minhash

    index = RMinHashLSH(threshold=0.21, num_perm=HASHES, num_bands=32)
    return _count_pairs(index, map(sketch, recipes))


def datasketch(recipes: Iterable[list[str]]) -> int:
    from datasketch import MinHash, MinHashLSH

    encoded = ([gram.encode() for gram in grams] for grams in recipes)
    index = MinHashLSH(threshold=0.21, num_perm=HASHES)
    return _count_pairs(index, MinHash.generator(encoded, num_perm=HASHES))


def _count_pairs(index: Any, sketches: Iterable[Any]) -> int:
    pairs = 0
    for number, sketch in enumerate(sketches):
        pairs += len(index.query(sketch))
        index.insert(number, sketch)
    return pairs


PEERS = {"rensa": rensa, "datasketch": datasketch}

if __name__ == "__main__":
    print(PEERS[sys.argv[1]](shingles(sys.argv[2], sys.argv[3:])))
