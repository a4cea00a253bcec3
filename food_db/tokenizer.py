"""Japanese text as words and terms, for the engine's snippet analyzer."""

from collections.abc import Callable, Iterator

from food_db.concepts import Category
from food_db.dictionary import Dictionary
from food_db.text import tokens
from food_db.text.japanese import unmarked
from food_db.text.lexicon import NO_TERM, Field
from food_db.text.mentions import match, prepare

FIRST_KANJI = "\u3400"
_READ = ["start", "end", "concept", "noun", "measure", "cue"]


def japanese_tokenizer(dictionary: Dictionary) -> Callable[[str], Iterator[tuple[str, str]]]:
    """Terms are dictionary concepts, so 茄子 and なす are one, and the nouns it lacks."""

    def tokenize(sentence: str) -> Iterator[tuple[str, str]]:
        prepared = prepare(sentence, Field.TITLE)
        found = match(tokens.tokenize([prepared]), Field.TITLE, dictionary.lexicon).values
        for start, end, term, noun, measure, cue in found[_READ].tolist():
            word = unmarked(prepared[start:end])
            if term != NO_TERM:
                concept = dictionary[term]
                is_filler = concept.category in (Category.SIZZLE, Category.DESCRIPTOR)
                yield word, "" if is_filler else concept.en.lower()
            else:
                is_noun = noun or word.isascii()
                is_short = len(word) == 1 and word < FIRST_KANJI
                is_term = is_noun and not (is_short or measure or cue)
                yield word, word.lower() if is_term else ""

    return tokenize
