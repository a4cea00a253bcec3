"""Keeping the stored links and flags true, as runs are published and recipes change."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from recipes_site.db import Row, insert_rows
from recipes_site.detection import findings as detected
from recipes_site.detection.flags.flagging import flag_posts
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import verify
from recipes_site.moderation.cases.loading import FLAG_FIELDS, flags_in
from recipes_site.moderation.cases.parts import Touched
from recipes_site.moderation.cases.updating import cases_update, cases_update_families
from recipes_site.moderation.comparing.ages import ages_update
from recipes_site.moderation.comparing.evidence import prepare
from recipes_site.moderation.lookups import among, neighbours, pairs_among
from recipes_site.moderation.models import Flag
from recipes_site.moderation.planning.graph import (
    Flags,
    Link,
    LinkGraph,
    flags_without,
    keyed_flags,
)
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_lock
from recipes_site.runs.selectors import current_options


def findings_replace(scope: Set[int], graph: LinkGraph, flags: Flags) -> None:
    """Store these findings in place of all that is stored among the recipes of `scope`."""
    _replace(pairs_among(scope), Link._fields, graph)
    _replace(Flag.objects.filter(recipe__in=among(scope)), FLAG_FIELDS, flags.values())
    ages_update(graph.recipes())
    cases_update_families(scope)


def findings_add(
    *, read: Mapping[int, str], links: Iterable[Link] = (), flags: Sequence[detected.Flag] = ()
) -> None:
    """Add findings about a few recipes to the stored cases, without a run.

    Recipes are known by primary key. `read` holds the content hash that each of them, at either
    end of a link, had when it was judged: a finding about one that has changed since is dropped.
    """
    with recipes_lock():
        named = among({*read, *(flag.original for flag in flags if flag.original)})
        hashes = dict(Recipe.objects.filter(pk__in=named).values_list("pk", "content_hash"))
        fresh = {pk for pk in hashes if read.get(pk) == hashes[pk]}
        # An original that was not read need only exist.
        valid = fresh | (hashes.keys() - read.keys()) | {None}
        new = keyed_flags(flag for flag in flags if flag.row in fresh and flag.original in valid)
        rows = Flag.objects.filter(recipe__in=among(pk for pk, _ in new))
        reflagged = _replace(rows, FLAG_FIELDS, (flags_in(rows) | new).values())

        added = LinkGraph(link for link in links if link.first in fresh and link.second in fresh)
        pairs = pairs_among(added.recipes())
        relinked = _replace(
            pairs, Link._fields, LinkGraph([*pairs.values_list(*Link._fields), *added])
        )
        if any((*reflagged, *relinked)):
            changed = {row[0] for row in reflagged.added} | ages_update(_ends(relinked.added))
            cases_update(Touched(changed, _ends(relinked.removed), _ends(relinked.added)))


def findings_revise(*, pks: Set[int], edited: Set[int]) -> None:
    """These recipes were saved. What was found of the `edited` ones is judged again."""
    near, changed = neighbours(pks), set(pks)
    if edited:
        pairs, rows, options = pairs_among(pks | near), _flags_about(edited), current_options()
        graph, flags = LinkGraph(pairs.values_list(*Link._fields)), flags_in(rows)
        verify_again(graph, edited, options)
        _replace(pairs, Link._fields, graph)
        _replace(rows, FLAG_FIELDS, _flag_again(flags, edited, options).values())
        changed |= {pk for pk, _ in flags}
        ages_update(edited)
    cases_update(Touched(changed, near))


def findings_forget(*, pks: Set[int]) -> None:
    """These recipes are about to be deleted."""
    near = neighbours(pks)
    pairs, rows = pairs_among(pks | near), _flags_about(pks)
    graph, flags = LinkGraph(pairs.values_list(*Link._fields)), flags_in(rows)
    graph.cut_out(pks)
    _replace(pairs, Link._fields, graph)
    _replace(rows, FLAG_FIELDS, flags_without(flags, pks).values())
    cases_update(Touched(pks | {pk for pk, _ in flags}, near, deleted=pks))


def verify_again(graph: LinkGraph, doubtful: Set[int], options: Options) -> None:
    """A link that still holds keeps its suspicion, until a check weighs it in context."""
    old = {link[:2]: link.suspicion for link in graph if not doubtful.isdisjoint(link[:2])}
    if not old:
        return
    graph.cut_out(doubtful)
    linked = Recipe.objects.filter(pk__in=among({pk for pair in old for pk in pair}))
    prepared = prepare(linked.order_by("pk"))
    pairs = prepared.pairs((a, b) for a, b in old if a in prepared.rows and b in prepared.rows)
    for a, b, score, is_copy, _ in verify(
        prepared.profiles, prepared.posts, pairs, options
    ).tolist():
        ends = prepared.recipes[a].pk, prepared.recipes[b].pk
        graph.add(*ends, score, is_copy, old[ends])


def _flag_again(flags: Flags, edited: Set[int], options: Options) -> Flags:
    """An edited recipe keeps the flags that it still earns alone. A check finds the others."""
    kept = flags_without(flags, edited)
    if doubtful := {pk for pk, _ in flags} & edited:
        prepared = prepare(Recipe.objects.filter(pk__in=among(doubtful)))
        found = flag_posts(
            prepared.analysis, prepared.profiles.portions, prepared.dictionary, options
        )
        again = keyed_flags(flag._replace(row=prepared.recipes[flag.row].pk) for flag in found)
        kept |= {key: again[key] for key in again.keys() & flags.keys()}
    return kept


def _flags_about(pks: Set[int]) -> QuerySet[Flag]:
    return Flag.objects.filter(Q(recipe__in=among(pks)) | Q(original__in=among(pks)))


def _ends(links: Iterable[Row]) -> set[int]:
    return {pk for link in links for pk in link[:2]}


class _Replaced(NamedTuple):
    removed: list[Row]
    added: list[Row]


def _replace(stored: QuerySet[Any], columns: Sequence[str], rows: Iterable[Row]) -> _Replaced:
    """Put `rows` in the place of those `stored`, writing only what differs."""
    new, outdated = set(rows), {}
    for row in stored.values_list("pk", *columns).iterator():
        if row[1:] in new:
            new.remove(row[1:])
        else:
            outdated[row[0]] = row[1:]
    if outdated:
        stored.model.objects.filter(pk__in=among(outdated)).delete()
    insert_rows(stored.model, columns, added := sorted(new, key=tuple))
    return _Replaced(list(outdated.values()), added)
