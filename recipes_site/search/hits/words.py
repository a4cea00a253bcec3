"""The words of a query, each with the recipes that it finds."""

import re
from itertools import groupby
from typing import NamedTuple

import numpy as np

from food_db.concepts import Category
from food_db.text.characters import simplified
from food_db.text.japanese import unmarked
from food_db.text.lexicon import NO_TERM, Cue, Field
from food_db.text.mentions import find_mentions, prepare
from food_db.text.tokens import Kind
from recipes_site.search.index.expressions import Expression, all_of, any_of, token
from recipes_site.search.index.tokens import in_title, text_words
from recipes_site.search.vocabulary import FOODS, IN_TITLE, Vocabulary

_KANA = re.compile("[ぁ-ゖァ-ヺー]{2,}")
_IDLE_WORDS = {"recipe", "recipes", "how to make", "the", "a", "of", "but", "added", "please"}
_IDLE_WORDS |= {"レシピ", "作り方", "料理", "作る", "作れる", "できる"}
# Up to this length, Japanese that is no noun is grammar: the 使った of なすを使った.
_LONGEST_GRAMMAR = 3
# A shorter reading occurs inside other words by chance.
_SHORTEST_INNER_READING = 4


class Word(NamedTuple):
    """One thing that a query asks for."""

    text: str
    expression: Expression
    # Its senses or, for a word that the dictionary lacks, its own term. "With" and の have none.
    terms: list[int]
    category: Category | None = None  # of what a title would mean by it


def read_phrase(phrase: str, vocabulary: Vocabulary) -> list[Word]:
    if not phrase.strip():
        return []
    phrase = _KANA.sub(lambda kana: _respelled(kana[0], vocabulary), phrase)
    found, prepared = _mentions(phrase, vocabulary), prepare(phrase, Field.TITLE)
    words = []
    for run in _runs(found):
        mentions = found[run]
        text = unmarked(prepared[mentions["start"][0] : mentions["end"][-1]])
        concept, spelling = int(mentions["concept"][0]), int(mentions["word"][0])
        category = None if concept == NO_TERM else vocabulary.dictionary[concept].category
        if category is not None and (senses := vocabulary.senses.get(spelling)):
            expression = _by_senses(text, senses, vocabulary)
            if spelling in vocabulary.added_words and " " not in text:
                # It finds what it found before the site added it.
                expression = any_of([expression, by_spelling(text)])
            words.append(Word(text, expression, senses, category))
        else:
            is_idle = _is_idle(text, mentions, alone=len(run) == len(found))
            terms = [] if is_idle else mentions["word"].tolist()
            words.append(Word(text, by_spelling(text), terms, category))
    return words


def _mentions(text: str, vocabulary: Vocabulary) -> np.ndarray:
    return find_mentions([text], Field.TITLE, vocabulary.dictionary.lexicon).values


def _respelled(kana: str, vocabulary: Vocabulary) -> str:
    """ぎゅうにく as 牛肉. What the dictionary spells in kana keeps its meaning: さけ is no 酒."""
    mentions = _mentions(kana, vocabulary)
    if len(mentions) == 1 and (mentions["concept"][0] != NO_TERM or mentions["cue"][0]):
        return kana
    sounds, readings = simplified(kana), vocabulary.by_reading
    if sounds in readings and len(kana) > 2:
        return readings[sounds]
    if ((mentions["concept"] != NO_TERM) | (mentions["cue"] != Cue.NONE)).all():
        return kana
    for length in range(len(kana) - 1, _SHORTEST_INNER_READING - 1, -1):
        for start in range(len(kana) - length + 1):
            if spelling := readings.get(sounds[start : start + length]):
                before, after = kana[:start], kana[start + length :]
                return _respelled(before, vocabulary) + spelling + _respelled(after, vocabulary)
    return kana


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
    # In a title, fettuccine stands for any dish of pasta. In a query, it does not.
    broader = {term for food in foods for term in vocabulary.dictionary.lineage(food)[1:]}
    named = [t for t in senses if t not in dishes or vocabulary.namesake_foods[t] not in broader]
    options = list(
        map(token, [*vocabulary.tokens[foods + tools], *vocabulary.tokens[named] + IN_TITLE])
    )
    if dishes:
        # Shepherd's pie is no kind of pie, but someone who types "pie" expects it.
        options.append(all_of(map(token, in_title(text_words(text).whole.values).tolist())))
    if dishes and not foods and " " in text:
        options.append(_by_parts(text, dishes[0], vocabulary))
    return any_of(options)


def _by_parts(text: str, dish: int, vocabulary: Vocabulary) -> Expression:
    """Any soup with chicken is a "chicken soup". Not every roll with egg is an "egg roll"."""
    *foods, head = [word for part in text.split() for word in read_phrase(part, vocabulary)]
    is_compound = set(head.terms) & set(vocabulary.dictionary.lineage(dish)) and all(
        vocabulary.among(food.terms, *FOODS) for food in foods
    )
    return all_of(word.expression for word in [*foods, head]) if is_compound else ""


def by_spelling(text: str) -> Expression:
    whole, pairs, kanji = (part.values.tolist() for part in text_words(text))
    # Two kana occur inside too many other words.
    is_distinctive = len(pairs) > 1 or kanji
    return any_of([all_of(map(token, whole)), all_of(map(token, pairs)) if is_distinctive else ""])
