"""Clean stops, and the lock on a run folder."""

import contextlib
import json
import os
import signal
import time

import pytest
from harness import (
    Run,
    assert_same_run,
    checkpoints,
    descendants,
    simulate,
    skerry,
    start,
    wait_until,
)

# Too long for any machine to finish, so that whatever a test does comes while it runs.
ENDLESS = {
    "ticks": 10_000_000,
    "islands": {"count": 5},
    "world": {"width": 12, "height": 12},
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"interval": 30, "probability": 0.1, "travel_time": 45},
    "output": {"every": 5000, "omit": ["*_hist"]},
    "checkpoint": {"every": "0.2s"},
}


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "endless.json"
    path.write_text(json.dumps(ENDLESS))
    return path


@contextlib.contextmanager
def running(config, folder, *options, **how):
    with start("run", config, "--out", folder, *options, **how) as job:
        try:
            wait_until(lambda: checkpoints(folder), "a checkpoint by the clock")
            yield job
        finally:
            if job.poll() is None:
                for pid in [*descendants(job.pid), job.pid]:
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)


def assert_stopped_and_resumable(status, output, config, folder):
    assert status == 75, output
    assert output.count(f"to go on: skerry resume {folder}") == 1
    stopped = Run(folder).inspect()
    assert stopped["status"] == "stopped"
    end = stopped["tick"] + 100
    reference = simulate(config, folder.with_name("reference"), "--ticks", end)
    assert_same_run(Run(folder).resume("--ticks", end, ranks=3), reference)


@pytest.mark.parametrize("number", [signal.SIGUSR1, signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_a_lone_run(number, config, tmp_path):
    with running(config, tmp_path / "run") as job:
        job.send_signal(number)
        job.send_signal(number)
        output, _ = job.communicate(timeout=120)
    assert_stopped_and_resumable(job.returncode, output, config, tmp_path / "run")


@pytest.mark.parametrize("how", ["mpirun", "one rank", "file"])
def test_a_stop_reaches_every_rank(how, config, tmp_path):
    folder = tmp_path / "run"
    with running(config, folder, ranks=2) as job:
        assert Run(folder).inspect()["status"] == "running"
        if how == "file":
            (folder / "STOP").touch()
        else:
            os.kill(job.pid if how == "mpirun" else descendants(job.pid)[-1], signal.SIGUSR1)
        output, _ = job.communicate(timeout=120)
    assert not (folder / "STOP").exists()
    assert_stopped_and_resumable(job.returncode, output, config, folder)


@pytest.mark.parametrize("limit", ["option", "slurm"])
def test_a_time_limit_stops_a_run(limit, config, tmp_path):
    options = ("--max-wall", "1.5s") if limit == "option" else ()
    env = {"SLURM_JOB_END_TIME": str(int(time.time()) + 2)} if limit == "slurm" else {}
    result = skerry("run", config, "--out", tmp_path / "run", *options, env=env, status=None)
    assert "ahead of the time limit" in result.stderr
    assert_stopped_and_resumable(result.returncode, result.stderr, config, tmp_path / "run")


def test_the_nearer_limit_holds_with_a_margin_and_a_stop_file_is_never_lost(config, tmp_path):
    """A second is less than the margin, so the run stops at its first chance."""
    ending = {"SLURM_JOB_END_TIME": str(int(time.time()) + 1)}
    run = simulate(config, tmp_path / "run", "--max-wall", "1h", env=ending, status=75)
    assert run.inspect()["tick"] == 2
    (run.folder / "STOP").touch()
    assert "STOP file" in skerry("resume", run.folder, "--max-wall", "1s", status=75).stderr


def assert_writers_are_refused(config, folder):
    for arguments in (("resume", folder), ("run", config, "--out", folder, "--force")):
        assert "is in use by another run" in skerry(*arguments, status=2).stderr
    assert checkpoints(folder)


def test_a_second_writer_is_refused_until_the_last_rank_is_gone(config, tmp_path):
    folder = tmp_path / "run"
    with running(config, folder, ranks=2) as job:
        assert_writers_are_refused(config, folder)

        def rank_of(pid):
            with open(f"/proc/{pid}/environ") as variables:
                return "OMPI_COMM_WORLD_RANK=0\0" not in variables.read()

        # With mpirun frozen, nothing clears up the rank that outlives rank 0.
        first, last = sorted(descendants(job.pid), key=rank_of)
        job.send_signal(signal.SIGSTOP)
        os.kill(last, signal.SIGSTOP)
        os.kill(first, signal.SIGKILL)
        wait_until(lambda: not os.listdir(f"/proc/{first}/fd"), "rank 0 to die")
        assert_writers_are_refused(config, folder)
    wait_until(lambda: Run(folder).inspect()["status"] == "interrupted", "the lock to go")
    assert Run(folder).resume("--max-wall", "1s", status=75).inspect()["status"] == "stopped"
