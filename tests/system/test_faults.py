"""The Nth allocation or write fails, or is where the process dies, for every N of a small run.

No fault may hang the run, pass for success, or leave a wrong row; and a resume then ends on the
reference.
"""

import itertools
import json
import shutil
import signal
import subprocess

import pytest
from harness import (
    PROGRAM,
    Run,
    assert_rows_are_right,
    assert_same_run,
    assert_same_stats,
    environment,
    simulate,
    skerry,
)

FAULTY = PROGRAM.with_name("skerry_faulty")
CAUSES = {"allocation": "out of memory", "write": "No space left on device"}

# Five islands get two writers of statistics. Omitting variables keeps the reading of it quick.
CONFIG = {
    "ticks": 6,
    "islands": {"count": 5},
    "world": {"width": 3, "height": 3},
    "species": {"grazer": {"kind": "blocks", "blocks": {"width": 4, "height": 4}}},
    "migration": {"interval": 2, "probability": 0.5, "travel_time": 1},
    "output": {"every": 2, "omit": ["*_*"]},
    "checkpoint": {"every": 3, "keep": 1},
}


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "config.json"
    path.write_text(json.dumps(CONFIG))
    return path


@pytest.fixture
def serve(tmp_path):
    """Runs one command, with a fault or without, and returns its status and output."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([FAULTY], env=environment(), **pipes) as server:

        def call(*arguments, fault="write 0 0 /"):
            output = tmp_path / "output"
            print(fault, output, *arguments, sep="\t", file=server.stdin, flush=True)
            return int(server.stdout.readline()), output.read_text()

        yield call


def check_ending(kind, status, output, folder):
    if kind == "kill":
        assert status == -signal.SIGKILL, output
        return
    assert status == 1, output
    assert CAUSES[kind] in output, output
    assert kind == "allocation" or str(folder) in output, output


def contents(folder):
    """What a resume depends on. Folders that agree in this need only one of them resumed."""
    files = (
        path
        for path in folder.rglob("*")
        if path.is_file() and not path.name.startswith(("run.log", ".claim"))
    )
    return hash(frozenset((path.relative_to(folder), path.read_bytes()) for path in files))


@pytest.mark.parametrize(
    ("kind", "stride"),
    [
        ("write", 1),
        ("kill", 1),
        ("allocation", 23),
        pytest.param("allocation", 1, marks=pytest.mark.long),
    ],
)
@pytest.mark.parametrize("command", ["run", "resume"])
def test_faults_on_one_rank(kind, stride, command, config, serve, tmp_path):
    reference = simulate(config, tmp_path / "reference")
    digest = reference.digest
    halfway = simulate(config, tmp_path / "halfway", "--ticks", 3).folder
    folder = tmp_path / "run"
    run = ("run", config, "--out", folder)
    resume = ("resume", folder, "--ticks", CONFIG["ticks"])
    seen = set()
    for n in itertools.count(1, stride):
        shutil.rmtree(folder, ignore_errors=True)
        if command == "resume":
            shutil.copytree(halfway, folder)
        status, output = serve(
            *(run if command == "run" else resume), fault=f"{kind} {n} 0 {folder}"
        )
        if "fault injected" not in output:
            break
        check_ending(kind, status, output, folder)
        if (state := contents(folder)) in seen:
            continue
        seen.add(state)
        assert_rows_are_right(folder, reference)
        status, output = serve(*(resume if (folder / "config.json").exists() else run))
        assert status == 0, output
        assert digest in serve("inspect", folder)[1]
        assert_same_stats(Run(folder).stats, reference.stats)
    print(f"{n // stride} faults left {len(seen)} different folders")
    assert status == 0
    assert len(seen) > 3


def fail_among_ranks(kind, rank, numbers, config, tmp_path):
    """Returns how many of the faults happened."""
    reference = simulate(config, tmp_path / "reference")
    for count, n in enumerate(numbers):
        folder = tmp_path / f"run{n}"
        fault = {"SKERRY_FAULT": f"{kind} {n} {rank} {folder}"}
        how = {"ranks": 2, "env": fault, "program": FAULTY, "status": None, "timeout": 120}
        result = skerry("run", config, "--out", folder, **how)
        if "fault injected" not in result.stderr:
            return count
        check_ending(kind, result.returncode, result.stderr, folder)
        assert_rows_are_right(folder, reference)
        resumable = (folder / "config.json").exists()
        assert_same_run(Run(folder).resume() if resumable else simulate(config, folder), reference)
        shutil.rmtree(folder)
    return count + 1


# Rank 0 writes HDF5's metadata, in the middle of collective calls.
@pytest.mark.parametrize(
    ("kind", "rank", "stride"), [("allocation", 1, 250), ("write", 1, 4), ("write", 0, 3)]
)
def test_faults_on_one_of_two_ranks_end_both(kind, rank, stride, config, tmp_path):
    assert fail_among_ranks(kind, rank, itertools.count(1, stride), config, tmp_path) >= 3


@pytest.mark.long
@pytest.mark.parametrize("rank", [0, 1])
@pytest.mark.parametrize("kind", ["write", "allocation"])
def test_every_fault_on_two_ranks(kind, rank, config, tmp_path):
    count = fail_among_ranks(kind, rank, itertools.count(1), config, tmp_path)
    print(f"{count} faults")
    assert count > 15  # the fewest are the 12 writes and 6 syncs of rank 1
