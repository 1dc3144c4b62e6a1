"""In configs/five_kinds.json all five kinds last, side by side, because each has its own food.

It was tuned on the seeds 1 to 9.
"""

from itertools import product

import harness
import numpy as np
import pytest
from seed_intervals import show

import skerry

CONFIG = harness.ROOT / "configs" / "five_kinds.json"
NAMES = ("goblin", "grazer", "norn", "rabbit", "slime")
PLANTS = ["berry", "clover", "fig", "moss", "mushroom", "turnip"]
ONE_DIET = {f"species.{name}.eats": PLANTS for name in NAMES}


def simulate(folder, seed, ticks, changes=None):
    changes = {"seed": seed, "ticks": ticks, **(changes or {})}
    made = harness.simulate(CONFIG, folder / f"{seed}-{len(changes)}", changes=changes)
    return skerry.open(made.folder)


def lasting(run):
    """For each species: whether it is alive at the end, and bred in the last fifth of the run."""
    late = run.stats.sel(tick=slice(0.8 * run.tick, None)).sel(species=list(NAMES))
    alive = late["population"].isel(tick=-1).sum("island") > 0
    return (alive & (late["births"].sum(["tick", "island"]) > 0)).values


def together(run):
    """The share of the samples of an island in which it held all five."""
    return float((run.stats["population"] > 0).all("species").mean())


def beside_another_kind(run):
    """The share of the last creatures that have one on the eight cells around them."""
    found = []
    for island in run.stats["island"].values:
        cells = {
            (x, y): name
            for name in NAMES
            for x, y in run.creatures(island, name).reindex(columns=["x", "y"]).values
        }
        found += [
            any(
                cells.get((x + dx, y + dy), name) != name
                for dx, dy in product((-1, 0, 1), repeat=2)
            )
            for (x, y), name in cells.items()
        ]
    return np.mean(found)


def report(runs):
    for s, name in enumerate(NAMES):
        own = [run.stats.sel(species=name) for run in runs]
        totals = np.array([it["population"].sum("island") for it in own])
        meals = [it["meals"].sum(["tick", "island"]) for it in own]
        print(f"{name} lasts in {sum(lasting(run)[s] for run in runs)}; fewest {totals.min()}")
        show("  at the end", totals[:, -1])
        show("  births", [int(it["births"].sum()) for it in own])
        show(
            "  clover's share of meals", [float(it.sel(plant="clover") / it.sum()) for it in meals]
        )
    print("all five last in", sum(lasting(run).all() for run in runs))
    show("all five on an island", [together(run) for run in runs])
    show("beside another kind", [beside_another_kind(run) for run in runs])


@pytest.mark.long
@pytest.mark.parametrize(
    ("seeds", "ticks", "control_ticks"),
    [(range(1, 3), 2500, 2500), (range(101, 111), 50_000, 10_000)],
)
def test_all_five_breed_and_last_on_the_same_islands(tmp_path, seeds, ticks, control_ticks):
    runs = [simulate(tmp_path, seed, ticks) for seed in seeds]
    controls = [simulate(tmp_path, seed, control_ticks, ONE_DIET) for seed in seeds]
    for title, group in (("as shipped", runs), ("when all eat every plant", controls)):
        print(f"\n{title}, for {group[0].tick:,} ticks")
        report(group)
    assert not any(run.stats["introduced"][1:].any() for run in runs)
    assert np.mean([lasting(run).all() for run in runs]) >= 0.8
    assert np.mean([together(run) for run in runs]) > 0.8
    assert np.mean([beside_another_kind(run) for run in runs]) > 0.25
    assert np.mean([lasting(run).all() for run in controls]) <= 0.2
