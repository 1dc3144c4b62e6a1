"""jobs/run.sbatch on a real Slurm, across two nodes."""

import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
from harness import (
    MPI_SETTINGS,
    PROGRAM,
    ROOT,
    Run,
    assert_same_run,
    checkpoints,
    simulate,
    wait_until,
)
from slurm import TWO_NODES, need_launcher

pytestmark = pytest.mark.xdist_group("slurm")

CONFIG = {
    "ticks": 2_000_000_000,
    "islands": {"count": 6},
    "world": {"width": 16, "height": 16},
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"interval": 50, "travel_time": 20},
    "output": {"every": 0},
    "checkpoint": {"every": 500},
}


@pytest.fixture
def place(tmp_path):
    """A folder with spaces in its path, that has a copy of the job scripts and a config."""
    place = tmp_path / "my study"
    shutil.copytree(ROOT / "jobs", place / "the code" / "jobs")
    (place / "a config.json").write_text(json.dumps(CONFIG))
    return place


def submit(cluster, place, *options, sbatch=TWO_NODES, env=None):
    script = "the code/jobs/run.sbatch"
    arguments = (*sbatch, "--output=job.log", script, "a config.json", "--out", "a run", *options)
    return cluster.submit(*arguments, cwd=place, env=env)


def log_of(place):
    log = place / "job.log"
    return log.read_text() if log.exists() else ""


def wait_for_progress(place):
    wait_until(lambda: checkpoints(place / "a run"), "the first checkpoint")


@pytest.mark.parametrize(
    ("launcher", "signal"),
    [("srun --mpi=pmix", ()), ("mpirun", ("--batch",))],
    ids=["srun", "mpirun"],
)
def test_a_signalled_job_requeues_and_ends_on_the_reference(cluster, place, launcher, signal):
    """The site file holds each start back until the test lets it go, and says where it runs."""
    need_launcher(launcher)
    gate = place / "gate"
    site = place / "site.sh"
    site.write_text(
        f"launcher=({launcher})\n"
        'echo "start ${SLURM_RESTART_COUNT:-0} on $SLURM_JOB_NODELIST"\n'
        f'while ((${{SLURM_RESTART_COUNT:-0}} > 0)) && [[ ! -e "{gate}" ]]; do sleep 0.1; done\n'
    )
    job = submit(cluster, place, "--force", env={"SKERRY_SITE": str(site)})
    wait_for_progress(place)
    cluster.call("scancel", "--signal=USR1", *signal, job)
    wait_until(lambda: "requeueing" in log_of(place), "the requeue")

    # No machine could finish this run before the signal, so its end is only now brought near.
    run = Run(place / "a run")
    stopped = run.inspect()
    assert stopped["status"] == "stopped"
    end = stopped["tick"] + 700
    (run.folder / "config.json").write_text(json.dumps({**run.config, "ticks": end}))
    gate.touch()

    assert cluster.wait(job) == ["COMPLETED"], log_of(place)
    assert "start 1 on n[1-2]" in log_of(place)
    assert log_of(place).count("6 islands on 4 ranks") == 2
    assert_same_run(run, simulate(CONFIG, place / "reference", "--ticks", end))


def test_max_wall_requeues_and_a_stop_file_does_not(cluster, place, starter):
    """The requeued job could not get as far as stopping without its plugin."""
    plugin = ("--plugin", starter, "--set", 'output.statistics={"lean": {}}')
    job = submit(cluster, place, "--max-wall", "1s", *plugin)
    wait_until(lambda: "requeueing" in log_of(place), "the requeue")
    assert "ahead of the time limit" in log_of(place)
    (place / "a run" / "STOP").touch()
    assert cluster.wait(job) == ["FAILED"]
    assert cluster.field(job, "ExitCode") == ["75:0"]
    assert cluster.field(job, "Restarts") == ["1"]
    assert Run(place / "a run").inspect()["status"] == "stopped"


def test_a_failure_is_not_requeued(cluster, place):
    job = submit(cluster, place, "--set", "tiks=5")
    assert cluster.wait(job) == ["FAILED"]
    assert cluster.field(job, "ExitCode") == ["2:0"]
    assert cluster.field(job, "Restarts") == ["0"]
    assert log_of(place).count('did you mean "ticks"') == 1


def test_a_cancelled_job_saves_and_stays_cancelled(cluster, place):
    job = submit(cluster, place)
    wait_for_progress(place)
    cluster.call("scancel", job)
    assert cluster.wait(job) == ["CANCELLED"]
    assert cluster.field(job, "Restarts") == ["0"]
    assert Run(place / "a run").inspect()["status"] == "stopped", log_of(place)
    assert not (place / "a run" / "STOP").exists()


def test_plain_srun_is_refused_instead_of_running_copies(cluster, place):
    command = ("srun", "--mpi=none", "--ntasks=2", PROGRAM, "run", "--out", "a run")
    result = cluster.call(*command, cwd=place, check=False)
    assert result.returncode == 2
    assert result.stderr.count("srun --mpi=pmix") == 1
    assert not (place / "a run").exists()


def test_installed_scripts_find_the_program_installed_with_them(cluster, place):
    """Laid out by hand, as tests/system/test_install.py shows an install to be."""
    jobs = shutil.copytree(ROOT / "jobs", place / "prefix" / "share" / "skerry" / "jobs")
    (place / "prefix" / "bin").mkdir()
    shutil.copy(PROGRAM, place / "prefix" / "bin" / "skerry")
    path = f"{Path(shutil.which('mpirun')).parent}:/usr/bin:/bin"
    arguments = (jobs / "run.sbatch", "a config.json", "--out", "a run", "--ticks", 5)
    job = cluster.submit(
        "--output=job.log", *arguments, cwd=place, env={"PATH": path, "SKERRY": ""}
    )
    assert cluster.wait(job) == ["COMPLETED"], log_of(place)
    assert Run(place / "a run").inspect()["tick"] == 5


@pytest.mark.long
def test_the_deadline_defaults_to_the_time_limit(cluster, place):
    """Long, because Slurm's shortest limit is a minute."""
    job = submit(cluster, place, sbatch=(*TWO_NODES, "--time=1"))
    wait_until(lambda: "requeueing" in log_of(place), "the requeue")
    cluster.call("scancel", job)
    assert "ahead of the time limit" in log_of(place)
    assert "DUE TO TIME LIMIT" not in log_of(place)


@pytest.mark.parametrize(("flag", "mebibytes"), [("--mem", 200), ("--mem-per-cpu", 100)])
def test_a_job_with_too_little_memory_is_refused_with_the_figure(cluster, place, flag, mebibytes):
    large = ("--set", "world.width=512", "--set", "world.height=512")
    job = submit(cluster, place, *large, sbatch=(*TWO_NODES, f"{flag}={mebibytes}"))
    assert cluster.wait(job) == ["FAILED"]
    assert f"of memory on one node, but Slurm's {flag} allows 209.7 MB" in log_of(place)
    assert not (place / "a run" / "config.json").exists()


def test_a_later_job_goes_on_only_with_the_same_experiment(cluster, place):
    simulate(place / "a config.json", place / "a run", "--ticks", 5)
    job = submit(cluster, place, "--seed", 2, sbatch=())
    assert cluster.wait(job) == ["FAILED"]
    assert cluster.field(job, "ExitCode") == ["2:0"]
    assert "seed was 1 and is now 2" in log_of(place)
    assert cluster.wait(submit(cluster, place, "--ticks", 9, sbatch=())) == ["COMPLETED"]
    assert "ticks 5 to 9" in log_of(place)


def test_a_job_that_is_requeued_before_it_starts_still_replaces_the_run(cluster, place):
    simulate(place / "a config.json", place / "a run", "--ticks", 5)
    site = place / "site.sh"
    site.write_text("((SLURM_RESTART_COUNT)) || { scontrol requeue $SLURM_JOB_ID; sleep 300; }")
    options = ("--force", "--seed", 2, "--ticks", 5)
    job = submit(cluster, place, *options, sbatch=(), env={"SKERRY_SITE": str(site)})
    assert cluster.wait(job) == ["COMPLETED"], log_of(place)
    assert cluster.field(job, "Restarts") == ["1"]
    assert Run(place / "a run").config["seed"] == 2


def test_the_ranks_get_the_site_s_settings_whatever_is_exported(cluster, place):
    site = place / "site.sh"
    settings = {**os.environ, **MPI_SETTINGS, "SKERRY": str(PROGRAM), "SKERRY_SIMD": "scalar"}
    wanted = ("PATH", "LD_LIBRARY_PATH", "SKERRY", "OMPI", "PRTE")
    site.write_text(
        "".join(
            f"export {name}={shlex.quote(value)}\n"
            for name, value in settings.items()
            if name.startswith(wanted)
        )
    )
    export = f"--export=SLURM_CONF,PATH,SKERRY_SITE={site}"
    assert cluster.wait(submit(cluster, place, "--ticks", 5, sbatch=[export])) == ["COMPLETED"]
    assert "(scalar)" in log_of(place)


@pytest.mark.parametrize("way", ["beside it", "checkout", "install", "named"])
def test_a_copy_of_the_script_works_under_any_name(cluster, place, way):
    code = place / "the code"
    copy = (code / "jobs" if way == "beside it" else place) / "my job.sh"
    shutil.copy(code / "jobs" / "run.sbatch", copy)
    program = code / {"checkout": "build", "install": "bin"}.get(way, "else/where") / "skerry"
    program.parent.mkdir(parents=True)
    shutil.copy(PROGRAM, program)
    if way == "install":
        (code / "share" / "skerry").mkdir(parents=True)
        (code / "jobs").rename(code / "share" / "skerry" / "jobs")
    env = {"SKERRY": str(program), "SKERRY_JOBS": str(code / "jobs") if way == "named" else ""}
    arguments = (copy, "a config.json", "--out", "a run", "--ticks", 5)
    job = cluster.submit("--output=job.log", *arguments, cwd=place, env=env)
    assert cluster.wait(job) == ["COMPLETED"], log_of(place)
    assert Run(place / "a run").inspect()["tick"] == 5


def test_a_raised_time_limit_counts_and_not_the_one_at_launch(cluster, place):
    stale = {"SLURM_JOB_END_TIME": "1"}
    job = submit(cluster, place, "--ticks", 50, sbatch=["--time=60"], env=stale)
    assert cluster.wait(job) == ["COMPLETED"]
    assert cluster.field(job, "Restarts") == ["0"]
