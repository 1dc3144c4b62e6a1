"""Lines of descent, held to what runs stored and to simulations that are watched tick by tick."""

import json
import shutil

import harness
import numpy as np
import pandas as pd
import pytest

import skerry
from skerry._differences import as_text, differences
from skerry._replay import Replay

SCENARIOS = harness.ROOT / "tests" / "scenarios"

VIRUSES = {
    "ticks": 600,
    "islands": {"count": 3},
    "world": {"width": 12, "height": 12, "plants": {}},
    "species": {
        "cell": {
            "kind": "program",
            "mutation": 8,
            "founders": [
                {"count": 20, "genome": "TO0 ENE REP"},
                {"count": 10, "genome": "TO0 ENE REP LDI VIR"},
            ],
        }
    },
    "migration": {"interval": 10, "probability": 0.3, "travel_time": 13},
    "output": {"every": 10, "lineage": True},
}

MOTHS = {
    "version": 2,
    "ticks": 60,
    "islands": {"count": 3},
    "species": {
        "moth": {
            "kind": "wright_fisher",
            "wright_fisher": {"size": 12, "loci": {"dark": {"mutation": 0.05}, "tall": {}}},
            "own_traits": {"wing": {"initial": 0, "loci": 4}},
        }
    },
    "migration": {"probability": 0.2},
    "output": {"every": 10},
    "checkpoint": {"every": 20, "keep": 9},
}


def creatures_of(line):
    return [line.creature(step) for step in range(len(line))]


def assert_same_line(ours, theirs):
    pd.testing.assert_frame_equal(ours.ancestors, theirs.ancestors)
    assert creatures_of(ours) == creatures_of(theirs)


def assert_follows_the_log(line, tree):
    nodes = tree.nodes
    rows = [tree.survivors.index[tree.survivors["id"] == line.ancestors["id"].iloc[-1]].item()]
    while (parent := nodes["parent"][rows[0]]) >= 0:
        rows.insert(0, parent)
    for name in ("id", "tick", "island", "origin"):
        assert line.ancestors[name].tolist() == nodes[name][rows].tolist(), name


def is_part_of(part, whole):
    return all(whole[key] == value for key, value in part.items())


@pytest.fixture(scope="module")
def viruses(make):
    return make(VIRUSES)


@pytest.fixture(scope="module")
def moths(make):
    return make(MOTHS)


@pytest.fixture(scope="module")
def line(grazers):
    return skerry.line_of_descent(grazers)


def test_the_line_is_that_of_the_lineage_log(grazers, line):
    assert_follows_the_log(line, grazers.phylogeny())
    assert line.ancestors["generation"].tolist() == list(range(len(line)))
    assert len(line) - 1 >= grazers.snapshot()["generation"].max() > 3


def test_traits_and_markers_are_those_that_snapshots_stored(make):
    run = make(MOTHS, changes={"output.snapshots": 1})
    line = skerry.line_of_descent(run)
    assert line.ancestors["island"].nunique() > 1
    for step, row in line.ancestors[::6].iterrows():
        stored = run.snapshot(row["tick"]).loc[row["id"]]
        assert np.float32(row["wing"]) == stored["wing"]
        assert step == 0 or row["father"] in run.snapshot(row["tick"] - 1).index
        alleles = run.genotypes(tick=row["tick"]).sel(id=row["id"]).values
        assert line.creature(step)["markers"] == [
            "".join(map(str, it[:64].astype(int))) for it in alleles
        ]


@pytest.mark.parametrize(
    ("scenario", "species"),
    [("blocks_sexual", None), ("biochem", "norn"), ("planner", "goblin"), ("process", "rabbit")],
)
def test_genomes_of_each_kind_are_those_that_checkpoints_stored(make, scenario, species):
    changes = {"checkpoint.every": 40, "checkpoint.keep": 99, "output.lineage": True}
    run = make(SCENARIOS / f"{scenario}.json", changes=changes)
    species = species or next(iter(run.config["species"]))
    line = skerry.line_of_descent(run, species=species)
    assert_follows_the_log(line, run.phylogeny(species))
    recovered = {it["id"]: it for it in creatures_of(line)}
    compared = set()
    for tick in run.checkpoints:
        with skerry.Simulation.load(run, tick) as sim:
            for id in sim.creatures().index.intersection(list(recovered)):
                assert is_part_of(recovered[id], sim.creature(id))
                compared.add(id)
    assert len(compared) > 1


def test_infections_lead_to_the_donor_and_no_voyage_breaks_a_line(viruses):
    tree = viruses.phylogeny()
    lines = [skerry.line_of_descent(viruses, id) for id in tree.sample(8).survivors["id"]]
    for line in lines:
        assert_follows_the_log(line, tree)
    rows = pd.concat([line.ancestors for line in lines])
    infected = rows[rows["origin"] == "rewritten"]
    assert set(infected["genome_changes"]) == {0}
    assert rows["genome_changes"].sum() > 0
    assert max(line.ancestors["island"].nunique() for line in lines) > 1
    stored = viruses.creatures()["genome"]
    assert all(it.creature()["genome"] == stored[it.creature()["id"]] for it in lines)


def test_one_at_sea_has_a_line():
    sim = skerry.Simulation(VIRUSES)
    sim.step(95)
    sailor = int(Replay(sim._handle).scene()["sea_id"].max())
    line = skerry.line_of_descent(sim, sailor)
    assert line.creature()["id"] == sailor not in sim.creatures().index
    assert line.ancestors["tick"][0] == 0 < line.ancestors["tick"].iloc[-1]


def test_an_ancestor_that_is_in_no_state_between_ticks_is_found():
    sim = skerry.Simulation(MOTHS, {"islands.count": 1, "species.moth.reproduction": "clonal"})
    sim.step(5)
    sim.remove(sim.creatures())
    sim.add([{"species": "moth", "island": 0, "traits": {"wing": 0.75}}])
    seen = set(sim.creatures().index)
    for _ in range(3):
        sim.step()
        seen |= set(sim.creatures().index)
    line = skerry.line_of_descent(sim)
    first = line.ancestors.iloc[0]
    assert first["id"] not in seen
    assert (first["tick"], first["origin"], first["wing"], len(line)) == (6, "introduced", 0.75, 4)


def test_a_genome_held_for_part_of_a_tick_is_found():
    sim = skerry.Simulation(MOTHS, {"islands.count": 1})
    for allele in (0, 1):
        sim.alter(sim.creatures(), genome={"tall": [allele, allele]})
    sim.step()
    line = skerry.line_of_descent(sim)
    assert line.ancestors["origin"].tolist() == ["introduced", "rewritten", "rewritten", "born"]
    assert [line.creature(step)["genome"]["tall"] for step in (1, 2)] == [[0, 0], [1, 1]]


def test_ranks_threads_stops_and_records_change_nothing(make, viruses):
    other = make(VIRUSES, "--ticks", "275", changes={"output.lineage": False}, ranks=3)
    harness.Run(other.folder).resume("--ticks", "600", "--threads", "2")
    live = skerry.Simulation(VIRUSES)
    live.step(600)
    for same in (skerry.open(other.folder), live):
        assert_same_line(skerry.line_of_descent(same), skerry.line_of_descent(viruses))


def test_threads_that_share_an_island_find_the_same_line():
    settings = {"version": 2, "islands.count": 1, "world.width": 96, "world.height": 96}
    founders = [group | {"count": 400} for group in VIRUSES["species"]["cell"]["founders"]]
    settings |= {"world.tile": 16, "species.cell.founders": founders}
    sim = skerry.Simulation(VIRUSES, settings)
    sim.step(150)
    lines = []
    for sim.threads in (1, 2):
        lines.append(skerry.line_of_descent(sim))
    assert_same_line(*lines)
    assert_follows_the_log(lines[0], sim.phylogeny())


def test_an_earlier_tick_gives_the_start_of_the_line(moths):
    whole = skerry.line_of_descent(moths)
    early = skerry.line_of_descent(moths, whole.creature(33)["id"], tick=33)
    assert creatures_of(early) == creatures_of(whole)[:34]


def branch(make, parent, tick, end, **changes):
    options = ("--from", parent.checkpoints[tick], "--ticks", str(end), "--seed", str(end))
    return make(MOTHS, *options, changes=changes)


def test_a_line_goes_on_through_the_runs_that_a_branch_came_from(make, moths):
    child = branch(make, moths, 40, 70, **{"migration.topology": "ring"})
    grandchild = branch(make, child, 60, 80)
    grandchild.checkpoints[60].unlink()
    line = skerry.line_of_descent(grandchild, parents=[child, moths.folder])
    assert line.ancestors["tick"].tolist() == list(range(81))
    for run, tick in ((moths, 40), (child, 60), (grandchild, 80)):
        ancestor = line.creature(tick)
        assert is_part_of(ancestor, skerry.Simulation.load(run, tick).creature(ancestor["id"]))
    with pytest.warns(skerry.SkerryWarning, match="back only to tick 40"):
        part = skerry.line_of_descent(skerry.Simulation.load(grandchild), parents=child)
    assert creatures_of(part) == creatures_of(line)[40:]
    assert part.ancestors["origin"][0] == "taken_over"
    with pytest.raises(skerry.SkerryError, match="wrong parent: it branched at tick 60"):
        skerry.line_of_descent(grandchild, parents=moths)
    with pytest.raises(skerry.SkerryError, match="is not a branch"):
        skerry.line_of_descent(moths, parents=child)
    with pytest.raises(skerry.NotRecordedError, match="no state before tick 40"):
        skerry.line_of_descent(child, tick=10)


def test_the_pedigree_holds_a_small_share_of_the_births():
    sim = skerry.Simulation(MOTHS, {"species.moth.wright_fisher.size": 100})
    replay = Replay.open(sim._handle)
    replay.keep_pedigree("moth")
    replay.step(3000)
    found = replay.line(-1)
    assert len(found.arrays["id"].values) == 3000
    assert found.attrs["held"] < 3000 * 300 / 25


def test_an_ancestor_founds_a_population(line, meadow, tmp_path):
    step = len(line) // 2
    ancestor = line.creature(step)
    for founders in (
        {"file": str(line.save(tmp_path / "ancestor.jsonl", step)), "count": 3},
        {"creatures": [ancestor]},
        {"genome": ancestor["genome"], "count": 3},
    ):
        sim = skerry.Simulation(meadow, {"species.grazer.founders": founders})
        founder = sim.creature(sim.creatures().index[0])
        assert founder["genome"] == ancestor["genome"] != line.creature(0)["genome"]
        assert "genome" in founders or founder["traits"] == ancestor["traits"]
    sim.add(ancestor, island=0)
    saved = line.save(tmp_path / "all.jsonl").read_text().splitlines()
    assert [json.loads(text) for text in saved] == creatures_of(line)


def test_the_changes_turn_the_oldest_genome_into_the_survivors(viruses):
    line = skerry.line_of_descent(viruses)
    code = line.creature(0)["genome"]["code"].split()
    changes = line.changes().query("part == 'genome.code'")
    assert len(changes) == line.ancestors["genome_changes"].sum() > 0
    for row in changes.itertuples():
        at = int(row.path.removeprefix("genome.code[").removesuffix("]"))
        assert row.change == "inserted" or code.pop(at) == row.before
        code[at:at] = [] if row.change == "deleted" else [row.after]
    assert code == line.creature()["genome"]["code"].split()


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("A B C", "A B X C", [("g[2]", "inserted", None, "X")]),
        ("A B", "A", [("g[1]", "deleted", "B", None)]),
        ("A B C D", "X A B C", [("g[0]", "inserted", None, "X"), ("g[4]", "deleted", "D", None)]),
        ("0100", "0110", [("g[2]", "changed", 0, 1)]),
        (["eat", "none"], ["eat", "move"], [("g[1]", "changed", "none", "move")]),
        ([[0, 1], [2, 3]], [[0, 1], [2.5, 3]], [("g[1][0]", "changed", 2, 2.5)]),
        ([{"a": 1}], [{"a": 1, "b": 2}], [("g[0].b", "changed", None, 2)]),
        ([{"a": 1}], [{"a": 1}, {"a": 1}], [("g[1]", "inserted", None, {"a": 1})]),
        ([], [], []),
    ],
)
def test_planted_changes_are_named(before, after, expected):
    found = differences({"g": before}, {"g": after})
    assert [(as_text(it.path), *it[1:]) for it in found] == expected


def test_the_plot_marks_each_change_and_each_island(viruses, line):
    infected = skerry.line_of_descent(viruses)
    ax = skerry.plot.line_of_descent(infected)
    marks = sum(len(dots.get_offsets()) for dots in ax.collections)
    assert marks == infected.ancestors[["genome_changes", "trait_changes"]].sum().sum()
    labels = {label.get_text() for label in ax.get_yticklabels()}
    assert labels == {"code", "traits", *infected.ancestors["island"]}
    skerry.plot.line_of_descent(line).figure.canvas.draw()
    founder = skerry.line_of_descent(viruses, tick=0)
    assert skerry.plot.line_of_descent(founder).texts[0].get_text() == "nothing changed"
    with pytest.raises(skerry.SkerryError, match="needs a line"):
        skerry.plot.line_of_descent(viruses)


def test_what_cannot_be_traced_is_refused(moths, doomed, line, tmp_path):
    alone = skerry.Simulation.load(moths, island=0)
    archive = skerry.open(skerry.export.archive(moths, tmp_path / "a.h5"))
    for arguments, message in [
        ((moths, 1), "no creature with id 1 is alive at tick 60"),
        ((moths, 1, None, 5), "no moth with id 1 is alive at tick 5"),
        ((moths, None, "mouse"), "mouse"),
        ((moths, None, None, 61), "reached only tick 60"),
        ((moths, -1), "negative"),
        ((doomed,), "no grazer is alive at tick 100"),
        (({"a": moths},), "one run"),
        ((alone,), "all the islands"),
        ((archive,), "no config.json"),
    ]:
        with pytest.raises(skerry.SkerryError, match=message):
            skerry.line_of_descent(*arguments)
    with pytest.raises(skerry.SkerryError, match="has steps 0 to"):
        line.creature(len(line))


def test_an_id_gives_its_species_and_is_refused_with_another():
    species = {name: {"kind": "wright_fisher"} for name in ("gnat", "moth")}
    sim = skerry.Simulation({"islands": {"count": 1}, "species": species})
    sim.step(2)
    moth = sim.creatures().query("species == 'moth'").index[0]
    assert skerry.line_of_descent(sim, moth).species == "moth"
    with pytest.raises(skerry.SkerryError, match="is of the species moth, not gnat"):
        skerry.line_of_descent(sim, moth, "gnat")


def test_a_run_that_does_not_repeat_is_refused(make, moths, tmp_path):
    folder = shutil.copytree(moths.folder, tmp_path / "mixed")
    shutil.copy(make(MOTHS, "--seed", "2").checkpoints[60], folder / "checkpoints")
    with pytest.raises(skerry.SkerryError, match="did not give its state at tick 60"):
        skerry.line_of_descent(skerry.open(folder))
