from celery import shared_task

from recipes_site.jobs.runner import job_work, jobs_tick

shared_task(name="jobs.work")(job_work)
shared_task(name="jobs.tick")(jobs_tick)
