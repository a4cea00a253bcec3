"""Which words of a query are left out, however a cook says so: -egg, "no eggs or milk", 卵なし."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from food_db.concepts import Category
from food_db.text.characters import JAPANESE_RUN, NOUN_MARK, WORD_MARK, simplified
from food_db.text.disguises.known import english
from food_db.text.lexicon import NO_TERM, Field
from food_db.text.mentions import find_mentions, prepare
from recipes_site.search.avoided import Avoided, avoided_groups
from recipes_site.search.hits.exclusions import Exclusion, recipes_containing
from recipes_site.search.hits.words import Word, by_spelling, read_phrase
from recipes_site.search.index.expressions import all_of, any_of, but_not
from recipes_site.search.vocabulary import FOODS, Vocabulary

# A Japanese keyboard gives ー for the minus key.
_MINUS = re.compile(r'(?<![^\s,、])[-−–—ー](?:["“「]([^"”」]*)["”」]?|(\S+))')
_GRAMMAR = re.compile(
    r"""
    (?P<before>(?<![a-z])(?:without|with\ out|w/o(?:ut)?|sans|minus|except(?:\ for)?|excluding
        |free\ (?:of|from)|allergic\ to|hold\ the|no|not|non|neither)(?![a-z'])-?|ノン)
    |(?P<after>(?<=[-\ ])(?:free|allergy)\b(?![-\ ]range)|(?<=[a-z]{3})-?less\b
        |[をはがも]?(?:(?:使|つか)わ(?:ない|ず)|(?:使用|入れ|含ま)(?:しない|せず|ない|ず)|使いません
        |[不未]使用|不要|[い要]ら(?:ず|ない)|入って(?:い)?ない|なし|ナシ|[無な]い|無し?|抜き|ぬき
        |以外|除[去くき]|フリー(?!ズ)|アレルギー(?:対応)?|苦手|嫌い)(?:でも?|の|に)?)
    |(?P<joint>[,、/・&+]|\b(?:and|n?or)\b)
    |(?P<space>\s+(?=[々-鿿])|(?<=[々-鿿])\s+)
    |(?P<name>\b(?:tree\ nut|red\ meat|(?:animal|dairy|milk)\ product)s?\b)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_JOINTS = {"と", "や", "も", "か", "または", "又は"}
_PEAR = ("なし", "ナシ")
_FILLERS = {"any", "using", "added", "all", "a", "an", "the"}
_LUMPS = (Category.DESCRIPTOR, Category.SIZZLE)


class _Piece(NamedTuple):
    role: str  # "word", or a group of _GRAMMAR
    word: Word

    @property
    def text(self) -> str:
        return self.word.text


def read_negations(text: str, vocabulary: Vocabulary) -> tuple[list[Word], list[Exclusion]]:
    """The words that are wanted, and what is left out."""
    exclusions = [
        exclusion
        for quoted, bare in _MINUS.findall(text)
        for exclusion in _after_minus(quoted or bare, vocabulary)
    ]
    pieces = list(_pieces(_MINUS.sub(" with ", text), vocabulary))
    sentence = _Sentence(pieces, vocabulary)
    for at, piece in enumerate(pieces):
        if piece.role in ("before", "after") and (places := sentence.denied_by(at)):
            sentence.taken.update(range(min(at, *places), max(at, *places) + 1))
            exclusions += (_exclusion(pieces[p].word, vocabulary, piece) for p in sorted(places))
    words = []
    for at, piece in enumerate(pieces):
        if at not in sentence.taken:
            text = "梨" if piece.text.startswith(_PEAR) else piece.text
            words += [piece.word] if piece.role == "word" else read_phrase(text, vocabulary)
    return words, exclusions


class _Sentence:
    def __init__(self, pieces: list[_Piece], vocabulary: Vocabulary) -> None:
        self.pieces, self.vocabulary = pieces, vocabulary
        self.taken: set[int] = set()

    def denied_by(self, marker: int) -> list[int]:
        """The places of the list that a word such as "without" or なし speaks of."""
        step = 1 if self.pieces[marker].role == "before" else -1
        places: list[int] = []
        at, is_joined = marker + step, True
        while 0 <= at < len(self.pieces) and at not in self.taken:
            role, word = self.pieces[at]
            if role == "joint" or word.text in _JOINTS:
                is_joined = True
            elif role == "space" or (step > 0 and self._only_describes(at)):
                pass
            elif role == "word" and (
                self._continues(at, marker, places[-1], is_joined)
                if places
                else self._opens(at, marker)
            ):
                places.append(at)
                is_joined = False
            else:
                break
            at += step
        return places

    def _opens(self, at: int, marker: int) -> bool:
        word, said = self.pieces[at].word, self.pieces[marker].text.lower().strip("-")
        if _group_of(word.text) or self._names(at, *FOODS):
            # ケーキ なし is a cake with pears.
            return not (said in _PEAR and self._is_sought(at, marker))
        if not word.terms or said in ("less", "non", "ノン", "ない", "無"):
            return False
        if said in ("no", "not"):
            # "No-knead bread" and "not too sweet" leave nothing out.
            return self._names(at, Category.DISH, Category.EQUIPMENT) or word.text not in english()
        return said not in _PEAR or not self._names(at, Category.DISH)

    def _continues(self, at: int, marker: int, last: int, is_joined: bool) -> bool:
        word = self.pieces[at].word
        if not word.terms or self._is_sought(at, marker):
            return False
        is_food = bool(_group_of(word.text)) or self._names(at, *FOODS)
        if at < marker:
            # In 豚肉、卵なし the comma may as well part two wishes.
            is_comma = self.pieces[at + 1].text in (",", "、")
            if is_joined and (not is_comma or self._wants_more(marker + 1, len(self.pieces))):
                return is_food or not self._names(at, Category.DISH)
            # 卵 牛乳 なし leaves out both, and かぼちゃ 卵 なし only the egg.
            both = (word, self.pieces[last].word)
            is_spaced = not JAPANESE_RUN.search(word.text) and not is_joined
            return not is_spaced and all(_is_often_avoided(each, self.vocabulary) for each in both)
        if is_joined:
            return is_food or not self._names(at, Category.DISH)
        # "Cake without eggs milk", but "no egg chocolate cake".
        return is_food and (self._wants_more(0, marker) or not self._is_known(last))

    def _is_sought(self, at: int, marker: int) -> bool:
        """Whether a word must be what is searched for: the cookies of "no nuts, cookies"."""
        first, last = sorted((at, marker))
        if last == first + 1 or _is_often_avoided(self.pieces[at].word, self.vocabulary):
            return False
        has_other = self._wants_more(0, first) or self._wants_more(last + 1, len(self.pieces))
        return self._names(at, Category.DISH) and not has_other

    def _only_describes(self, at: int) -> bool:
        """The "any fresh" of "without any fresh herbs"."""
        role, word = self.pieces[at]
        is_last = at + 1 == len(self.pieces) or self.pieces[at + 1].role != "word"
        if role != "word" or is_last or _group_of(word.text):
            return False
        is_descriptor = bool(word.terms) and word.category == Category.DESCRIPTOR
        return is_descriptor or word.text.lower() in _FILLERS

    def _wants_more(self, start: int, stop: int) -> bool:
        return any(self.pieces[at].word.terms for at in range(start, stop) if at not in self.taken)

    def _is_known(self, at: int) -> bool:
        word = self.pieces[at].word
        return bool(_group_of(word.text) or self.vocabulary.among(word.terms, *Category))

    def _names(self, at: int, *categories: Category) -> bool:
        return bool(self.vocabulary.among(self.pieces[at].word.terms, *categories))


def _pieces(text: str, vocabulary: Vocabulary) -> Iterator[_Piece]:
    """The words of a text, and the grammar between them."""
    spellings, end = list(_whole_spellings(text, vocabulary)), 0
    for found in _GRAMMAR.finditer(text):
        start, stop = found.span()
        is_inside = any(
            first < stop and start < last and not start <= first < last <= stop
            for first, last in spellings
        )
        if found.lastgroup in ("space", "name") or not is_inside:
            yield from (_Piece("word", word) for word in read_phrase(text[end:start], vocabulary))
            if found.lastgroup == "name":
                parts = read_phrase(found[0], vocabulary)
                terms = [term for part in parts for term in part.terms]
                yield _Piece("word", Word(found[0], all_of(p.expression for p in parts), terms))
            else:
                yield _Piece(str(found.lastgroup), Word(found[0], "", []))
            end = stop
    yield from (_Piece("word", word) for word in read_phrase(text[end:], vocabulary))


def _whole_spellings(text: str, vocabulary: Vocabulary) -> Iterator[tuple[int, int]]:
    """The spans of known spellings, which hold no grammar: "no-bake", "mac and cheese", 洋なし."""
    prepared = prepare(text, Field.TITLE)
    marks = [at for at, letter in enumerate(prepared) if letter in (NOUN_MARK, WORD_MARK)]
    mentions = find_mentions([text], Field.TITLE, vocabulary.dictionary.lexicon).values
    for mention in mentions[mentions["concept"] != NO_TERM]:
        start, end = (
            int(at) - sum(mark < at for mark in marks) for at in (mention["start"], mention["end"])
        )
        # "Gluten free" is a spelling too, of a word that titles drop.
        food, is_free = re.subn("(?i)[- ]free$", "", text[start:end])
        if not (is_free and _group_of(food)):
            yield start, end


def _after_minus(text: str, vocabulary: Vocabulary) -> Iterator[Exclusion]:
    """Several words are left out only where a recipe has them all, unless they are a list."""
    items: list[list[Word]] = [[]]
    for role, word in _pieces(text, vocabulary):
        if role == "joint" or word.text in _JOINTS:
            items.append([])
        elif word.terms:
            items[-1].append(word)
    for words in filter(None, items):
        parts = [_exclusion(word, vocabulary) for word in words]
        yield (
            parts[0]
            if len(parts) == 1
            else Exclusion(
                ("" if JAPANESE_RUN.search(text) else " ").join(part.text for part in parts),
                all_of(part.expression for part in parts),
                [],
                all(part.is_known for part in parts),
            )
        )


def _exclusion(word: Word, vocabulary: Vocabulary, marker: _Piece | None = None) -> Exclusion:
    foods = vocabulary.among(word.terms, *FOODS)
    if group := _group_of(word.text):
        foods = vocabulary.terms("food", *group.foods)
    if foods:
        # "Without pasta" also leaves out a dish of pasta.
        titled = word.expression if vocabulary.among(word.terms, Category.DISH) else ""
        return Exclusion(word.text, any_of([recipes_containing(foods, vocabulary), titled]), foods)
    if vocabulary.among(word.terms, *Category):
        return Exclusion(word.text, word.expression, [])
    # A recipe that calls itself "zorb-free" has the word, but no zorb.
    says_so = by_spelling(word.text + _glued(marker.text)) if marker else ""
    return Exclusion(word.text, but_not(word.expression, says_so), [], word.category in _LUMPS)


def _glued(marker: str) -> str:
    return marker if JAPANESE_RUN.match(marker) else f" {marker}"


def _group_of(text: str) -> Avoided | None:
    name = simplified(text)
    return _groups().get(name) or _groups().get(name.removesuffix("s"))


@cache
def _groups() -> dict[str, Avoided]:
    return {simplified(s): g for g in avoided_groups() for s in (g.en, g.ja, *g.spellings)}


def _is_often_avoided(word: Word, vocabulary: Vocabulary) -> bool:
    names = ("egg", "milk", "butter", "cream", "flour", "wheat", "sugar", "oil", "soybean")
    return bool(_group_of(word.text) or set(word.terms) & set(vocabulary.terms("food", *names)))
