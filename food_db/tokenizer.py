"""Japanese text as words and terms, for the engine's snippet analyzer."""

from collections.abc import Callable, Iterator

from food_db.concepts import Category
from food_db.dictionary import Dictionary
from food_db.text.japanese import unmarked
from food_db.text.lexicon import NO_TERM, Field
from food_db.text.mentions import find_mentions, prepare

FIRST_KANJI = "\u3400"


def japanese_tokenizer(dictionary: Dictionary) -> Callable[[str], Iterator[tuple[str, str]]]:
    """Terms are dictionary concepts, so 茄子 and なす are one, and the nouns it lacks."""

    def tokenize(sentence: str) -> Iterator[tuple[str, str]]:
        prepared = prepare(sentence, Field.TITLE)
        for mention in find_mentions([sentence], Field.TITLE, dictionary.lexicon).values:
            word = unmarked(prepared[mention["start"] : mention["end"]])
            if mention["concept"] != NO_TERM:
                concept = dictionary[mention["concept"]]
                is_filler = concept.category in (Category.SIZZLE, Category.DESCRIPTOR)
                yield word, "" if is_filler else concept.en.lower()
            else:
                is_noun = mention["noun"] or word.isascii()
                is_short = len(word) == 1 and word < FIRST_KANJI
                is_term = is_noun and not (is_short or mention["measure"] or mention["cue"])
                yield word, word.lower() if is_term else ""

    return tokenize
