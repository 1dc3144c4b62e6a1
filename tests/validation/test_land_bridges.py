"""Fst falls while two islands are joined, and rises after they part."""

import numpy as np
import pytest
from harness import simulate

PAIRS = 12


def pairs_of_islands(tmp_path, name, config, low, high):
    """Pairs that only a saddle at -30 m joins. Unless `low` is None, the sea is below it from then
    until `high`. Gives each pair's Hudson Fst at each row."""
    rows = (f"{i},{i ^ 1},0,-30" for i in range(2 * PAIRS))
    (tmp_path / "routes.csv").write_text("\n".join(["from,to,weight,saddle", *rows]))
    changes = {"islands.count": 2 * PAIRS, "migration.file": str(tmp_path / "routes.csv")}
    if low is not None:
        levels = {low + 1: -40, high + 1: 0}
        changes["events"] = [{"at": t, "set": {"world.sea_level": x}} for t, x in levels.items()]
    stats = simulate(config, tmp_path / name, changes=changes).stats
    copies = 2 * stats["population"][:, :, :1]
    share = stats["allele_count"][:, :, 0] / copies
    within = (2 * share * (1 - share) * copies / (copies - 1)).mean(axis=2)
    a, b = share[:, ::2], share[:, 1::2]
    between = (a * (1 - b) + b * (1 - a)).mean(axis=2)
    fst = 1 - (within[:, ::2] + within[:, 1::2]) / 2 / between
    return dict(zip(stats["tick"].tolist(), fst, strict=True))


def is_above(a, b):
    """By four standard errors, over independent pairs."""
    gaps = a - b
    return gaps.mean() > 4 * gaps.std(ddof=1) / np.sqrt(PAIRS)


DRIFTERS = {
    "ticks": 150,
    "world": {"width": 4, "height": 4, "terrain": {"peak": 100}, "plants": {}},
    "species": {
        "snail": {
            "kind": "wright_fisher",
            "wright_fisher": {"size": 60},
            "markers": {"count": 128},
        }
    },
    "migration": {"bridge_rate": 0.1},
    "output": {"every": 10},
}
GRAZERS = {
    "ticks": 9000,
    "world": {"width": 32, "height": 32, "edges": "sea", "terrain": {"peak": 100, "water": 0.3}},
    "species": {
        "grazer": {"kind": "blocks", "reproduction": "sexual", "markers": {"count": 128}},
    },
    "migration": {"bridge_rate": 0.1, "interval": 50},
    "output": {"every": 500},
}


@pytest.mark.parametrize(
    "config",
    [
        pytest.param(DRIFTERS, id="drifters"),
        pytest.param(GRAZERS, id="grazers", marks=pytest.mark.long),
    ],
)
def test_fst_falls_while_islands_are_joined_and_rises_after_they_part(config, tmp_path):
    joined, parted, end = (config["ticks"] * third // 3 for third in (1, 2, 3))
    moving = pairs_of_islands(tmp_path, "moving", config, joined, parted)
    steady = pairs_of_islands(tmp_path, "steady", config, None, None)
    for tick in (joined, parted, end):
        print(f"tick {tick}: Fst {moving[tick].mean():.3f}, control {steady[tick].mean():.3f}")
    np.testing.assert_array_equal(moving[joined], steady[joined])
    assert is_above(moving[joined], moving[parted])
    assert is_above(moving[end], moving[parted])
    assert is_above(steady[parted], moving[parted])
    assert is_above(steady[parted], steady[joined])
