"""The MODES measures, on planted pedigrees and against the lineage log."""

import math

import harness
import numpy as np
import pandas as pd
import pytest

import skerry


def listed(island, **genome):
    return {"islands": [island], "creatures": [{"genome": {"a": [0, 0], "b": [0, 0]} | genome}]}


# Each island has one clone, so it is one unbranched line, which only these events touch.
PLANTED = {
    "version": 2,
    "ticks": 60,
    "islands": {"count": 4},
    "species": {
        "moth": {
            "kind": "wright_fisher",
            "reproduction": "clonal",
            "wright_fisher": {"size": 1, "loci": {"a": {}, "b": {}}},
            "founders": [listed(0), listed(1), listed(2, a=[1, 1], b=[1, 1]), listed(3, a=[0, 1])],
        }
    },
    "migration": {"probability": 0},
    "events": [
        {"at": 15, "islands": [0], "alter": {"genome": {"b": [1, 1]}}},
        {"at": 20, "islands": [2], "kill": 1},
        {"at": 25, "islands": [0], "alter": {"genome": {"b": [0, 0]}}},
        {"at": 35, "islands": [0], "alter": {"genome": {"b": [1, 1]}}},
        {"at": 45, "islands": [3], "alter": {"genome": {"a": [1, 1], "b": [1, 1]}}},
    ],
}

CELLS = {
    "ticks": 300,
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


def simulated(config, settings=None):
    sim = skerry.Simulation(config, settings)
    sim.step(config["ticks"])
    return sim


@pytest.fixture(scope="module")
def cells(make):
    return make(CELLS)


def test_a_planted_pedigree_gives_the_measures_worked_out_by_hand():
    found = skerry.modes(simulated(PLANTED), every=10, persistence=10)
    two_and_one = math.log2(3) - 2 / 3
    expected = {
        # Island 2 dies at tick 20, and island 3 gets a genome from outside at tick 45.
        "persistent": [4, 3, 3, 3, 2, 3],
        "components": [3, 2, 3, 2, 2, 3],
        # Island 0 returns at tick 40 to its genome of tick 20, and 3 at tick 50 to that of 2.
        "change": [3, 0, 1, 0, 1, 1],
        "novelty": [3, 0, 1, 0, 0, 0],
        "complexity": [4, 1, 2, 1, 2, 4],
        "ecology": [1.5, two_and_one, math.log2(3), two_and_one, 1, math.log2(3)],
        "generations": [10] * 6,
    }
    assert found.index.tolist() == [0, 10, 20, 30, 40, 50]
    for name, values in expected.items():
        assert found[name].tolist() == pytest.approx(values), name


def test_a_longer_filter_lets_fewer_through():
    found = skerry.modes(simulated(PLANTED), every=10, persistence=25)
    assert found["persistent"].tolist() == [3, 3, 2, 2]


def ancestors_by_the_log(log, alive, tick, later):
    """Forwards, as the paper does it: each is marked, and passes its mark on."""
    marks = {id: id for id in log["id"][log["tick"] <= tick]}
    for row in log[(log["tick"] > tick) & (log["tick"] <= later)].itertuples():
        marks[row.id] = marks.get(row.mother)
    return {marks[id] for id in alive} - {None}


def test_those_who_persist_are_those_of_the_lineage_log(cells):
    found, log = skerry.modes(cells, every=35, persistence=90), cells.lineage()
    assert (log["origin"] == "rewritten").any()
    sim = skerry.Simulation(CELLS)
    for tick, count in found["persistent"].items():
        sim.step(tick + 90 - sim.tick)
        at_sea = skerry._replay.Replay(sim._handle).scene()["sea_id"]
        alive = [*sim.creatures().index, *at_sea]
        assert count == len(ancestors_by_the_log(log, alive, tick, tick + 90)) < len(alive)


def test_ranks_threads_and_records_change_nothing(make, cells):
    other = make(CELLS, "--ticks", "125", changes={"output.lineage": False}, ranks=2)
    harness.Run(other.folder).resume("--ticks", "300", "--threads", "2")
    for same in (skerry.open(other.folder), simulated(CELLS)):
        pd.testing.assert_frame_equal(skerry.modes(same), skerry.modes(cells))


def test_a_branch_has_its_parents_past(make, cells):
    branch = make(CELLS, "--from", cells.folder, "--ticks", "400", "--seed", "2")
    found = skerry.modes(branch, every=50, persistence=50, parents=cells)
    pd.testing.assert_frame_equal(found.loc[:250], skerry.modes(cells, every=50, persistence=50))
    with pytest.warns(skerry.SkerryWarning, match="back only to tick 300"):
        alone = skerry.modes(branch, every=50, persistence=50)
    assert alone["persistent"].tolist() == found.loc[300:, "persistent"].tolist()


def test_knockouts_make_one_of_genomes_that_differ_only_in_idle_parts():
    genomes = ["TO0 ENE REP", "TO0 ENE REP IMM", "TO0 ENE REP IMM IMM"]
    founders = [{"count": 10, "genome": text, "islands": [i]} for i, text in enumerate(genomes)]
    settings = {"species.cell.founders": founders, "species.cell.mutation": 0}
    sim = simulated(CELLS | {"ticks": 20}, settings | {"migration.probability": 0})
    digest, options = sim.digest, {"sample": 5, "duration": 30, "repeats": 3}
    whole = skerry.modes(sim, every=10, persistence=10)
    reduced = skerry.modes(sim, every=10, persistence=10, knockouts=options)
    assert whole[["components", "complexity"]].values.tolist() == [[3, 5]] * 2
    assert reduced[["components", "complexity", "ecology"]].values.tolist() == [[1, 1, 0]] * 2
    assert sim.digest == digest


def test_knockouts_give_the_same_on_any_threads():
    sim, tables = simulated(CELLS), []
    for sim.threads in (1, 2):
        options = {"sample": 5, "duration": 30}
        tables.append(skerry.modes(sim, every=50, persistence=20, knockouts=options))
    pd.testing.assert_frame_equal(*tables)
    assert tables[0]["complexity"].max() > 0


def test_a_coarser_grain_makes_more_alike(meadow):
    sim = simulated(meadow | {"ticks": 400}, {"islands.count": 1})
    counts = [
        skerry.modes(sim, every=399, persistence=1, grain=grain)["components"].iloc[-1]
        for grain in (0, 1000)
    ]
    assert counts[0] > counts[1] > 0


@pytest.mark.parametrize("kind", ["planner", "process"])
def test_it_warns_when_parts_hide_all_evolution(kind):
    world = {"version": 2, "ticks": 200, "islands": {"count": 1}}
    sim = simulated(world | {"species": {"it": {"kind": kind}}}, {"world.width": 16})
    options = {"every": 199, "persistence": 1}
    with pytest.warns(skerry.SkerryWarning, match="genomes of it differ only in their values"):
        assert skerry.modes(sim, **options)["change"].iloc[-1] == 0
    assert skerry.modes(sim, grain=0, **options)["change"].iloc[-1] > 0


def test_a_function_says_what_is_alike(neutral):
    with pytest.raises(skerry.SkerryError, match="no genome or loci"):
        skerry.modes(neutral)
    found = skerry.modes(neutral, parts=lambda it: [0.0 * (-1) ** it["id"], "x"])
    assert set(found["components"]) == {1}
    assert set(found["complexity"]) == {2}


def test_nobody_persists_into_extinction(doomed):
    found = skerry.modes(doomed, every=10, persistence=10)
    assert (found["persistent"] > 0).tolist() == [True] * 2 + [False] * 8
    assert found.loc[20:, ["complexity", "ecology", "generations"]].isna().all().all()
    assert set(found.loc[20:, "change"]) == {0}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"every": 0}, "every must be at least 1"),
        ({"persistence": 301}, "only 300 can be lived again"),
        ({"persistence": 1.5}, "whole number"),
        ({"species": "cel"}, "cel"),
        ({"grain": -1}, "grain must be"),
        ({"grain": 1, "knockouts": True}, "only one of"),
        ({"knockouts": "yes"}, "True or False"),
        ({"knockouts": {"repeat": 2}}, "no option 'repeat'"),
        ({"knockouts": {"repeats": 1}}, "at least 2"),
        ({"knockouts": {"sample": 10**6}}, "do not fit"),
        ({"parts": 3}, "must be a function"),
        ({"parts": lambda it: [it["genome"]]}, "must give a list"),
    ],
)
def test_bad_arguments_are_refused(cells, options, message):
    with pytest.raises(skerry.SkerryError, match=message):
        skerry.modes(cells, **options)


def test_knockouts_need_a_kind_that_has_them(neutral):
    with pytest.raises(skerry.SkerryError, match="wright_fisher kind has no knockouts"):
        skerry.modes(neutral, knockouts=True)


def test_the_plot_has_a_panel_for_each_measure(cells):
    table = skerry.modes(cells)
    ax = skerry.plot.modes({"$a$": table, "_b": table[::2]})
    ax.figure.canvas.draw()
    for panel, name in zip(ax.child_axes, table.columns[:4], strict=True):
        assert panel.get_ylabel().startswith(name)
        np.testing.assert_array_equal(panel.lines[0].get_ydata(), table[name])
    planted = {str(n): skerry.modes(simulated(PLANTED), persistence=n) for n in (25, 10)}
    assert "for 10.0 to 25.0 generations" in skerry.plot.modes(planted).get_title()
    with pytest.raises(skerry.SkerryError, match="needs a table"):
        skerry.plot.modes(cells)
