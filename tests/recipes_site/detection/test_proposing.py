"""Which linked recipes are proposed, and in what order."""

from msgspec.structs import replace

from recipes_site.detection.candidates.keys import N_KEYS, NO_KEY
from recipes_site.detection.candidates.outlines import outlines_of
from recipes_site.detection.cases.building import Case, Member, in_queue_order
from recipes_site.detection.findings import Kind, Relation, Suspicion
from tests.support.detecting import CRUMBLE, Detected, later, swapped

MORE = ["1 tsp vanilla", "1 lemon", "2 tbsp almonds", "1 tsp ginger", "1/2 cup cream"]
LONG = replace(CRUMBLE, title="Sunday Oat and Plum Crumble", ingredients=CRUMBLE.ingredients + MORE)


def proposed(*records):
    [case] = Detected(list(records)).cases
    return case.proposed


def test_a_cooks_variation_that_its_title_names_is_no_repost():
    assert proposed(LONG, later(LONG, title="Oat and Plum Crumble")) == (1,)
    assert proposed(LONG, swapped(LONG, "plum", "rhubarb")) == ()


def test_a_repost_with_changes_says_so_and_waits_behind_the_plain_ones():
    def case(**changes):
        return Detected([LONG, later(LONG, **changes)]).cases[0]

    plain, retitled = case(), case(title="Crumble for a Crowd")
    lighter = case(ingredients=[line.replace("3/4 cup", "1/4 cup") for line in LONG.ingredients])
    assert lighter.members[0].suspicion == Suspicion.REVISED
    assert plain.members[0].suspicion == Suspicion.REPOST
    assert retitled.members[0].suspicion == Suspicion.REVISED
    assert in_queue_order([retitled, plain]) == [plain, retitled]


def test_taken_wording_under_a_new_title_is_doubtful_only_without_dates():
    def suspicion(**undated):
        records = [LONG, later(LONG, title="Crumble for a Crowd", author="u2")]
        [case] = Detected([replace(each, **undated) for each in records]).cases
        return case.members[0].suspicion

    assert (suspicion(), suspicion(posted_at=None)) == (Suspicion.WORDING, Suspicion.ADAPTED)


def test_cases_that_tie_come_in_the_order_of_their_members():
    first, second = (
        Case(0, Kind.SERIAL, (Member(row, 1.0, Relation.COPY, Kind.SERIAL),), proposed=(row,))
        for row in (1, 2)
    )
    assert in_queue_order([second, first]) == [first, second]


def test_a_cook_who_reposts_a_stolen_recipe_is_no_serial_copier():
    stolen = later(LONG, days=1, author="thief")
    [case] = Detected([LONG, stolen, *(later(LONG, days=day) for day in range(2, 8))]).cases
    assert (case.keeper, case.proposed) == (0, tuple(range(1, 8)))
    assert Kind.SERIAL not in {member.kind for member in case.members}


def test_a_recipe_without_steps_has_as_many_keys_as_any():
    found = Detected([LONG, replace(LONG, directions=[])])
    keys = outlines_of(found.found.profiles.portions, found.analysis.wordings).keys
    assert [len(set(row) - {NO_KEY}) for row in keys.tolist()] == [N_KEYS, N_KEYS]


def test_one_text_under_two_lists_is_taken_unless_nobody_knows_whose_it_is():
    other = later(CRUMBLE, title="Leek Soup", ingredients=["3 leeks", "1 l stock"], author="u2")
    assert proposed(CRUMBLE, other) == (1,)
    assert proposed(*(replace(each, author="", posted_at=None) for each in (CRUMBLE, other))) == ()


def test_plain_copies_come_first_and_lookalikes_add_no_weight():
    def case(keeper, *suspicions):
        members = [
            Member(row, 1.0, Relation.COPY, Kind.COPY, suspicion=suspicion)
            for row, suspicion in enumerate(suspicions, 10)
        ]
        proposed = tuple(member.row for member in members if member.suspicion)
        return Case(keeper, Kind.COPY, tuple(members), proposed=proposed)

    taken, formula, none = Suspicion.WORDING, Suspicion.FORMULA, Suspicion.NONE
    cases = [case(0, taken, formula, taken), case(1, taken, none, none), case(2, taken, taken)]
    assert [each.keeper for each in in_queue_order(cases)] == [2, 1, 0]
