"""A branch lives on its parent's land, and among its parent's routes."""

import pytest
from harness import assert_same_run, simulate, skerry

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


def test_founders_that_a_branch_cannot_have_are_pointed_out(tmp_path):
    genome = tmp_path / "genome.txt"
    genome.write_text("TO0 ENE REP")
    config = {**CONFIG, "species": {"a": {"kind": "program", "founders": {"genome": genome.name}}}}
    parent = simulate(config, tmp_path / "parent")

    def is_noted(name, *options):
        run = simulate(config, tmp_path / name, "--from", parent.folder, "--ticks", 3, *options)
        return "new species.a.founders are not placed" in (run.folder / "run.log").read_text()

    assert not is_noted("same")
    assert is_noted("fewer", "--set", "species.a.founders.count=1")
    genome.write_text("TO0 REP ENE")
    assert is_noted("edited")


def test_a_branch_may_change_its_loci_but_not_their_names(tmp_path):
    def config(**loci):
        return {"species": {"a": {"kind": "wright_fisher", "wright_fisher": {"loci": loci}}}}

    parent = simulate(config(coat={}, size={}), tmp_path / "parent", "--ticks", 1)
    options = ("--from", parent.folder, "--ticks", 2)
    simulate(config(size={"selection": 0.5}, coat={}), tmp_path / "selected", *options)
    renamed = ("--set", 'species.a.wright_fisher.loci={"size": {}, "tail": {}}')
    result = skerry("run", tmp_path / "parent.json", *options, *renamed, status=2, cwd=tmp_path)
    assert "loci: a branch must have those of its parent run: coat, size" in result.stderr
