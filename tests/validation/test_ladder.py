"""How far grazers climb the ladder of configs/puzzles.json, and what helps them.

A claim holds if its 95% interval over replicates excludes zero.
"""

import numpy as np
import pytest
import xarray as xr
from harness import PROGRAM, ROOT
from scipy import stats as statistics

import skerry

PUZZLES = ROOT / "configs" / "puzzles.json"
RULED = ["berry", "nut", "root", "fig", "gourd", "truffle"]
SOLVED = 0.5  # the skill at the root that counts as memory
ASSAY = {"duration": 100, "sample": 64}


@pytest.fixture(autouse=True)
def assay_with_the_program_under_test(monkeypatch):
    monkeypatch.setenv("SKERRY", str(PROGRAM))


@pytest.fixture(scope="module")
def ladder(laboratory):
    return laboratory.sweep(ROOT / "configs" / "sweeps" / "ladder.json", "ladder")


def show(name, values):
    """Prints the mean and its interval, and gives the interval's low end."""
    found = skerry.interval(xr.DataArray(np.asarray(values), dims="replicate"))
    print(f"{name}: {found['mean']:.3g} ± {found['high'] - found['mean']:.2g}")
    return float(found["low"])


def final_skill(results, over=("tick", "island")):
    """Over the last twentieth of the run."""
    stats = results.stats.isel(species=0)
    return skerry.skills(stats.isel(tick=slice(-5, None)), over)["skill"]


def show_solved(name, skill):
    count = int((skill > SOLVED).sum())
    low, high = statistics.binomtest(count, skill.size).proportion_ci()
    print(f"{name}: memory in {count} of {skill.size} ({low:.0%} to {high:.0%})")
    return count


def test_a_food_whose_rule_keeps_reversing_can_only_be_learned():
    weights = [[0] * 6 for _ in range(9)]
    weights[3] = [0, 1, 0, 0.5, 0, 0]
    weights[4][5] = 0.5
    genome = {"types": ["bias", "move", "noise", "turn", "cue", "mouth"], "weights": weights}

    def skill(learns):
        grazer = {
            "kind": "blocks",
            "founders": {"count": 100, "genome": genome},
            "blocks": {"width": 6, "height": 1, "step_cost": 0},
            "energy": {"upkeep": 0, "initial": 900},
            "breeding": {"maturity": 10**6},
            "traits": {"lifespan": {"initial": 2000}, "relaxation": {"initial": 0.005}},
            "learning": {"enabled": learns},
        }
        sim = skerry.Simulation(
            {
                "version": 2,
                "islands": {"count": 1},
                "world": {"plants": {"gourd": {"energy": 20, "cues": ["green"], "rule": "green"}}},
                "species": {"grazer": grazer},
                "events": [{"at": 501, "set": {"world.plants.gourd.rule": "not green"}}],
                "output": {"every": 250},
            }
        )
        sim.step(1000)
        return skerry.skills(sim)["skill"].sel(tick=[500, 1000]).values.ravel()

    assert skill(learns=False) == pytest.approx([0, 0], abs=0.05)
    assert skill(learns=True).min() > 0.3


@pytest.mark.long
def test_most_runs_come_to_remember_and_the_top_stays_out_of_reach(ladder):
    stats = ladder.stats.sel(treatment="connected").isel(species=0)
    skill = skerry.skills(stats)["skill"]
    for tick in (1000, 10_000, 100_000):
        for plant in RULED:
            show(f"tick {tick}, {plant}", skill.sel(tick=tick, plant=plant))
    last = final_skill(ladder).sel(treatment="connected")
    assert show_solved("connected", last.sel(plant="root")) > last.sizes["replicate"] / 2
    assert last.sel(plant="truffle").max() < SOLVED


@pytest.mark.long
def test_none_remembers_without_neurons(laboratory):
    sim = skerry.Simulation(PUZZLES, settings={"species.grazer.blocks.variation": 0})
    genome = sim.creature(sim.creatures().index[0])["genome"]
    genome["types"] = ["nothing" if name == "neuron" else name for name in genome["types"]]
    control = {
        "species.grazer.founders.genome": genome,
        "species.grazer.blocks.new_types.neuron": 0,
    }
    design = {"base": str(PUZZLES), "seed": 101, "replicates": 10}
    sweep = laboratory.design(design | {"treatments": {"no_neurons": control}})
    skill = final_skill(sweep).isel(treatment=0)
    for plant in RULED:
        show(f"no neurons, {plant}", skill.sel(plant=plant))
    assert sweep.stats["blocks_neurons"].max() == 0
    assert skill.sel(plant="berry").min() > SOLVED
    assert skill.sel(plant="root").max() < 0.1


@pytest.mark.long
def test_gain_and_the_parts_that_matter_keep_growing_and_neurons_earn_a_quarter(ladder):
    ticks, found, lost = (1000, 10_000, 100_000), [], []
    for replicate in ladder.stats["replicate"].values:
        run = ladder.run(treatment="connected", replicate=replicate)
        for tick in ticks:
            sim = skerry.Simulation.load(run, tick, progress=False)
            table = sim.assay(knockouts=True, subjects=1, **ASSAY)
            intact = table[table["silenced"] == "none"]
            found.append([sim.assay(**ASSAY), intact["parts_that_matter"].mean()])
            found[-1][0] = found[-1][0]["energy_gained"].sum() / found[-1][0]["creatures"].sum()
        neurons = table[(table["silenced"] == "sort") & (table["sort"] == "neuron")]
        lost.append(-neurons["effect"].sum() / intact["energy_gained"].sum())
    gains, parts = np.reshape(found, (-1, len(ticks), 2)).T
    rises = []
    for name, values in (("gain", gains), ("parts that matter", parts)):
        for tick, row in zip(ticks, values, strict=True):
            show(f"{name} at {tick}", row)
        rises += [show(f"rise in {name}", rise) for rise in np.diff(values, axis=0)]
    assert show("share of gain lost without neurons", lost) > 0.25
    assert min(rises) > 0


@pytest.mark.long
def test_memory_needs_no_easier_food_unless_guessing_pays(ladder):
    skill = final_skill(ladder).sel(plant="root")
    counts = {}
    for name in ("connected", "no_steps", "no_steps_harsh"):
        counts[name] = show_solved(name, skill.sel(treatment=name))
        show(f"{name}, skill", skill.sel(treatment=name))
        population = ladder.stats["population"].sel(treatment=name).sum(["island", "species"])
        show(f"{name}, population at tick 10,000", population.sel(tick=10_000))
    assert counts["no_steps"] <= 1
    assert min(counts["connected"], counts["no_steps_harsh"]) > 5


@pytest.mark.long
def test_neither_the_islands_nor_what_migrants_carry_changes_the_height_much(ladder):
    """The bound was set after the result, to notice if that changes."""
    skill = final_skill(ladder).sel(plant=RULED)
    height = skill.sum("plant")
    best = final_skill(ladder, "tick").sel(plant=RULED).sum("plant").max("island")
    gaps = []
    for name in ("connected", "isolated", "one_island", "forgetful"):
        show_solved(name, skill.sel(treatment=name, plant="root"))
        show(f"{name}, summed skill", height.sel(treatment=name))
        show(f"{name}, on the best island", best.sel(treatment=name))
        pair = height.sel(treatment="connected").values, height.sel(treatment=name).values
        low, high = statistics.ttest_ind(*pair, equal_var=False).confidence_interval()
        print(f"connected less {name}: {low:.2f} to {high:.2f}")
        gaps.append((low, high))
    assert all(-0.6 < low < 0 < high < 0.6 for low, high in gaps)


@pytest.mark.long
def test_what_a_grazer_has_learned_is_worth_little_beside_its_genome(ladder):
    shares = []
    for replicate in ladder.stats["replicate"].values:
        run = ladder.run(treatment="connected", replicate=replicate)
        keep, forget, off = (
            run.assay(learned=learned, **ASSAY)["energy_gained"].sum()
            for learned in ("keep", "forget", "off")
        )
        shares.append([keep / forget - 1, forget / off - 1])
    for name, share in zip(("keeping weights", "learning"), np.transpose(shares), strict=True):
        show(f"share of gain added by {name}", share)
    assert abs(np.mean(shares, axis=0)[0]) < 0.1
