"""The moderators' pages on a small site and a large one, and publishing real cases.

    python -m benchmarks.moderation

It works in a throwaway installation. Times are medians of CPU time, through the whole stack
of middleware, views and templates.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from datetime import UTC, datetime, timedelta
from itertools import count, pairwise
from threading import Event
from typing import Any

from django.core.management import call_command

from benchmarks.data.corpora import english_recipes
from benchmarks.harness.installation import installation
from benchmarks.harness.measuring import print_table

REPEATS = 21
# (cases of two recipes, members of the one large case)
SMALL, LARGE = (99, 10), (99_999, 5_000)


def add_cases(sizes: list[int], recipes: list[dict[str, Any]]) -> None:
    """A case of exact reposts for each size. They are linked directly, which spares a run."""
    from food_db.analyzer import analyze
    from recipes_site.db import insert_rows, reserve_pks
    from recipes_site.moderation.cases.updating import cases_update_all
    from recipes_site.moderation.models import Pair
    from recipes_site.recipes.dictionary import site_dictionary
    from recipes_site.recipes.models import Recipe, StoredAnalysis
    from recipes_site.recipes.record import Record
    from recipes_site.recipes.services import recipes_lock

    texts = ("title", "ingredients", "directions")
    records = [Record(**{name: recipe[name] for name in texts}) for recipe in recipes]
    dictionary, start = site_dictionary(), datetime(2024, 1, 1, tzinfo=UTC)
    blobs = analyze(records, dictionary).pack()
    with recipes_lock():
        pks = iter(reserve_pks(Recipe, sum(sizes) + len(sizes)))
        cases = [[next(pks) for _ in range(size + 1)] for size in sizes]
        posts = [(pk, number % len(records)) for number, case in enumerate(cases) for pk in case]

        def rows() -> Iterator[tuple[Any, ...]]:
            for pk, row in posts:
                at, text = start + timedelta(seconds=pk), [recipes[row][name] for name in texts]
                yield pk, str(pk), f"u{row}", str(row), at, at, *text, *fixed.values()

        fixed = {"source": "default", "status": "published", "url": "", "description": ""}
        fixed |= {"comments": [], "links": []}
        times = ("posted_at", "content_at")
        insert_rows(
            Recipe, ("id", "site_id", "author", "content_hash", *times, *texts, *fixed), rows()
        )
        analyses = ((pk, dictionary.version, blobs[row]) for pk, row in posts)
        insert_rows(StoredAnalysis, ("recipe", "dictionary_version", "packed"), analyses)
        links = ((case[0], pk, 0.99, True) for case in cases for pk in case[1:])
        insert_rows(Pair, ("first", "second", "score", "is_copy"), links)
        cases_update_all()


def measure(request: Callable[[], Any], reset: Callable[[], Any]) -> tuple[float, int]:
    """Milliseconds and SQL queries."""
    from django.db import connection

    def counted(execute: Callable[..., Any], *arguments: Any) -> Any:
        queries.append(None)
        return execute(*arguments)

    times: list[float] = []
    while len(times) < REPEATS and (sum(times) < 1 or len(times) < 3):
        queries: list[None] = []
        with connection.execute_wrapper(counted):
            start = time.process_time()
            response = request()
            times.append(time.process_time() - start)
        assert response is None or response.status_code in (200, 302)
        reset()
    return 1000 * statistics.median(times), len(queries)


def measure_pages() -> dict[str, tuple[float, int]]:
    from django.test import Client

    from recipes_site.accounts.models import User
    from recipes_site.moderation.decisions import decision_undo
    from recipes_site.moderation.models import Case, Decision

    user = User.objects.get_or_create(username="moderator", role="moderator")[0]
    client = Client(headers={"host": "localhost"})
    client.force_login(user)

    def show(url: str) -> tuple[float, int]:
        return measure(lambda: client.get(url), lambda: None)

    def decide(case: Case, action: str) -> tuple[float, int]:
        def undo() -> None:
            decision_undo(decision=Decision.objects.latest("pk"), user=user)
            case.refresh_from_db()

        url = case.get_absolute_url()
        return measure(lambda: client.post(url, {"action": action, "version": case.version}), undo)

    # The newest, since one that was measured before has a long history to show.
    pair, largest = Case.objects.filter(size=1).latest("pk"), Case.objects.latest("size")
    one = largest.members.in_order()[1].recipe_id
    return {
        "the queue": show("/moderation/"),
        "a case of two recipes": show(pair.get_absolute_url()),
        "the largest case": show(largest.get_absolute_url()),
        "hide, and take the next case": decide(pair, "hide"),
        "not spam, and take the next case": decide(pair, "dismiss"),
        "hide all of the largest case": decide(largest, "hide"),
        "dismiss all of the largest case": decide(largest, "dismiss"),
        "hide one member of the largest case": decide(largest, f"hide:{one}"),
        "not spam, of one member of the largest case": decide(largest, f"dismiss:{one}"),
        "a repost joins the largest case": measure_joining(largest),
    }


def measure_joining(case: Any) -> tuple[float, int]:
    """A checked repost joins the case, as the worker adds it."""
    from django.db import transaction

    from recipes_site.moderation.findings import findings_add
    from recipes_site.moderation.planning.graph import Link

    with transaction.atomic():
        new = copy(case.keeper)
        new.pk, new.site_id, new.posted_at = None, "new", datetime.now(UTC)
        new.content_at = new.posted_at
        new.save()
        read = {recipe.pk: recipe.content_hash for recipe in (case.keeper, new)}
        before = transaction.savepoint()
        measured = measure(
            lambda: findings_add(read=read, links=[Link(case.keeper_id, new.pk, 0.99, True)]),
            lambda: transaction.savepoint_rollback(before),
        )
        transaction.set_rollback(True)
    return measured


def compare_sites(recipes: list[dict[str, Any]]) -> None:
    add_cases([SMALL[1]] + [1] * SMALL[0], recipes)
    small = measure_pages()
    add_cases([LARGE[1]] + [1] * (LARGE[0] - SMALL[0] - 1), recipes)
    large = measure_pages()
    print_table(
        "100 open cases, the largest of 10 members, against 100,000 and 5,000",
        ["request", "small, ms", "large, ms", "ratio", "queries, small", "queries, large"],
        [
            [name, f"{a:.1f}", f"{b:.1f}", f"{b / a:.2f}", few, many]
            for (name, (a, few)), (b, many) in zip(small.items(), large.values(), strict=True)
        ],
    )


def measure_changes(kind: str, size: int, recipe: dict[str, Any]) -> dict[str, float]:
    """Median milliseconds for a change to one member of a case of reposts, or of a farm."""
    from recipes_site.accounts.models import User
    from recipes_site.detection.findings import Flag, Kind, Suspicion
    from recipes_site.moderation.decisions import case_dismiss
    from recipes_site.moderation.findings import findings_add
    from recipes_site.moderation.models import Case
    from recipes_site.moderation.planning.graph import Link
    from recipes_site.recipes.models import Recipe
    from recipes_site.recipes.record import Record
    from recipes_site.recipes.services import recipes_delete, recipes_save

    def post(number: int, *more: str) -> Record:
        return Record(
            id=f"{kind} {size} {number}",
            author=f"{kind} {size}",
            posted_at=datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=number),
            title=recipe["title"],
            ingredients=recipe["ingredients"],
            directions=[*recipe["directions"], *more],
        )

    pks = [saved.pk for saved in recipes_save(records=map(post, range(size + 1)))]
    # Each is linked to the first post and to the one before it.
    pairs = {*((pks[0], pk) for pk in pks[1:]), *pairwise(pks)}
    findings_add(
        read=dict(Recipe.objects.filter(pk__gte=pks[0]).values_list("pk", "content_hash")),
        links=[Link(*pair, 0.99, kind == Kind.REPOST, Suspicion.REPOST) for pair in pairs],
        flags=[Flag(b, Kind.FARM, original=a) for a, b in pairwise(pks) if kind == Kind.FARM],
    )
    case = Case.objects.get(keeper=pks[0], kind=kind)
    user = User.objects.get_or_create(username="moderator", role="moderator")[0]

    def dismiss(number: int) -> None:
        case.refresh_from_db()
        case_dismiss(case=case, version=case.version, user=user, recipes=[pks[number]])

    def timed(change: Callable[[int], object]) -> float:
        start = time.process_time()
        change(next(numbers))
        return 1000 * (time.process_time() - start)

    numbers = count(10, 7)
    changes: dict[str, Callable[[int], object]] = {
        "delete": lambda number: recipes_delete(pks=[pks[number]]),
        "edit": lambda number: recipes_save(records=[post(number, "Serve.")]),
        "dismiss": dismiss,
    }
    return {
        name: statistics.median(timed(change) for _ in range(REPEATS))
        for name, change in changes.items()
    }


def compare_changes(recipe: dict[str, Any]) -> None:
    rows = []
    for kind in ("repost", "farm"):
        few, many = (measure_changes(kind, size, recipe) for size in (500, 5000))
        rows += (
            [kind, name, f"{few[name]:.0f}", f"{many[name]:.0f}", f"{many[name] / few[name]:.2f}"]
            for name in few
        )
    print_table("A change to one member", ["case", "change", "500, ms", "5,000, ms", "ratio"], rows)


def time_publishing(recipes: list[dict[str, Any]]) -> None:
    """How long another writer waits for the lock while a run is published."""
    from django.db import connection

    from recipes_site.moderation.models import Case
    from recipes_site.recipes.record import Record
    from recipes_site.recipes.services import recipes_lock, recipes_save
    from recipes_site.runs.publishing import run_publish
    from recipes_site.runs.services import run_start
    from recipes_site.runs.waiting import run_wait

    def longest_wait() -> float:
        longest = 0.0
        while not is_over.wait(0.02):
            start = time.perf_counter()
            with recipes_lock():
                longest = max(longest, time.perf_counter() - start)
        connection.close()
        return longest

    names = ("id", "title", "ingredients", "directions", "author")
    recipes_save(records=(Record(**{n: r[n] for n in names if r.get(n)}) for r in recipes))
    run, is_over = run_wait(run_start(trial=True)), Event()
    with ThreadPoolExecutor(1) as writer:
        waited, start = writer.submit(longest_wait), time.perf_counter()
        try:
            run_wait(run_publish(run=run))
        finally:
            is_over.set()
    print_table(
        "Publishing the English corpora's cases",
        ["cases", "seconds", "a writer's longest wait, seconds"],
        [[Case.objects.count(), time.perf_counter() - start, waited.result()]],
    )


def main() -> None:
    recipes = english_recipes()
    with installation():
        compare_sites(recipes[:100])
        call_command("flush", interactive=False, verbosity=0)
        compare_changes(recipes[0])
        call_command("flush", interactive=False, verbosity=0)
        time_publishing(recipes)


if __name__ == "__main__":
    main()
