"""Recipes in, analysis out."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.jit import kernel, widened
from clustering.ragged import Ragged, offsets_of
from clustering.threads import map_threads
from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from food_db.fields.directions import read_flows, read_wordings
from food_db.fields.headings import set_headings_aside
from food_db.fields.ingredients import read_ingredients, read_list_wordings
from food_db.fields.legibility import read_legibilities
from food_db.fields.titles import read_titles
from food_db.layout import is_laid_out, laid_out
from food_db.posts import RecipeText, unmasked
from food_db.promotion.cues import CueTable, glance
from food_db.text.lexicon import Field
from food_db.text.mentions import characters_of, find_mentions, match, match_tokens
from food_db.text.tokens import Alphabet, alphabet, split_tokens

# Small enough for a chunk's tokens to stay in the processor's cache.
CHUNK = 400


class Reading(NamedTuple):
    """Titles and ingredient lines, split into words. Search indexes these beside the analysis."""

    title_tokens: Ragged
    line_tokens: Ragged
    line_mentions: Ragged
    lists: NDArray[np.int64]  # the offsets of each recipe's lines

    def by_recipe(self, lines: Ragged) -> Ragged:
        """The values of a row for each line, in a row for each recipe."""
        return Ragged(lines.offsets[self.lists], lines.values)


class _Chunk(NamedTuple):
    titles: Ragged
    lines: Ragged
    lists: NDArray[np.int64]
    directions: Ragged
    disguises: NDArray[np.int64]


def analyze(recipes: Iterable[RecipeText], dictionary: Dictionary) -> Analysis:
    """Other threads analyse each chunk of `recipes` while this one reads the next."""
    rest = iter(recipes)
    _tables(dictionary)  # Otherwise each thread would build them.
    batches = iter(lambda: list(islice(rest, CHUNK)), [])
    chunks = ((some, _chunk_of(some, dictionary)) for some in batches)
    return Analysis.concatenate(map_threads(lambda each: _finish(*each, dictionary)[0], chunks))


def analyze_and_read(
    recipes: Sequence[RecipeText], dictionary: Dictionary
) -> tuple[Analysis, Reading]:
    """`analyze` on this thread alone."""
    batches = [recipes[start : start + CHUNK] for start in range(0, len(recipes) or 1, CHUNK)]
    parts = [_finish(some, _chunk_of(some, dictionary), dictionary) for some in batches]
    if len(parts) == 1:
        return parts[0]
    analyses, readings = zip(*parts, strict=True)
    titles, lines, mentions, lists = zip(*readings, strict=True)
    joined = map(Ragged.concatenate, (titles, lines, mentions))
    lengths = np.concatenate(list(map(np.diff, lists)))
    return Analysis.concatenate(analyses), Reading._make([*joined, offsets_of(lengths)])


def analyze_titles(titles: Iterable[str], dictionary: Dictionary) -> Ragged:
    return read_titles(find_mentions(titles, Field.TITLE, dictionary.lexicon), dictionary.traits)


def analyze_ingredients(lists: Sequence[Sequence[str]], dictionary: Dictionary) -> Ragged:
    characters = characters_of(chain.from_iterable(lists), Field.INGREDIENT)
    lines = match(split_tokens(characters, alphabet()), Field.INGREDIENT, dictionary.lexicon)
    set_headings_aside(characters, lines)
    return read_ingredients(lines, offsets_of(list(map(len, lists))), dictionary.traits)


def _tables(
    dictionary: Dictionary,
) -> tuple[Alphabet, NDArray[np.void], NDArray[np.void], CueTable]:
    cues = dictionary.pitch_reader.cues.table
    return alphabet(), dictionary.lexicon.entries, dictionary.traits, cues


def _finish(
    typed: Sequence[RecipeText], chunk: _Chunk, dictionary: Dictionary
) -> tuple[Analysis, Reading]:
    fields, reading, notable = _analyze(chunk, *_tables(dictionary))
    pitches = dictionary.pitch_reader.read_all(typed, notable, dictionary.lexicon)
    return Analysis(*fields, pitches), reading


def _chunk_of(typed: Sequence[RecipeText], dictionary: Dictionary) -> _Chunk:
    recipes, disguises = unmasked(typed)
    for row, recipe in enumerate(recipes):
        if not is_laid_out(recipe):
            recipes[row] = laid_out(recipe, dictionary)
    lists = [recipe.ingredients for recipe in recipes]
    return _Chunk(
        characters_of([recipe.title for recipe in recipes], Field.TITLE),
        characters_of(chain.from_iterable(lists), Field.INGREDIENT),
        offsets_of(list(map(len, lists))),
        characters_of(["\n".join(recipe.directions) for recipe in recipes], Field.DIRECTION),
        disguises,
    )


@kernel
def _analyze(
    chunk: _Chunk,
    letters: Alphabet,
    entries: NDArray[np.void],
    traits: NDArray[np.void],
    cues: CueTable,
) -> tuple[tuple[Ragged, Ragged, Ragged, Ragged, Ragged, Ragged], Reading, NDArray[np.bool_]]:
    """One kernel for all of it: after each, a thread would have to wait for the GIL."""

    def mentions(tokens: Ragged, field: Field) -> Ragged:
        return match_tokens(tokens, widened(field.value), entries)

    title_tokens = split_tokens(chunk.titles, letters)
    line_tokens = split_tokens(chunk.lines, letters)
    lines = mentions(line_tokens, Field.INGREDIENT)
    set_headings_aside(chunk.lines, lines)
    list_tokens = Ragged(line_tokens.offsets[chunk.lists], line_tokens.values)
    step_tokens = split_tokens(chunk.directions, letters)
    directions = mentions(step_tokens, Field.DIRECTION)
    fields = (
        read_titles(mentions(title_tokens, Field.TITLE), traits),
        read_ingredients(lines, chunk.lists, traits),
        read_flows(directions),
        read_wordings(directions, traits),
        read_list_wordings(lines, chunk.lists),
        read_legibilities(title_tokens, list_tokens, step_tokens, chunk.disguises, entries),
    )
    notable = glance(chunk.titles, title_tokens, cues) | glance(chunk.directions, step_tokens, cues)
    by_line = glance(chunk.lines, line_tokens, cues)
    for recipe in range(len(notable)):
        notable[recipe] |= by_line[chunk.lists[recipe] : chunk.lists[recipe + 1]].any()
    return fields, Reading(title_tokens, line_tokens, lines, chunk.lists), notable
