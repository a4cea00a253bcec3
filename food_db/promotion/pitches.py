"""Reading a post closely, for the passage that solicits most."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from food_db.posts import RecipeText
from food_db.promotion.channels import DISGUISED, find_channels, undisguised
from food_db.promotion.cues import Cues
from food_db.promotion.signs import CHANNELS, PITCH, Found, Part, Sign
from food_db.text.characters import normalise
from food_db.text.disguises import fold
from food_db.text.disguises.screening import suspects

# A passage is a sentence, and this many on either side.
_REACH = 2
_LONGEST_SENTENCE, _OVERLAP = 1000, 100

_DOMAIN = re.compile(r"(?:https?://)?(?:www\.|\*\.|@)?((?:[a-z0-9-]+\.)+[a-z0-9-]+)(?:[:/?#]\S*)?")
_SENTENCE_END = re.compile(r"[\n.!?。♪](?:(?<=\n)|(?<=[a-z]{3}.) (?=[A-Z])|(?<=[。!♪])(?![ -~]))")
_CIRCLED_DIGITS = re.compile("[⓪①-⑨]{2,}")
_SUM = r"[$£€¥] ?\d[\d,.]{0,9}k?|\d[\d,]{0,9}(?:万円?|円| dollars| bucks)"
_PRICE = re.compile(_SUM)
_SAVING = re.compile(rf"(?:{_SUM}) (?:off|credit|bonus)|[Ss]ave (?:up to )?(?:{_SUM}|\d\d?%)")
_INCOME = re.compile(
    rf"(?:mak|made|earn)[a-z ]{{1,15}}(?:{_SUM})\+? ?"
    r"(?:an? |per |/|every )?(?:hour|da[yi]|week|month)"
    rf"|[Tt]urn(?:ed)? (?:my |your )?(?:{_SUM}) into"
    r"|[月日][に給収]?\+?\d{1,3}万"
)
_LAST_LINE = np.iinfo(PITCH["line"]).max


class PitchReader:
    def __init__(self, watched: Iterable[str], allowed: Iterable[str]) -> None:
        """Each list holds words and domains."""
        self._watched, watched_words = _divided(watched)
        self._allowed, allowed_words = _divided(allowed)
        self.cues = Cues(watched_words, allowed_words)

    def read_all(self, posts: Sequence[RecipeText], notable: NDArray[np.bool_]) -> Ragged:
        """One PITCH or none for each post. `notable` is the glance at all that was analysed."""
        # The description was not, and a list of one line may have given way to a better one.
        rest = [
            f"{getattr(post, 'description', '')} {post.ingredients[0]}"
            if len(post.ingredients) == 1
            else getattr(post, "description", "")
            for post in posts
        ]
        rows = np.flatnonzero(notable | self._are_notable(list(map(_normalised, rest)))).tolist()
        pitches = {row: pitch for row in rows if (pitch := self._read(posts[row]))}
        counts = np.bincount(np.array(list(pitches), np.int64), minlength=len(posts))
        return Ragged(offsets_of(counts), np.array(list(pitches.values()), PITCH))

    def _are_notable(self, texts: list[str]) -> NDArray[np.bool_]:
        notable = self.cues.glance(texts)
        notable[suspects(texts)] = True
        return notable

    def _read(self, post: RecipeText) -> tuple[int, int, int, int] | None:
        # A link to the site that the post is on leads nobody away.
        allowed = self._allowed | _divided([getattr(post, "url", "")])[0]
        sentences = list(_sentences(post))
        typed = [sentence for _, _, sentence in sentences]
        notable = np.flatnonzero(self._are_notable(typed)).tolist()
        plain = typed.copy()
        for at in notable:
            plain[at] = undisguised(typed[at])
        folded = plain.copy()
        for at in suspects(plain):
            folded[at] = undisguised(fold(plain[at]))

        found = self.cues.find(folded)
        for at in notable:
            found[at] = self._with_channels(found[at], typed[at], (plain[at], folded[at]), allowed)
        for at in {near for each in notable for near in _around(each, len(typed))}:
            if _INCOME.search(plain[at]):
                found[at].append(Found(Sign.MONEY, 3))
            elif _SAVING.search(plain[at]):
                found[at].append(Found(Sign.DISCOUNT, 2))
            elif _PRICE.search(plain[at]):
                found[at].append(Found(Sign.PRICE, 1))
        weight, at, signs = max(_passages(found, notable), default=(0, 0, 0), key=lambda p: p[0])
        if weight <= 0:
            return None
        part, line, _ = sentences[at]
        return signs, min(line, _LAST_LINE), part, weight

    def _with_channels(
        self, cues: list[Found], typed: str, readings: Sequence[str], allowed: frozenset[str]
    ) -> list[Found]:
        """Folding, the last reading, may take the digits of a name for letters."""
        for text in dict.fromkeys(readings):
            channels, rest = find_channels(text, cues, self._watched, allowed)
            if channels:
                break
        # A word inside a link is no cue, unless the site watches it.
        words = {cue.text for cue in cues}
        linked = {word for word in words if word in text and word not in rest}
        found = channels + [c for c in cues if c.sign == Sign.WATCHED or c.text not in linked]
        spellings = {each.text for each in found if each.weight > 0}
        is_disguised = readings[-1] != typed and any(each not in typed for each in spellings)
        return [*found, DISGUISED] if is_disguised else found


@lru_cache(maxsize=4)
def pitch_reader(watched: tuple[str, ...], allowed: tuple[str, ...]) -> PitchReader:
    """Most edits of a dictionary leave its lists alone."""
    return PitchReader(watched, allowed)


def domain_of(entry: str) -> str:
    """The domain that an entry of a site's list names, or nothing if it is a word."""
    found = _DOMAIN.fullmatch(normalise(entry).lower())
    return found[1] if found else ""


def _divided(entries: Iterable[str]) -> tuple[frozenset[str], list[str]]:
    """The domains, and the words."""
    found = {entry: domain_of(entry) for entry in entries}
    return frozenset(filter(None, found.values())), [entry for entry in found if not found[entry]]


def _normalised(text: str) -> str:
    """One circled digit numbers a step, and `normalise` drops it. Several are a number."""
    if text.isascii():
        return text
    return normalise(_CIRCLED_DIGITS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text))


def _sentences(post: RecipeText) -> Iterator[tuple[Part, int, str]]:
    """Each with its line. A longer one is cut, which bounds the work on each."""
    parts = [post.title], [getattr(post, "description", "")], post.ingredients, post.directions
    for part, lines in zip(Part, parts, strict=True):
        for number, line in enumerate(lines):
            for sentence in _SENTENCE_END.split(_normalised(line)):
                for start in range(0, len(sentence), _LONGEST_SENTENCE):
                    yield part, number, sentence[start : start + _LONGEST_SENTENCE + _OVERLAP]


def _around(at: int, count: int) -> range:
    return range(max(at - _REACH, 0), min(at + _REACH + 1, count))


def _passages(found: list[list[Found]], notable: list[int]) -> Iterator[tuple[int, int, int]]:
    """The weight, place and signs of the passage around each notable sentence.

    A sign that is elsewhere in the post counts too, for 1 less.
    """
    heavy = (Found(each.sign, each.weight - 1) for own in found for each in own if each.weight > 1)
    far = _weighed(heavy)
    # Of two equal passages the first is taken, so those with more in the middle go first.
    for at in sorted(notable, key=lambda at: -sum(each.weight for each in found[at])):
        near = _weighed(each for beside in _around(at, len(found)) for each in found[beside])
        weighed = _weighed([*near, *far])
        signs = sum(each.sign for each in weighed if each.weight > 0)
        yield sum(each.weight for each in weighed) - (not signs & CHANNELS), at, signs


def _weighed(found: Iterable[Found]) -> list[Found]:
    """The heaviest of each sign, and of all the channels. A second spelling adds 1."""
    groups = defaultdict(list)
    for each in found:
        groups[CHANNELS if each.sign in CHANNELS else each.sign].append(each)
    weighed = []
    for group in groups.values():
        heaviest = max(group, key=lambda each: abs(each.weight))
        spellings = {each.text.lower() for each in group} - {""}
        extra = len(spellings) > 1 and heaviest.weight > 0 and heaviest.sign not in CHANNELS
        weighed.append(Found(heaviest.sign, heaviest.weight + extra))
    return weighed
