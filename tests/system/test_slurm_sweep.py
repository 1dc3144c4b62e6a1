"""jobs/sweep.sbatch on a real Slurm."""

import csv
import json
import re
import shutil

import pytest
from harness import ROOT, Run, assert_same_run, checkpoints, skerry, wait_until

pytestmark = pytest.mark.xdist_group("slurm")

BASE = {
    "ticks": 200,
    "islands": {"count": 2},
    "world": {"width": 12, "height": 12},
    "species": {"grazer": {"kind": "blocks"}},
}
ENDLESS = {**BASE, "ticks": 2_000_000_000, "output": {"every": 0}, "checkpoint": {"every": 500}}
DESIGN = {"base": "a base.json", "replicates": 2, "grid": {"migration.probability": [0, 0.2]}}


@pytest.fixture
def place(tmp_path):
    place = tmp_path / "my study"
    shutil.copytree(ROOT / "jobs", place / "the code" / "jobs")
    (place / "a sweep.json").write_text(json.dumps(DESIGN))
    return place


def submit(cluster, place, base, *sbatch, options=()):
    (place / "a base.json").write_text(json.dumps(base))
    script = ("the code/jobs/sweep.sbatch", "a sweep.json", "--out", "an out", *options)
    return cluster.submit(*sbatch, "--output=job-%a.log", *script, cwd=place)


def logs(place):
    return "".join(path.read_text() for path in sorted(place.glob("job-*.log")))


def runs(out):
    index = out / "runs.csv"
    rows = csv.DictReader(index.read_text().splitlines()) if index.exists() else []
    return [Run(out / row["folder"]) for row in rows]


def test_an_array_and_then_one_job_give_the_runs_of_a_local_sweep(cluster, place):
    array = submit(cluster, place, BASE, "--array=0-2")
    assert cluster.wait(array) == ["COMPLETED"] * 3, logs(place)
    assert [run.folder.exists() for run in runs(place / "an out")] == [True, True, True, False]

    job = submit(cluster, place, BASE, "--nodes=2", "--ntasks=2")
    assert cluster.wait(job) == ["COMPLETED"], logs(place)
    assert "1 of 4 tasks to run, on 2 ranks" in logs(place)
    skerry("sweep", place / "a sweep.json", "--out", place / "local")
    for ours, theirs in zip(runs(place / "an out"), runs(place / "local"), strict=True):
        assert_same_run(ours, theirs)


def test_a_warned_element_requeues_alone_and_a_stop_file_ends_them_all(cluster, place):
    out = place / "an out"
    array = submit(cluster, place, ENDLESS, "--array=0-1")
    wait_until(lambda: sum(bool(checkpoints(r.folder)) for r in runs(out)) == 2, "two tasks")
    cluster.call("scancel", "--signal=USR1", "--batch", f"{array}_1")
    wait_until(lambda: f"requeueing job {array}_1" in logs(place), "the requeue")
    assert runs(out)[0].inspect()["status"] == "running"

    (out / "STOP").touch()
    assert cluster.wait(array) == ["FAILED"] * 2, logs(place)
    assert cluster.field(array, "ExitCode") == ["75:0"] * 2
    assert sorted(cluster.field(array, "Restarts")) == ["0", "1"]
    assert [run.inspect()["status"] for run in runs(out)[:2]] == ["stopped"] * 2


def test_an_element_past_the_last_task_fails_and_is_not_requeued(cluster, place):
    array = submit(cluster, place, BASE, "--array=4")
    assert cluster.wait(array) == ["FAILED"]
    assert cluster.field(array, "ExitCode") == ["2:0"]
    assert "has tasks 0 to 3" in logs(place)


def test_a_small_array_shares_out_all_the_tasks(cluster, place):
    gaps = submit(cluster, place, BASE, "--array=0,2", options=["--all"])
    assert cluster.wait(gaps) == ["FAILED"] * 2
    assert "needs an array without gaps" in logs(place)

    array = submit(cluster, place, BASE, "--array=1-3", options=["--all"])
    assert cluster.wait(array) == ["COMPLETED"] * 3, logs(place)
    done = [re.findall(r"task (\d) finished", (place / f"job-{n}.log").read_text()) for n in "123"]
    assert done == [["0", "3"], ["1"], ["2"]]
    assert [run.inspect()["status"] for run in runs(place / "an out")] == ["finished"] * 4


def test_a_stop_file_in_one_run_ends_its_element(cluster, place):
    out = place / "an out"
    array = submit(cluster, place, ENDLESS, "--array=0", options=["--all"])
    wait_until(lambda: runs(out) and checkpoints(runs(out)[0].folder), "the first task")
    (runs(out)[0].folder / "STOP").touch()
    assert cluster.wait(array) == ["FAILED"], logs(place)
    assert cluster.field(array, "Restarts") == ["0"]


def test_a_part_with_no_tasks_is_done_and_a_bad_one_is_refused(place):
    (place / "a base.json").write_text(json.dumps(BASE))
    command = ("sweep", place / "a sweep.json", "--out", place / "out", "--part")
    assert "0 of 0 tasks" in skerry(*command, "4/9").stdout
    for bad in ("2/2", "1", "/2", "0/0", "1/2x", "-1/2"):
        assert "expected I/N" in skerry(*command, bad, status=2).stderr
    assert "no --task" in skerry(*command, "0/2", "--task", 0, status=2).stderr
