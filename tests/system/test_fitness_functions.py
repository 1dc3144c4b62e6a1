"""The example fitness functions, outside the tree: on ranks and threads, resumed, and failing."""

import json
import re
import shutil
import sys

import numpy as np
import pytest
from harness import (
    ROOT,
    Run,
    assert_rows_are_right,
    assert_same_run,
    call,
    checkpoints,
    settings,
    simulate,
    skerry,
)
from plugins import build

pytestmark = pytest.mark.xdist_group("fitness functions")

PYTHON = {"SKERRY_PYTHON": sys.executable}
SMALL = {
    "ticks": 30,
    "islands.count": 3,
    "species.learner.optimiser.size": 50,
    "species.learner.optimiser.length": 8,
    "migration": {"interval": 4, "probability": 0.1, "travel_time": 3},
    "checkpoint.every": 10,
}

# The needle, but for a mishap in the last rank's 25th call.
UNLUCKY = """
import itertools, os, signal
import skerry
from hinton_nowlan import needle as lucky

calls = itertools.count(1)

@skerry.fitness(genes="integer", length=20, low=0, high=3, reevaluate=True)
def needle(genomes, random, trials=1000):
    fitness = lucky(genomes, random, trials)
    if skerry.rank() == 1 and next(calls) == 25:
        {mishap}
    return fitness

if __name__ == "__main__":
    run = skerry.simulate("config.json", "run", {settings})
    os.write(1, f"best {{skerry.best(run).fitness}}\\n".encode())
"""
MISHAPS = {
    "raise KeyError('lost')": r'(?s)script\.py", line 12, in needle.*needle raised KeyError',
    "return fitness[1:]": r"needle failed on island \d at tick \d+: .* shape \(49,\), not \(50,\)",
    "fitness[3] = float('nan')": r"needle gave NaN on island \d at tick \d+, for the genome \[",
    "os.kill(os.getpid(), signal.SIGKILL)": "",
}


@pytest.fixture
def place(tmp_path):
    return shutil.copytree(ROOT / "examples" / "hinton_nowlan", tmp_path, dirs_exist_ok=True)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    it = shutil.copytree(ROOT / "examples" / "hinton_nowlan", tmp_path_factory.mktemp("a") / "b")
    options = ("--plugin", it / "hinton_nowlan.py", "--threads=2")
    return simulate(it / "config.json", it / "run", *options, changes=SMALL, env=PYTHON)


def script(place, mishap, **how):
    (place / "script.py").write_text(UNLUCKY.format(mishap=mishap, settings=SMALL))
    return skerry("script.py", program=sys.executable, cwd=place, ranks=2, timeout=120, **how)


def test_a_script_under_mpirun_gives_the_same_bits_and_each_task_the_best(place, reference):
    said = script(place, "pass").stdout
    assert_same_run(Run(place / "run"), reference)
    best = reference.stats["optimiser_best_fitness"][-1].max()
    assert said.count(f"best {best}\n") == 2


@pytest.mark.parametrize("mishap", MISHAPS, ids=["exception", "shape", "nan", "kill"])
def test_a_fault_on_one_rank_ends_the_job_with_its_cause(place, reference, mishap):
    result = script(place, mishap, status=1 if MISHAPS[mishap] else None)
    assert result.returncode != 0
    assert re.search(MISHAPS[mishap], result.stderr), result.stderr
    assert checkpoints(place / "run")
    assert assert_rows_are_right(place / "run", reference) > 0
    run = Run(place / "run").resume("--plugin", place / "hinton_nowlan.py", env=PYTHON)
    assert_same_run(run, reference)


def test_without_its_function_a_run_can_be_read_and_a_resume_names_it(place, reference):
    shutil.copytree(reference.folder, place / "run")
    assert '"needle"' in skerry("resume", "run", "--ticks=40", cwd=place, status=2).stderr
    assert "--plugin" in skerry("run", "config.json", "--out=new", cwd=place, status=2).stderr
    assert len(Run(place / "run").creatures()) == reference.stats["population"][-1].sum()


def test_the_example_script_draws_its_figure(place):
    said = call(sys.executable, "hinton_nowlan.py", cwd=place, env={"MPLBACKEND": "agg"})
    assert re.search(r"(?m)^50 +0\.000 ", said)
    assert (place / "hinton_nowlan.png").exists()


@pytest.fixture(scope="module")
def rastrigin(tmp_path_factory):
    plugin = build("rastrigin", tmp_path_factory.mktemp("rastrigin") / "it")
    return plugin.parents[1] / "config.json", "--plugin", plugin


def test_rastrigin_is_solved_alike_on_ranks_and_threads_and_after_a_stop(rastrigin, tmp_path):
    config, *plugin = rastrigin
    whole = simulate(config, tmp_path / "whole", *plugin, "--ticks=300")
    part = simulate(config, tmp_path / "part", *plugin, "--ticks=37", ranks=3)
    assert_same_run(part.resume(*plugin, "--ticks=300", "--threads=2"), whole)
    creatures = whole.creatures()
    x = np.array([one["genome"]["genes"] for one in creatures])
    fitness = [one["state"]["fitness"] for one in creatures]
    np.testing.assert_allclose(fitness, (x**2 + 20 * np.sin(np.pi * x) ** 2).sum(axis=1), atol=1e-9)
    assert min(fitness) < 0.9  # every other pit is higher
    skerry("verify", *rastrigin, "--ticks=25")


def test_a_function_s_keys_join_check_schema_help_and_sweeps(rastrigin, tmp_path):
    config, *plugin = rastrigin
    key = "species.point.optimiser.rastrigin.amplitude"
    checked = json.loads(skerry("check", *rastrigin, *settings({key: 3})).stdout)
    assert checked["species"]["point"]["optimiser"]["rastrigin"] == {"amplitude": 3}
    assert "from 0 to 1000" in skerry("check", *rastrigin, f"--set={key}=-1", status=2).stderr
    kind = json.loads(skerry("schema", *plugin).stdout)["$defs"]["kind_optimiser"]
    keys = kind["properties"]["optimiser"]["properties"]
    assert "rastrigin" in keys["fitness"]["enum"]
    assert keys["rastrigin"]["properties"]["amplitude"]["default"] == 10
    assert "depth of a pit" in skerry("help", key, *plugin).stdout

    sweep = {"base": str(config), "grid": {key: [0, 1000], "ticks": [10]}}
    (tmp_path / "sweep.json").write_text(json.dumps(sweep))
    skerry("sweep", "sweep.json", "--out=out", *plugin, cwd=tmp_path)
    runs = map(Run, tmp_path.glob("out/*/replicate-*"))
    smooth, rough = sorted(run.stats["optimiser_best_fitness"][-1].min() for run in runs)
    assert smooth < 30 * 5.12**2 < rough
