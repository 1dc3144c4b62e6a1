"""Threads under a real Slurm. Its nodes claim 8 CPUs each, but a rank keeps to this machine's."""

import json
import re

import pytest
from harness import ROOT, need, skerry
from slurm import need_launcher

pytestmark = pytest.mark.xdist_group("slurm")

CLEAN = "unset SKERRY_THREADS OMP_NUM_THREADS OMPI_MCA_hwloc_base_binding_policy\n"
CONFIG = {
    "version": 2,
    "ticks": 4,
    "world": {"width": 12, "height": 12},
    "species": {"a": {"kind": "blocks"}},
}


def job_log(cluster, place, *sbatch, islands=2, launcher="srun --mpi=pmix"):
    need(int(re.search(r"cores +(\d+)", skerry("about").stdout)[1]) > 1, "two cores")
    (place / "config.json").write_text(json.dumps({**CONFIG, "islands": {"count": islands}}))
    (place / "site.sh").write_text(f"launcher=({launcher})\n{CLEAN}")
    words = (ROOT / "jobs" / "run.sbatch", "config.json", "--out", "run")
    env = {"SKERRY_SITE": str(place / "site.sh")}
    job = cluster.submit(*sbatch, "--output=job.log", *words, cwd=place, env=env)
    assert cluster.wait(job) == ["COMPLETED"], (place / "job.log").read_text()
    return (place / "job.log").read_text()


@pytest.mark.parametrize("launcher", ["srun --mpi=pmix", "mpirun"])
def test_each_rank_gets_its_cpus_per_task(cluster, tmp_path, launcher):
    need_launcher(launcher)
    sbatch = ("--nodes=2", "--ntasks=2", "--cpus-per-task=2")
    log = job_log(cluster, tmp_path, *sbatch, launcher=launcher)
    assert "on 2 ranks with 2 threads each" in log
    assert "warning" not in log


def test_a_job_of_one_cpu_leaves_the_node_s_others_alone(cluster, tmp_path):
    assert "on 1 rank with 1 thread " in job_log(cluster, tmp_path, "--ntasks=1")


@pytest.mark.parametrize(
    ("islands", "expected"), [(2, "2 ranks with 1 thread each"), (3, "1 rank with 2 threads")]
)
def test_tasks_that_the_islands_would_not_fill_become_threads(cluster, tmp_path, islands, expected):
    assert expected in job_log(cluster, tmp_path, "--nodes=1", "--ntasks=2", islands=islands)
