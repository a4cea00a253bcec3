from dataclasses import fields, replace
from datetime import datetime, time, timedelta

import pytest
from django.utils import timezone

from recipes_site.detection.options import Options
from recipes_site.detection.verifying.verifier import shipped_verifier
from recipes_site.jobs.runner import jobs_tick
from recipes_site.runs.models import Run, SiteSettings
from recipes_site.runs.schedule import next_time, schedule_set
from recipes_site.runs.selectors import site_options, site_settings
from recipes_site.runs.services import options_update, verifier_adopt


@pytest.mark.parametrize(
    ("frequency", "after", "expected"),
    [
        ("hourly", "2025-03-05T10:29-05:00", "2025-03-05T10:30-05:00"),
        ("hourly", "2025-03-05T10:30-05:00", "2025-03-05T11:30-05:00"),
        ("hourly", "2025-11-02T01:45-04:00", "2025-11-02T01:30-05:00"),
        ("daily", "2025-03-05T03:00-05:00", "2025-03-05T03:30-05:00"),
        ("daily", "2025-03-08T03:30-05:00", "2025-03-09T03:30-04:00"),
        ("weekly", "2025-03-03T12:00-05:00", "2025-03-05T03:30-05:00"),
        ("weekly", "2025-03-05T03:31-05:00", "2025-03-12T03:30-04:00"),
        ("weekly", "2025-03-07T00:00-05:00", "2025-03-12T03:30-04:00"),
    ],
)
def test_the_schedule_follows_the_local_clock(frequency, after, expected, settings):
    settings.TIME_ZONE = "America/New_York"
    wednesdays = SiteSettings(frequency=frequency, weekday=2, time_of_day=time(3, 30))
    found = next_time(wednesdays, datetime.fromisoformat(after))
    assert found.timestamp() == datetime.fromisoformat(expected).timestamp()


def test_missed_times_make_one_run_with_the_sites_options(db):
    options_update(alpha=2.0)
    later = timezone.localtime() + timedelta(minutes=30)
    schedule_set(frequency="hourly", weekday=0, time_of_day=later.time())
    jobs_tick()
    assert not Run.objects.exists()
    for _ in range(2):
        SiteSettings.objects.update(next_run_at=timezone.now() - timedelta(days=3))
        jobs_tick()
    run = Run.objects.get()
    assert (run.scheduled, run.trial, run.options.alpha) == (True, False, 2.0)
    assert run.parameters.keys() == {field.name for field in fields(Options)}
    assert site_settings().next_run_at > timezone.now()

    schedule_set(frequency="never", weekday=0, time_of_day=time(0))
    assert site_settings().next_run_at is None


def test_only_what_differs_from_the_defaults_is_stored(db):
    refitted = replace(shipped_verifier(), copy={"bias": 1.0})
    options_update(alpha=Options().alpha, equipment=("oven",))
    verifier_adopt(verifier=refitted)
    assert site_options() == Options(equipment=("oven",), verifier=refitted)
    verifier_adopt(verifier=None)
    assert site_settings().parameters == {"equipment": ["oven"]}
