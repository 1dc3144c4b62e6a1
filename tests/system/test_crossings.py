"""Land bridges, and death at sea by distance. Counts are held to four standard errors."""

import json

import numpy as np
import pytest
from harness import assert_ledgers_balance, simulate, skerry

SIZE, TICKS = 2000, 100


def drifters(tmp_path, routes, migration, table=None, **more):
    config = {
        "ticks": TICKS,
        "islands": {"table": table or [{"name": name} for name in ("home", "near", "far")]},
        "world": {"width": 1, "height": 1, "plants": {}},
        "species": {"snail": {"kind": "wright_fisher", "wright_fisher": {"size": SIZE}}},
        "migration": migration,
        "output": {"every": 1},
    }
    if routes:
        (tmp_path / "routes.csv").write_text(routes)
        config["migration"] = migration | {"file": str(tmp_path / "routes.csv")}
    return config | more


def assert_about(counts, chance):
    """Each count is of SIZE creatures, who each had this chance."""
    trials = SIZE * len(counts)
    assert abs(counts.sum() - trials * chance) <= 4 * np.sqrt(trials * chance * (1 - chance))


PLANE = [
    {"name": n, "x": x, "y": y} for n, x, y in [("home", 0, 0), ("near", 6, 8), ("far", 0, 80)]
]
EQUATOR = [
    {"name": name, "lon": 179.95 + np.degrees(km / 6371), "lat": 0}
    for name, km in [("home", 0), ("near", 10), ("far", 80)]
]
EVEN = {"values": "distances", "distance_scale": 1e12}


@pytest.mark.parametrize(
    ("routes", "migration", "table"),
    [
        ("from,to,weight,Distance (km)\nhome,near,1,10\nhome,far,1,80\n", {}, None),
        ("from,to,rate,distance\nhome,near,0.1,10\nhome,far,0.1,80\n", {"values": "rates"}, None),
        ("from,to,distance\nhome,far,80\nhome,near,10\n", EVEN, None),
        ("0,10,80\n10,0,NA\n80,NA,0\n", EVEN, None),
        (None, {"topology": "star"}, PLANE),
        ("from,to\nhome,near\nhome,far\n", {}, EQUATOR),
    ],
    ids=["weights", "rates", "distances", "matrix", "plane", "sphere"],
)
def test_distance_lowers_arrivals_and_does_not_share_them_out(routes, migration, table, tmp_path):
    migration = migration | {"probability": 0.2, "mortality": 0.25, "hazard": 0.02}
    stats = simulate(drifters(tmp_path, routes, migration, table), tmp_path / "run").stats
    assert_ledgers_balance(stats)
    for island, distance in ((1, 10), (2, 80)):
        assert_about(stats["immigrants"][1:, island, 0], 0.1 * 0.75 * np.exp(-0.02 * distance))


def test_a_route_is_a_safe_bridge_only_while_the_sea_is_below_its_saddle(tmp_path):
    routes = "from,to,distance,saddle (m)\nhome,near,10,-20\nhome,far,500,-50\n"
    migration = {"values": "distances", "max_distance": 100, "probability": 0.1}
    migration |= {"mortality": 0.5, "bridge_rate": 0.2}
    levels = {26: -20, 51: -21, 76: -51}
    events = [{"at": tick, "set": {"world.sea_level": x}} for tick, x in levels.items()]
    config = drifters(tmp_path, routes, migration, events=events)
    stats = simulate(config, tmp_path / "run").stats
    assert_ledgers_balance(stats)
    near, far = stats["immigrants"][:, 1:, 0].T
    assert_about(near[1:51], 0.05)
    assert_about(near[51:76], 0.2 + 0.8 * 0.1)
    assert_about(near[76:], 0.2 + 0.6 * 0.1)
    assert not far[:76].any()
    assert_about(far[76:], 0.2)
    assert not stats["lost_at_sea"][51:].any()
    assert stats["sea_level"][-1].tolist() == [-51] * 3


def test_one_species_can_walk_a_closed_route_while_another_cannot(tmp_path):
    events = [{"at": 0, "species": "walker", "set": {"migration.bridge_rate": 0.1}}]
    config = drifters(tmp_path, "from,to,weight,saddle\nhome,near,0,5\n", {}, events=events)
    config["species"]["walker"] = config["species"]["snail"]
    snails, walkers = simulate(config, tmp_path / "run").stats["immigrants"][1:, 1].T
    assert not snails.any()
    assert_about(walkers, 0.1)


@pytest.mark.parametrize(
    ("row", "key", "message"),
    [
        ("-3,1", "hazard", "routes.csv:2: expected a distance of 0 or more"),
        (",1", "hazard", "routes.csv:2: column 4 needs a distance"),
        ("3,deep", "bridge_rate", "routes.csv:2: "),
        ("3,1e9", "bridge_rate", "routes.csv:2: expected a saddle within 100000 metres"),
    ],
)
def test_a_bad_distance_or_saddle_is_refused_only_if_it_is_needed(row, key, message, tmp_path):
    routes = f"from,to,weight,distance,saddle\nhome,near,1,{row}\nhome,far,1,2,NA\n"
    path = tmp_path / "config.json"
    path.write_text(json.dumps(drifters(tmp_path, routes, {})))
    assert message in skerry("check", path).stderr
    assert message in skerry("check", path, "--set", f"migration.{key}=0.1", status=2).stderr


@pytest.mark.parametrize("heading", ["Saddle depth (m)", "saddle_ft"])
def test_a_saddle_that_is_not_an_elevation_in_metres_is_refused(heading, tmp_path):
    routes = f"from,to,{heading}\nhome,near,55\nhome,far,NA\n"
    path = tmp_path / "config.json"
    path.write_text(json.dumps(drifters(tmp_path, routes, {"bridge_rate": 0.1})))
    told = skerry("check", path, status=2).stderr
    assert "routes.csv:1: a saddle is an elevation in metres, negative under the sea" in told
