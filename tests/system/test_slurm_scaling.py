"""jobs/scaling.sbatch on a real Slurm, across two nodes."""

import json

import numpy as np
import pytest
from harness import ROOT
from slurm import TWO_NODES, need_launcher

pytestmark = pytest.mark.xdist_group("slurm")

# 1,000 creatures on each island at every tick, so a run's steps are known.
CONFIG = {
    "ticks": 3000,
    "islands": {"count": 3},
    "species": {"neutral": {"kind": "wright_fisher"}},
    "migration": {"interval": 100},
}


def measure(cluster, place, *arguments, launcher="srun --mpi=pmix"):
    need_launcher(launcher)
    (place / "a config.json").write_text(json.dumps(CONFIG))
    (place / "site.sh").write_text(f"launcher=({launcher})\n")
    sbatch = (*TWO_NODES, "--output=job.log", ROOT / "jobs" / "scaling.sbatch")
    words = (arguments[0], "a config.json", *arguments[1:])
    job = cluster.submit(*sbatch, *words, cwd=place, env={"SKERRY_SITE": str(place / "site.sh")})
    (state,) = cluster.wait(job)
    assert not list(place.glob("scaling-*"))
    return state, (place / "job.log").read_text()


@pytest.mark.parametrize(
    ("arguments", "launcher", "ranks", "islands"),
    [
        (["strong"], "srun --mpi=pmix", [1, 2, 3], [3, 3, 3]),
        (["weak", "--ranks", "2,4", "--set", "islands.count=2"], "mpirun", [2, 4], [4, 8]),
    ],
    ids=["strong", "weak"],
)
def test_the_table_adds_up(cluster, tmp_path, arguments, launcher, ranks, islands):
    state, log = measure(cluster, tmp_path, *arguments, launcher=launcher)
    assert state == "COMPLETED", log
    rows = [line.replace("%", "").split() for line in log.splitlines()[-len(ranks) :]]
    table = np.array(rows, dtype=float).T
    np.testing.assert_array_equal(table[:2], [ranks, islands])
    seconds, rate, speed_up, efficiency = table[2:6]
    np.testing.assert_allclose(seconds, 3 * table[1] / rate, rtol=0.02, atol=0.006)
    np.testing.assert_allclose(speed_up, rate / rate[0], rtol=0.02, atol=0.006)
    np.testing.assert_allclose(efficiency, 100 * speed_up * ranks[0] / table[0], atol=0.6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["weak", "--ranks", "2,8"], "8 is more than the job's 4 tasks"),
        (["strong", "--set", "islands.count=1"], "more than one island"),
    ],
)
def test_a_measurement_that_cannot_be_made_is_refused(cluster, tmp_path, arguments, message):
    state, log = measure(cluster, tmp_path, *arguments)
    assert state == "FAILED"
    assert message in log
