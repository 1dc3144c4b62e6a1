"""The planner kind through the command line: orders, words, statistics, voyages and errors."""

import json

import numpy as np
import pytest
from harness import ROOT, assert_ledgers_balance, assert_same_run, simulate, skerry

NEEDS = ["programmatic", "physiological", "safety", "social", "esteem", "cognitive"]
ORDER = "species.x.planner.order"


def island(ticks, **rest):
    return {
        "ticks": ticks,
        "islands": {"count": 1},
        "world": {"width": 32, "height": 32},
        "species": {"x": {"kind": "planner"}},
        **rest,
    }


@pytest.fixture(scope="module")
def goblins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("goblins") / "run"
    return simulate(ROOT / "configs" / "goblins.json", folder, "--ticks", 500)


def test_goblins_are_hunted_and_spend_time_on_each_of_their_five_needs(goblins):
    stats = goblins.stats
    assert_ledgers_balance(stats)
    assert stats["population"][-1].sum(axis=0).all()
    assert stats["deaths_attack"][:, :, 1].sum() > 100
    for need in NEEDS[1:]:
        assert stats[f"planner_share_{need}"][1:, :, 1].mean() > 0, need


def test_the_shares_of_time_account_for_every_step(goblins):
    stats = goblins.stats
    busy = sum(stats[f"planner_time_{need}"] for need in NEEDS)
    np.testing.assert_array_equal(busy + stats["planner_time_idle"], stats["creature_steps"])
    steps = stats["creature_steps"][1:, :, 1]
    for need in NEEDS:
        share, time = (stats[f"planner_{name}_{need}"][1:, :, 1] for name in ("share", "time"))
        np.testing.assert_allclose(share, time / steps)


def test_creatures_shows_concerns_beliefs_goals_and_plans_in_words(goblins):
    states = [c["state"] for c in goblins.creatures("--species", "goblin") if c["age"] > 0]
    assert all(len(state["concerns"]) >= 5 for state in states)
    assert all(bool(state["goal"]) == bool(state["plan"]) for state in states)
    plans = [(state["goal"], state["plan"]) for state in states]
    assert ("be fed", ["forage", "go_to_food", "eat"]) in plans
    assert ("have conferred at home", ["go_home", "confer"]) in plans
    assert any("there is danger about" in state["beliefs"] for state in states)


def test_saved_creatures_found_a_species_with_their_genomes(goblins, tmp_path):
    saved = goblins.creatures("--species", "goblin")[:5]
    (tmp_path / "saved.jsonl").write_text("".join(json.dumps(line) + "\n" for line in saved))
    founders = {"species.x.founders": {"file": str(tmp_path / "saved.jsonl"), "count": 5}}
    founded = simulate(island(1), tmp_path / "run", changes=founders).creatures()
    assert len(founded) == 5
    assert all(creature["genome"] in [line["genome"] for line in saved] for creature in founded)


def share_near(run, x, y):
    return np.mean([max(abs(c["x"] - x), abs(c["y"] - y)) <= 6 for c in run.creatures()])


def test_set_events_give_move_and_lift_an_order_across_resumes(tmp_path):
    events = [
        {"at": 21, "set": {f"{ORDER}.x": 8, f"{ORDER}.y": 8}},
        {"at": 61, "set": {f"{ORDER}.x": 24, f"{ORDER}.y": 20}},
        {"at": 101, "set": {f"{ORDER}.x": -1, f"{ORDER}.y": -1}},
    ]
    config = island(120, events=events, output={"every": 20})
    few = {"species.x.founders.count": 40}
    run = simulate(config, tmp_path / "run", "--ticks", 20, changes=few)
    assert share_near(run, 8, 8) < 0.4
    assert share_near(run.resume("--ticks", 60), 8, 8) > 0.9
    assert share_near(run.resume("--ticks", 100), 24, 20) > 0.9
    run = run.resume("--ticks", 120)
    obeying = run.stats["planner_time_programmatic"][:, 0, 0]
    assert obeying[1] == 0
    assert obeying[2:6].all()
    assert obeying[6] <= 40  # it takes until their next look to notice
    assert_same_run(run, simulate(config, tmp_path / "whole", changes=few))


def test_a_migrant_drops_its_places_and_keeps_what_it_learned(tmp_path):
    config = island(200, islands={"count": 2}, migration={"interval": 200, "probability": 0.5})
    creatures = simulate(config, tmp_path / "run").creatures()
    migrants = [c for c in creatures if c["island"] != c["birth_island"]]
    natives = [c for c in creatures if c["island"] == c["birth_island"] and c["age"] > 0]
    assert all(c["state"]["places"] == {} and c["state"]["plan"] == [] for c in migrants)
    assert all("home" in c["state"]["places"] for c in natives)
    assert sum(c["learned"]["weights"] != c["genome"]["weights"] for c in migrants) > 50


@pytest.mark.parametrize(
    ("settings", "message", "hint"),
    [
        ('"table": {"safety": [1, 2]}', "table.safety: expected 8 weights", "not 2"),
        ('"table": {"safty": [1, 2]}', "table.safty: unknown key", "safety"),
        ('"table": {"safety": {"eror": 1}}', 'unknown severity "eror"', "emergency"),
        ('"actions": ["snif"]', 'actions: unknown name "snif"', "sniff"),
    ],
)
def test_a_bad_table_or_name_is_refused_with_its_line(settings, message, hint, tmp_path):
    config = tmp_path / "bad.json"
    config.write_text('{"species": {"x": {"kind": "planner", "planner": {\n' + settings + "}}}}")
    refusal = skerry("check", config, status=2).stderr
    assert "bad.json:2" in refusal
    assert message in refusal
    assert hint in refusal
