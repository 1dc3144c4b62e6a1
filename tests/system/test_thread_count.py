"""How many threads a command takes, alone, under mpirun and from jobs/local.sh."""

import json
import os
import re
import subprocess

import pytest
from harness import PROGRAM, need, skerry

CONFIG = {
    "version": 2,
    "ticks": 4,
    "islands": {"count": 2},
    "world": {"width": 12, "height": 12},
    "species": {"grazer": {"kind": "blocks"}},
}
UNSET = ("SKERRY_THREADS", "OMP_NUM_THREADS", "SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE")


@pytest.fixture(autouse=True)
def _two_cores():
    """Whatever the machine, these tests and all that they start have two of its cores."""
    listing = subprocess.run(["lscpu", "-p=cpu,core"], capture_output=True, text=True, check=True)
    rows = [line.split(",") for line in listing.stdout.splitlines() if not line.startswith("#")]
    allowed = os.sched_getaffinity(0)
    cpus = list({core: int(cpu) for cpu, core in rows if int(cpu) in allowed}.values())
    os.sched_setaffinity(0, cpus[:2])
    try:
        need(len(cpus) > 1, "two cores")
        yield
    finally:
        os.sched_setaffinity(0, allowed)


@pytest.fixture
def config(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    return tmp_path / "config.json"


def without_settings(env):
    """Words for `env`, which unsets the variables that choose threads and then sets these."""
    return [*(f"--unset={name}" for name in UNSET), *(f"{k}={v}" for k, v in (env or {}).items())]


def command(*words, env=None, launcher=(), status=0):
    return skerry(*without_settings(env), *launcher, PROGRAM, *words, program="env", status=status)


def run(config, *options, **how):
    """Gives what the run's own log says that it ran on, and its warnings."""
    out = config.parent / "run"
    result = command("run", config, "--out", out, "--force", *options, **how)
    return ran_on(out)[0], result.stderr


def ran_on(folder):
    return re.findall(r"islands? on (.*) \(", (folder / "run.log").read_text())


@pytest.mark.parametrize(
    ("options", "env", "threads"),
    [
        ((), {}, 2),
        ((), {"OMP_PROC_BIND": "true"}, 2),
        ((), {"SKERRY_THREADS": ""}, 2),
        ((), {"OMP_NUM_THREADS": "1,4"}, 1),
        ((), {"OMP_THREAD_LIMIT": 1}, 1),
        ((), {"SLURM_CPUS_PER_TASK": 1}, 1),
        ((), {"SLURM_CPUS_PER_TASK": 1, "OMP_NUM_THREADS": 2}, 1),
        ((), {"SLURM_CPUS_ON_NODE": 1}, 1),
        ((), {"SKERRY_THREADS": 2, "OMP_NUM_THREADS": 1}, 2),
        (("--threads", 1), {"SKERRY_THREADS": 2}, 1),
    ],
    ids=str,
)
def test_the_first_setting_that_is_there_decides(config, options, env, threads):
    expected = f"1 rank with {threads} thread{'s' * (threads > 1)}"
    assert run(config, *options, env=env) == (expected, "")


def test_a_process_keeps_to_its_affinity(config):
    launcher = ("taskset", "-c", min(os.sched_getaffinity(0)))
    assert run(config, launcher=launcher) == ("1 rank with 1 thread", "")


def test_a_tight_limit_on_address_space_is_left_to_the_islands(config):
    tight = ("prlimit", f"--data={300 * 10**6}")
    assert run(config, launcher=tight)[0] == "1 rank with 1 thread"


def test_ranks_share_the_cores_and_only_an_outright_request_exceeds_them(config):
    two = {"launcher": ("mpirun", "-n", 2)}
    assert run(config, **two) == ("2 ranks with 1 thread each", "")
    ran, warning = run(config, env={"OMP_NUM_THREADS": 2}, **two)
    assert ran == "2 ranks with 1 thread each"
    assert "OMP_NUM_THREADS asks for 2 threads, but a rank has 1 CPU" in warning
    ran, warning = run(config, "--threads", 3, **two)
    assert ran == "2 ranks with 3 threads each"
    assert warning.count("use --threads 1, or fewer ranks") == 1


def test_a_rank_that_mpirun_has_bound_is_told_the_cure(config):
    bound = {"launcher": ("mpirun", "-n", 1, "--bind-to", "core")}
    assert run(config, **bound) == ("1 rank with 1 thread", "")
    assert "--bind-to none" in (config.parent / "run" / "run.log").read_text()
    assert "give mpirun --bind-to none" in run(config, "--threads", 2, **bound)[1]
    free = ("mpirun", "-n", 1, "--bind-to", "none")
    assert run(config, launcher=free) == ("1 rank with 2 threads", "")


def test_a_site_s_omp_num_threads_does_not_waste_a_job_s_cores_in_silence(config):
    ran, warning = run(config, env={"OMP_NUM_THREADS": 1, "SLURM_CPUS_PER_TASK": 2})
    assert ran == "1 rank with 1 thread"
    assert "use --threads 2" in warning


@pytest.mark.parametrize("value", ["0", "-2", "1.5", "many", "1025"])
def test_a_bad_count_is_refused_before_anything_is_made(config, value):
    words = ("run", config, "--out", config.parent / "run")
    expected = f': expected a whole number from 1 to 1024, not "{value}"'
    assert "--threads" + expected in command(*words, f"--threads={value}", status=2).stderr
    env = {"SKERRY_THREADS": value}
    assert "SKERRY_THREADS" + expected in command(*words, env=env, status=2).stderr
    assert not (config.parent / "run").exists()


def test_a_resume_has_its_own_count_and_an_assay_s_table_is_the_same_on_any(config):
    out = config.parent / "run"
    run(config, "--threads", 1)
    said = command("resume", out, "--ticks", 8, "--threads", 2).stdout
    assert ran_on(out) == ["1 rank with 1 thread", "1 rank with 2 threads"]
    assert "wall time on 1 rank with 2 threads" in said
    assay = ("assay", out, "--duration", 20, "--repeats", 5)
    tables = {command(*assay, "--threads", count).stdout for count in (1, 2, 3)}
    assert [len(table.splitlines()) for table in tables] == [11]


@pytest.mark.parametrize(
    ("options", "how", "expected"),
    [
        ((), {}, "1 rank with 2 threads"),
        ((), {"launcher": ("mpirun", "-n", 2)}, "1 rank with 1 thread"),
        (("--part", "0/2"), {}, "1 rank with 1 thread"),
        (("--task", 0), {}, "1 rank with 1 thread"),
        (("--task", 0), {"env": {"SLURM_CPUS_PER_TASK": 2}}, "1 rank with 2 threads"),
        (("--task", 0, "--threads", 2), {}, "1 rank with 2 threads"),
    ],
    ids=str,
)
def test_a_sweep_s_tasks_leave_each_other_room(config, options, how, expected):
    sweep, out = config.with_name("sweep.json"), config.with_name("sweep")
    sweep.write_text(json.dumps({"base": "config.json", "replicates": 2}))
    command("sweep", sweep, "--out", out, *options, **how)
    assert {ran_on(task)[0] for task in out.glob("*/replicate-*")} == {expected}


@pytest.mark.parametrize(
    ("count", "advice"),
    [
        (1, "--ntasks=1 --cpus-per-task=1"),
        (8, "--ntasks=1 --cpus-per-task=8"),
        (100, "--ntasks=100 --cpus-per-task=1"),
    ],
)
def test_check_gives_a_core_to_each_equal_island_without_tiles(config, count, advice):
    said = skerry("check", config, "--set", f"islands.count={count}").stderr
    assert f"it can use about {count}," in said
    assert advice in said


def test_check_counts_a_large_island_s_tiles_and_says_when_it_has_none(config):
    def notes(*changes):
        large = ("islands.count=1", "world.width=256", "world.height=256", *changes)
        return skerry("check", config, *(f"--set={change}" for change in large)).stderr

    cores = int(re.search(r"it can use about (\d+)", notes())[1])
    assert 8 <= cores <= 64
    assert f"--ntasks=1 --cpus-per-task={cores}" in notes()
    assert "world.tile" not in notes()
    assert re.search(r"(?s)it can use about 1,.*world.tile above 0", notes("world.tile=0"))
    assert "it can use about 1," in notes('species={"a": {"kind": "wright_fisher"}}')


@pytest.mark.parametrize(
    ("side", "species", "cores"),
    [
        (256, {"kind": "blocks"}, 32),  # 8 x 8 tiles, of four colours
        (256, {"kind": "program"}, 16),  # it does all its work in its turn
        (256, {"kind": "planner", "traits": {"sight": {"initial": 30}}}, 8),  # 4 x 4 tiles
        (120, {"kind": "blocks"}, 2),  # 2 x 2 tiles, which act one after another
        (120, {"kind": "biochem"}, 1),
    ],
    ids=str,
)
def test_check_counts_only_the_tiles_that_can_act_at_once(config, side, species, cores):
    changes = {
        "islands.count": 1,
        "world.width": side,
        "world.height": side,
        "species": {"a": species},
    }
    options = [f"--set={path}={json.dumps(value)}" for path, value in changes.items()]
    assert f"it can use about {cores}," in skerry("check", config, *options).stderr


@pytest.mark.parametrize(
    ("options", "env", "expected"),
    [
        ((), {}, "2 ranks with 1 thread each"),
        (("--set", "islands.count=3"), {}, "1 rank with 2 threads"),
        (("--set", "islands={}"), {}, "2 ranks with 1 thread each"),
        (("--threads", 2), {}, "1 rank with 2 threads"),
        (("--set", "islands.count=3"), {"OMP_NUM_THREADS": 1}, "2 ranks with 1 thread each"),
        (("--set", "islands={}"), {"OMP_NUM_THREADS": 2}, "2 ranks with 1 thread each"),
        ((), {"SKERRY_RANKS": 1}, "1 rank with 2 threads"),
    ],
    ids=str,
)
@pytest.mark.xdist_group("install")
def test_local_runs_take_threads_where_islands_would_not_fill_ranks(
    prefix, config, options, env, expected
):
    out = config.with_name("run")
    words = without_settings(env | {"SKERRY_PYTHON": "false"})
    skerry(
        *words, prefix / "share/skerry/jobs/local.sh", config, "--out", out, *options, program="env"
    )
    assert ran_on(out) == [expected]
