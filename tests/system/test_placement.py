"""Islands are placed by what they cost, and where they run changes nothing."""

import re
import shutil

import h5py
import numpy as np
import pytest
from harness import PROGRAM, ROOT, Run, assert_same_run, checkpoints, simulate
from records import read_lineage

# The first three islands start as a rank's share, and then grow a hundredfold.
GROWING = {
    "ticks": 300,
    "islands": {"count": 6},
    "species": {"neutral": {"kind": "wright_fisher", "wright_fisher": {"size": 100}}},
    "migration": {"interval": 10, "probability": 0.01, "travel_time": 25},
    "events": [
        {"at": 5, "islands": [0, 1, 2], "set": {"species.neutral.wright_fisher.size": 10000}}
    ],
    "output": {"every": 70},
    "checkpoint": {"every": 200},
}


def log_of(run):
    return (run.folder / "run.log").read_text()


def set_costs(run, costs):
    with h5py.File(checkpoints(run.folder)[-1], "r+") as file:
        if costs is None:
            del file["costs"]
        else:
            file["costs"][:] = costs


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return simulate(GROWING, tmp_path_factory.mktemp("placement") / "reference")


def test_a_checkpoint_holds_what_each_island_cost(reference):
    with h5py.File(checkpoints(reference.folder)[-1]) as file:
        costs = file["costs"][:]
    assert costs[:3].min() > 5 * costs[3:].max() > 0


@pytest.mark.parametrize("name", ["mixed", "events", "recorded"])
def test_islands_move_at_checkpoints_and_nothing_else_changes(name, tmp_path):
    """Whichever islands rank 0 holds seem dear, so they are moved again and again."""
    config = ROOT / "tests" / "scenarios" / f"{name}.json"
    slow = {"program": PROGRAM.with_name("skerry_faulty"), "env": {"SKERRY_FAULT": "slow 9 0 /"}}
    changes = {"checkpoint.every": 37, "output.lineage": True}
    moved = simulate(config, tmp_path / "moved", changes=changes, ranks=2, **slow)
    still = simulate(config, tmp_path / "still", changes=changes)
    assert len(re.findall(r"moved \d+ islands? between ranks", log_of(moved))) >= 2
    assert_same_run(moved, still)
    np.testing.assert_equal(read_lineage(moved), read_lineage(still))


@pytest.mark.long
def test_islands_that_really_grow_are_spread_over_the_ranks(tmp_path):
    run = simulate(GROWING, tmp_path / "run", "--ticks", 20000, ranks=2)
    assert "moved" in log_of(run)
    assert_same_run(run, simulate(GROWING, tmp_path / "alone", "--ticks", 20000))


@pytest.mark.parametrize(
    ("costs", "placed"),
    [
        ([1, 1, 1, 1, 1, 1], "3 to 3"),
        ([1, 1, 9, 1, 1, 1], "1 to 5"),
        ([1, np.nan, -1, np.inf, 0, 1], None),
        (None, None),
    ],
    ids=["equal", "one giant", "nonsense", "none"],
)
def test_a_resume_places_by_the_stored_costs(costs, placed, reference, tmp_path):
    run = Run(shutil.copytree(reference.folder, tmp_path / "run"))
    checkpoints(run.folder)[-1].unlink()
    set_costs(run, costs)
    run = run.resume(ranks=2)
    assert re.findall(r"by measured cost: (\d to \d)", log_of(run)) == ([placed] if placed else [])
    assert_same_run(run, reference)


def test_ranks_two_levels_down_the_tree_agree(tmp_path):
    """Eleven ranks also give three writers of statistics, each with rows from several others."""
    config = {**GROWING, "islands": {"count": 23}, "events": []}
    assert_same_run(simulate(config, tmp_path / "a", ranks=11), simulate(config, tmp_path / "b"))
