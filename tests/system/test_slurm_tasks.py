"""Commands given by the tasks of srun or mpirun, each of which must get its own answer."""

import json
import sys

import pytest
from harness import PROGRAM, call, simulate, skerry

pytestmark = pytest.mark.xdist_group("slurm")

CONFIG = {
    "ticks": 10,
    "islands": {"count": 2},
    "world": {"width": 12, "height": 12},
    "species": {"grazer": {"kind": "blocks"}},
}
LAUNCHERS = ["srun --mpi=none", "srun --mpi=pmix", "mpirun"]

ANALYSIS = """
import os, pathlib, skerry
run = skerry.open("run")
rows = len(run.creatures()), len(run.assay(sample=2, duration=3, repeats=1))
pathlib.Path(f"rows-{os.getpid()}").write_text(repr(rows))
"""


@pytest.fixture
def run(tmp_path):
    return simulate(CONFIG, tmp_path / "run")


def in_two_tasks(cluster, launcher, *command, cwd):
    (call if launcher == "mpirun" else cluster.call)(*launcher.split(), "-n", 2, *command, cwd=cwd)


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_python_gets_the_same_rows_in_every_task(cluster, launcher, run, tmp_path):
    in_two_tasks(cluster, launcher, sys.executable, "-c", ANALYSIS, cwd=tmp_path)
    first, second = (path.read_text() for path in tmp_path.glob("rows-*"))
    assert first == second == repr((len(run.creatures()), 2))


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_script_gets_output_and_status_in_every_task(cluster, launcher, run, tmp_path):
    (tmp_path / "sweep.json").write_text(json.dumps({"base": "run.json", "replicates": 3}))
    script = """exec >said-$$ 2>&1
        for words in "check missing.json" rnu "run --tiks" "sweep sweep.json --count" --version; do
            "$0" $words; echo "status $?"
        done
        exec "$0" inspect run"""
    in_two_tasks(cluster, launcher, "sh", "-c", script, PROGRAM, cwd=tmp_path)
    first, second = (path.read_text() for path in tmp_path.glob("said-*"))
    assert first == second
    assert first.count("skerry: error: ") == first.count("status 2\n") == 3
    assert "\n3\nstatus 0\n" in first
    assert run.digest in first


def test_a_run_that_is_refused_fails_in_every_task(cluster, tmp_path):
    script = '"$0" run --out "run-$SLURM_PROCID" 2>&1; echo "status $?"'
    said = cluster.call("srun", "--mpi=none", "-n", 2, "sh", "-c", script, PROGRAM, cwd=tmp_path)
    assert said.stdout.count("cannot see each other") == said.stdout.count("status 2") == 2


def test_a_step_of_one_task_needs_no_mpi_plugin(cluster, run, tmp_path):
    command = ("srun", "--mpi=none", "-n", 1, PROGRAM, "run", "run.json", "--out", "again")
    assert run.digest in cluster.call(*command, cwd=tmp_path).stdout


def test_mpirun_on_the_program_itself_gives_one_answer(run):
    assert json.loads(skerry("inspect", run.folder, "--json", ranks=2).stdout) == run.inspect()
    assert skerry("check", "missing.json", ranks=2, status=2).stderr.count("error") == 1


@pytest.mark.parametrize("command", [PROGRAM.name, str(PROGRAM)], ids=["Open MPI 4", "Open MPI 5"])
def test_either_mpirun_s_later_ranks_keep_quiet(command):
    env = {"OMPI_COMMAND": command, "OMPI_NUM_APP_CTX": "1", "OMPI_COMM_WORLD_RANK": "1"}
    assert skerry("--version", env=env).stdout == ""
    assert skerry("--version", env=env | {"OMPI_COMMAND": "bash"}).stdout
