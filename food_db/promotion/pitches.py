"""Reading a post closely, for the passage that solicits most."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from food_db.posts import RecipeText
from food_db.promotion.channels import DISGUISED, find_channels, undisguised, without_links
from food_db.promotion.cues import Cues, domains, shipped_cues, spelled_out
from food_db.promotion.signs import CHANNELS, PITCH, TRADES, WATCHED_WEIGHT, Found, Part, Sign
from food_db.promotion.weighing import from_afar, heaviest, weigh
from food_db.text.characters import normalise
from food_db.text.disguises import fold
from food_db.text.disguises.screening import suspects
from food_db.text.lexicon import NO_TERM, Field, Lexicon
from food_db.text.mentions import find_mentions

# A passage is a sentence, and this many on either side.
_REACH = 2
_LONGEST_SENTENCE, _OVERLAP = 1000, 100

_DOMAIN = re.compile(r"(?:https?://)?(?:www\.|\*\.|@)?((?:[a-z0-9-]+\.)+[a-z0-9-]+)(?:[:/?#]\S*)?")
_SENTENCE_END = re.compile(r"[\n.!?。♪](?:(?<=\n)|(?<=[a-z]{3}.) (?=[A-Z])|(?<=[。!♪])(?![ -~]))")
_CIRCLED_DIGITS = re.compile("[⓪①-⑨]{2,}")
_SUM = r"[$£€¥] ?\d[\d,.]{0,9}k?|\d[\d,]{0,9}(?:万円?|円| dollars| bucks)"
_CURRENCY = re.compile("[$£€¥円万%]|dollars|bucks")
_PRICE = re.compile(_SUM)
_SAVING = re.compile(rf"(?:{_SUM}) (?:off|credit|bonus)|[Ss]ave (?:up to )?(?:{_SUM}|\d\d?%)")
_INCOME = re.compile(
    rf"(?:mak|made|earn)[a-z ]{{1,15}}(?:{_SUM})\+? ?"
    r"(?:an? |per |/|every )?(?:hour|da[yi]|week|month)"
    rf"|[Tt]urn(?:ed)? (?:my |your )?(?:{_SUM}) into"
    r"|[月日][に給収]?\+?\d{1,3}万"
)
_SUMS = (
    (Found(Sign.MONEY, 3), _INCOME),
    (Found(Sign.DISCOUNT, 2), _SAVING),
    (Found(Sign.PRICE, 1), _PRICE),
)
_WATCHED = Found(Sign.WATCHED, WATCHED_WEIGHT)
# In bytes of UTF-8, which are about as many for five English words as for a Japanese clause.
_STATEMENT = 24
_LAST_LINE = np.iinfo(PITCH["line"]).max


class _Sentence(NamedTuple):
    part: Part
    line: int
    text: str


class PitchReader:
    def __init__(self, watched: Iterable[str], allowed: Iterable[str]) -> None:
        """Each list holds words and domains."""
        self._watched, watched_words = _divided(watched)
        self._allowed, allowed_words = _divided(allowed)
        listed = [(_WATCHED, watched_words), (Found(Sign.HARMLESS, 0), allowed_words)]
        endings = [name.rpartition(".")[2] for name in self._watched]
        endings += domains("ending") + domains("word")
        self.cues = Cues([*shipped_cues(), *listed], list(spelled_out()), endings)
        # On their own too, or a longer shipped cue would swallow a watched word.
        self._listed = Cues(listed) if watched_words else None

    def read_all(
        self, posts: Sequence[RecipeText], notable: NDArray[np.bool_], lexicon: Lexicon
    ) -> Ragged:
        """One PITCH or none for each post. `notable` is the glance at all that was analysed."""
        rows = set(np.flatnonzero(notable).tolist())
        rows.update(row for row, post in enumerate(posts) if getattr(post, "links", None))
        # The description was not, and a list of one line may have given way to a better one.
        for rest in (
            {
                row: text
                for row, post in enumerate(posts)
                if (text := getattr(post, "description", ""))
            },
            {
                row: post.ingredients[0]
                for row, post in enumerate(posts)
                if len(post.ingredients) == 1
            },
        ):
            if rest:
                rows.update(
                    compress(rest, self._are_notable(list(map(_normalised, rest.values()))))
                )
        pitches = {row: pitch for row in sorted(rows) if (pitch := self._read(posts[row], lexicon))}
        counts = np.bincount(np.array(list(pitches), np.int64), minlength=len(posts))
        return Ragged(offsets_of(counts), np.array(list(pitches.values()), PITCH))

    def _are_notable(self, texts: list[str]) -> NDArray[np.bool_]:
        notable = self.cues.glance(texts)
        notable[suspects(texts)] = True
        return notable

    def _read(self, post: RecipeText, lexicon: Lexicon) -> tuple[int, int, int, int] | None:
        # A link to the site that the post is on leads nobody away.
        allowed = self._allowed | _divided([getattr(post, "url", "")])[0]
        sentences = list(_sentences(post))
        notable = np.flatnonzero(self._are_notable([each.text for each in sentences])).tolist()
        found = self._signs_around(notable, sentences, allowed, lexicon) if notable else {}
        targets = self._targets(post, allowed)
        everywhere = [*from_afar(chain(*found.values())), *targets]
        passages = [(*weigh(targets), Part.LINK, 0)]
        # Of two equal passages the first is taken, so those with more in the middle go first.
        for at in sorted(notable, key=lambda at: -sum(each.weight for each in found[at])):
            near = [each for beside in _around(at, sentences) for each in found[beside]]
            passages.append((*weigh([*near, *everywhere]), sentences[at].part, sentences[at].line))
        weight, signs, part, line = max(passages, key=itemgetter(0))
        return (signs, min(line, _LAST_LINE), part, weight) if weight > 0 else None

    def _signs_around(
        self,
        notable: list[int],
        sentences: list[_Sentence],
        allowed: frozenset[str],
        lexicon: Lexicon,
    ) -> dict[int, list[Found]]:
        """Those of each sentence that is in the passage of a notable one."""
        plain = {near: sentences[near].text for at in notable for near in _around(at, sentences)}
        plain |= {at: undisguised(plain[at]) for at in notable}
        folded = list(plain.values())
        for place in suspects(folded):
            folded[place] = undisguised(fold(folded[place]))
        read = dict(zip(plain, folded, strict=True))

        found = dict(zip(plain, self.cues.find(folded), strict=True))
        if self._listed:
            for at, listed in zip(plain, self._listed.find(folded), strict=True):
                found[at] += listed
        for at in notable:
            part, line, typed = sentences[at]
            found[at] = self._with_channels(found[at], typed, (plain[at], read[at]), allowed)
            # Many an advertisement makes its point in one sentence, and gives its address next.
            lead = [
                n for n in _around(at, sentences) if n <= at and sentences[n][:2] == (part, line)
            ]
            signs = {each.sign for n in lead for each in found[n]}
            if _is_off_topic(" ".join(read[n] for n in lead), signs, lexicon):
                found[at].append(Found(Sign.OFF_TOPIC, 1))
        for at, text in plain.items():
            if _CURRENCY.search(text):
                found[at] += [sum_ for sum_, pattern in _SUMS if pattern.search(text)][:1]
        return found

    def _targets(self, post: RecipeText, allowed: frozenset[str]) -> list[Found]:
        """The links of its HTML. Their words are not known, so every passage has them."""
        links = [link[:_LONGEST_SENTENCE] for link in getattr(post, "links", ())]
        # In brackets, since none of them is known to end a sentence.
        found = (find_channels(f"({link})", [], self._watched, allowed)[0] for link in links)
        return heaviest(each for own in found for each in own if each.weight > 0)

    def _with_channels(
        self, cues: list[Found], typed: str, readings: Sequence[str], allowed: frozenset[str]
    ) -> list[Found]:
        """Folding, the last reading, may take the digits of a name for letters."""
        for text in dict.fromkeys(readings):
            channels, rest = find_channels(text, cues, self._watched, allowed)
            if channels:
                break
        # A word inside a link is no cue, unless it is watched or names a trade.
        words = {cue.text for cue in cues}
        linked = {word for word in words if word in text and word not in rest}
        found = channels + [
            c for c in cues if c.sign in Sign.WATCHED | TRADES or c.text not in linked
        ]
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


def _sentences(post: RecipeText) -> Iterator[_Sentence]:
    """A longer one is cut, which bounds the work on each."""
    parts = [post.title], [getattr(post, "description", "")], post.ingredients, post.directions
    for part, lines in zip(Part, parts, strict=False):
        for number, line in enumerate(lines):
            for sentence in _SENTENCE_END.split(_normalised(line)):
                for start in range(0, len(sentence), _LONGEST_SENTENCE):
                    text = sentence[start : start + _LONGEST_SENTENCE + _OVERLAP]
                    yield _Sentence(part, number, text)


def _around(at: int, sentences: Sequence[_Sentence]) -> range:
    return range(max(at - _REACH, 0), min(at + _REACH + 1, len(sentences)))


def _is_off_topic(text: str, signs: set[Sign], lexicon: Lexicon) -> bool:
    """Whether it has a channel and says something, but nothing of food, cooking or a source."""
    if signs & {Sign.CREDIT, Sign.HARMLESS} or not sum(signs) & CHANNELS:
        return False
    said = without_links(text)
    concepts = find_mentions([said], Field.DIRECTION, lexicon).values["concept"]
    return len(said.encode()) >= _STATEMENT and bool((concepts == NO_TERM).all())
