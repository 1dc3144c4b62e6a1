"""The settings of mate choice, and what a refusal does. tests/validation measures the bell."""

import json

import h5py
import numpy as np
import pytest
from harness import assert_same_run, simulate, skerry

import skerry as package
from skerry._barriers import mate_chance

KINDS = ["blocks", "planner", "process", "biochem"]


def config(kind, mothers, fathers, ticks=None, **mating):
    """A female and a male for each beak given, on a rich island where all see all."""
    creatures = [{"sex": "female", "traits": {"beak": beak}} for beak in mothers]
    creatures += [{"sex": "male", "traits": {"beak": beak}} for beak in fathers]
    return {
        "ticks": ticks or (3000 if kind == "biochem" else 800),
        "islands": {"count": 2 if kind == "biochem" else 4},
        "world": {"width": 8, "height": 8, "plants": {"berry": {"energy": 200, "rate": 0.05}}},
        "species": {
            "finch": {
                "kind": kind,
                "reproduction": "sexual",
                "sexes": True,
                "founders": {"creatures": creatures},
                "traits": {"sight": {"initial": 8, "variation": 0}},
                "own_traits": {"beak": {}},
                "mating": {"trait": "beak", "choosiness": 1} | mating,
            }
        },
        "migration": {"probability": 0},
        "output": {"every": 100},
    }


@pytest.mark.parametrize("kind", KINDS)
def test_an_odd_mother_takes_the_best_in_sight_unless_she_may_refuse_all(kind, tmp_path):
    """The gap is so wide that the bell itself is 0 in floating point."""
    settings = config(kind, [-4] * 4, [4] * 4, choosiness=1000)
    assert simulate(settings, tmp_path / "best").stats["births"].sum() > 0
    changes = {"species.finch.mating.may_refuse_all": True}
    stats = simulate(settings, tmp_path / "none", changes=changes).stats
    assert stats["births"].sum() == 0
    assert stats["refusals"].sum() > 0


@pytest.mark.parametrize("kind", KINDS)
def test_a_mind_gets_past_refusals_to_the_mate_that_suits(kind, tmp_path):
    settings = config(kind, [0] * 3 + [3] * 3, [0] * 3 + [3] * 3, may_refuse_all=True, choosiness=9)
    settings["species"]["finch"]["own_traits"]["beak"]["inheritance"] = "average"
    choosy = simulate(settings, tmp_path / "choosy")
    assert {one["traits"]["beak"] for one in choosy.creatures()} == {0, 3}
    changes = {"species.finch.mating.choosiness": 0}
    random = simulate(settings, tmp_path / "random", changes=changes)
    assert any(0 < one["traits"]["beak"] < 3 for one in random.creatures())
    assert random.stats["refusals"].sum() == 0
    # Half of all suits fail, and each costs a process as much time as a mating.
    assert choosy.stats["births"].sum() > 0.3 * random.stats["births"].sum()


def test_a_choosiness_below_zero_is_none(tmp_path):
    settings = config("planner", [0, 1], [0, 1], 300, choosiness="taste", may_refuse_all=True)
    settings["species"]["finch"]["own_traits"]["taste"] = {"initial": -5}
    stats = simulate(settings, tmp_path / "run").stats
    assert stats["births"].sum() > 0
    assert stats["refusals"].sum() == 0


def test_an_edit_and_a_branch_change_choosiness(tmp_path):
    settings = config("planner", [0] * 3, [3] * 3, 200, choosiness=9, may_refuse_all=True)
    settings["events"] = [{"at": 100, "set": {"species.finch.mating.choosiness": 0}}]
    run = simulate(settings, tmp_path / "event", changes={"output.every": 99})
    np.testing.assert_array_equal(run.stats["births"].sum(axis=(1, 2))[1:3] > 0, [False, True])
    sim = package.Simulation(settings | {"events": []})
    sim.step(100)
    sim.save(tmp_path / "saved")
    sim.apply({"set": {"species.finch.mating.choosiness": 0}})
    sim.step(100)
    assert sim.stats["births"].sum() > 0
    changes = {"events": [], "species.finch.mating.choosiness": 0}
    branch = simulate(settings, tmp_path / "branch", "--from", tmp_path / "saved", changes=changes)
    assert branch.stats["births"].sum() > 0


def test_python_expects_the_matings_of_the_choosiness_in_a_snapshot(tmp_path):
    settings = config("planner", [0] * 10, [2], 1, may_refuse_all=True)
    settings["species"]["finch"] |= {"energy": {"initial": 600}, "breeding": {"maturity": 0}}
    settings |= {"islands": {"count": 200}, "output": {"every": 1, "snapshots": 1}}
    settings["events"] = [
        {"at": 0, "islands": list(range(100)), "set": {"species.finch.mating.choosiness": 0.3}}
    ]
    run = simulate(settings, tmp_path / "run")
    with h5py.File(min((run.folder / "snapshots").glob("*.h5"))) as file:
        choosiness = file["mating_choosiness"][()][file["beak"][()] == 0]
    chances = mate_chance(choosiness, np.zeros(2000), np.array([2.0])).reshape(2, -1).mean(axis=1)
    np.testing.assert_allclose(chances, np.exp([-0.18, -2]), rtol=1e-6)
    shares = run.stats["births"][1].reshape(2, -1).mean(axis=1) / 10
    np.testing.assert_allclose(shares, chances, atol=0.05)


def test_empty_settings_change_nothing(tmp_path):
    settings = config("blocks", [0, 1], [0, 1], 100)
    empty = simulate(settings, tmp_path / "empty", changes={"species.finch.mating": {}})
    del settings["species"]["finch"]["mating"]
    assert_same_run(simulate(settings, tmp_path / "absent"), empty)
    assert "refusals" not in empty.stats


def setting(value):
    return [{"at": 5, "set": {"species.finch.mating.choosiness": value}}]


@pytest.mark.parametrize(
    ("changes", "events", "message"),
    [
        ({"reproduction": "clonal", "sexes": False}, [], "mating: a clonal species has no mates"),
        ({"mating": {"trait": "beek", "choosiness": 1}}, [], 'mating.trait: unknown trait "beek"'),
        ({"mating": {"trait": "beak", "choosiness": "4"}}, [], 'choosiness: unknown trait "4"'),
        ({"mating": {"trait": "beak", "choosiness": -1}}, [], "choosiness: expected a number"),
        ({"mating": {"trait": "beak"}}, [], 'mating: needs a "choosiness"'),
        ({"mating": {"choosiness": 2}}, [], "mating.trait: needs the name of a trait"),
        ({"mating": {}}, setting(2), "mating.trait: needs the name of a trait"),
        ({}, setting("beak"), "expected a number"),
        ({"mating": {"trait": "beak", "choosiness": "sight"}}, setting(0), "mother has her own"),
        ({"kind": "program", "reproduction": "clonal", "sexes": None}, [], "cannot honour"),
    ],
)
def test_bad_settings_are_refused(changes, events, message, tmp_path):
    settings = config("blocks", [], []) | {"events": events}
    finch = settings["species"]["finch"] | {"founders": {}} | changes
    settings["species"]["finch"] = {key: value for key, value in finch.items() if value is not None}
    (tmp_path / "config.json").write_text(json.dumps(settings))
    assert message in skerry("check", tmp_path / "config.json", status=2).stderr
