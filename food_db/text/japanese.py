"""Word boundaries in Japanese text, from MeCab."""

import shlex
import threading
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from food_db.text.characters import JAPANESE_RUN, NOUN_MARK, WORD_MARK

# Only the first feature field is read: unknown words have fewer fields than known ones.
_FORMAT = r'-O "" -F "%f[0]\t%m\n" -U "%f[0]\t%m\n" -E ""'
_READINGS = r'-O "" -F "%f[17]" -U "%m" -E ""'
_thread = threading.local()


def mark_words(text: str) -> str:
    """Put a mark before each Japanese word, saying whether it is a noun."""
    return text if text.isascii() else JAPANESE_RUN.sub(lambda run: _mark_run(run[0]), text)


def unmarked(text: str) -> str:
    return text.replace(NOUN_MARK, "").replace(WORD_MARK, "")


# A site's ingredient lines are made of the same few thousand runs.
@lru_cache(maxsize=1 << 17)
def _mark_run(run: str) -> str:
    if not hasattr(_thread, "tagger"):
        _thread.tagger = _new_tagger()
    words = (line.partition("\t") for line in _thread.tagger.parse(run).splitlines())
    return "".join((NOUN_MARK if part == "名詞" else WORD_MARK) + word for part, _, word in words)


def readings_of(words: Iterable[str]) -> list[str]:
    """Each Japanese word in katakana."""
    return list(map(_new_tagger(_READINGS).parse, words))


def _new_tagger(output: str = _FORMAT) -> Any:
    """Left to itself, MeCab prefers the package `unidic`, which splits words differently."""
    import MeCab
    from unidic_lite import DICDIR

    folder = shlex.join(["-r", f"{DICDIR}/mecabrc", "-d", DICDIR])
    return MeCab.Tagger(f"{folder} {output}")
