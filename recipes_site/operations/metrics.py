"""The site's state as Prometheus gauges. It is read from the database, so any process gives it."""

from collections.abc import Iterable, Iterator, Mapping

from django.db.models import Count, QuerySet
from django.utils import timezone
from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from recipes_site.checks.backlog import backlog
from recipes_site.jobs.runner import jobs_running
from recipes_site.moderation.choices import CaseStatus
from recipes_site.moderation.models import Case, Decision
from recipes_site.operations.probes import broker_error, database_error
from recipes_site.recipes.models import Recipe
from recipes_site.runs.models import Run, Shard, State
from recipes_site.runs.selectors import published_run
from recipes_site.webhooks.models import Webhook


class SiteCollector:
    def collect(self) -> Iterator[Metric]:
        up = {"database": not database_error(), "broker": not broker_error()}
        yield _by("service", "service_up", "Whether the service answers.", up)
        if up["database"]:
            yield from _contents()
            yield from _runs()


def _contents() -> Iterator[Metric]:
    recipes, cases = Recipe.objects.all(), Case.objects.all()
    yield _gauge("recipes", "Stored recipes.", recipes.count())
    yield _by("status", "cases", "Cases.", _counts(cases, "status", CaseStatus.values))
    yield _gauge("decisions", "Entries in the moderators' history.", Decision.objects.count())
    yield _by("when", "pending_checks", "Saved recipes not yet checked.", backlog()._asdict())
    failing = Webhook.objects.filter(failures__gt=0).count()
    yield _gauge("failing_webhooks", "Webhooks whose last delivery failed.", failing)


def _runs() -> Iterator[Metric]:
    yield _by("state", "runs", "Runs.", _counts(Run.objects.all(), "state", State.values))
    claimed, done = jobs_running().filter(kind="shard"), Shard.objects.filter(is_done=True)
    waiting = Shard.objects.filter(is_done=False).exclude(pk__in=claimed.values("subject"))
    shards = {"waiting": waiting.count(), "claimed": claimed.count(), "done": done.count()}
    yield _by("state", "run_shards", "Shards of the current stage.", shards)
    if (run := published_run()) and run.started_at:
        age = (timezone.now() - run.started_at).total_seconds()
        yield _gauge("published_run_age_seconds", "Time since the published run began.", age)
        yield _by("stage", "published_run_seconds", "Time that its stages took.", run.timings)


def _counts(rows: QuerySet, field: str, values: Iterable[str]) -> dict[str, int]:
    return dict.fromkeys(values, 0) | dict(rows.order_by().values_list(field).annotate(Count("pk")))


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"niban_{name}", meaning, value)


def _by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"niban_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
