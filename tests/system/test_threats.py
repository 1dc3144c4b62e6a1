"""Each kind can tell what attacks it."""

import pytest
from harness import simulate

# It moves while the creature ahead reads below 0.
BOLTER = {
    "types": ["activity", "move"],
    "weights": [[0, -1 * (source == 3)] for source in range(9)],
}


def total(name):
    return lambda run: run.stats[name][..., 1].sum()


def energy_spent(run):
    energy = run.stats["energy_total"][:, 0, 1]
    return energy[0] - energy[-1]


def minds_on_predators(run):
    minds = run.creatures("--species", "subject")
    return sum(creature["state"]["attended"] == "predator" for creature in minds)


# The settings of each kind, and what shows that it has seen a threat.
ALARMS = {
    "biochem": ({}, minds_on_predators),
    "blocks": (
        {
            "founders": {"count": 30, "genome": BOLTER},
            "energy": {"upkeep": 0},
            "traits": {"speed": {"cost": 0}, "sight": {"cost": 0}},
            "blocks": {"width": 2, "height": 1, "block_cost": 0},
        },
        energy_spent,
    ),
    "planner": ({}, total("planner_time_safety")),
    "process": ({}, total("process_ticks_flee")),
    "program": ({"founders": {"count": 30, "genome": "LFT TRN MOV EOT"}}, energy_spent),
}


def alarm(kind, version, folder, **more):
    """The programs never strike, so no wound gives them away."""
    keys, measure = ALARMS[kind]
    config = {
        "version": version,
        "ticks": 20,
        "islands": {"count": 1},
        "world": {"width": 16, "height": 16, "plants": {}},
        "species": {
            "slime": {"kind": "program", "founders": {"count": 30, "genome": "EOT"}},
            "subject": {"kind": kind, "founders": {"count": 30}, **keys, **more},
        },
        "output": {"every": 20},
    }
    return measure(simulate(config, folder))


@pytest.mark.parametrize("kind", ALARMS)
def test_a_kind_takes_programs_for_a_threat_only_under_version_2(kind, tmp_path):
    assert alarm(kind, 1, tmp_path / "old") == 0
    assert alarm(kind, 2, tmp_path / "new") > 0


@pytest.mark.parametrize("kind", ALARMS)
def test_nobody_fears_its_own_food(kind, tmp_path):
    assert alarm(kind, 2, tmp_path / "run", eats=["slime"]) == 0
