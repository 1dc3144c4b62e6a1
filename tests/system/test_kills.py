"""SIGKILL at random moments, of one rank or all, during runs, checkpoints and resumes."""

import contextlib
import json
import os
import random
import signal
import time

import pytest
from harness import (
    Run,
    assert_rows_are_right,
    assert_same_run,
    descendants,
    simulate,
    skerry,
    start,
    wait_until,
)

CONFIG = {
    "ticks": 1500,
    "islands": {"count": 6},
    "world": {"width": 20, "height": 20},
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"interval": 20, "probability": 0.05, "travel_time": 30},
    "output": {"every": 7},
    "checkpoint": {"every": 60},
}


def has_locked(pid, folder):
    with contextlib.suppress(OSError):
        links = (os.readlink(f"/proc/{pid}/fd/{fd}") for fd in os.listdir(f"/proc/{pid}/fd"))
        return str(folder / ".lock") in links
    return False


def kill_once(arguments, folder, chance):
    """Returns whether the kill came before the end, and whether it cut a checkpoint short."""
    with start(*arguments, "--quiet", ranks=chance.choice([1, 2, 3])) as job:

        def ended_or(condition):
            return lambda: job.poll() is not None or condition()

        def checkpointing():
            return any((folder / "checkpoints").glob("*.partial"))

        # Counted from the lock, so that kills are not spent on MPI's own start.
        locked = ended_or(lambda: any(has_locked(pid, folder) for pid in descendants(job.pid)))
        wait_until(locked, "the run to start", pause=0.002)
        time.sleep(chance.choice([0.02, 0.3]) * chance.random())
        if chance.random() < 0.3:
            wait_until(ended_or(checkpointing), "a checkpoint", pause=0.0005)
        ranks = descendants(job.pid)
        for pid in chance.sample(ranks, 1) if ranks and chance.random() < 0.5 else ranks:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        output, _ = job.communicate(timeout=120)
    assert job.returncode in {0, 128 + signal.SIGKILL}, output
    wait_until(lambda: "running" not in skerry("inspect", folder, status=None).stdout, "the lock")
    return job.returncode != 0, checkpointing()


@pytest.mark.parametrize("kills", [8, pytest.param(200, marks=pytest.mark.long)])
def test_kills_lose_nothing(kills, tmp_path):
    config = tmp_path / "config.json"
    config.write_text(json.dumps(CONFIG))
    reference = simulate(config, tmp_path / "reference")
    chance = random.Random(kills)
    done = in_checkpoints = in_resumes = runs = 0
    while done < kills:
        runs += 1
        folder = tmp_path / f"run{runs}"
        killed = True
        while killed and done < kills:
            resumes = (folder / "config.json").exists()
            arguments = ("resume", folder) if resumes else ("run", config, "--out", folder)
            killed, in_checkpoint = kill_once(arguments, folder, chance)
            assert_rows_are_right(folder, reference)
            done += killed
            in_checkpoints += killed and in_checkpoint
            in_resumes += killed and resumes
        resumable = (folder / "config.json").exists()
        assert_same_run(Run(folder).resume() if resumable else simulate(config, folder), reference)
    assert kills < 100 or min(in_checkpoints, in_resumes) > 10
    print(
        f"{done} kills in {runs} runs: {in_checkpoints} in a checkpoint, {in_resumes} of a resume"
    )
