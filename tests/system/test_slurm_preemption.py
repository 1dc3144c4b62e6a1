"""Jobs that a more urgent one pre-empts, on a real Slurm."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import ROOT, Run, checkpoints, skerry, wait_until

pytestmark = pytest.mark.xdist_group("slurm")

ENDLESS = {
    "ticks": 2_000_000_000,
    "islands": {"count": 1},
    "world": {"width": 12, "height": 12},
    "species": {"grazer": {"kind": "blocks"}},
    "output": {"every": 0},
    "checkpoint": {"every": "0.5s"},
}
LINGERING = 'linger() { "$@" || { said=$?; sleep 300; return $said; }; }; launcher=(linger srun)'


@dataclass
class Job:
    id: str
    place: Path

    @property
    def folder(self):
        return wait_until(lambda: list(self.place.glob("out/**/checkpoints")), "a run")[0].parent

    @property
    def log(self):
        return (self.place / "job.log").read_text()


def submit(cluster, place, script, file, *sbatch, site=""):
    place.mkdir()
    (place / "config.json").write_text(json.dumps(ENDLESS))
    (place / "sweep.json").write_text(json.dumps({"base": "config.json"}))
    (place / "site.sh").write_text(site)
    words = (*sbatch, "--output=job.log", ROOT / "jobs" / script, file, "--out", "out")
    return Job(cluster.submit(*words, cwd=place, env={"SKERRY_SITE": "site.sh"}), place)


def test_only_the_user_s_own_stop_file_outlasts_a_pre_emption(cluster, tmp_path):
    """One pre-emption serves four jobs, since Slurm takes its time over it."""
    run = submit(cluster, tmp_path / "run", "run.sbatch", "config.json")
    sweep = submit(cluster, tmp_path / "sweep", "sweep.sbatch", "sweep.json", "--array=0")
    stopping = submit(cluster, tmp_path / "stopping", "run.sbatch", "config.json")
    stopped = submit(cluster, tmp_path / "stopped", "run.sbatch", "config.json", site=LINGERING)
    jobs = [run, sweep, stopping, stopped]
    wait_until(lambda: all(checkpoints(job.folder) for job in jobs), "checkpoints")

    # Writing to a pipe that nobody reads makes a stop last until Slurm sends KILL.
    pipes = [job.folder / ".stopped.partial" for job in (run, sweep, stopping)]
    for pipe in pipes:
        os.mkfifo(pipe)
    for job in (stopping, stopped):
        (job.folder / "STOP").touch()
    wait_until(lambda: "for the STOP file" in stopped.log, "the user's stop")
    urgent = cluster.submit("-p", "urgent", "-n", 16, "-o", "/dev/null", "--wrap", "sleep 300")
    wait_until(lambda: cluster.field(urgent, "JobState") == ["RUNNING"], "pre-emption", pause=0.2)
    assert not (run.folder / ".stopped").exists(), "it should have been killed"
    for pipe in pipes:
        pipe.unlink()

    said = skerry("resume", run.folder, "--max-wall", "1s", status=75).stderr
    assert "ahead of the time limit" in said
    (run.place / "config.json").write_text("the next experiment, half written")
    reached = [Run(job.folder).inspect()["tick"] for job in (run, sweep)]
    cluster.call("scancel", urgent)

    for job, tick in zip((run, sweep), reached, strict=True):
        wait_until(
            lambda job=job, tick=tick: Run(job.folder).inspect()["tick"] > tick + 10,
            f"the {job.place.name} to go on",
            pause=0.2,
        )
        assert cluster.field(job.id, "Restarts") == ["1"]
        cluster.call("scancel", job.id)
        assert cluster.wait(job.id) == ["CANCELLED"], job.log
        assert not [*job.place.rglob("STOP*"), *job.place.rglob(".stop-*")]
    assert cluster.wait(stopping.id) == ["FAILED"]
    assert "for the STOP file" in stopping.log
    assert cluster.wait(stopped.id) == ["CANCELLED"]
    assert stopped.log.count("1 island on 1 rank") == 1
