"""Two identical species win equally often, so nobody is favoured by its name or its order.

Each island, cut off from the rest, is one contest, and the species with more creatures at the end
wins it. If the world is fair, the first species' wins among n decided contests are binomial with a
standard error of sqrt(n) / 2. The limit is four of those, which a fair world passes all but once in
16,000 seeds.
"""

import numpy as np
import pytest
import sampling
from harness import simulate

LIMIT = 4

# Programs race for room and for the first strike; the others race for room and for food.
CONTESTANTS = {
    "program": {"kind": "program", "founders": {"count": 20, "genome": "TO0 ENE REP LFO ATK"}},
    "blocks": {"kind": "blocks", "founders": {"count": 10}, "blocks": {"width": 6, "height": 5}},
    "process": {"kind": "process", "founders": {"count": 15}},
}


def populations(first, second, folder, islands, names=("aardvark", "zebra"), tile=0):
    config = {
        "ticks": 400,
        "islands": {"count": islands},
        "world": {"width": 32, "height": 5, "tile": tile} if tile else {"width": 10, "height": 10},
        "species": dict(zip(names, (first, second), strict=True)),
        "migration": {"probability": 0},
        "output": {"every": 400, "omit": ["*_hist", "allele_count"]},
    }
    return simulate(config, folder).stats["population"][-1]


def lead_of_the_first(counts):
    """In standard errors."""
    wins, losses = (counts[:, 0] > counts[:, 1]).sum(), (counts[:, 0] < counts[:, 1]).sum()
    print(f"the first won {wins} and lost {losses}")
    assert wins + losses > 0.8 * len(counts)
    return (wins - losses) / np.sqrt(wins + losses)


@pytest.mark.parametrize("tile", [0, 2])
@pytest.mark.parametrize("kind", sampling.sample(CONTESTANTS, everyday=["program"]))
def test_identical_species_win_equally_often(kind, tile, tmp_path):
    twin = CONTESTANTS[kind]
    counts = populations(twin, twin, tmp_path / "run", 1000, tile=tile)
    assert abs(lead_of_the_first(counts)) < LIMIT


@pytest.mark.parametrize("kind", CONTESTANTS)
def test_the_limit_catches_a_handicap(kind, tmp_path):
    twin = CONTESTANTS[kind]
    upkeep = {"program": 0.1, "blocks": 1.2, "process": 2.4}[kind]
    burdened = {**twin, "energy": {"upkeep": upkeep}}
    assert lead_of_the_first(populations(twin, burdened, tmp_path / "run", 400)) > LIMIT


@pytest.mark.parametrize("kind", CONTESTANTS)
def test_other_names_in_another_order_change_nothing(kind, tmp_path):
    twin = CONTESTANTS[kind]
    np.testing.assert_array_equal(
        populations(twin, twin, tmp_path / "one", 20),
        populations(twin, twin, tmp_path / "other", 20, names=("y", "x")),
    )
