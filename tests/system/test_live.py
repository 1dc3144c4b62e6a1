"""A Simulation in Python gives the bits of the program, and a run can pass to and fro."""

import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
import sampling
import xarray as xr
from harness import ROOT, SCENARIOS, Run, assert_same_stats, simulate, skerry
from pinned import assert_as_recorded, stored_runs
from random_config import valid_config

import skerry as package  # isort: skip

Simulation = package.Simulation
RECORDED = ROOT / "tests" / "scenarios" / "recorded.json"

pytestmark = pytest.mark.filterwarnings("ignore::skerry.SkerryWarning")


def step_to(simulation, end, chance):
    while left := end - simulation.tick:
        simulation.step(min(left, chance.choice([0, 1, 1, 2, chance.randint(1, 1 + end // 3)])))


def comparable(stats):
    """Without what says which build wrote them, or on which format a run began."""
    kept = {name: value for name, value in stats.attrs.items() if name.endswith("_names")}
    plain = stats.copy()
    plain.attrs = kept
    return plain


def assert_same(simulation, run):
    assert simulation.digest == run.digest
    ours, theirs = simulation.stats, package.open(run.folder).stats
    xr.testing.assert_identical(comparable(ours), comparable(theirs))
    for name, values in ours.variables.items():
        assert values.dtype == theirs[name].dtype, name
    assert simulation.config == run.config


def assert_same_records(ours, theirs):
    """Of two run folders, with their snapshots and lineage."""
    assert_same_stats(Run(ours).stats, Run(theirs).stats)
    ours, theirs = package.open(ours), package.open(theirs)
    assert list(ours.snapshots) == list(theirs.snapshots)
    for tick in ours.snapshots:
        pd.testing.assert_frame_equal(ours.snapshot(tick), theirs.snapshot(tick), check_exact=True)
        xr.testing.assert_identical(ours.cells(0, tick), theirs.cells(0, tick))
    if ours.config["output"]["lineage"]:
        pd.testing.assert_frame_equal(ours.lineage(), theirs.lineage())


def check_in_pieces(config, seed, folder):
    run = simulate(config, folder / "run", ranks=3)
    chance, simulation = random.Random(seed), Simulation(config)
    end = simulation.config["ticks"]
    step_to(simulation, chance.randrange(end), chance)
    twin, loaded = simulation.copy(), Simulation.load(simulation.save(folder / "part"))
    for each in (simulation, twin, loaded):
        step_to(each, end, chance)
        assert_same(each, run)
    assert_same_records(loaded.save(folder / "whole").folder, run.folder)


@sampling.scenarios("recorded", "trees")
def test_steps_of_any_size_copies_and_reloads_equal_three_ranks(scenario, tmp_path):
    check_in_pieces(scenario, scenario.stem, tmp_path)


@pytest.fixture(scope="module")
def schema():
    return json.loads(skerry("schema").stdout)


@sampling.seeds(everyday=3, in_all=300)
def test_so_do_they_for_a_random_config(schema, seed, tmp_path):
    check_in_pieces(valid_config(schema, seed, tmp_path), seed, tmp_path)


def grazers(simulation, count=5):
    return simulation.creatures().query("species == 'grazer'").iloc[:count]


def event(**keys):
    return lambda simulation: simulation.apply(keys)


EDITS = {
    "set": event(set={"migration.probability": 0.4}),
    "ramp": event(ramp={"world.plants.berry.energy": 90}, until=280),
    "repeat": event(kill=0.2, every=45, species="grazer"),
    "cycle": event(cycle=["lean"], islands=[0]),
    "routes": event(routes=[{"from": 0, "to": 1, "weight": 0}]),
    "new_label": event(label="west", islands=[0, 1]),
    "kill": event(kill=0.5, islands=[0]),
    "introduce": event(introduce={"species": "grazer", "count": 5, "label": "new"}),
    "remove": lambda simulation: simulation.remove(grazers(simulation)),
    "alter": lambda simulation: simulation.alter(grazers(simulation), traits={"speed": 0.25}),
    "add": lambda simulation: simulation.add(grazers(simulation), island=2),
}
# Every edit above has something to work on in this.
EDITABLE = {
    "version": 2,
    "islands.habitats": ["wide", "shore", "lean"],
    "habitats.lean": {"plants": {"berry": {"energy": 30}}},
    "events": [
        {"at": 5, "islands": [0], "cycle": ["lean"]},
        {"at": 9, "islands": [0], "cycle": ["wide"]},
    ],
}


@pytest.fixture(scope="module")
def unedited():
    simulation = Simulation(RECORDED, EDITABLE)
    simulation.step(300)
    return simulation.digest


def check_round_trip(simulation, edit, folder):
    """Gives the run that was made partly under mpirun, once it is shown to equal all Python."""
    edit(simulation)
    middle = Run(simulation.save(folder / "middle").folder).resume("--ticks", 190, ranks=3)
    back = Simulation.load(middle.folder)
    simulation.step(190 - simulation.tick)
    assert back.digest == simulation.digest
    for each in (back, simulation):
        each.step(110)
    travelled = Run(back.save(folder / "travelled").folder)
    assert_same(simulation, travelled)
    assert_same_records(simulation.save(folder / "home").folder, travelled.folder)
    return travelled


@pytest.mark.parametrize(
    "edit", sampling.sample(EDITS, ["set", "cycle", "introduce", "remove", "alter", "add"])
)
def test_an_edit_survives_a_save_a_resume_a_load_and_a_replay(edit, unedited, tmp_path):
    simulation = Simulation(RECORDED, EDITABLE)
    simulation.step(83)
    travelled = check_round_trip(simulation, EDITS[edit], tmp_path)
    assert simulation.digest != unedited
    replay = simulate(travelled.folder / "config.json", tmp_path / "replay", ranks=2)
    assert_same(simulation, replay)
    assert_same_records(travelled.folder, replay.folder)


def test_so_does_one_that_opens_a_route_or_names_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("routes.csv").write_text("from,to,weight\n0,1,1\n1,2,1\n2,3,1\n3,0,1\n0,2,0\n")
    simulation = Simulation(
        RECORDED, {"migration.topology": "file", "migration.file": "routes.csv"}
    )
    simulation.step(83)
    Path("saved.jsonl").write_text(json.dumps(simulation.creature(grazers(simulation).index[0])))

    def edit(it):
        it.apply({"routes": [{"from": 0, "to": 2, "weight": 5}]})
        it.apply({"introduce": {"species": "grazer", "count": 3, "file": "saved.jsonl"}})
        for name in ("routes.csv", "saved.jsonl"):
            Path(name).unlink()

    travelled = check_round_trip(simulation, edit, tmp_path)
    stats = simulation.stats
    flow = stats["flow"][:, (stats["route_from"] == "island_0") & (stats["route_to"] == "island_2")]
    assert flow.sel(tick=slice(83)).sum() == 0 < flow.sum()
    assert_same(simulation, simulate(travelled.folder / "config.json", tmp_path / "replay"))


def test_a_route_that_the_topology_lacks_is_refused_and_changes_nothing(unedited):
    simulation = Simulation(RECORDED, EDITABLE)
    simulation.step(83)
    with pytest.raises(package.SkerryError, match="route"):
        simulation.apply({"routes": [{"from": 0, "to": 2, "weight": 1}]})
    simulation.step(217)
    assert simulation.digest == unedited


@pytest.mark.parametrize("start", [70, 83])
def test_a_branch_makes_the_same_round_trip(start, tmp_path):
    parent = simulate(RECORDED, tmp_path / "parent", "--ticks", 70)
    branching = ("--from", parent.folder, "--seed", 5)
    branch = simulate(RECORDED, tmp_path / "branch", *branching)
    with pytest.raises(package.SkerryError, match=r"is a branch.*first checkpoint is at tick 70"):
        Simulation.load(branch.folder, 69)
    simulation = Simulation.load(branch.folder, start)
    travelled = check_round_trip(simulation, EDITS["new_label"], tmp_path)
    replay = simulate(travelled.folder / "config.json", tmp_path / "replay", *branching)
    assert_same(simulation, replay)
    assert_same_records(travelled.folder, replay.folder)


def test_any_tick_of_a_run_loads_as_it_was(tmp_path):
    run = package.open(simulate(RECORDED, tmp_path / "run", ranks=2).folder)
    straight = Simulation(RECORDED)
    for tick in (0, 1, 109, 110, 111, 210, 300, 320):
        straight.step(tick - straight.tick)
        loaded = Simulation.load(run, tick)
        assert (loaded.tick, loaded.digest) == (tick, straight.digest)
        xr.testing.assert_equal(loaded.stats, straight.stats)
        if tick in run.snapshots:
            pd.testing.assert_frame_equal(loaded.creatures(), run.snapshot(tick), check_exact=True)
            for island in run.islands.index:
                xr.testing.assert_identical(loaded.cells(island), run.cells(island, tick))
                here = run.snapshot(tick).query("island == @island")
                pd.testing.assert_frame_equal(loaded.creatures(island), here, check_exact=True)
    assert Simulation.load(run).tick == 300


def test_a_checkpoint_by_itself_loads_with_its_past_marked_missing(tmp_path):
    run = package.open(simulate(RECORDED, tmp_path / "run").folder)
    simulation = Simulation.load(run.checkpoints[220])
    simulation.step(80)
    assert simulation.digest == Run(run.folder).digest
    population = simulation.stats["population"]
    assert population.sel(tick=slice(220)).isnull().all()
    assert (population.sel(tick=slice(221, None)) == run.stats["population"]).all()
    xr.testing.assert_identical(simulation.stats, simulation.save(tmp_path / "saved").stats)


@pytest.mark.parametrize("folder", stored_runs())
def test_a_stored_run_goes_on_in_python_as_it_would_have(folder, tmp_path):
    end = json.loads(folder.with_name(f"{folder.name}.resumed.json").read_text())["tick"]
    resumed = Run(shutil.copytree(folder, tmp_path / "resumed")).resume("--ticks", end)
    simulation = Simulation.load(folder)
    edited = simulation.copy()
    step_to(simulation, end, random.Random(folder.name))
    assert_same(simulation, resumed)
    saved = Run(simulation.save(tmp_path / "saved").folder)
    assert_as_recorded(saved, folder.parent / "expected" / f"{folder.name}.resumed.json")

    edited.apply({"label": "late", "islands": [0]})
    onward = Run(edited.save(tmp_path / "edited").folder).resume("--ticks", end, ranks=3)
    edited.step(end - edited.tick)
    assert_same(edited, onward)


@pytest.mark.parametrize("threads", [1, 4])
def test_simulations_share_nothing(threads, tmp_path):
    """On one thread they take turns. On several they also save and load at once."""
    pinned = (ROOT / "tests" / "scenarios" / "digests.txt").read_text().splitlines()
    digests = dict(line.split() for line in pinned if not line.startswith("#"))
    simulations = {path.stem: Simulation(path) for path in SCENARIOS}

    def advance(name):
        simulation = simulations[name]
        end = simulation.config["ticks"]
        simulation.step(min(end // 2 + 1, end - simulation.tick))
        if threads > 1:
            simulations[name] = Simulation.load(simulation.save(tmp_path / name, force=True))

    with ThreadPoolExecutor(threads) as pool:
        for _ in range(2):
            list(pool.map(advance, simulations))
    assert {name: each.digest for name, each in simulations.items()}.items() <= digests.items()
