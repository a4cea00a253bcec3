"""A post's ingredient lines and steps, wherever its author put them."""

import re
from collections import namedtuple
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from food_db.concepts import Category
from food_db.dictionary import Dictionary
from food_db.posts import RecipeText, Text, description_read
from food_db.text.characters import normalise
from food_db.text.japanese import unmarked
from food_db.text.lexicon import NO_TERM, Cue, Field, Measure
from food_db.text.mentions import MENTION, find_mentions, prepare
from food_db.text.tokens import Gap, Kind

# A list of more lines than this has one food a line.
_MOST_JOINED_LINES = 3
# It takes this many foods to make a list, and actions to make steps.
_SEVERAL = 3
# In words: "1 1/2 cups firmly packed dark brown" sugar.
_REACH = 6

# A bracket is taken whole. Nor do 1,5 and 2、3個, or 1/2 and 200g/7oz, part two lines.
_ITEM = re.compile(r"(?:\([^()]{0,200}\)|(?<=\d)[,、](?=\d)|(?<=[!-~])/(?=[!-~])|[^,、;|•/\n])+")
_JOINT = re.compile(r"[,、;|•\n，；/／・]|\s\d")
_SENTENCE = re.compile(r"[。!]$|\w{3}\.$|^[^(]*を|^\d+[.)]\s*[^\d\s]")
_NUMBER = Measure.NUMBER.value
_FOODS = (Category.INGREDIENT, Category.SEASONING)


# Reading a field of a NumPy record is slow in Python.
_Mention = namedtuple("_Mention", MENTION.names)  # type: ignore[misc, arg-type]


class _Line(NamedTuple):
    """A text, read as an ingredient line."""

    text: str
    mentions: list[Any]  # _Mention
    foods: list[int]  # places among the mentions
    numbers: list[int]


def is_laid_out(post: RecipeText) -> bool:
    """Whether a post can be read as it is, as nearly all can."""
    if description_read(post):
        return False
    lines = post.ingredients
    if len(lines) > _MOST_JOINED_LINES:
        return True
    return len(lines) > 1 and not any(len(_JOINT.findall(line)) > 1 for line in lines)


def laid_out(post: RecipeText, dictionary: Dictionary) -> Text:
    """The post with one food on each ingredient line, and with only its method as its steps."""
    listed = _read(post.ingredients, dictionary)
    lines = [part for line in listed for part in _split(line, dictionary)]
    steps = [part for step in post.directions for part in step.splitlines()]
    described = description_read(post).splitlines()

    if len(lines) <= 1 and not any(line.foods for line in listed):
        found, steps = _take_list(steps, dictionary)
        if not found:
            found, described = _take_list(described, dictionary)
        for prose in (described, steps):
            if not found and len(named := _named_in(_read(prose, dictionary))) >= _SEVERAL:
                found = named if prose is steps or sum(map(_has_digit, named)) >= _SEVERAL else []
        lines = found or lines
    if not post.directions and _is_method(described, dictionary):
        steps = described
    return Text(post.title, lines, steps)


def _read(texts: Sequence[str], dictionary: Dictionary) -> list[_Line]:
    found = find_mentions(texts, Field.INGREDIENT, dictionary.lexicon)
    everything, concepts = list(map(_Mention._make, found.values.tolist())), dictionary.concepts
    lines = []
    for text, (start, end) in zip(texts, pairwise(found.offsets.tolist()), strict=True):
        own: list[Any] = everything[start:end]
        foods = [
            at
            for at, each in enumerate(own)
            if each.concept != NO_TERM
            and not each.measure
            and concepts[each.concept].category in _FOODS
        ]
        numbers = [
            at for at, each in enumerate(own) if each.measure == _NUMBER and not each.bracketed
        ]
        lines.append(_Line(text, own, foods, numbers))
    return lines


def _split(line: _Line, dictionary: Dictionary) -> list[str]:
    """The lines that were joined into this one."""
    if len(line.foods) < _SEVERAL:
        return [line.text]
    parts: list[str] = []
    for item in _read(_ITEM.findall(normalise(line.text)), dictionary):
        if parts and not item.foods and item.numbers[:1] != [0]:
            parts[-1] += f",{item.text}"  # the "chopped" of "2 carrots, chopped"
        elif sum(map(_has_digit, named := _named_in([item]))) >= _SEVERAL:
            parts += named
        else:
            parts.append(item.text.strip())
    # "2 cups fruit, such as apples or pears" has one amount, and is one line.
    is_one = line.numbers and sum(map(_has_digit, parts)) <= 1 and len(parts) <= _SEVERAL + 1
    return [line.text] if is_one else parts


def _take_list(texts: list[str], dictionary: Dictionary) -> tuple[list[str], list[str]]:
    """The ingredient lines among the texts, if there are several, and the other texts."""
    lines = _read(texts, dictionary)
    is_listed = [_is_ingredient_line(line, dictionary) for line in lines]
    found = [part for line in compress(lines, is_listed) for part in _split(line, dictionary)]
    if len(found) < _SEVERAL or not any(map(_has_digit, found)):
        return [], texts
    return found, [text for text, listed in zip(texts, is_listed, strict=True) if not listed]


def _is_ingredient_line(line: _Line, dictionary: Dictionary) -> bool:
    if not line.foods or _SENTENCE.search(normalise(line.text).strip()):
        return False
    if line.numbers[:1] == [0] and len(line.foods) <= _SEVERAL + 1:
        return True
    actions = _actions([line.text], dictionary)
    opens_with_action = len(actions) and actions["start"][0] == 0 and line.foods[0] > 1
    return not opens_with_action and len(actions) <= max(1, len(line.numbers) // _SEVERAL)


def _is_method(texts: list[str], dictionary: Dictionary) -> bool:
    """Most descriptions only praise the dish."""
    return len(_actions(texts, dictionary)) >= _SEVERAL + 1


def _actions(texts: list[str], dictionary: Dictionary) -> NDArray[np.void]:
    mentions = find_mentions(texts, Field.DIRECTION, dictionary.lexicon).values
    known = mentions[mentions["concept"] != NO_TERM]
    return known[dictionary.categories(known["concept"]) == Category.ACTION]


def _named_in(prose: list[_Line]) -> list[str]:
    """A line for each food that is named with an amount, and for each other food once."""
    named = [found for line in prose for found in _foods_with_amounts(line)]
    seen = {term for term, _, has_amount in named if has_amount}
    lines = []
    for term, text, has_amount in named:
        if has_amount or term not in seen:
            lines.append(text)
            seen.add(term)
    return lines


def _foods_with_amounts(line: _Line) -> Iterator[tuple[int, str, bool]]:
    """English puts the amount before the food, and Japanese after it."""
    text, mentions = prepare(line.text, Field.INGREDIENT), line.mentions
    foods = set(line.foods)
    for at in line.foods:
        is_japanese = mentions[at].kind == Kind.JAPANESE
        far = _far_end_of_amount(mentions, at, 1 if is_japanese else -1, foods)
        first, last = mentions[min(at, far)], mentions[max(at, far)]
        yield mentions[at].concept, unmarked(text[first.start : last.end]), far != at


def _far_end_of_amount(mentions: list[Any], food: int, step: int, foods: set[int]) -> int:
    """The place of the word of the food's amount that is furthest from it; `food` if none is."""
    far, has_number = food, False
    for at in range(food + step, food + step * 2 * _REACH, step):
        if not 0 <= at < len(mentions) or at in foods:
            break
        measure, cue = mentions[at].measure, mentions[at].cue
        if mentions[max(at, at - step)].gap in (Gap.COMMA, Gap.STOP):
            break
        if mentions[at].bracketed > mentions[food].bracketed:
            continue
        if Measure.SIZE <= measure < _NUMBER:
            return far if step < 0 and has_number else food
        if measure == _NUMBER or (measure and step > 0):
            far, has_number = at, has_number or measure == _NUMBER
        elif has_number or cue in (Cue.AND, Cue.ASIDE, Cue.TO) or abs(at - food) > _REACH:
            break
    return far if has_number else food


def _has_digit(text: str) -> bool:
    return any(map(str.isnumeric, text))
