import harness
import numpy as np
import pytest

import skerry
from skerry.plot.trees import _cut_clades


def lines_by_replay(run):
    """Each creature's line of (id, tick), from replaying the log forwards."""
    lines = {}
    for row in run.lineage().itertuples():
        earlier = () if row.origin == "introduced" else lines[row.mother]
        lines[row.id] = (*earlier, (row.id, row.tick))
    return lines


def lines_of(tree):
    lines = []
    for node in tree.nodes.itertuples():
        lines.append((*(lines[node.parent] if node.parent >= 0 else ()), (node.id, node.tick)))
    return {tree.nodes["id"][row]: lines[row] for row in tree.survivors.index}


@pytest.fixture(scope="module")
def viruses(make):
    changes = {"output.lineage": True, "checkpoint.every": 90}
    return make(harness.ROOT / "tests/scenarios/program.json", changes=changes)


@pytest.mark.parametrize("name", ["neutral", "grazers", "viruses"])
def test_the_tree_holds_the_survivors_lines_and_nothing_else(name, request):
    run = request.getfixturevalue(name)
    assert len(skerry.lineage.segments(run.folder)) > 2
    tree, alive, replayed = run.phylogeny(), run.creatures(), lines_by_replay(run)
    expected = {creature: replayed[creature] for creature in alive.index}
    assert lines_of(tree) == expected
    prefixes = {line[:end] for line in expected.values() for end in range(1, len(line) + 1)}
    assert len(tree.nodes) == len(prefixes)
    assert tree.survivors.set_index("id")["alive_on"].to_dict() == alive["island"].to_dict()
    assert (tree.nodes["origin"] == "rewritten").any() == (name == "viruses")


def test_an_earlier_snapshot_gives_the_tree_of_that_time(grazers):
    tree = grazers.phylogeny(tick=500)
    assert set(tree.survivors["id"]) == set(grazers.snapshot(500).index)
    assert tree.nodes["tick"].max() <= 500


def test_a_sample_keeps_whole_lines(neutral):
    tree = neutral.phylogeny()
    sampled = lines_of(tree.sample(7))
    assert len(sampled) == 7
    assert sampled.items() <= lines_of(tree).items()


def test_a_branch_s_lines_start_with_those_it_took_over(neutral, neutral_config, make):
    branch = make(neutral_config | {"ticks": 70}, "--from", neutral.folder)
    roots = branch.phylogeny().nodes.query("parent == -1").set_index("id")
    assert (
        roots["island"].to_dict().items() <= neutral.creatures()["birth_island"].to_dict().items()
    )
    assert set(roots["tick"]) == {60}


def test_a_missing_or_broken_log_is_named(neutral, sweep, altered):
    with pytest.raises(skerry.NotRecordedError, match=r"output\.lineage"):
        sweep.run({"migration.probability": 0}, treatment="=large").phylogeny()
    folder = altered(neutral)
    sorted((folder / "lineage").iterdir())[1].unlink()
    with pytest.raises(skerry.SkerryError, match="broken after tick"):
        skerry.open(folder).phylogeny()


def test_clades_are_nested_and_of_like_size():
    # A lone founder, and a line of six whose second has a side line of three.
    parents = np.array([-1, -1, 1, 2, 3, 4, 5, 2, 7, 8])
    members, above = _cut_clades(parents, 4)
    assert members.tolist() == [-1, 0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert above.tolist() == [-1, 0, 0]
