"""`skerry inspect` says how far each task of a sweep has got."""

import json
import shutil

import pytest
from harness import contents, skerry, wait_until
from sweeps import BASE, DESIGN, ENDLESS, Study

STATES = ("finished", "running", "stopped", "interrupted", "not_started")


def states(study):
    found = json.loads(skerry("inspect", study.out, "--json").stdout)
    assert sorted(task for state in STATES for task in found[state]) == list(range(found["tasks"]))
    return {state: found[state] for state in STATES if found[state]}


@pytest.mark.sanitize
def test_tasks_are_counted_and_named(tmp_path):
    study = Study(tmp_path).write(DESIGN)
    study.sweep("--part", "0/4")
    study.sweep("--task", 5)
    before = contents(study.out)
    assert states(study) == {"finished": [0, 4, 5], "not_started": [1, 2, 3, 6, 7]}
    assert skerry("inspect", study.out).stdout.splitlines() == [
        "tasks        8",
        "finished     3  (tasks 0,4-5)",
        "running      0",
        "stopped      0",
        "interrupted  0",
        "not started  5  (tasks 1-3,6-7)",
    ]
    assert contents(study.out) == before


@pytest.mark.parametrize(("end", "state"), [("terminate", "stopped"), ("kill", "interrupted")])
def test_a_task_runs_until_it_is_stopped_or_killed(end, state, tmp_path):
    study = Study(tmp_path).write({"replicates": 2}, {**ENDLESS, "checkpoint": {"every": 50}})
    with study.start("--task", 1) as process:
        try:
            wait_until(lambda: list(study.out.glob("*/*/checkpoints/*.h5")), "a checkpoint")
            assert states(study) == {"running": [1], "not_started": [0]}
        finally:
            getattr(process, end)()
            process.communicate()
    assert states(study) == {state: [1], "not_started": [0]}


def test_a_task_that_has_lost_records_is_not_finished(tmp_path):
    study = Study(tmp_path).write({"replicates": 4})
    study.sweep()
    lost, foreign, unreadable, sound = (run.folder for run in study.runs())
    (lost / "stats.h5").unlink()
    shutil.copy(sound / "stats.h5", foreign)
    (unreadable / "config.json").write_text("{")
    assert states(study) == {"finished": [3], "interrupted": [0, 1, 2]}
    warnings = skerry("inspect", study.out).stderr.splitlines()
    assert ["stats.h5" in line for line in warnings] == [True, True, False]
    assert "task 2: " in warnings[2]


def test_lengthening_a_sweep_leaves_its_tasks_unfinished(tmp_path):
    study = Study(tmp_path).write({"replicates": 2})
    study.sweep()
    study.write({"replicates": 2}, {**BASE, "ticks": 80}).sweep("--task", 0)
    assert states(study) == {"finished": [0], "stopped": [1]}


def test_the_folder_alone_is_enough(tmp_path):
    study = Study(tmp_path / "first").write({"replicates": 2})
    study.sweep()
    moved = Study(study.place.rename(tmp_path / "second"))
    (moved.place / "base.json").unlink()
    assert states(moved) == {"finished": [0, 1]}
