"""Python's choice of threads, alone and in pools."""

import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import harness
import pytest

import skerry

CONFIG = {
    "version": 2,
    "ticks": 4,
    "islands": {"count": 2},
    "species": {"grazer": {"kind": "blocks"}},
}

# The parent's threads have run before it forks, which is what hangs a child under GNU OpenMP.
POOL = """
import json, multiprocessing, os, sys
import skerry

CONFIG = json.loads(sys.argv[1])

def work(threads):
    sim = skerry.Simulation(CONFIG, threads=threads)
    sim.step(30)
    return sim.threads, sim.digest

if __name__ == "__main__":
    parent = skerry.Simulation(CONFIG)
    before = len(os.listdir("/proc/self/task"))
    parent.step(30)
    assert len(os.listdir("/proc/self/task")) > before
    with multiprocessing.get_context(sys.argv[2]).Pool(1) as pool:
        results = pool.map_async(work, [None, 2]).get(120)
    assert results == [(1, parent.digest), (2, parent.digest)], results
    parent.step(30)
    if (child := os.fork()) == 0:
        os._exit(parent.threads)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1
"""


@pytest.fixture
def cores(monkeypatch):
    for name in ("SKERRY_THREADS", "OMP_NUM_THREADS", "SLURM_CPUS_PER_TASK"):
        monkeypatch.delenv(name, raising=False)
    count = int(re.search(r"cores +(\d+)", harness.skerry("about").stdout)[1])
    harness.need(count > 1, "two cores")
    return count


def test_a_simulation_takes_every_core_unless_told_and_keeps_its_count(cores, tmp_path):
    sim = skerry.Simulation(CONFIG)
    assert sim.threads == cores
    sim.threads = 1
    sim.apply({"kill": 0.5})
    assert (sim.threads, sim.copy().threads) == (1, 1)
    assert skerry.Simulation.load(sim.save(tmp_path / "run"), threads=1).threads == 1
    sim.threads = None
    assert sim.threads == cores
    with pytest.warns(skerry.SkerryWarning, match="threads asks for 1000 threads.*use threads=\\d"):
        sim.threads = 1000


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2", True, 2**32 + 1])
def test_a_bad_count_is_refused(threads, tmp_path):
    with pytest.raises(skerry.SkerryError, match="threads"):
        skerry.Simulation(CONFIG, threads=threads)
    with pytest.raises(skerry.SkerryError, match="threads"):
        skerry.simulate(CONFIG, tmp_path / "run", threads=threads)
    assert not (tmp_path / "run").exists()


def test_whole_runs_take_one_thread_each_in_a_pool(cores, tmp_path):
    def threads_of(name, **options):
        run = skerry.simulate(CONFIG, tmp_path / name, progress=False, **options)
        return int(re.search(r"with (\d+) thread", (run.folder / "run.log").read_text())[1])

    assert (threads_of("default"), threads_of("told", threads=1)) == (cores, 1)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(threads_of, "pooled").result() == 1


@pytest.mark.usefixtures("cores")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pool_s_workers_neither_hang_nor_multiply_threads(method, tmp_path):
    (tmp_path / "pool.py").write_text(POOL)
    harness.call(sys.executable, tmp_path / "pool.py", json.dumps(CONFIG), method)
