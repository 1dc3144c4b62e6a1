"""Both ledgers balance on every row, at the extremes too. Each test also shows that its extreme
was reached."""

import numpy as np
import pytest
from harness import assert_ledgers_balance, simulate

CONFIG = {
    "ticks": 60,
    "islands": {"count": 4},
    "world": {"width": 8, "height": 8},
    "species": {"grazer": {"kind": "blocks", "founders": {"count": 20}}},
    "migration": {"interval": 5, "probability": 0.3, "travel_time": 7, "mortality": 0.1},
    "output": {"every": 1},
}
FEAST = {
    "world.plants": {"berry": {"energy": 400, "rate": 0.5}},
    "species.grazer.founders.count": 64,
}


@pytest.fixture(params=[None, 3], ids=["alone", "3_ranks"])
def balanced(request, tmp_path):
    """Runs CONFIG with some changes, checks the ledgers, and gives the one species' counts."""

    def run(changes):
        stats = simulate(CONFIG, tmp_path / "run", changes=changes, ranks=request.param).stats
        assert_ledgers_balance(stats)
        assert stats["tick"][-1] == CONFIG["ticks"]
        np.testing.assert_array_equal(stats["flow"].sum(axis=1), stats["immigrants"].sum((1, 2)))
        return {name: values[..., 0] for name, values in stats.items() if np.ndim(values) == 3}

    return run


@pytest.mark.sanitize
def test_full_islands_turn_arrivals_away(balanced):
    stats = balanced(FEAST)
    assert stats["population"].max() == 64
    assert stats["turned_away"].sum() > 0
    assert (stats["population"][stats["turned_away"] > 0] == 64).all()


def test_extinct_islands_keep_their_rows(balanced):
    stats = balanced({"world.plants": {"berry": {"rate": 0}}, "species.grazer.energy.initial": 30})
    assert stats["immigrants"].sum() > 0
    assert not stats["population"][-1].any()
    assert not stats["at_sea"][-1].any()
    assert np.isnan(stats["age_mean"][-1]).all()
    last_alive = [np.flatnonzero(island)[-1] for island in stats["population"].T]
    np.testing.assert_array_equal(stats["last_alive"][-1], last_alive)


def test_empty_islands_are_settled(balanced):
    stats = balanced({"species.grazer.founders.islands": [0]})
    assert stats["population"][0].tolist() == [20, 0, 0, 0]
    assert stats["last_alive"][0].tolist() == [0, -1, -1, -1]
    assert stats["immigrants"][:, 1:].sum() > 0


def test_nobody_leaves_the_only_island(balanced):
    stats = balanced({"islands.count": 1, "migration.probability": 1})
    assert stats["population"][-1] > 0
    assert not stats["emigrants"].any()


def test_two_islands_get_each_other_s_survivors(balanced):
    stats = balanced({"islands.count": 2})
    sailed = (stats["emigrants"] - stats["lost_at_sea"])[:-7]
    assert sailed.sum(axis=0).all()
    np.testing.assert_array_equal((stats["immigrants"] + stats["turned_away"])[7:, ::-1], sailed)


@pytest.mark.sanitize
@pytest.mark.parametrize("voyage", [0, 3, 12])
def test_everyone_leaves_at_once(balanced, voyage):
    stats = balanced({**FEAST, "migration.probability": 1, "migration.travel_time": voyage})
    assert (stats["emigrants"][5] > 0).all()
    stayed = stats["population"] - stats["immigrants"]
    assert not stayed[5::5].any()


def test_everyone_drowns(balanced):
    stats = balanced({"migration.probability": 1, "migration.mortality": 1})
    assert (stats["lost_at_sea"][5] > 0).all()
    np.testing.assert_array_equal(stats["lost_at_sea"], stats["emigrants"])
    assert not stats["population"][5:].any()
    assert not stats["at_sea"].any()
