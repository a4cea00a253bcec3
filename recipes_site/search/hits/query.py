"""What a user typed, as an expression for the index."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from food_db.concepts import Category
from food_db.text.characters import JAPANESE_RUN, normalise
from food_db.text.japanese import unmarked
from food_db.text.lexicon import NO_TERM, Cue, Field
from food_db.text.mentions import find_mentions, prepare
from food_db.text.tokens import Kind
from recipes_site.errors import UserError
from recipes_site.search.index.expressions import (
    EVERYTHING,
    Expression,
    all_of,
    any_of,
    but_not,
    token,
)
from recipes_site.search.index.tokens import in_title, text_words
from recipes_site.search.vocabulary import FOODS, IN_TITLE, Vocabulary, find_denied

MAX_QUERY_LENGTH = 300

# A Japanese keyboard gives ー for the minus key.
_EXCLUSION = re.compile(r'(?<!\S)[-−ー](?:["“]([^"”]*)["”]?|(\S+))')
# In Japanese, a space always parts two words; in English, "sour cream" is one.
_PHRASE_BREAK = re.compile(rf"\s+(?={JAPANESE_RUN.pattern})|(?<=[々-鿿])\s+")
_IDLE_WORDS = {"recipe", "recipes", "how to make", "the", "a", "of", "レシピ", "作り方", "料理"}
# Up to this length, Japanese that is no noun is grammar: the 使った of なすを使った.
_LONGEST_GRAMMAR = 3


class Word(NamedTuple):
    """One thing that a query asks for."""

    text: str
    expression: Expression
    terms: list[int]  # its senses or, for a word that the dictionary lacks, its own term
    denied: bool = False


@dataclass(frozen=True)
class Query:
    words: list[Word]
    expression: Expression

    @property
    def terms(self) -> list[int]:
        return [term for word in self.words for term in word.terms]


def parse_query(text: str, vocabulary: Vocabulary) -> Query:
    if len(text) > MAX_QUERY_LENGTH:
        message = _("A search can be at most %(limit)d characters long.")
        raise UserError(message % {"limit": MAX_QUERY_LENGTH})
    text = normalise(text)
    unwanted = [
        all_of(word.expression for word in _read_phrase(quoted or bare, vocabulary))
        for quoted, bare in _EXCLUSION.findall(text)
    ]
    phrases = _PHRASE_BREAK.split(_EXCLUSION.sub(",", text))
    read = [word for phrase in phrases for word in _read_phrase(phrase, vocabulary)]
    unwanted += [word.expression for word in read if word.denied]
    words = [word for word in read if not word.denied]
    if any(word.terms for word in words) or any(unwanted):
        words = [word for word in words if word.terms]
    wanted = all_of(word.expression for word in words) or (EVERYTHING if any(unwanted) else "")
    return Query(words, but_not(wanted, any_of(unwanted)))


def _read_phrase(phrase: str, vocabulary: Vocabulary) -> list[Word]:
    """Words with no terms, such as "with" and の, count only when there are no others."""
    found = find_mentions([phrase], Field.TITLE, vocabulary.dictionary.lexicon)
    prepared = prepare(phrase, Field.TITLE)
    words = []
    for run in _runs(found.values):
        mentions = found.values[run]
        text = unmarked(prepared[mentions["start"][0] : mentions["end"][-1]])
        senses = vocabulary.senses.get(int(mentions["word"][0]), [])
        if senses and mentions["concept"][0] != NO_TERM:
            denied = find_denied(found)[run[0]] and vocabulary.among(senses, *FOODS)
            words.append(Word(text, _by_senses(text, senses, vocabulary), senses, bool(denied)))
        else:
            is_idle = _is_idle(text, mentions, alone=len(run) == len(found.values))
            words.append(
                Word(text, _by_spelling(text), [] if is_idle else mentions["word"].tolist())
            )
    if any(word.terms for word in words):
        return [word for word in words if word.terms]
    return words


def _runs(mentions: np.ndarray) -> list[list[int]]:
    """Places of mentions, with those of unknown Japanese joined: MeCab cuts new words to bits."""
    loose = (mentions["kind"] == Kind.JAPANESE) & (mentions["concept"] == NO_TERM)
    loose &= mentions["cue"] == Cue.NONE
    joins = loose & np.roll(loose, 1) & (mentions["start"] <= np.roll(mentions["end"], 1) + 1)
    run_of = np.cumsum(~joins)
    return [list(run) for _, run in groupby(range(len(mentions)), run_of.__getitem__)]


def _is_idle(text: str, mentions: np.ndarray, *, alone: bool) -> bool:
    if mentions["cue"][0] != Cue.NONE or text.lower() in _IDLE_WORDS:
        return True
    is_japanese = mentions["kind"][0] == Kind.JAPANESE and mentions["concept"][0] == NO_TERM
    is_short = len(text) <= _LONGEST_GRAMMAR
    return bool(is_japanese and is_short and not alone and not mentions["noun"].any())


def _by_senses(text: str, senses: list[int], vocabulary: Vocabulary) -> Expression:
    """A food counts wherever it is; a dish or a method counts in the title."""
    foods = vocabulary.among(senses, *FOODS)
    dishes = vocabulary.among(senses, Category.DISH)
    # The bowl of "burrito bowl" is not the one that every recipe mixes in.
    tools = [] if foods or dishes else vocabulary.among(senses, Category.EQUIPMENT)
    options = list(
        map(token, [*vocabulary.tokens[foods + tools], *vocabulary.tokens[senses] + IN_TITLE])
    )
    if dishes:
        # Shepherd's pie is no kind of pie, but someone who types "pie" expects it.
        options.append(all_of(map(token, in_title(text_words(text).whole.values).tolist())))
    if dishes and not foods and " " in text:
        options.append(_by_parts(text, dishes[0], vocabulary))
    return any_of(options)


def _by_parts(text: str, dish: int, vocabulary: Vocabulary) -> Expression:
    """Any soup with chicken is a "chicken soup". Not every roll with egg is an "egg roll"."""
    *foods, head = [word for part in text.split() for word in _read_phrase(part, vocabulary)]
    is_compound = set(head.terms) & set(vocabulary.dictionary.lineage(dish)) and all(
        vocabulary.among(food.terms, *FOODS) for food in foods
    )
    return all_of(word.expression for word in [*foods, head]) if is_compound else ""


def _by_spelling(text: str) -> Expression:
    whole, pairs, kanji = (part.values.tolist() for part in text_words(text))
    # Two kana occur inside too many other words.
    is_distinctive = len(pairs) > 1 or kanji
    return any_of([all_of(map(token, whole)), all_of(map(token, pairs)) if is_distinctive else ""])
