"""Keeping the stored links and flags true, as runs are published and recipes change."""

from collections.abc import Iterable, Mapping, Set
from itertools import compress
from typing import NamedTuple

import numpy as np

from recipes_site.db import insert_rows
from recipes_site.detection import findings as detected
from recipes_site.detection.flags.flagging import flag_posts
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import verify
from recipes_site.moderation.cases.loading import Scope, stored_flags, stored_links, within
from recipes_site.moderation.cases.shortcuts import shortcut_join
from recipes_site.moderation.cases.updating import cases_update, cases_update_all
from recipes_site.moderation.comparing.evidence import prepare
from recipes_site.moderation.lookups import among, families
from recipes_site.moderation.models import Flag, Pair
from recipes_site.moderation.planning.graph import Link, LinkGraph
from recipes_site.moderation.planning.plan import Flags
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_lock
from recipes_site.runs.models import Run
from recipes_site.runs.results import run_findings
from recipes_site.runs.selectors import current_options, run_up_to_date

_STORED_LINK = np.dtype(list(zip(Link._fields, ("i8", "i8", "f8", "?"), strict=True)))


class SiteFindings(NamedTuple):
    graph: LinkGraph
    flags: Flags


def findings_with_run(run: Run) -> SiteFindings:
    """The whole site's findings, were `run` published now.

    The run replaces what stands for the recipes that are still as it read them. Its links to
    recipes edited since are verified again, and those to deleted ones are bridged.
    """
    found, fresh = run_findings(run), run_up_to_date(run)
    links, pks = found.links, found.pks
    ends = pks[links["first"]].tolist(), pks[links["second"]].tolist()
    graph = LinkGraph(zip(*ends, links["score"].tolist(), links["is_copy"].tolist(), strict=True))
    _verify_again(graph, set(pks[~fresh].tolist()), run.options)

    covered = pks[fresh]
    stored = np.fromiter(Pair.objects.values_list(*Link._fields).iterator(), _STORED_LINK)
    is_replaced = np.isin(stored["first"], covered) & np.isin(stored["second"], covered)
    for link in stored[~is_replaced].tolist():
        graph.add(*link)

    flagged = stored_flags(None)
    stays = ~np.isin([pk for pk, _ in flagged], covered)
    flags = dict(compress(flagged.items(), stays))
    flags |= {(int(pks[f.row]), f.kind): f.reason for f in found.flags if fresh[f.row]}
    return SiteFindings(graph, flags)


def findings_publish(*, run: Run) -> None:
    _store(findings_with_run(run), None)
    cases_update_all()


def findings_add(
    *,
    read: Mapping[int, str],
    links: Iterable[Link] = (),
    flags: Iterable[detected.Flag] = (),
) -> None:
    """Add findings about a few recipes to the stored cases, without a run.

    Recipes are known by primary key. `read` holds the content hash that each of them, at either
    end of a link, had when it was judged: a finding about one that has changed since is dropped.
    """
    with recipes_lock():
        hashes = Recipe.objects.filter(pk__in=among(read)).values_list("pk", "content_hash")
        fresh = {pk for pk, content_hash in hashes if read[pk] == content_hash}
        rows = [
            Flag(recipe_id=f.row, kind=f.kind, reason=f.reason) for f in flags if f.row in fresh
        ]
        Flag.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["recipe", "kind"], update_fields=["reason"]
        )
        graph = LinkGraph(link for link in links if link.first in fresh and link.second in fresh)
        if outdated := _links_add(graph) | {flag.recipe_id for flag in rows}:
            cases_update(outdated)


def _links_add(graph: LinkGraph) -> set[int]:
    """Returns the recipes whose cases are still to be updated."""
    recipes, outdated = among(graph.recipes()), set[int]()
    pairs = Pair.objects.filter(first__in=recipes, second__in=recipes)
    stored = {(row[1], row[2]): row for row in pairs.values_list("pk", *Link._fields)}
    news = [link for link in graph if stored.get(link[:2], ())[1:] != link]
    replaced = [stored[link[:2]][0] for link in news if link[:2] in stored]
    Pair.objects.filter(pk__in=among(replaced)).delete()
    for group in map(set, LinkGraph(news).groups(copies_only=False)):
        links = [link for link in news if link.first in group]
        if any(link[:2] in stored for link in links) or not shortcut_join(links):
            outdated |= group
        insert_rows(Pair, Link._fields, links)
    return outdated


def findings_revise(*, pks: Set[int], edited: Set[int]) -> None:
    """These recipes were saved. What was found of the `edited` ones is judged again."""
    scope = families(pks)
    if edited:
        options = current_options()
        graph, flags = stored_links(scope), stored_flags(scope)
        _verify_again(graph, edited, options)
        _flag_again(flags, edited, options)
        _store(SiteFindings(graph, flags), scope)
    cases_update(scope)


def findings_forget(*, pks: Set[int]) -> None:
    """These recipes are about to be deleted."""
    scope = families(pks)
    graph = stored_links(scope)
    graph.cut_out(pks)
    flags = {key: reason for key, reason in stored_flags(scope).items() if key[0] not in pks}
    _store(SiteFindings(graph, flags), scope)
    cases_update(scope, deleted=pks)


def _verify_again(graph: LinkGraph, doubtful: Set[int], options: Options) -> None:
    ends = [link[:2] for link in graph if link.first in doubtful or link.second in doubtful]
    if not ends:
        return
    graph.cut_out(doubtful)
    prepared = prepare(Recipe.objects.filter(pk__in=among({pk for pair in ends for pk in pair})))
    pairs = prepared.pairs((a, b) for a, b in ends if a in prepared.rows and b in prepared.rows)
    for a, b, score, is_copy, _ in verify(
        prepared.profiles, prepared.posts, pairs, options
    ).tolist():
        graph.add(prepared.recipes[a].pk, prepared.recipes[b].pk, score, is_copy)


def _flag_again(flags: dict[tuple[int, str], str], edited: Set[int], options: Options) -> None:
    doubtful = [key for key in flags if key[0] in edited]
    if not doubtful:
        return
    prepared = prepare(Recipe.objects.filter(pk__in=among(pk for pk, _ in doubtful)))
    for key in doubtful:
        del flags[key]
    for flag in flag_posts(
        prepared.analysis, prepared.profiles.portions, prepared.dictionary, options
    ):
        if (key := (prepared.recipes[flag.row].pk, flag.kind)) in doubtful:
            flags[key] = flag.reason


def _store(findings: SiteFindings, scope: Scope) -> None:
    """Make the stored findings of `scope` these, writing only what differs."""
    flags = {(*key, reason) for key, reason in findings.flags.items()}
    for model, columns, rows in (
        (Pair, Link._fields, set(findings.graph)),
        (Flag, ("recipe", "kind", "reason"), flags),
    ):
        table, outdated = model._default_manager.all(), []
        for row in within(table, columns[0], scope).values_list("pk", *columns).iterator():
            if row[1:] in rows:
                rows.remove(row[1:])
            else:
                outdated.append(row[0])
        table.filter(pk__in=among(outdated)).delete()
        insert_rows(model, columns, sorted(rows))
