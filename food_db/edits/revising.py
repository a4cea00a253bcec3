"""Changing a site's edits. Unlike merging, this is strict: any new problem refuses the change."""

import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from food_db.concepts import Category, Concept
from food_db.dictionary import DictionaryError
from food_db.edits.compounds import likely_sources
from food_db.edits.edit import (
    Edit,
    EditError,
    Folded,
    Problem,
    all_spellings,
    fold,
    folds_for,
    gettext_noop,
    name_key,
    shipped_concept,
)
from food_db.edits.merging import EditedDictionary
from food_db.text.characters import normalise
from food_db.text.mentions import FIRST_WORD

MAX_SPELLING_LENGTH = 100
MAX_DENSITY = 5  # grams a millilitre
MAX_PIECE = 100_000  # grams

_NO_LETTER = gettext_noop("“%(spelling)s” has no letter in it.")
_BAD_SPELLING = gettext_noop(
    "A name or spelling has at most %(limit)s characters, and no “|” or control character."
)
_OUT_OF_RANGE = gettext_noop("%(value)s is not between 0 and %(limit)s.")
_NOT_FOOD = gettext_noop("Only ingredients and seasonings have a density or a piece weight.")
_NOT_MADE = gettext_noop("Only ingredients and seasonings are made from other foods.")
_OTHER_CLASS = gettext_noop("“%(name)s” ships with niban in another class, which cannot change.")
_NO_SUCH_LIST = gettext_noop("The class Promotion has only two lists, “watched” and “allowed”.")
_TWICE = gettext_noop("“%(name)s” is listed twice.")
_FULL = gettext_noop("A dictionary holds at most %(limit)s concepts.")


def revise(
    dictionary: EditedDictionary, edits: Mapping[int, Edit], revert: Collection[str] = ()
) -> EditedDictionary:
    """Drop the edits of the keys in `revert`, then put each of `edits` in place of its concept's.

    `edits` are by the line they come from, 0 for none. Raises EditError with every problem.
    """
    revised = dict(dictionary.edits)
    for key in revert:
        _revert(revised, key)
    staying = (c for c in dictionary.in_use() if c.key not in revert or shipped_concept(c.key))
    names = _Names([*staying, *edits.values()])
    edits = {line: names.resolve(edit) for line, edit in edits.items()}
    folds = folds_for(edits.values())
    problems: list[Problem] = []
    lines: dict[str, int] = {}
    for line, edit in edits.items():
        problems += (replace(problem, line=line) for problem in _check(edit))
        if lines.setdefault(edit.key, line) != line:
            problems.append(Problem(_TWICE, {"name": edit.en}, "en", line=line))
        edit = _differences(edit, folds)
        if edit.category.namespace == "food" and not (edit.made_from or dictionary.find(edit.key)):
            sources = (s for s in likely_sources(edit, dictionary) if f"food:{s}" not in revert)
            edit = replace(edit, made_from=tuple(sources) or None)
        # Only an own concept holds a place in the order.
        if edit.key in revised and (edit.shipped or not revised[edit.key].ja):
            del revised[edit.key]
        if not edit.shipped or edit != Edit(edit.category, edit.en):
            revised[edit.key] = edit
    try:
        result = EditedDictionary(revised.values())
    except DictionaryError:
        raise EditError([Problem(_FULL, {"limit": f"{FIRST_WORD:,}"})]) from None

    # What an upgrade broke must not stand in the way of other edits.
    standing = set(dictionary.problems)
    for problem in result.problems:
        if problem not in standing:
            line = next((lines[key] for key in problem.keys if key in lines), 0)
            problems.append(replace(problem, line=line))
    if problems:
        raise EditError(sorted(problems, key=lambda problem: problem.line or 0))
    return result


def edit_for(concept: Concept) -> Edit:
    """The edit that gives this concept."""
    shipped = shipped_concept(concept.key)
    before = shipped.spellings if shipped else ()
    folds = fold([*before, *concept.spellings])
    kept = {folds[spelling] for spelling in concept.spellings}
    return Edit(
        concept.category,
        concept.en,
        concept.ja,
        concept.broader,
        added=concept.spellings,
        removed=tuple(spelling for spelling in before if folds[spelling] not in kept),
        density=concept.density,
        piece=concept.piece,
        made_from=concept.made_from,
    )


def _revert(edits: dict[str, Edit], key: str) -> None:
    edit = edits.get(key)
    if edit and edit.ja and not edit.shipped:
        edits[key] = Edit(edit.category, edit.en, edit.ja, retired=True)
    else:
        edits.pop(key, None)


class _Names:
    """Finds a concept by a name as people type it: in any case, a broader one in Japanese too."""

    def __init__(self, concepts: Sequence[Concept | Edit]) -> None:
        # Of two concepts with a name, the first keeps it.
        self._en = {name_key(c.category, c.en): c.en for c in reversed(concepts)}
        self._ja = {name_key(c.category, c.ja): c.en for c in reversed(concepts) if c.ja}

    def resolve(self, edit: Edit) -> Edit:
        def english(name: str) -> str:
            key = name_key(edit.category, name)
            return self._en.get(key) or self._ja.get(key, name)

        return replace(
            edit,
            en=self._en[name_key(edit.category, edit.en)],
            broader=edit.broader and english(edit.broader),
            made_from=edit.made_from and tuple(dict.fromkeys(map(english, edit.made_from))),
        )


def _check(edit: Edit) -> Iterator[Problem]:
    if edit.shipped and edit.shipped.category != edit.category:
        yield Problem(_OTHER_CLASS, {"name": edit.en}, "category")
    if edit.category == Category.PROMOTION and not edit.shipped:
        yield Problem(_NO_SUCH_LIST, column="en")
    shipped = all_spellings(edit.shipped) if edit.shipped else ()
    typed = [("en", edit.en), ("ja", edit.ja), *(("spellings", each) for each in edit.added)]
    for column, spelling in typed:
        if spelling in shipped or (column == "ja" and not spelling):
            continue
        kinds = set(map(unicodedata.category, normalise(spelling)))
        if len(spelling) > MAX_SPELLING_LENGTH or "|" in spelling or "Cc" in kinds:
            yield Problem(_BAD_SPELLING, {"limit": MAX_SPELLING_LENGTH}, column)
        elif not any(kind.startswith("L") for kind in kinds):
            # A number that spelled a concept would no longer be read as an amount.
            yield Problem(_NO_LETTER, {"spelling": spelling}, column)
    if edit.made_from and edit.category.namespace != "food":
        yield Problem(_NOT_MADE, column="made_from")
    for column, limit in (("density", MAX_DENSITY), ("piece", MAX_PIECE)):
        value = getattr(edit, column)
        if value and edit.category.namespace != "food":
            yield Problem(_NOT_FOOD, column=column)
        elif value and not 0 < value <= limit:
            yield Problem(_OUT_OF_RANGE, {"value": f"{value:g}", "limit": f"{limit:,}"}, column)


def _differences(edit: Edit, folds: dict[str, Folded]) -> Edit:
    """Without what is shipped anyway, so that an upgrade of those values still takes effect."""
    base = edit.shipped or Concept(edit.category, edit.en, edit.ja)
    known = {folds[spelling] for spelling in all_spellings(base)}
    added: dict[Folded, str] = {}
    for spelling in filter(None, (edit.ja, *edit.added)):
        if folds[spelling] not in known:
            added.setdefault(folds[spelling], spelling)
    return replace(
        edit,
        ja="" if edit.shipped else edit.ja,
        added=tuple(added.values()),
        broader=None if edit.broader == base.broader else edit.broader,
        density=None if edit.density == base.density else edit.density,
        piece=None if edit.piece == base.piece else edit.piece,
        made_from=None if edit.made_from == base.made_from else edit.made_from,
    )
