"""The work of each kind of task. It stores nothing itself, so it can be repeated freely.

A step returns the function that stores its outcome, to be called under the experiment's lock.
"""

import time
from collections.abc import Callable
from functools import cache

import msgspec
from django.db.models import F, QuerySet
from django.utils.translation import gettext_lazy

from clustering.ccc import Block, Links, block_links, merge_links, split_blocks
from food_db.dictionary import load_dictionary
from recipes_site.arrays import pack, unpack
from recipes_site.jobs.kinds import JobKind, Lane
from recipes_site.jobs.models import Job
from recipes_site.lab.engine.corpus import Corpus, CorpusBuilder
from recipes_site.lab.engine.describing import Result
from recipes_site.lab.engine.modes import describe_components, link_rule, run_mode
from recipes_site.lab.engine.parameters import MODES
from recipes_site.lab.models import Experiment, Task, Trial
from recipes_site.lab.reading import read_documents
from recipes_site.lab.services import (
    KEPT,
    experiment_lock,
    experiments_purge,
    tasks_queue,
    trials_queue,
)
from recipes_site.lab.summaries import summarize
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.record import Record

BLOCK_ROWS = 10_000

Store = Callable[[], None]


def _unfinished() -> QuerySet[Task]:
    return Task.objects.filter(is_done=False).order_by("pk")


def _work(job: Job) -> None:
    store = _carry_out(task := _unfinished().get(pk=job.subject))
    with experiment_lock(task.experiment_id):
        # A worker that was taken for dead may have finished first.
        if _unfinished().filter(pk=job.subject).exists():
            store()


def _give_up(pk: int, cause: str) -> None:
    for experiment, trial in _unfinished().filter(pk=pk).values_list("experiment", "trial"):
        with experiment_lock(experiment):
            if trial:
                Trial.objects.filter(pk=trial).update(error=cause)
            else:
                Experiment.objects.filter(pk=experiment).update(error=cause)
            Task.objects.filter(experiment=experiment, trial=trial).delete()


def _carry_out(task: Task) -> Store:
    if not (trial := task.trial):
        return _read(task)
    _warm_up(trial.mode)
    if task.step == Task.Step.BLOCK:
        return _link_block(task, trial)
    corpus = msgspec.msgpack.decode(task.experiment.corpus, type=Corpus)
    if task.step == Task.Step.MERGE:
        return _merge(trial, corpus)
    if trial.mode == "ccc" and len(corpus.ids) > BLOCK_ROWS:
        return _split(task, trial, corpus)
    dictionary, started = site_dictionary(), time.perf_counter()
    result = run_mode(trial.mode, corpus, trial.parameters, dictionary)
    return _finished(trial, corpus, result, time.perf_counter() - started)


@cache
def _warm_up(mode: str) -> None:
    """Load a mode's code before it is timed."""
    builder = CorpusBuilder(load_dictionary())
    builder.add_records(Record(title=f"word{n % 7} word{n % 11}") for n in range(60))
    corpus = builder.build()
    variants = [{}, {"similarity": "soft"}] if mode == "partition" else [{}]
    for values in variants:
        run_mode(mode, corpus, {**MODES[mode], **values}, load_dictionary())


def _read(task: Task) -> Store:
    experiment: Experiment = task.experiment
    corpus = read_documents(experiment, bytes(task.data))
    experiment.corpus, experiment.n_documents = msgspec.msgpack.encode(corpus), len(corpus.ids)

    def store() -> None:
        experiment.save()
        task.delete()
        trials_queue(experiment.trials.all() if corpus.ids else [])

    return store


def _split(task: Task, trial: Trial, corpus: Corpus) -> Store:
    started, values = time.perf_counter(), trial.parameters
    blocks = split_blocks(corpus.rows(), link_rule(values), seed=values["seed"], size=BLOCK_ROWS)
    tasks = [_task(trial, Task.Step.BLOCK, pack(**block._asdict())) for block in blocks]
    seconds = time.perf_counter() - started

    def store() -> None:
        _update(trial, seconds, n_blocks=len(tasks))
        task.delete()
        tasks_queue(tasks)

    return store


def _link_block(task: Task, trial: Trial) -> Store:
    started = time.perf_counter()
    links = block_links(Block(**unpack(task.data)), link_rule(trial.parameters))  # type: ignore[arg-type]
    seconds = time.perf_counter() - started

    def store() -> None:
        _update(trial, seconds)
        trial.tasks.filter(pk=task.pk).update(data=pack(**links._asdict()), is_done=True)
        if not trial.tasks.filter(is_done=False).exists():
            tasks_queue([_task(trial, Task.Step.MERGE)])

    return store


def _merge(trial: Trial, corpus: Corpus) -> Store:
    packed = trial.tasks.filter(is_done=True).values_list("data", flat=True)
    parts = [Links(**unpack(data)) for data in packed]  # type: ignore[arg-type]
    started = time.perf_counter()
    result = describe_components(corpus, merge_links(len(corpus.ids), parts))
    return _finished(trial, corpus, result, time.perf_counter() - started)


def _finished(trial: Trial, corpus: Corpus, result: Result, seconds: float) -> Store:
    is_tree = trial.parameters.get("tree", False)
    summary = msgspec.to_builtins(summarize(result, corpus, is_tree=is_tree))
    encoded = msgspec.json.encode(result)

    def store() -> None:
        _update(trial, seconds, summary=summary, result=encoded)
        trial.tasks.all().delete()

    return store


def _task(trial: Trial, step: str, data: bytes = b"") -> Task:
    return Task(experiment_id=trial.experiment_id, trial=trial, step=step, data=data)


def _update(trial: Trial, seconds: float, **fields: object) -> None:
    Trial.objects.filter(pk=trial.pk).update(seconds=F("seconds") + seconds, **fields)


LAB_TASK = JobKind(
    label=gettext_lazy("Lab experiments"),
    lane=Lane.LONG,
    waiting=lambda: _unfinished().values_list("pk", flat=True),
    work=_work,
    give_up=_give_up,
    tick=lambda: experiments_purge(age=KEPT),
)
