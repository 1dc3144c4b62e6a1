"""The ecology of the original, and what migration does to it. With -s, each prints its figures."""

import numpy as np
import pytest
from harness import ROOT, assert_ledgers_balance, simulate, skerry

CONFIGS = ROOT / "configs"
SEEDS = range(1, 11)


def replicates(config, folder, changes=None, seeds=SEEDS):
    return [
        simulate(config, folder / "run", "--force", "--seed", seed, changes=changes).stats
        for seed in seeds
    ]


def show(name, values):
    values = np.asarray(values, dtype=float)
    print(f"{name}: median {np.median(values):.4g}, from {values.min():.4g} to {values.max():.4g}")
    return values


def trait_over(runs, trait, first, last):
    """Each run's mean of a trait between two ticks."""
    ticks = runs[0]["thinned_tick"]
    return [run[f"{trait}_mean"][(ticks >= first) & (ticks <= last), 0, 0].mean() for run in runs]


def test_the_default_species_lasts(tmp_path):
    config = {"ticks": 5000, "islands": {"count": 1}, "species": {"x": {"kind": "process"}}}
    for run in replicates(config, tmp_path, seeds=range(1, 4)):
        assert run["population"][5:].min() > run["population"][0].sum()


@pytest.fixture(scope="module")
def constant(tmp_path_factory):
    """Dispersal does nothing on one island, so it shows where the five-way rule alone leads."""
    neutral = {"initial": 0.25, "variation": 0.0625, "mutation": 0, "inheritance": "five_way"}
    changes = {"species.rabbit.traits.dispersal": neutral}
    return replicates(CONFIGS / "rabbits.json", tmp_path_factory.mktemp("constant"), changes)


@pytest.mark.long
@pytest.mark.xdist_group("constant_flowers")
def test_constant_flowers_hold_rabbits_for_100_generations(constant):
    assert (show("generations", [run["generation_mean"][-1, 0, 0] for run in constant]) > 100).all()
    assert (show("last population", [run["population"][-1].sum() for run in constant]) > 100).all()
    show("least population", [run["population"].min() for run in constant])


@pytest.mark.long
@pytest.mark.xdist_group("constant_flowers")
def test_speed_and_sight_move_away_from_a_control_without_heredity(constant, tmp_path):
    changes = {"species.rabbit.heredity": False, "ticks": 12000}
    control = replicates(CONFIGS / "rabbits.json", tmp_path, changes)
    show("control's last tick alive", [run["last_alive"][-1].max() for run in control])
    for trait, initial in [("speed", 0.4), ("sight", 4)]:
        evolved = show(f"evolved {trait}", trait_over(constant, trait, 10000, 12000))
        fixed = show(f"control {trait}", [np.nanmean(run[f"{trait}_mean"]) for run in control])
        assert evolved.min() > 1.5 * fixed.max()
        np.testing.assert_allclose(fixed, initial, rtol=0.1)
    show("early speed", trait_over(constant, "speed", 500, 1000))
    neutral = np.array(trait_over(constant, "dispersal", 10000, 12000)) / 0.25
    assert np.median(show("neutral gene over its start", neutral)) < 1


def test_spreading_flowers_on_a_small_island_boom_and_crash(tmp_path):
    runs = replicates(CONFIGS / "rabbits_spreading.json", tmp_path, {"ticks": 3000})
    peaks = show("peak", [run["population"].max() for run in runs])
    ends = show("last tick alive", [run["last_alive"][-1].max() for run in runs])
    flowers = show("flowers left", [run["plants"][-1].sum() for run in runs])
    assert (peaks > 5 * 20).all()
    assert (ends < 2000).all()
    assert (flowers == 0).sum() >= 8


def last_alive(folder, probability, *, rain, staggered, seeds, ticks):
    """When the last rabbit dies on a ring of 16 such islands; `ticks` if some outlast the run."""
    changes = {
        "ticks": ticks,
        "output.every": 500,
        "islands.count": 16,
        "migration.topology": "ring",
        "migration.probability": probability,
        "world.plants.flower.seed_rain": 1e-5 if rain else 0,
    }
    if staggered:
        changes["species.rabbit.founders.islands"] = [0]
    runs = replicates(CONFIGS / "rabbits_spreading.json", folder, changes, seeds)
    ends = np.array([run["last_alive"][-1].max() for run in runs])
    show(f"{probability=} {rain=} {staggered=}: {(ends == ticks).sum()} last", ends)
    return ends


@pytest.mark.parametrize(
    ("seeds", "ticks"), [(range(1, 4), 5000), pytest.param(SEEDS, 20000, marks=pytest.mark.long)]
)
def test_migration_alone_does_not_save_islands_that_crash_together(tmp_path, seeds, ticks):
    for probability, rain in [(0, False), (0.05, False), (0.05, True)]:
        ends = last_alive(
            tmp_path, probability, rain=rain, staggered=False, seeds=seeds, ticks=ticks
        )
        assert np.median(ends) < 2000


@pytest.mark.long
def test_migration_saves_islands_out_of_step_if_flowers_can_return(tmp_path):
    def lasting(probability, rain):
        ends = last_alive(
            tmp_path, probability, rain=rain, staggered=True, seeds=SEEDS, ticks=20000
        )
        return (ends == 20000).sum()

    assert lasting(0, rain=True) == 0
    assert lasting(0.05, rain=False) == 0
    assert lasting(0.05, rain=True) > 0


@pytest.mark.parametrize("name", ["rabbits_and_foxes", "competition"])
def test_every_species_of_a_story_breeds(name, tmp_path):
    stats = simulate(CONFIGS / f"{name}.json", tmp_path / "run", "--ticks", 1000).stats
    assert_ledgers_balance(stats)
    assert stats["births"].sum(axis=(0, 1)).all()
    assert stats["population"][-1].sum(axis=0).all()


def test_every_rabbit_that_dies_by_attack_is_a_kill_by_a_fox(tmp_path):
    stats = simulate(ROOT / "tests/scenarios/process.json", tmp_path / "run").stats
    fox, rabbit = 0, 1
    assert stats["process_kills"][..., fox].sum() > 0
    np.testing.assert_array_equal(
        stats["process_kills"][..., fox], stats["deaths_attack"][..., rabbit]
    )
    assert stats["meals"][:, :, fox].sum() == 0


def test_printed_creatures_can_found_a_species(tmp_path):
    config = {"ticks": 300, "islands": {"count": 1}, "species": {"x": {"kind": "process"}}}
    first = simulate(config, tmp_path / "first")
    saved = tmp_path / "saved.jsonl"
    saved.write_text(skerry("creatures", first.folder).stdout)
    changes = {"ticks": 1, "species.x.founders": {"file": str(saved), "count": 50}}
    second = simulate(config, tmp_path / "second", changes=changes)
    genomes = [creature["genome"] for creature in first.creatures()]
    founders = [creature["genome"] for creature in second.creatures() if creature["mother"] is None]
    assert any(genome != founders[0] for genome in founders)
    assert all(genome in genomes for genome in founders)
