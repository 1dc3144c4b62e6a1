"""Events that happen only when an island's own statistics say so."""

import json

import numpy as np
import pytest
from harness import assert_ledgers_balance, assert_same_run, simulate, skerry

SIZE = "species.a.wright_fisher.size"


def config(*events, ticks=12):
    """The populations are 20 of a and 7 of b, until events say otherwise."""
    sizes = {"a": 20, "b": 7}
    return {
        "ticks": ticks,
        "islands": {"count": 3},
        "world": {"width": 1, "height": 1, "plants": {}},
        "species": {
            name: {"kind": "wright_fisher", "wright_fisher": {"size": size}}
            for name, size in sizes.items()
        },
        "migration": {"probability": 0},
        "events": list(events),
        "output": {"every": 1},
    }


def watch(when, **event):
    return {"at": 0, "every": 1, "when": when} | event


def of_a(**bounds):
    return {"population": {"species": "a"} | bounds}


def sizes(run, island=0):
    return run.stats["population"][:, island, 0].tolist()


def grazers(*events):
    plants = {"grass": {"energy": 60, "rate": 0.02}, "moss": {"energy": 20, "rate": 0.01}}
    traits = {"dispersal": {"initial": 0.5, "variation": 0.2, "mutation": 0.05}}
    return {
        "ticks": 300,
        "islands": {"count": 3},
        "world": {"width": 12, "height": 12, "plants": plants},
        "species": {"a": {"kind": "blocks", "traits": traits, "energy": {"upkeep": 4}}},
        "migration": {"interval": 7, "probability": 0.1, "travel_time": 3},
        "events": list(events),
        "output": {"every": 1},
    }


def test_a_rescue_comes_exactly_where_and_when_the_population_is_low(tmp_path):
    storms = {"at": 45, "every": 100, "islands": [0, 2], "kill": 0.8}
    rescue = watch({"population": {"below": 12}}, at=10, every=10, introduce={"count": 5})
    run = simulate(grazers(storms, rescue), tmp_path / "run")
    low = run.stats["population"][9:-1:10] < 12
    assert 0 < low.mean() < 1
    np.testing.assert_array_equal(run.stats["introduced"][10::10], 5 * low)
    assert run.stats["introduced"][1:].sum() == 5 * low.sum()
    assert_ledgers_balance(run.stats)


@pytest.mark.parametrize(
    ("name", "narrowing", "pick"),
    [
        ("dispersal_mean", {}, lambda values: values[..., 0]),
        ("plants", {}, lambda values: values.sum(axis=-1)),
        ("plants", {"plant": "moss"}, lambda values: values[..., 1]),
        ("ancestry", {"label": "new"}, lambda values: values[..., 0, 1]),
    ],
)
def test_a_test_sees_the_number_in_the_previous_row(tmp_path, name, narrowing, pick):
    """What it introduces is a bystander: it has no place, and never meets the grazers."""
    settings = grazers({"at": 5, "introduce": {"species": "a", "count": 9, "label": "new"}})
    settings["species"]["b"] = {"kind": "wright_fisher", "wright_fisher": {"size": 1}}
    settings["ticks"] = 60
    bound = float(np.nanmedian(pick(simulate(settings, tmp_path / "trial").stats[name])))
    species = {} if name == "plants" else {"species": "a"}
    when = {name: {"above": bound} | species | narrowing}
    settings["events"].append(watch(when, at=6, introduce={"species": "b", "count": 1}))
    run = simulate(settings, tmp_path / "run")
    held = pick(run.stats[name])[5:-1] > bound
    assert 0 < held.mean() < 1
    np.testing.assert_array_equal(run.stats["introduced"][6:, :, 1], held)


@pytest.mark.parametrize(
    ("when", "event", "holds"),
    [
        ({"population": {"above": 26, "below": 28}}, {}, True),
        ({"population": {"below": 27}}, {}, False),
        ({"population": {"below": 8}}, {"species": "b"}, True),
        ({"population": {"below": 8, "species": "a"}}, {"species": "b"}, False),
        ({"natives": {"above": 26, "species": ["a", "b"]}}, {"species": "b"}, True),
        ({"population": {"above": 0}, "land": {"above": 1}}, {}, False),
        ({"land": {"above": 0}, "population": {"above": 26}}, {}, True),
    ],
)
def test_species_are_added_up_and_every_test_must_hold(tmp_path, when, event, holds):
    run = simulate(config({"at": 1, "when": when, "kill": 1} | event, ticks=1), tmp_path / "run")
    assert run.stats["population"][1, 0, 1] == (0 if holds else 7)


def test_it_sees_earlier_events_of_its_tick_and_stops_after_its_times(tmp_path):
    events = (
        {"at": 2, "every": 2, "islands": [1], "kill": 1},
        watch({"population": {"below": 1}}, times=2, introduce={"species": "a", "count": 1}),
    )
    whole = simulate(config(*events, ticks=8), tmp_path / "whole")
    assert (sizes(whole, 0), sizes(whole, 1)) == ([20] * 9, [20] * 6 + [0] * 3)
    parts = simulate(config(*events), tmp_path / "parts", "--ticks", 3).resume("--ticks", 8)
    assert_same_run(parts, whole)


SEESAW = (
    {"at": 1, "islands": [0], "set": {SIZE: 40}},
    watch(of_a(above=35), set={SIZE: 10}),
    watch(of_a(below=15), every=3, set={SIZE: 50}),
    {"at": 7, "until": 11, "every": 2, "ramp": {SIZE: 2}},
)


@pytest.mark.parametrize("stop", [2, 6, 7, 8, 10])
def test_settings_that_it_changed_survive_a_resume_also_under_a_ramp(tmp_path, stop):
    whole = simulate(config(*SEESAW), tmp_path / "whole")
    assert sizes(whole, 0) == [20, 40, 10, 50, 10, 10, 50, 10, 10, 6, 6, 2, 50]
    assert sizes(whole, 1) == [20] * 9 + [11, 11, 2, 50]
    parts = simulate(config(*SEESAW), tmp_path / "parts", "--ticks", stop)
    assert_same_run(parts.resume("--ticks", 12), whole)


def test_a_branch_keeps_only_the_firings_of_events_that_it_shares(tmp_path):
    shared = watch(of_a(below=25), times=1, set={SIZE: 30})
    parent = simulate(config(shared, ticks=3), tmp_path / "parent")
    unrelated = {"at": 1, "set": {"species.b.wright_fisher.size": 3}}
    same = simulate(config(unrelated, shared, ticks=5), tmp_path / "same", "--from", parent.folder)
    assert sizes(same) == [30, 30, 30]
    changed = shared | {"set": {SIZE: 33}}
    other = simulate(config(changed, ticks=5), tmp_path / "other", "--from", parent.folder)
    assert sizes(other) == [30, 20, 33]


@pytest.mark.sanitize
def test_ranks_stops_and_output_settings_change_nothing(tmp_path):
    settings = grazers(
        watch({"dispersal_mean": {"above": 0.5}}, every=5, set={"world.plants.grass.rate": 0.05}),
        watch({"dispersal_mean": {"below": 0.5}}, every=5, set={"world.plants.grass.rate": 0.01}),
        watch({"at_sea": {"above": 1}}, routes=[{"from": 0, "to": 1, "weight": 0}], times=1),
        watch({"age_max": {"above": 90}}, every=11, kill=0.3),
    )
    whole = simulate(settings, tmp_path / "whole")
    assert whole.stats["deaths_event"].sum() > 0
    parts = simulate(settings, tmp_path / "parts", "--ticks", 131, ranks=3)
    assert_same_run(parts.resume("--ticks", 300), whole)
    sparse = {"output.every": 0, "output.omit": ["dispersal_*", "age_*", "at_sea"]}
    assert simulate(settings, tmp_path / "sparse", changes=sparse).digest == whole.digest


@pytest.mark.parametrize(
    ("event", "message"),
    [
        (watch({"births": {"below": 1}}, kill=1), "would depend on output.every"),
        (watch({"populaton": {"below": 1}}, kill=1), 'did you mean "population"'),
        (watch({"age_hist": {"below": 1}}, kill=1), "test a single number"),
        (watch({"age_mean": {"below": 1}}, kill=1), 'needs the name of one "species"'),
        (watch({"land": {"below": 1, "species": "a"}}, kill=1), "is not by species"),
        (watch({"population": {}}, kill=1), 'needs "below" or "above"'),
        (watch({"population": 50}, kill=1), "its keys are below, above"),
        (watch(of_a(below=5, above=9), kill=1), "give two events"),
        (watch({}, kill=1), "expected statistics with their bounds"),
        (watch(of_a(below=5), until=9, ramp={SIZE: 1}), 'a ramp cannot have "when"'),
        ({"at": 1, "times": 2, "kill": 1}, '"times" goes with "when"'),
    ],
)
def test_a_faulty_test_is_refused_with_its_cause(tmp_path, event, message):
    (tmp_path / "config.json").write_text(json.dumps(config(event)))
    assert message in skerry("check", tmp_path / "config.json", status=2).stderr


def test_a_change_that_is_sound_only_if_a_test_has_held_is_refused(tmp_path):
    settings = grazers(
        watch({"population": {"below": 5}}, set={"species.a.energy.capacity": 5000}),
        {"at": 50, "set": {"species.a.energy.initial": 3000}},
    )
    (tmp_path / "config.json").write_text(json.dumps(settings))
    assert "at tick 50" in skerry("check", tmp_path / "config.json", status=2).stderr


def test_a_test_that_looks_only_at_the_founders_gets_a_warning(tmp_path):
    settings = config({"at": 0, "when": of_a(below=5), "kill": 1})
    (tmp_path / "config.json").write_text(json.dumps(settings))
    assert 'add "every" to keep watch' in skerry("check", tmp_path / "config.json").stderr
