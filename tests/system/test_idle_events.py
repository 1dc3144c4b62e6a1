"""An event that can have no effect is pointed out before the run."""

import json

import pytest
from harness import skerry

CONFIG = {
    "islands": {"count": 2, "habitats": ["plain", "sour"]},
    "habitats": {"plain": {}, "sour": {"plants": {"berry": {"energy": -5}}}},
    "species": {"grazer": {"kind": "blocks"}},
    "output": {"last_tick": True},
}
SWEETEN = {"set": {"world.plants.berry.energy": 90}}


@pytest.mark.parametrize(
    ("events", "note"),
    [
        ([{"islands": [], "kill": 1}], "does nothing"),
        ([{"species": [], "kill": 1}], "does nothing"),
        ([{"ids": [], "kill": 1}], 'does nothing, since "ids" is empty'),
        ([{"alter": {}}], 'does nothing, since "alter" is empty'),
        ([{"introduce": {"creatures": []}}], 'does nothing, since "creatures" is empty'),
        ([{"ids": [1], "alter": {"age": 1}}], None),
        ([{"islands": [0], "introduce": {"islands": [1]}}], "does nothing"),
        ([{"islands": [1], "introduce": {"islands": [1]}}], None),
        ([{"islands": [1], **SWEETEN}], 'changes "energy" in world, but habitats override it'),
        ([{"islands": [1], **SWEETEN}, {"cycle": ["plain"]}], None),
        ([SWEETEN], None),
    ],
)
def test_only_an_idle_event_gets_a_note(events, note, tmp_path):
    path = tmp_path / "config.json"
    path.write_text(json.dumps({**CONFIG, "events": [{"at": 1, **event} for event in events]}))
    notes = skerry("check", path).stderr
    assert f"warning: events[0] {note}" in notes if note else "events[" not in notes


def warnings(events, tmp_path, **more):
    path = tmp_path / "config.json"
    path.write_text(json.dumps({**CONFIG, "ticks": 350, "events": events, **more}))
    return [line for line in skerry("check", path).stderr.splitlines() if "warning" in line]


def migrate(at, probability, deed="set", **more):
    return {"at": at, deed: {"migration.probability": probability}, **more}


def weigh(at, weight, start=0):
    return {"at": at, "routes": [{"from": start, "to": 1 - start, "weight": weight}]}


def change(at, key, value, deed="set", **more):
    return {"at": at, deed: {key: value}, **more}


WARMTH, ENERGY = "world.climate.temperature", "species.grazer.energy.initial"
SOURER = "habitats.sour.plants.berry.energy"
NO_DEPARTURE = "no departure falls while that holds"


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        (
            [migrate(150, 0.5), migrate(151, 0)],
            f"{NO_DEPARTURE}: events[1] replaces it at tick 151",
        ),
        ([migrate(200, 0.5), migrate(201, 0)], None),
        ([migrate(150, 0.5), migrate(200, 0)], NO_DEPARTURE),
        ([migrate(0, 0.5), migrate(1, 0)], NO_DEPARTURE),
        ([migrate(301, 0.5)], f"{NO_DEPARTURE}: the run ends at tick 350"),
        ([migrate(150, 0.5), migrate(151, 0, islands=[0])], None),
        ([migrate(150, 0.5), migrate(151, 0, "ramp", until=160)], NO_DEPARTURE),
        ([migrate(150, 0.5), migrate(151, 0, "ramp", until=260)], None),
        ([migrate(100, 0.5, "ramp", until=110), migrate(111, 0)], NO_DEPARTURE),
        ([migrate(10, 0.5, every=20), migrate(11, 0, every=20)], NO_DEPARTURE),
        ([migrate(30, 0.5, every=30), migrate(31, 0, every=30)], None),
        ([weigh(150, 0), weigh(160, 1)], f"from island_0 to island_1, but {NO_DEPARTURE}"),
        ([weigh(150, 0), weigh(160, 1, start=1)], None),
        ([change(5, WARMTH, 9), change(5, WARMTH, 8)], "events[1] replaces that at tick 5"),
        ([change(5, WARMTH, 9), change(6, WARMTH, 8)], None),
        ([change(5, WARMTH, 9), change(5, WARMTH, 8, "ramp", until=9)], None),
        ([change(5, WARMTH, 9), change(0, WARMTH, 8, "ramp", until=9)], "events[1] replaces that"),
        ([change(350, WARMTH, 9, "ramp", until=400)], "ends before the ramp's first step"),
        ([change(351, WARMTH, 9)], "after the run ends"),
        ([change(5, ENERGY, 9), change(5, ENERGY, 8)], "events[1] replaces that"),
        ([change(5, ENERGY, 9), {"at": 5, "introduce": {}}, change(5, ENERGY, 8)], None),
        ([{"at": 5, "cycle": ["sour"]}, {"at": 5, "cycle": ["plain"]}], "changes the habitat"),
        ([change(5, SOURER, -9, islands=[0])], "none of its islands has that habitat"),
        ([change(5, SOURER, -9, islands=[0]), {"at": 90, "cycle": ["sour"]}], None),
        (
            [
                change(5, SOURER, -9, islands=[0]),
                {"at": 0, "every": 1, "cycle": ["plain"] * 40 + ["sour"]},
            ],
            None,
        ),
    ],
)
def test_only_a_change_that_nothing_feels_gets_a_warning(events, cause, tmp_path):
    said = warnings(events, tmp_path)
    assert len(said) == (cause is not None), said
    assert not cause or ("events[0] " in said[0] and cause in said[0])


def test_one_unfelt_key_is_named_though_the_others_are_felt(tmp_path):
    pulse = {"at": 150, "set": {WARMTH: 9, "migration.probability": 1}}
    (said,) = warnings([pulse, migrate(151, 0)], tmp_path)
    assert 'events[0] changes "probability" in migration' in said


@pytest.mark.parametrize(("every", "count"), [(1000, 1), (1001, 0)])
def test_pulses_are_followed_through_the_longest_run(every, count, tmp_path):
    pulses = [migrate(1, 0.5, every=every), migrate(2, 0, every=every)]
    assert len(warnings(pulses, tmp_path, ticks=2_000_000_000)) == count


def test_a_long_list_of_idle_events_ends_in_a_count(tmp_path):
    said = warnings([migrate(at, 0.5) for at in range(301, 351)], tmp_path)
    assert len(said) == 21
    assert "30 more events have no effect" in said[-1]


def test_quiet_does_not_hide_it_and_a_branch_is_not_blamed_for_its_parents_past(tmp_path):
    def run(name, events, *options):
        small = {"world": {"width": 4, "height": 4}, "migration": {"interval": 2}}
        path = tmp_path / f"{name}.json"
        path.write_text(json.dumps({**CONFIG, **small, "events": events}))
        return skerry("run", path, "--out", tmp_path / name, "--quiet", *options).stderr

    past = [migrate(1, 0.5), migrate(2, 0.1), migrate(3, 0)]
    assert NO_DEPARTURE in run("parent", past, "--ticks", 4)
    branch = ("--from", tmp_path / "parent", "--ticks", 6)
    assert run("same", past, *branch) == ""
    assert "before the branch starts" in run("new", [migrate(2, 0.9), migrate(3, 0)], *branch)
