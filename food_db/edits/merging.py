"""The shipped dictionary and a site's edits, as one dictionary.

Merging never fails, because an upgrade may take away what an edit relies on. It leaves out what
cannot be applied, and lists that as problems.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from hashlib import blake2b

from food_db.concepts import Category, Concept
from food_db.dictionary import Dictionary, load_dictionary
from food_db.edits.edit import (
    Edit,
    Folded,
    Problem,
    all_spellings,
    folds_for,
    gettext_noop,
    name_key,
)
from food_db.text.lexicon import Lexicon, build_lexicon

MAX_LEVELS = 10

_NO_BASE = gettext_noop(
    "No “%(name)s” of this class ships with niban. A concept of your own needs a Japanese name."
)
_NO_BROADER = gettext_noop("“%(name)s” is a kind of “%(broader)s”, which its class does not have.")
_NO_SOURCE = gettext_noop("“%(name)s” is made from “%(source)s”, which is no known food.")
_CYCLE = gettext_noop("“%(name)s” would be a kind of itself: %(chain)s.")
_TOO_DEEP = gettext_noop("“%(name)s” would be more than %(levels)s levels deep.")
_NOT_A_SPELLING = gettext_noop("“%(name)s” has no spelling “%(spelling)s” that can be removed.")
_CLASH = gettext_noop(
    "“%(spelling)s” cannot spell both “%(name)s” and “%(other)s”. Remove it from one of them."
)
_IN_BOTH_LISTS = gettext_noop("“%(spelling)s” cannot be both watched and allowed.")

_Concepts = dict[str, Concept]


class EditedDictionary(Dictionary):
    """The shipped concepts in their order, then the site's own in the order they were added."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self.edits = {edit.key: edit for edit in edits}
        self.retired = {
            key for key, edit in self.edits.items() if edit.retired and not edit.shipped
        }
        self.problems: list[Problem] = []
        concepts = {concept.key: concept for concept in load_dictionary().concepts}
        if self.edits:
            self.problems += self._apply(concepts)
        super().__init__(concepts.values())

    @cached_property
    def spelled_concepts(self) -> list[Concept]:
        """The concepts as the matcher knows them: a retired one has no name to be found by."""
        return [Concept(c.category, "", "") if c.key in self.retired else c for c in self.concepts]

    @cached_property
    def lexicon(self) -> Lexicon:
        return build_lexicon(self.spelled_concepts)

    @cached_property
    def version(self) -> str:
        version = super().version
        if not self.retired:
            return version
        return blake2b(repr((version, sorted(self.retired))).encode(), digest_size=8).hexdigest()

    def find(self, key: str) -> Concept | None:
        return self[self.terms[key]] if key in self.terms and key not in self.retired else None

    def in_use(self) -> list[Concept]:
        return [concept for concept in self.concepts if concept.key not in self.retired]

    def named(self, category: Category, en: str) -> Concept | None:
        """The concept of this namespace with this English name, in any letter case and width."""
        sought = name_key(category, en)
        return next((c for c in self.in_use() if name_key(c.category, c.en) == sought), None)

    def _apply(self, concepts: _Concepts) -> Iterator[Problem]:
        folds, applied = folds_for(self.edits.values()), []
        for key, edit in self.edits.items():
            if edit.retired:
                concepts.setdefault(key, Concept(edit.category, edit.en, edit.ja))
            elif edit.shipped or edit.ja:
                concepts[key] = _edited(edit, folds)
                applied.append(edit)
                yield from _check_removed(edit, folds)
            else:
                yield Problem(_NO_BASE, {"name": edit.en}, "en", (key,))
        moved = [edit for edit in applied if edit.broader]
        yield from _drop_unknown_broader(moved, concepts, self.retired)
        yield from _break_cycles(moved, concepts)
        yield from _drop_unknown_sources(applied, concepts, self.retired)
        yield from _settle_clashes(applied, concepts, self.retired, folds)


def _edited(edit: Edit, folds: dict[str, Folded]) -> Concept:
    base = edit.shipped or Concept(edit.category, edit.en, edit.ja)
    removed = {folds[spelling] for spelling in edit.removed}
    spellings = [spelling for spelling in base.spellings if folds[spelling] not in removed]
    known = {folds[spelling] for spelling in (base.en, base.ja, *spellings)}
    # When an upgrade brings a concept that the site had added, its name becomes a spelling.
    spellings += [each for each in (edit.ja, *edit.added) if each and folds[each] not in known]
    return replace(
        base,
        spellings=tuple(spellings),
        broader=base.broader if edit.broader is None else edit.broader,
        density=base.density if edit.density is None else edit.density,
        piece=base.piece if edit.piece is None else edit.piece,
        made_from=base.made_from if edit.made_from is None else edit.made_from,
    )


def _check_removed(edit: Edit, folds: dict[str, Folded]) -> Iterator[Problem]:
    removable = {folds[each] for each in edit.shipped.spellings} if edit.shipped else set()
    for spelling in edit.removed:
        if folds[spelling] not in removable:
            values = {"name": edit.en, "spelling": spelling}
            yield Problem(_NOT_A_SPELLING, values, "spellings", (edit.key,))


def _drop_unknown_broader(
    edits: list[Edit], concepts: _Concepts, retired: set[str]
) -> Iterator[Problem]:
    for edit in edits:
        concept = concepts[edit.key]
        if (key := concept.broader_key) and (key not in concepts or key in retired):
            values = {"name": edit.en, "broader": edit.broader}
            yield Problem(_NO_BROADER, values, "broader", (edit.key, key))
            shipped = edit.shipped.broader if edit.shipped else ""
            concepts[edit.key] = replace(concept, broader=shipped)


def _drop_unknown_sources(
    edits: list[Edit], concepts: _Concepts, retired: set[str]
) -> Iterator[Problem]:
    for edit in edits:
        for source in edit.made_from or ():
            if (key := f"food:{source}") not in concepts or key in retired:
                values = {"name": edit.en, "source": source}
                yield Problem(_NO_SOURCE, values, "made_from", (edit.key, key))
                kept = tuple(each for each in concepts[edit.key].made_from if each != source)
                concepts[edit.key] = replace(concepts[edit.key], made_from=kept)


def _break_cycles(edits: list[Edit], concepts: _Concepts) -> Iterator[Problem]:
    for edit in edits:
        chain = [edit.key]
        while (key := concepts[chain[-1]].broader_key) and key not in chain:
            chain.append(key)
            if len(chain) > MAX_LEVELS:
                break
        if key == edit.key:
            names = " → ".join(concepts[each].en for each in [*chain, key])
            yield Problem(_CYCLE, {"name": edit.en, "chain": names}, "broader", tuple(chain))
        elif len(chain) > MAX_LEVELS:
            values = {"name": edit.en, "levels": MAX_LEVELS}
            yield Problem(_TOO_DEEP, values, "broader", tuple(chain))
        else:
            continue
        concepts[edit.key] = replace(concepts[edit.key], broader="")


def _settle_clashes(
    edits: list[Edit], concepts: _Concepts, retired: set[str], folds: dict[str, Folded]
) -> Iterator[Problem]:
    """A spelling belongs to one concept of a namespace. The site's choice beats an upgrade's."""
    claims: dict[tuple[str, Folded], tuple[Edit, str]] = {}
    for edit in edits:
        for spelling in filter(None, ("" if edit.shipped else edit.en, edit.ja, *edit.added)):
            claims[edit.category.namespace, folds[spelling]] = edit, spelling
    for key, concept in concepts.items():
        if key in retired:
            continue
        namespace, lost = concept.category.namespace, set()
        for folded in dict.fromkeys(folds[each] for each in all_spellings(concept)):
            if (claim := claims.get((namespace, folded))) and claim[0].key != key:
                edit, spelling = claim
                column = {edit.ja: "ja", edit.en: "en"}.get(spelling, "spellings")
                values = {"spelling": spelling, "other": concept.en, "name": edit.en}
                message = _IN_BOTH_LISTS if edit.category == Category.PROMOTION else _CLASH
                yield Problem(message, values, column, (edit.key, key))
                lost.add(folded)
        if lost:
            kept = tuple(each for each in concept.spellings if folds[each] not in lost)
            concepts[key] = replace(concept, spellings=kept)
