"""Change and novelty fall to about 0 on a fixed landscape, and stay up while the landscape moves.

A clone that is not the fittest has at most 0.8 of the fitness of the fittest, so its line hardly
ever outlasts the filter. Once each peak is reached, the expected change and novelty of a sample are
0 and 0 on one landscape, 1 and 0 on two in turn, and 1 and 1 on ever new ones. The limits leave
room for one stray sample in five.
"""

import numpy as np
import pytest

import skerry

LOCI, SIZE, TICKS, PERIOD, FILTER = 10, 200, 3050, 300, 50
ADVANTAGE = 0.5625  # of two copies; one gives 1.25 times the fitness
WORLDS = {"fixed": 1, "two in turn": 2, "ever new": TICKS // PERIOD + 2}


def config(seed, landscapes):
    """Each habitat favours a genome of its own, drawn at random."""
    names = [f"h{number}" for number in range(landscapes)]
    favoured = np.random.default_rng(seed).integers(0, 2, (LOCI, landscapes))
    selection = np.where(favoured, ADVANTAGE, 1 / (1 + ADVANTAGE) - 1)
    loci = {
        f"l{number}": {"selection": dict(zip(names, row, strict=True)), "mutation": 0.002}
        for number, row in enumerate(selection)
    }
    turns = [{"at": FILTER + 1, "every": PERIOD, "cycle": [*names[1:], names[0]]}]
    return {
        "version": 2,
        "seed": seed,
        "ticks": TICKS,
        "islands": {"count": 1, "habitats": names[:1]},
        "world": {"width": 1, "height": 1, "plants": {}},
        "habitats": {name: {} for name in names},
        "species": {
            "clone": {
                "kind": "wright_fisher",
                "reproduction": "clonal",
                "wright_fisher": {"size": SIZE, "loci": loci},
            }
        },
        "events": turns if landscapes > 1 else [],
    }


def late_means(seed, landscapes, persistence=FILTER):
    """Over the second half. Each sample's filter ends just before a change of habitat."""
    with skerry.Simulation(config(seed, landscapes)) as sim:
        sim.step(TICKS, progress=False)
        table = skerry.modes(sim, every=PERIOD, persistence=persistence, progress=False)
    return table.loc[TICKS // 2 :, ["change", "novelty", "ecology"]].mean()


def study(seeds):
    rows = {name: [late_means(seed, count) for seed in seeds] for name, count in WORLDS.items()}
    rows["fixed, unfiltered"] = [late_means(seed, 1, persistence=1) for seed in seeds]
    return {name: np.array(means) for name, means in rows.items()}


def check(found):
    means = {name: rows.mean(axis=0)[:2] for name, rows in found.items()}
    assert (means["fixed"] <= 0.2).all()
    assert (means["ever new"] >= 0.8).all()
    change, novelty = means["two in turn"]
    assert change >= 0.8
    assert novelty <= 0.2
    # Without the filter, doomed mutants would pass for evolution.
    assert means["fixed, unfiltered"][0] > 1


def test_only_a_landscape_that_moves_keeps_evolution_going():
    check(study([1]))


@pytest.mark.long
def test_so_it_is_over_many_seeds():
    found = study(range(101, 111))
    for name, rows in found.items():
        reach = 2.262 * rows.std(axis=0, ddof=1) / np.sqrt(len(rows))
        cells = (f"{m:.2f} ± {r:.2f}" for m, r in zip(rows.mean(axis=0), reach, strict=True))
        print(f"{name}: change, novelty, ecology = {', '.join(cells)}")
    check(found)
