"""A `program` and a `process` can use a plant's cues, and cannot read its rule."""

import pytest
from seed_intervals import show

import skerry

SEEDS = range(101, 111)
NAIVE = {"learning": {"enabled": False}}


def wrong_share(seed, rule, forager, harm=0.2):
    """Of the figs that 40 founders eat in 300 ticks. They neither breed nor starve."""
    fig = {"energy": 30, "rate": 0.02, "cues": ["red", "soft"], "rule": rule, "harm": harm}
    body = {"eats": ["fig"], "traits": {"lifespan": {"initial": 1000}}}
    config = {
        "version": 2,
        "seed": seed,
        "ticks": 300,
        "world": {"width": 32, "height": 32, "plants": {"fig": fig}},
        "species": {"forager": body | forager},
        "output": {"every": 300},
    }
    with skerry.Simulation(config, threads=1) as sim:
        sim.step(300, progress=False)
        return (sim.stats["wrong_meals"].sum() / sim.stats["meals"].sum()).item()


def program(code):
    founders = {"count": 40, "genome": f"{code} LFN MOV EOT"}
    return {"kind": "program", "founders": founders, "program": {"attack_cost": 0, "move_cost": 0}}


def process(tastes=None, **keys):
    return {
        "kind": "process",
        "founders": {"count": 40, "genome": {"tastes": tastes or {}}},
        "energy": {"capacity": 30000, "initial": 10000},
        "breeding": {"maturity": 10000},
        **keys,
    }


@pytest.mark.parametrize(
    ("forager", "rule"),
    [
        (program("LFP CC1 ATK"), "red"),
        (program("LFP CC2 ATK"), "soft"),
        (program("LFP CC1 CC2 ATK"), "red and soft"),
        (process({"fig": 0, "fig.red": 1}, **NAIVE), "red"),
        (process({"fig": -0.5, "fig.red": 0.5, "fig.soft": -0.5}, **NAIVE), "red and not soft"),
    ],
)
def test_a_genome_picks_figs_by_their_cues_whatever_the_rule(forager, rule):
    assert wrong_share(101, rule, forager) == 0
    assert wrong_share(101, f"not ({rule})", forager) == 1


@pytest.mark.parametrize("forager", [program("LFP CFP ATK"), process(**NAIVE)])
def test_one_that_ignores_cues_is_wrong_half_the_time(forager):
    share = show("wrong", [wrong_share(seed, "red", forager) for seed in SEEDS])
    assert 0.45 < share.mean < 0.55


@pytest.mark.parametrize(("rule", "harm"), [("red", 0.2), ("not soft", 0.2), ("red", 0)])
def test_a_process_learns_which_cue_counts(rule, harm):
    assert show(rule, [wrong_share(seed, rule, process(), harm) for seed in SEEDS]).high < 0.25


def test_a_process_cannot_learn_xor():
    assert show("xor", [wrong_share(seed, "red xor soft", process()) for seed in SEEDS]).low > 0.25
