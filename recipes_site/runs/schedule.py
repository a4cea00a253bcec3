"""Runs that start by themselves."""

from datetime import UTC, datetime, time, timedelta

from django.utils import timezone

from recipes_site.runs.lifecycle import runs_lock
from recipes_site.runs.models import ACTIVE, Frequency, Run, SiteSettings
from recipes_site.runs.selectors import site_settings
from recipes_site.runs.services import run_start


def schedule_set(*, frequency: str, weekday: int, time_of_day: time) -> None:
    with runs_lock():
        settings = site_settings()
        settings.frequency, settings.weekday, settings.time_of_day = frequency, weekday, time_of_day
        settings.next_run_at = next_time(settings, timezone.now())
        settings.save()


def scheduled_run_start() -> Run | None:
    """Start the run that is due. Times that were missed make one run, however many they are."""
    due = SiteSettings.objects.filter(next_run_at__lte=timezone.now())
    if not due.exists():
        return None
    with runs_lock():
        moved_on = due.update(next_run_at=next_time(site_settings(), timezone.now()))
        behind = Run.objects.filter(scheduled=True, state__in=ACTIVE).exists()
        return run_start(scheduled=True) if moved_on and not behind else None


def next_time(settings: SiteSettings, after: datetime) -> datetime | None:
    """The first scheduled moment later than `after`, by the clock of the site's time zone."""
    if settings.frequency == Frequency.NEVER:
        return None
    now, at = timezone.localtime(after), settings.time_of_day
    moment = now.replace(minute=at.minute, second=0, microsecond=0)
    if settings.frequency == Frequency.HOURLY:
        moment, step = moment.astimezone(UTC), timedelta(hours=1)
    else:
        moment, step = moment.replace(hour=at.hour), timedelta(days=1)
    if settings.frequency == Frequency.WEEKLY:
        moment, step = moment + step * (settings.weekday - now.weekday()), timedelta(weeks=1)
    return moment if moment.timestamp() > after.timestamp() else moment + step
