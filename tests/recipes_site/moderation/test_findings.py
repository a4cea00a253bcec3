"""Cases through runs, edits and deletions."""

import json
from datetime import UTC, datetime, timedelta

from recipes_site.detection import findings as detected
from recipes_site.detection.findings import Suspicion
from recipes_site.jobs.runner import job_hurry
from recipes_site.moderation import decisions as d
from recipes_site.moderation import publishing
from recipes_site.moderation.findings import findings_add
from recipes_site.moderation.folding import folds_among
from recipes_site.moderation.models import Case, Decision, Ruling
from recipes_site.moderation.planning.graph import Link, LinkGraph
from recipes_site.moderation.publishing import run_preview
from recipes_site.recipes.services import recipes_delete
from recipes_site.runs.publishing import run_publish
from tests.support.jobs import work_once
from tests.support.moderation import DEMO, NASU, STEW, THIN, case_of, decide, hidden_ids, states

REWORDED = STEW | {"directions": [*STEW["directions"], "Serve hot."]}
TOPPINGS = ["honey", "tuna", "cheese", "banana", "ham", "avocado", "tomato", "corn", "jam", "bacon"]


def test_without_decisions_the_cases_are_those_of_scan(call, recluster, tmp_path):
    call("scan", *DEMO, "--output", tmp_path / "cases.jsonl")
    call("import", *DEMO)
    recluster()
    scanned = (tmp_path / "cases.jsonl").read_text("utf-8").splitlines()
    assert len(scanned) > 100
    assert call("export", "--cases").out.splitlines() == scanned


def test_decisions_survive_import_and_run(case, stews, post, recluster, moderator):
    decide(d.case_dismiss, case, moderator, recipes=[stews[1].pk])
    decide(d.case_hide, case, moderator)
    version = case.version
    for day, id in enumerate("abc", 1):
        post(id, day=day, comments=["Lovely."])
    recluster()
    assert list(Case.objects.values_list("pk", "status", "version")) == [
        (case.pk, "confirmed", version)
    ]
    assert states(case) == {"a": "keeper", "b": "cleared", "c": "hidden"}


def test_a_new_copy_reopens_the_case_but_not_the_dismissal(case, stews, post, recluster, moderator):
    decide(d.case_dismiss, case, moderator)
    new = post("d", day=4)
    recluster()
    case.refresh_from_db()
    assert (case.status, case.reopened) == ("open", "joined")
    assert states(case) == {"a": "keeper", "b": "cleared", "c": "cleared", "d": "pending"}
    assert folds_among(r.pk for r in [*stews, new]).keys() == {stews[0].pk, new.pk}


def test_dismissed_members_take_no_case_along(post, moderator):
    a, b, other, *rest = recipes = [post(id, day=day) for day, id in enumerate("aboxyz", 1)]
    links = [Link(a.pk, b.pk, 0.99, True), *(Link(a.pk, r.pk, 0.9, False) for r in rest)]
    links += (Link(other.pk, r.pk, 0.6, False) for r in rest)
    findings_add(read={recipe.pk: recipe.content_hash for recipe in recipes}, links=links)
    case = case_of(a)
    decide(d.case_dismiss, case, moderator, recipes=[recipe.pk for recipe in rest])
    assert states(case) == {"a": "keeper", "b": "pending"} | dict.fromkeys("xyz", "cleared")
    assert states(case_of(other)) == {"o": "keeper"} | dict.fromkeys("xyz", "pending")


def test_a_real_edit_reopens_a_dismissed_case(case, post, moderator):
    decide(d.case_dismiss, case, moderator)
    post("b", REWORDED, day=2)
    case.refresh_from_db()
    assert (case.status, case.reopened) == ("open", "edited")
    assert states(case) == {"a": "keeper", "b": "pending", "c": "cleared"}


def test_a_rewritten_hidden_recipe_stays_hidden_until_looked_at(case, post, moderator):
    decide(d.case_hide, case, moderator)
    review = case_of(post("b", NASU, day=2), kind="edited", status="open")
    assert (hidden_ids(), states(case)) == ({"b", "c"}, {"a": "keeper", "c": "hidden"})
    decide(d.case_dismiss, review, moderator)
    assert (hidden_ids(), review.status) == ({"c"}, "dismissed")


def test_not_spam_does_not_cover_an_advertisement_edited_in_later(post, moderator):
    advertisement = "Order now at pans.example"
    recipe = post("a", description=advertisement)
    work_once("check")
    decide(d.case_dismiss, case_of(recipe, kind="promotion"), moderator)
    assert case_of(post("a", description=advertisement, comments=["Good."])).status == "dismissed"
    assert case_of(post("a", description="Order now at pills.example")).status == "open"


def test_a_thin_post_that_is_filled_in_leaves_the_queue(post, recluster):
    thin = post("t", THIN)
    recluster()
    assert case_of(thin).status == "open"
    assert case_of(post("t", STEW)).status == "gone"


def test_a_case_is_repaired_as_its_keepers_go(case, stews, post):
    recipes_delete(pks=[stews[0].pk])
    assert states(case) == {"b": "keeper", "c": "pending"}
    post("b", day=2, status="private")
    assert case_of(stews[2]).status == "gone"


def test_a_hidden_keeper_is_replaced(case, stews, moderator):
    a = stews[0]
    findings_add(read={a.pk: a.content_hash}, flags=[detected.Flag(a.pk, "thin", "EVASIVE")])
    decide(d.case_hide, case_of(a, kind="thin"), moderator)
    assert states(case) == {"a": "hidden", "b": "keeper", "c": "pending"}


def test_a_recipe_deleted_and_imported_again_is_still_hidden(case, stews, post, moderator):
    decide(d.case_hide, case, moderator)
    recipes_delete(pks=[stews[1].pk])
    assert post("b", day=2).hidden


def test_publishing_minds_what_happened_since_the_run(post, recluster):
    a, _, c, e = (post(id, day=day) for day, id in enumerate("abce", 1))
    trial = recluster(trial=True)
    recipes_delete(pks=[a.pk])
    post("c", NASU)
    assert list(map(len, run_preview(trial))) == [1, 0, 0]
    assert not Case.objects.exists()
    run_publish(run=trial)
    assert states(case_of(e)) == {"b": "keeper", "e": "pending"}
    assert not Case.objects.filter(members__recipe=c).exists()


def test_findings_join_without_a_run_unless_outdated(case, stews, post):
    a, new, edited = stews[0], post("d", day=4), post("e", day=5)
    read = {recipe.pk: recipe.content_hash for recipe in (a, new, edited)}
    post("e", NASU)
    findings_add(read=read, links=[Link(r.pk, a.pk, 0.9, True) for r in (new, edited)])
    assert states(case).keys() == set("abcd")


def test_copies_inherit_links_and_tweaks_do_not():
    links = (1, 2, 0.9, True), (2, 3, 0.8, True), (3, 4, 0.7, True), (3, 5, 0.6, False)
    graph = LinkGraph(Link(*link) for link in links)
    graph.cut_out({2, 3})
    assert set(graph) == {Link(1, 4, 0.7, True), Link(1, 5, 0.6, False)}
    graph.add(*Link(5, 6, 0.5, False))
    graph.cut_out({5})
    assert set(graph) == {Link(1, 4, 0.7, True)}


def test_a_lookalike_inherits_no_suspicion_from_a_deleted_copy():
    graph = LinkGraph(
        [Link(1, 3, 0.9, True, Suspicion.NONE), Link(2, 3, 1, True, Suspicion.WORDING)]
    )
    graph.cut_out({3})
    assert set(graph) == {Link(1, 2, 1, True, Suspicion.NONE)}


def test_cases_and_decisions_export(case, moderator, call):
    _, *rows = call("export", "--cases", "--format", "csv").out.splitlines()
    assert [row.split(",")[:7] for row in rows] == [
        ["a", "repost", "True", "", "", id, "copy"] for id in "bc"
    ]
    decide(d.case_hide, case, moderator, note="=HYPERLINK(1)")
    [line] = map(json.loads, call("export", "--decisions").out.splitlines())
    assert (line["user"], [recipe["id"] for recipe in line["recipes"]]) == ("momo", ["b", "c"])
    assert ",'=HYPERLINK(1)," in call("export", "--decisions", "--format", "csv").out
    assert call("export", "--cases").out == ""


def test_a_large_site_is_published_in_steps_that_outlast_a_failure(post, recluster, monkeypatch):
    stews = [post(id, day=day) for day, id in enumerate("ab", 1)]
    nasu = [post(id, NASU, day=day) for day, id in enumerate("xy", 1)]
    trial, replace = recluster(trial=True), publishing.findings_replace
    monkeypatch.setattr("recipes_site.runs.publishing.SMALL_SITE", 3)
    monkeypatch.setattr(publishing, "STEP", 2)

    def fail_second(recipes, *findings):
        assert recipes == {recipe.pk for recipe in stews}
        replace(recipes, *findings)

    assert run_publish(run=trial).is_updating_cases
    monkeypatch.setattr(publishing, "findings_replace", fail_second)
    work_once("publishing")
    assert [case.keeper for case in Case.objects.all()] == stews[:1]

    monkeypatch.setattr(publishing, "findings_replace", replace)
    job_hurry("publishing", trial.pk)
    work_once("publishing")
    trial.refresh_from_db()
    assert not trial.is_updating_cases
    assert [(c.keeper, c.version) for c in Case.objects.order_by("pk")] == [
        (stews[0], 1),
        (nasu[0], 1),
    ]


def test_an_export_keeps_hidden_what_moderators_hid(case, stews, moderator, call, tmp_path):
    decide(d.case_hide, case, moderator)
    exported = tmp_path / "recipes.jsonl"
    exported.write_text(call("export").out, "utf-8")
    recipes_delete(pks=[recipe.pk for recipe in stews])
    Ruling.objects.all().delete()  # as in a new home
    call("import", exported)
    assert hidden_ids() == {"b", "c"}
    d.decision_undo(decision=Decision.objects.latest("pk"), user=moderator)
    call("import", exported)
    assert not hidden_ids()


def test_another_authors_recipe_under_a_hidden_ones_id_is_not_hidden(case, stews, post, moderator):
    decide(d.case_hide, case, moderator)
    recipes_delete(pks=[stews[1].pk])
    assert not post("b", NASU, author="bob").hidden


def test_a_farm_is_one_case_as_its_posts_arrive_and_after_a_run(make_recipe, recluster):
    start = datetime(2024, 5, 1, tzinfo=UTC)
    for number, topping in enumerate(TOPPINGS):
        make_recipe(
            title=f"{topping} on toast",
            ingredients=["1 slice bread", "1 tsp butter", f"1 tbsp {topping}"],
            directions=["Toast the bread.", f"Spread with the butter and top with {topping}."],
            author="ann",
            posted_at=start + timedelta(minutes=number),
        )
        work_once("check")
    farms = Case.objects.filter(status__in=["open", "lookalike"]).values_list(
        "pk", "kind", "pending"
    )
    [(pk, *found)] = farms
    assert found == ["farm", len(TOPPINGS) - 1]  # the first post stays
    recluster()
    assert list(farms.all()) == [(pk, *found)]
