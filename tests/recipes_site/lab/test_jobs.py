import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from recipes_site.erasure.erasing import erasure_start
from recipes_site.jobs.runner import jobs_tick
from recipes_site.lab import reading, services, steps
from recipes_site.lab.models import Experiment, Task, Trial

MATRIX = "".join(f"r{n}\ta{n % 5}\t1\tb{n % 7}\t1\tc{n % 11}\t1\n" for n in range(100)).encode()


@pytest.fixture
def upload(post_lab):
    def upload(content=MATRIX, mode="ccc", **fields):
        post_lab(file=SimpleUploadedFile("m.tsv", content), mode=mode, **fields)
        return Experiment.objects.latest("pk")

    return upload


def result(trial):
    return json.loads(bytes(trial.result))


def test_cccs_blocks_are_tasks_and_give_the_commands_result(
    upload, work, call, tmp_path, monkeypatch
):
    monkeypatch.setattr(steps, "BLOCK_ROWS", 30)
    experiment = upload(**{"ccc-k_max": 20, "ccc-seed": 4})
    assert work() == ["read", "cluster", *["block"] * 4, "merge"]
    (tmp_path / "m.tsv").write_bytes(MATRIX)
    options = ("--mode", "ccc", "--k-max", 20, "--seed", 4, "--json")
    expected = json.loads(call("cluster", tmp_path / "m.tsv", *options).out)
    assert len(expected["clusters"]) > 2
    assert result(experiment.trials.get()) == expected
    assert not Task.objects.exists()


def test_a_mode_that_fails_leaves_the_others_alone(upload, work, monkeypatch):
    def run_mode(mode, *arguments, run=steps.run_mode):
        if mode == "streaming":
            raise MemoryError
        return run(mode, *arguments)

    monkeypatch.setattr(steps, "run_mode", run_mode)
    experiment = upload(mode=["ccc", "streaming", "snippet"])
    work()
    assert [(trial.error, bool(trial.summary)) for trial in experiment.trials.all()] == [
        ("", True),
        ("MemoryError: ", False),
        ("snippet mode needs text, and this is a matrix", False),
    ]


def test_an_ambiguous_date_costs_no_document(upload, work):
    upload(b"title\tingredients\tdate\nSoup\tleek\t01/02/2024\n")
    work()
    assert Experiment.objects.values_list("n_documents", "problems").get() == (1, [])


def test_too_many_documents_are_refused(upload, work, monkeypatch):
    monkeypatch.setattr(reading, "MAX_DOCUMENTS", 99)
    upload()
    assert work() == ["read"]
    assert "over 99 documents" in Experiment.objects.get().error


def test_an_experiment_deleted_under_a_worker_stays_deleted(upload, work, monkeypatch):
    def read_documents(experiment, data):
        services.experiment_delete(pk=experiment.pk)
        return reading.read_documents(experiment, data)

    upload()
    monkeypatch.setattr(steps, "read_documents", read_documents)
    assert work() == ["read"]
    assert not Experiment.objects.exists()


def test_experiments_end_with_age_and_with_an_erasure(upload, make_recipe):
    old, new = upload(), upload()
    Experiment.objects.filter(pk=old.pk).update(created_at=timezone.now() - services.KEPT)
    jobs_tick()
    assert list(Experiment.objects.all()) == [new]
    erasure_start(author="someone", source="default")
    assert list(Experiment.objects.all()) == [new]
    make_recipe(author="someone")
    erasure_start(author="someone", source="default")
    assert [model.objects.count() for model in (Experiment, Trial, Task)] == [0, 0, 0]
