import pytest

from recipes_site.lab.models import Experiment, Task
from tests.support.jobs import work_once

DISHES = {
    "Chicken curry": ["chicken", "curry powder", "onion"],
    "Chicken soup": ["chicken", "celery", "noodles"],
    "Chicken salad": ["chicken", "lettuce", "mayonnaise"],
}
EXTRAS = ["garlic", "salt", "thyme", "lemon"]


@pytest.fixture
def dishes():
    """Four recipes each of three dishes. An id is the dish's last word and a number."""
    return [
        {"id": f"{title.split()[-1]}{number}", "title": title, "ingredients": [*foods, extra]}
        for title, foods in DISHES.items()
        for number, extra in enumerate(EXTRAS)
    ]


@pytest.fixture
def by_dish(dishes):
    return {frozenset(each["id"] for each in dishes[start : start + 4]) for start in (0, 4, 8)}


@pytest.fixture
def work():
    """Carries out the lab's tasks in the test's thread, and gives their steps."""

    def work():
        steps = []
        while task := Task.objects.filter(is_done=False).order_by("pk").first():
            steps.append(task.step)
            work_once("lab")
            assert len(steps) < 100
        return steps

    return work


@pytest.fixture
def post_lab(moderator_client):
    """Posts the lab's form as a browser would, with the defaults filled in."""
    from recipes_site.lab.engine.parameters import MODES

    defaults = {
        f"{mode}-{name}": value
        for mode, values in MODES.items()
        for name, value in values.items()
        if value is not None and value is not False
    }

    def post(url="/lab/", **fields):
        return moderator_client.post(url, defaults | {"mode": list(MODES)} | fields)

    return post


@pytest.fixture
def experiment(make_recipes, dishes, post_lab):
    """All five modes on a search, with no task done yet."""
    make_recipes([*dishes, {"title": "Plum jam"}])
    post_lab(query="chicken", with_site="on", **{"bisection-n_clusters": 3})
    return Experiment.objects.get()
