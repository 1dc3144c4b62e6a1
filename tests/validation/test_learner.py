"""The example mind in Python evolves to avoid poison, and competes with `blocks`."""

import sys

import harness
import numpy as np
import pytest
from scipy import stats as statistics

EXAMPLE = harness.ROOT / "examples" / "learner"
SEEDS = range(101, 111)
LATE = slice(-10, None)
TICKS_A_ROW = 100

pytestmark = pytest.mark.long


def runs(folder, changes):
    """Statistics by seed, row and species, summed over the islands."""
    folder.mkdir()
    env = {"SKERRY_PYTHON": sys.executable, "SKERRY_PLUGINS": str(EXAMPLE / "learner.py")}
    made = [
        harness.simulate(
            EXAMPLE / "config.json",
            folder / str(seed),
            "--threads=1",
            changes=changes | {"seed": seed},
            env=env,
        )
        for seed in SEEDS
    ]
    names = ("population", "meals_by_age", "poison_meals_by_age")
    return {name: np.array([run.stats[name].sum(axis=1) for run in made]) for name in names}


def interval(name, values):
    low, high = statistics.ttest_1samp(values, 0).confidence_interval()
    print(f"\n{name}: {values.mean():.4g} ± {(high - low) / 2:.2g}")
    return low, high


def poison(stats, ages):
    bad, meals = (stats[name][:, LATE, 0, ages] for name in ("poison_meals_by_age", "meals_by_age"))
    return bad.sum(axis=(1, 2)) / meals.sum(axis=(1, 2))


def test_it_evolves_to_avoid_poison(tmp_path):
    evolved = runs(tmp_path / "evolved", {})
    control = runs(tmp_path / "control", {"species.grazer.heredity": False})
    for who, ages in (("all", slice(None)), ("the youngest", slice(1))):
        ours = interval(f"poison's share for {who}", poison(evolved, ages))
        theirs = interval("and without heredity", poison(control, ages))
        assert ours[1] < theirs[0] / 3
    ours = interval("creatures", evolved["population"][:, LATE, 0].mean(axis=1))
    theirs = interval("and without heredity", control["population"][:, LATE, 0].mean(axis=1))
    assert ours[0] > theirs[1]


def test_it_drives_out_blocks_that_thrive_alone(tmp_path):
    alone = runs(tmp_path / "alone", {"species.grazer.kind": "blocks"})
    assert interval("blocks alone", alone["population"][:, LATE, 0].mean(axis=1))[0] > 500
    for heredity in (True, False):
        changes = {"species.rival": {"kind": "blocks"}, "species.grazer.heredity": heredity}
        learners, blocks = runs(tmp_path / str(heredity), changes)["population"].T
        assert learners[-1].all()
        assert not blocks[-1].any()
        interval(f"with heredity {heredity}, blocks end by", TICKS_A_ROW * blocks.argmin(axis=0))
