"""Signals that come during set-up, before the loop looks for a request to stop."""

import contextlib
import json
import os
import shlex
import signal

import pytest
from harness import Run, checkpoints, descendants, simulate, skerry, start, wait_until

SMALL = {
    "ticks": 1000,
    "islands": {"count": 2},
    "world": {"width": 12, "height": 12},
    "species": {"grazer": {"kind": "blocks"}},
}
SLOW_TO_FOUND = {**SMALL, "ticks": 1, "islands": {"count": 1500}, "output": {"every": 0}}
QUIT = "stopped on a signal, with no work lost"


@contextlib.contextmanager
def reading_its_config(place, ranks):
    """The config is a pipe, so reading it takes as long as the test likes."""
    os.mkfifo(place / "config.json")
    with (
        start("run", place / "config.json", "--out", place / "run", ranks=ranks) as job,
        (place / "config.json").open("w") as pipe,
    ):
        yield job, pipe


@pytest.mark.parametrize(
    ("ranks", "number"), [(None, signal.SIGINT), (None, signal.SIGTERM), (2, signal.SIGUSR2)]
)
def test_a_signal_while_the_config_is_read_leaves_nothing(ranks, number, tmp_path):
    with reading_its_config(tmp_path, ranks) as (job, _):
        job.send_signal(number)
        output, _ = job.communicate(timeout=120)
    assert job.returncode == 75, output
    assert output.count(f"{QUIT}; to go on, run the same command again") <= 1
    assert ranks or QUIT in output
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("ranks", [None, 2])
def test_usr1_waits_for_a_checkpoint(ranks, tmp_path):
    with reading_its_config(tmp_path, ranks) as (job, pipe):
        for pid in descendants(job.pid) or [job.pid]:
            os.kill(pid, signal.SIGUSR1)
        pipe.write(json.dumps(SMALL))
        pipe.close()
        output, _ = job.communicate(timeout=120)
    assert job.returncode == 75, output
    assert Run(tmp_path / "run").inspect()["status"] == "stopped"


def interrupt_once_there(place, pattern, *arguments, ranks=None):
    with start(*arguments, ranks=ranks) as job:
        wait_until(lambda: any(place.glob(pattern)), pattern, pause=0.001)
        for pid in descendants(job.pid) or [job.pid]:
            os.kill(pid, signal.SIGINT)
        output, _ = job.communicate(timeout=120)
    assert job.returncode == 75, output
    return output


def test_a_signal_while_the_folder_is_made_leaves_a_run_that_resumes(tmp_path):
    reference = simulate(SLOW_TO_FOUND, tmp_path / "reference")
    folder = tmp_path / "my run"
    arguments = ("run", tmp_path / "reference.json", "--out", folder)
    output = interrupt_once_there(tmp_path, folder.name, *arguments)
    assert not checkpoints(folder)
    skerry(*shlex.split(output.split(f"{QUIT}; to go on: skerry ")[1]))
    assert Run(folder).digest == reference.digest


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_sweep_quits_in_a_later_set_up_unless_other_ranks_have_work_to_save(ranks, tmp_path):
    (tmp_path / "base.json").write_text(json.dumps(SLOW_TO_FOUND))
    first = {"islands.count": 1, "ticks": 2_000_000_000 if ranks else 1}
    design = {"base": "base.json", "treatments": {"first": first, "second": {}}}
    (tmp_path / "sweep.json").write_text(json.dumps(design))
    out = tmp_path / "out"
    arguments = ("sweep", tmp_path / "sweep.json", "--out", out)
    output = interrupt_once_there(out, "*second*/*/config.json", *arguments, ranks=ranks)
    assert (f"{QUIT}; to go on, run the same command again" in output) == (not ranks)
    (second,) = out.glob("*second*/*")
    assert bool(checkpoints(second)) == bool(ranks)
