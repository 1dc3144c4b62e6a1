"""Plants with a spectrum, and eaters whose trait must match it."""

import json

import numpy as np
import pytest
from harness import assert_same_stats, simulate, skerry

import skerry as package

EATERS = {
    "biochem": {},
    "blocks": {},
    "planner": {},
    "process": {},
    "program": {
        "eats": ["seed"],
        "founders": {"count": 40, "genome": "TO0 ENE RND ATK"},
        "program": {"attack_cost": 3},  # or it starves before it has missed often
    },
}


def config(kind, niche, ticks=300, **feeding):
    species = {"kind": kind, "founders": {"count": 40}, "own_traits": {"beak": {"initial": -1}}}
    if feeding:
        species["feeding"] = {"trait": "beak"} | feeding
    seed = {"energy": 60, "rate": 0.01, "lifespan": 100, "niche": niche}
    return {
        "version": 2,
        "ticks": ticks,
        "islands": {"count": 1},
        "world": {"width": 40, "height": 40, "plants": {"seed": seed}},
        "species": {"finch": species | EATERS[kind]},
        "output": {"every": 100},
    }


def tries(run):
    return run.stats["meals"].sum(), run.stats["misses"].sum()


def values(sim, island=0):
    cells = sim.cells(island)
    np.testing.assert_array_equal(np.isnan(cells["niche"]), cells["plant"] < 0)
    return cells["niche"].values[cells["plant"] >= 0]


def test_each_habitat_has_its_own_spectrum():
    settings = config("blocks", {"peaks": [-2, 1, 1], "spread": 0.15})
    settings["world"] |= {"width": 100, "height": 100}
    settings["islands"] = {"count": 2, "habitats": ["wet", "dry"]}
    settings["habitats"] = {"wet": {}, "dry": {"plants": {"seed": {"niche": {"peaks": [5]}}}}}
    sim = package.Simulation(settings)
    sim.step(50)
    wet, dry = values(sim, 0), values(sim, 1)
    assert np.mean(wet < 0) == pytest.approx(1 / 3, abs=0.03)
    for group, peak in [(wet[wet < 0], -2), (wet[wet > 0], 1), (dry, 5)]:
        assert group.mean() == pytest.approx(peak, abs=0.02)
        assert group.std() == pytest.approx(0.15, abs=0.015)


def test_a_plant_keeps_its_value_when_an_event_moves_the_spectrum(tmp_path):
    sim = package.Simulation(config("blocks", {"peaks": [1]}))
    sim.apply({"set": {"world.plants.seed.niche": {"peaks": [2, 3], "shift": 0.5}}})
    sim.step(20)
    assert set(values(sim)) == {1, 2.5, 3.5}
    sim.save(tmp_path / "run")
    assert package.Simulation.load(tmp_path / "run").cells(0).equals(sim.cells(0))
    sim.step(100)
    assert set(values(sim)) == {2.5, 3.5}


@pytest.mark.parametrize("kind", EATERS)
@pytest.mark.parametrize("widths", [1, -1.5])
def test_the_chance_of_cracking_a_plant_is_a_bell_in_the_gap(tmp_path, kind, widths):
    settings = config(kind, {"peaks": [-1 + 0.4 * widths]}, 600, width=0.4)
    meals, misses = tries(simulate(settings, tmp_path / "run"))
    chance = np.exp(-(widths**2) / 2)
    assert meals > 200
    assert meals / (meals + misses) == pytest.approx(chance, abs=2 / np.sqrt(meals + misses))


@pytest.mark.parametrize("kind", EATERS)
def test_a_miss_leaves_the_plant_standing(tmp_path, kind):
    settings = config(kind, {"peaks": [9]}, width=0.1, ignore_below=0)
    settings["world"]["plants"]["seed"] |= {"growth": "spread", "seeds": 0, "lifespan": 0}
    run = simulate(settings, tmp_path / "run")
    meals, misses = tries(run)
    assert (meals, misses > 100) == (0, True)
    assert np.ptp(run.stats["plants"]) == 0
    assert not any(one["body"]["carried"] for one in run.creatures())


@pytest.mark.parametrize("kind", EATERS)
def test_senses_pass_over_the_plants_that_do_not_suit(tmp_path, kind):
    """One seed in three suits. The others cannot be cracked."""
    settings = config(kind, {"peaks": [-1, 9, 9]}, width=0.1)
    settings["species"]["finch"] |= {"mutation": 0, "learning": {"enabled": False}}
    if kind == "program":
        del settings["species"]["finch"]["learning"]
    if kind == "blocks":
        settings["species"]["finch"]["blocks"] = {"variation": 0}
    meals, misses = tries(simulate(settings, tmp_path / "keen"))
    blind = {"species.finch.feeding.ignore_below": 0}
    blind_meals, blind_misses = tries(simulate(settings, tmp_path / "blind", changes=blind))
    assert (misses, blind_misses > 100, meals > 100) == (0, True, True)
    if kind in ("biochem", "planner", "process"):  # they go to the nearest plant that they notice
        assert meals > 1.2 * blind_meals


def test_a_niche_changes_nothing_without_feeding_nor_feeding_without_a_niche(tmp_path):
    plain = simulate(config("blocks", {}), tmp_path / "plain")
    assert "misses" not in plain.stats
    for name, settings in [
        ("niche", config("blocks", {"peaks": [9], "spread": 1})),
        ("feeding", config("blocks", {}, width=0.1)),
    ]:
        stats = simulate(settings, tmp_path / name).stats
        assert not stats.pop("misses").any()
        assert_same_stats(stats, plain.stats)
    assert "feeding has no effect" in skerry("check", tmp_path / "feeding.json").stderr


def test_an_edit_can_give_a_plant_its_first_peaks():
    with pytest.warns(package.SkerryWarning, match="feeding has no effect"):
        sim = package.Simulation(config("blocks", {}, width=0.5))
    sim.step(100)
    sim.apply({"set": {"world.plants.seed.niche.peaks": [-0.5]}})
    sim.step(100)
    assert (sim.stats["misses"].values.ravel() > 0).tolist() == [False, False, True]


def test_a_branch_can_gain_a_niche_and_lose_it(tmp_path):
    run = simulate(config("blocks", {}, 50), tmp_path / "plain")
    picky = config("blocks", {"peaks": [-0.5]}, 55, width=0.5)
    run = simulate(picky, tmp_path / "picky", "--from", run.folder)
    assert tries(run)[1] > 0
    cells = package.Simulation.load(run.folder).cells(0)
    assert 0 < (cells["niche"] == -0.5).sum() < (cells["plant"] == 0).sum()
    run = simulate(config("blocks", {}, 150), tmp_path / "again", "--from", run.folder)
    assert "niche" not in package.Simulation.load(run.folder).cells(0)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("species.finch.feeding.trait=beek", 'feeding.trait: unknown trait "beek"'),
        ('species.finch.feeding={"width": 1}', "feeding.trait: needs the name of a trait"),
        ('species.finch.feeding={"trait": "beak"}', 'feeding: needs a "width"'),
        ("species.finch.feeding.width=0", "feeding.width: expected a number from"),
        ('species.finch={"kind": "wright_fisher", "feeding": {}}', "cannot honour"),
        ("world.plants.seed.niche.peaks=1", "niche.peaks: expected a list of numbers"),
        ('world.plants.seed.niche.peaks=[0, "hard"]', "niche.peaks[1]: expected a number"),
        ('events=[{"at": 1, "set": {"world.plants.seed.niche.peaks": [null]}}]', "peaks[0]: exp"),
        ('events=[{"at": 1, "until": 5, "ramp": {"world.plants.seed.niche.peaks": [1]}}]', "ramp"),
    ],
)
def test_a_bad_niche_is_refused(tmp_path, setting, message):
    (tmp_path / "config.json").write_text(json.dumps(config("blocks", {"peaks": [0]}, width=1)))
    assert message in skerry("check", tmp_path / "config.json", "--set", setting, status=2).stderr
