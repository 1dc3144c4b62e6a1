"""A branch lives on its parent's land, and among its parent's routes."""

import pytest
from harness import assert_same_run, simulate

CONFIG = {
    "ticks": 2,
    "islands": {"count": 12},
    "world": {"width": 4, "height": 4},
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"topology": "small_world", "rewiring": 0.5, "interval": 1, "probability": 0.5},
    "output": {"every": 1, "omit": ["*_hist", "*_m??", "*_var"]},
}


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    return simulate(CONFIG, tmp_path_factory.mktemp("geography") / "parent")


def routes(run):
    return run.stats["route_from"].tolist(), run.stats["route_to"].tolist()


def branch(parent, folder, **changes):
    return simulate(CONFIG, folder, "--from", parent.folder, changes={"ticks": 4, **changes})


def test_a_small_world_outlasts_new_seeds_and_resumes(parent, tmp_path):
    assert routes(simulate(CONFIG, tmp_path / "fresh", "--seed", 2)) != routes(parent)
    child = branch(parent, tmp_path / "child", seed=2)
    grandchild = branch(child, tmp_path / "grandchild", seed=3, ticks=6)
    assert routes(child) == routes(grandchild) == routes(parent)
    assert "is not used" not in (child.folder / "run.log").read_text()
    parts = branch(parent, tmp_path / "parts", seed=2, ticks=3).resume("--ticks", 4)
    assert_same_run(parts, child)


@pytest.mark.parametrize(("key", "value"), [("width", 9), ("map", "isle.map")])
def test_terrain_that_a_branch_cannot_have_is_pointed_out(parent, key, value, tmp_path):
    (tmp_path / "isle.map").write_text("....\n...~\n")
    config = {**CONFIG, "ticks": 3, "world": {key: value}}
    run = simulate(config, tmp_path / "run", "--from", parent.folder)
    assert f'the new "{key}" of island_0 is not used' in (run.folder / "run.log").read_text()
