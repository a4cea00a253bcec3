"""An edit: how a site's concept differs from the shipped one, and what can be wrong with it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

from food_db.concepts import Category, Concept
from food_db.dictionary import load_dictionary
from food_db.promotion.pitches import domain_of
from food_db.text.characters import normalise
from food_db.text.tokens import tokenize

# A spelling as the matcher sees it: equal for "Tomatoes" and "tomato", or なす and ナス.
Folded = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Edit:
    """None keeps the shipped value. With a Japanese name, the concept is the site's own."""

    category: Category
    en: str
    ja: str = ""
    broader: str | None = None
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    density: float | None = None
    piece: float | None = None
    # An own concept that was removed. It stays, so that the later ones keep their terms.
    retired: bool = False
    made_from: tuple[str, ...] | None = None

    @property
    def key(self) -> str:
        return Concept(self.category, self.en, self.ja).key

    @property
    def shipped(self) -> Concept | None:
        return shipped_concept(self.key)


@dataclass(frozen=True)
class Problem:
    """A message that is translated when it is shown."""

    message: str
    values: Mapping[str, object] = field(default_factory=dict, hash=False)
    column: str | None = None
    keys: tuple[str, ...] = ()  # the concepts involved, the one at fault first
    line: int | None = None

    def text(self, translate: Callable[[str], str] = str) -> str:
        text = translate(self.message) % self.values
        return translate(_ON_LINE) % {"line": self.line, "text": text} if self.line else text


class EditError(ValueError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(problem.text() for problem in self.problems))


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogue, as Django's function of this name does."""
    return message


_ON_LINE = gettext_noop("Line %(line)s: %(text)s")


def shipped_concept(key: str) -> Concept | None:
    shipped = load_dictionary()
    return shipped[shipped.terms[key]] if key in shipped.terms else None


def name_key(category: Category, name: str) -> tuple[str, str]:
    return category.namespace, normalise(name).casefold()


def all_spellings(concept: Concept) -> tuple[str, ...]:
    return concept.en, concept.ja, *concept.spellings


def fold(spellings: Iterable[str]) -> dict[str, Folded]:
    spellings = list(spellings)
    tokens = tokenize(map(normalise, spellings))
    keys, offsets = tokens.values["key"].tolist(), tokens.offsets.tolist()
    return {
        # deal.example and deals.example are two domains.
        each: tuple(map(ord, domain_of(each))) or tuple(keys[offsets[at] : offsets[at + 1]])
        for at, each in enumerate(spellings)
    }


@cache
def shipped_folds() -> dict[str, Folded]:
    return fold(each for concept in load_dictionary().concepts for each in all_spellings(concept))


def folds_for(edits: Iterable[Edit]) -> dict[str, Folded]:
    """The folded form of every spelling that is shipped or that the edits name."""
    named = (each for edit in edits for each in (edit.en, edit.ja, *edit.added, *edit.removed))
    return shipped_folds() | fold(named)
