from datetime import timedelta
from importlib import resources

import pytest
from django.db.models import F

from recipes_site.jobs.runner import PATIENCE
from recipes_site.recipes.readers import read
from recipes_site.runs import services, stages
from recipes_site.runs.lifecycle import runs_supervise
from recipes_site.runs.models import Run
from recipes_site.runs.signals import run_published
from tests.support.jobs import let_jobs_fall_due

BANANA_BREAD = {
    "title": "Banana bread",
    "ingredients": ["3 bananas", "2 cups flour", "1/2 cup butter", "2 eggs", "3/4 cup brown sugar"],
    "directions": [
        "Mash the bananas, then beat in the butter, the eggs and the brown sugar.",
        "Fold in the flour and bake at 350 F for 55 minutes.",
    ],
}
MAPO = {
    "title": "麻婆茄子",
    "ingredients": ["なす 3本", "豚ひき肉 150g", "豆板醤 小さじ1", "長ねぎ 1/2本"],
    "directions": [
        "なすを乱切りにして揚げる。",
        "豚ひき肉と豆板醤を炒め、なすと長ねぎを加えて煮る。",
    ],
}


@pytest.fixture
def recipes(make_recipes):
    """An original, its copy and another dish."""
    return make_recipes([BANANA_BREAD, BANANA_BREAD | {"title": "Best banana bread"}, MAPO])


@pytest.fixture
def demo_records():
    files = [resources.files("recipes_site") / "demo" / f"recipes-{x}.jsonl" for x in ("en", "ja")]
    return [record for file in files for batch in read(file) for record in batch.records]


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(services, "SHARD_SIZE", 150)


@pytest.fixture
def on_publish():
    """on_publish(function) calls it with each run that is published during the test."""
    receivers = []

    def on_publish(function):
        receivers.append(lambda run, **_: function(run))
        run_published.connect(receivers[-1])

    yield on_publish
    for receiver in receivers:
        run_published.disconnect(receiver)


@pytest.fixture
def before_work(monkeypatch):
    """before_work(stage, function) calls it as each shard of that stage begins."""

    def before_work(stage, function):
        work = stages.work

        def interrupted(run, number):
            if run.stage == stage:
                function()
            return work(run, number)

        monkeypatch.setattr(stages, "work", interrupted)

    return before_work


@pytest.fixture
def lose_patience():
    """Supervise as if the workers had been silent for too long."""

    def lose_patience():
        long = PATIENCE + timedelta(seconds=1)
        Run.objects.update(sent_at=F("sent_at") - long)
        let_jobs_fall_due()
        runs_supervise()

    return lose_patience
