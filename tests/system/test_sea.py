"""Elevations and a moving sea, through the real program."""

import json

import numpy as np
import pytest
from harness import ROOT, assert_ledgers_balance, assert_same_run, simulate, skerry, stated

import skerry as package
from skerry.geography import read_grid

SCENARIO = ROOT / "tests" / "scenarios" / "sea.json"
GRAZERS = {"grazer": {"kind": "blocks"}}
HEADER = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -1\n"
GRID = HEADER + "5 -1 1250\n-2.5 0.1 7\n"
HEIGHTS = np.array([[5, np.nan, 1250], [-2.5, 0.1, 7]], np.float32)


def write_grid(path, heights):
    rows, columns = heights.shape
    header = f"ncols {columns}\nnrows {rows}\nNODATA_value -9999"
    np.savetxt(path, np.nan_to_num(heights, nan=-9999), "%.1f", header=header, comments="")
    return str(path)


def rough_ground(seed=1):
    heights = np.random.default_rng(seed).integers(-300, 300, (23, 37)) / 10
    heights[::5, ::7] = np.nan
    return heights


def check(tmp_path, config, status=0):
    path = tmp_path / "config.json"
    path.write_text(json.dumps({"species": GRAZERS} | config))
    return skerry("check", path, status=status).stderr


@pytest.fixture(scope="module")
def flood(tmp_path_factory):
    changes = {"output.every": 1, "output.snapshots": 50, "checkpoint.archive": 50}
    return simulate(SCENARIO, tmp_path_factory.mktemp("sea") / "run", changes=changes)


@pytest.mark.sanitize
@pytest.mark.parametrize("edges", ["wrap", "sea"])
def test_land_equals_a_direct_count_at_every_level(edges, tmp_path):
    heights = rough_ground()
    levels = np.random.default_rng(2).permutation(np.arange(-305, 306)) / 10
    config = {
        "ticks": len(levels) - 1,
        "islands": {"count": 1},
        "world": {"elevation": write_grid(tmp_path / "a.asc", heights), "edges": edges},
        "species": GRAZERS,
        "events": [{"at": t, "set": {"world.sea_level": x}} for t, x in enumerate(levels)]
        + [{"at": 1, "every": 1, "introduce": {"species": "grazer", "count": 9}}],
        "output": {"every": 1},
    }
    stats = simulate(config, tmp_path / "run").stats
    assert stats["land"][:, 0].tolist() == [(heights > level).sum() for level in levels]
    assert stats["sea_level"][:, 0].tolist() == levels.tolist()
    assert (stats["population"][:, 0, 0] <= stats["land"][:, 0]).all()
    assert_ledgers_balance(stats)


def test_an_island_drowns_whole_turns_travellers_away_and_is_settled_again(flood):
    volcano = {name: values[:, 1] for name, values in flood.stats.items() if values.ndim > 1}
    gone = volcano["land"] == 0
    assert gone.sum() > 50
    assert volcano["deaths_drowning"].sum(axis=0).all()
    assert volcano["turned_away"][gone].sum(axis=0).all()
    for name in ("population", "plants", "immigrants", "introduced"):
        assert not volcano[name][gone].any(), name
    assert volcano["population"][-1].all()
    assert volcano["plants"][200:].sum(axis=0).all()
    assert not flood.stats["deaths_drowning"][:, 3].any()
    assert_ledgers_balance(flood.stats)


def test_snapshots_and_a_live_simulation_have_the_coast_of_their_tick(flood):
    run = package.open(flood.folder)
    _, grid = read_grid(run.folder / run.islands["elevation"]["volcano"])
    for tick in run.snapshots:
        cells = run.cells("volcano", tick)
        sea, uplift = (flood.stats[name][tick, 1] for name in ("sea_level", "uplift"))
        assert (cells.attrs["sea_level"], cells.attrs["uplift"]) == (sea, uplift)
        np.testing.assert_array_equal(cells["terrain"] == 0, grid > np.float32(sea - uplift))
        np.testing.assert_allclose(cells["elevation"], grid + uplift, atol=1e-4)
        standing = run.snapshot(tick).query("island == 'volcano' and x >= 0")
        assert not cells["terrain"].values[standing["y"], standing["x"]].any()
    assert run.cells("flat")["elevation"].isnull().all()
    assert package.Simulation.load(flood.folder, tick=100).cells(1).identical(run.cells(1, 100))


def test_an_edit_moves_the_sea_of_a_live_simulation_and_survives_a_save(tmp_path):
    heights = rough_ground()
    world = {"elevation": write_grid(tmp_path / "a.asc", heights)}
    sim = package.Simulation({"islands": {"count": 1}, "world": world, "species": GRAZERS})
    sim.step(5)
    sim.apply({"set": {"world.sea_level": 20}})
    twin = sim.copy()
    sim.step(1)
    assert (sim.cells(0)["terrain"] == 0).sum() == (heights > 20).sum()
    sim.save(tmp_path / "run")
    loaded = package.Simulation.load(tmp_path / "run")
    for one in (sim, twin, loaded):
        one.step(30 - one.tick)
    assert sim.digest == twin.digest == loaded.digest


def test_generated_relief_has_its_peak_and_the_coast_of_the_same_flat_terrain():
    def cells(**more):
        world = {"width": 40, "height": 30, "terrain": {"water": 0.3, "rock": 0.1} | more}
        config = {"islands": {"count": 1}, "world": world, "species": GRAZERS}
        return package.Simulation(config).cells(0)

    flat, high = cells(), cells(peak=800)
    assert "elevation" not in flat
    assert high["terrain"].equals(flat["terrain"])
    assert high["elevation"].max() == 800
    assert (high["elevation"] <= 0).sum() == 360


def test_founders_meet_the_sea_of_tick_0_and_an_island_may_start_under_it(tmp_path):
    heights = rough_ground()
    config = {
        "ticks": 0,
        "islands": {"count": 2},
        "world": {"elevation": write_grid(tmp_path / "a.asc", heights), "sea_level": 25},
        "species": {"a": {"kind": "blocks", "founders": {"count": 300}}},
        "events": [
            {"at": 0, "islands": [0], "set": {"world.sea_level": -10}},
            {"at": 0, "islands": [1], "set": {"world.uplift": -10}},
        ],
    }
    stats = simulate(config, tmp_path / "run").stats
    assert stats["land"][0].tolist() == [(heights > -10).sum(), 0]
    assert stats["population"][0, :, 0].tolist() == [300, 0]
    assert not stats["deaths"].any()
    assert "island_1 has 0 cells for 300" in check(tmp_path, config)


def test_a_branch_keeps_its_parents_relief_under_its_own_sea(flood, tmp_path):
    changes = {
        "seed": 99,
        "ticks": 110,
        "events": [],
        "world.sea_level": 30,
        "output.snapshots": 10,
        "habitats.hilly.terrain.peak": 0,
        "islands.table": [{"name": name} for name in ("stack", "volcano")]
        + [{"name": "hills", "habitat": "hilly"}, {"name": "flat"}],
    }
    start = flood.folder / "checkpoints" / "tick-0000000100.h5"
    branch = simulate(SCENARIO, tmp_path / "branch", "--from", start, changes=changes)
    assert_ledgers_balance(branch.stats)
    assert branch.stats["deaths_drowning"][0].any()
    parent, child = package.open(flood.folder), package.open(branch.folder)
    assert child.islands["elevation"].equals(parent.islands["elevation"])
    for island in (0, 2):
        before, now = parent.cells(island, 100), child.cells(island, 110)
        assert now["elevation"].equals(before["elevation"])
        assert branch.stats["land"][0, island] == (now["terrain"] == 0).sum()
        assert ((now["terrain"] != 1) == (now["elevation"] > 30)).all()


def test_tiled_islands_follow_a_series_and_drown_alike_on_any_threads_and_ranks(tmp_path):
    (tmp_path / "curve.csv").write_text("tick,level\n0,-20\n30,40\n40,120\n45,120\n60,0\n")
    curve = {"file": str(tmp_path / "curve.csv"), "set": "world.sea_level", "ticks_per_unit": 1}
    terrain = {"peak": 100, "water": 0.3, "rock": 0.02}
    kinds = ("blocks", "process", "program", "planner", "biochem")
    config = {
        "version": 2,
        "ticks": 70,
        "islands": {"count": 2},
        "world": {"width": 150, "height": 140, "terrain": terrain, "climate": {"lapse_rate": 90}},
        "species": {kind: {"kind": kind, "founders": {"count": 60}} for kind in kinds}
        | {"crowd": {"kind": "blocks", "energy": {"temperature_cost": 0.1}}},
        "migration": {"interval": 5, "probability": 0.1, "travel_time": 18},
        "events": [{"at": 0, "series": curve}],
        "output": {"every": 5},
    }
    one = simulate(config, tmp_path / "one", "--threads", 1)
    assert_ledgers_balance(one.stats)
    assert (one.stats["land"][0] > 0.7 * 150 * 140).all()
    assert not one.stats["population"][8].any()
    assert one.stats["turned_away"].any()
    parted = simulate(config, tmp_path / "parted", "--threads", 3, "--ticks", 22)
    assert_same_run(parted.resume("--threads", 2, "--ticks", 70, ranks=2), one)


def test_an_assay_has_the_land_of_its_tick(flood):
    def refusal(tick):
        start = flood.folder / "checkpoints" / f"tick-{tick:010}.h5"
        return skerry("assay", start, "--sample", 1000, status=2).stderr

    for tick in (50, 200):
        assert f"the {flood.stats['land'][tick, 0]} land cells" in refusal(tick)
    assert flood.stats["land"][50, 0] > 1.5 * flood.stats["land"][200, 0]


def test_an_assay_passes_over_a_drowned_host_and_warns_if_all_are(tmp_path):
    config = {
        "ticks": 2,
        "islands": {"count": 3, "habitats": ["low", "high", "high"]},
        "world": {"elevation": write_grid(tmp_path / "a.asc", rough_ground())},
        "habitats": {"low": {}, "high": {}},
        "species": {"grazer": {"kind": "blocks", "founders": {"density": 1}}},
        "events": [
            {"at": 2, "islands": [0, 1], "set": {"world.uplift": -50}},
            {"at": 2, "set": {"world.sea_level": 28}},
        ],
    }
    run = simulate(config, tmp_path / "run")
    out = tmp_path / "assay.csv"
    result = skerry("assay", run.folder, "--repeats", 1, "--duration", 5, "--out", out)
    assert "the habitat low is all under water" in result.stderr
    rows = [line.split(",") for line in out.read_text().splitlines()[1:]]
    assert {(row[3], row[5]) for row in rows if int(row[8]) > 0} == {("island_2", "high")}


SAVED = {
    "crlf and a mark": ("\ufeff" + GRID.replace("\n", "\r\n")).encode(),
    "utf-16": GRID.encode("utf-16"),
    "utf-16 without a mark": GRID.encode("utf-16-be"),
    "capitals and tabs": GRID.upper().replace(" ", "\t").encode(),
    "decimal commas": GRID.replace(".", ",").encode(),
    "typeset": GRID.replace("-", "\u2212").replace(" ", "\u00a0 ").encode(),
    "one line": (HEADER + " 5 -1.0 1.25e3 -2.5 .1 +7").encode(),
    "comments": ("// Eigg\n\n" + HEADER + "# north\n5 NA 1250 \n\n-2.5 0.1 7\n").encode(),
    "no mark given": b"NROWS 2\nNCOLS 3\n5 -9999 1250\n-2.5 0.1 7\n",
    "nan": GRID.replace("-1", "nan").replace("cellsize 1", "dx 1\ndy 2").encode(),
    "lowest float": GRID.replace("value -1", "value -3.4028234663852886e+38")
    .replace("-1", "-3.402823e+38")
    .encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_grid_is_the_same_however_it_was_saved(form, tmp_path):
    path = tmp_path / "a.asc"
    path.write_bytes(SAVED[form])
    config = {"islands": {"count": 1}, "world": {"elevation": str(path)}, "species": GRAZERS}
    np.testing.assert_array_equal(package.Simulation(config).cells(0)["elevation"], HEIGHTS)
    np.testing.assert_array_equal(read_grid(path)[1], HEIGHTS)


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a.asc: the grid has no heights"),
        ("~..\n...\n", "a.asc:1: expected ncols, as in the header of an ESRI ASCII grid"),
        ("II*\0\x08\0\0\0\x01\0\0\0\0", "`skerry geography` converts other rasters"),
        (GRID.replace("nrows 2", "nrows 8193"), "a.asc:2: nrows: a grid can have 1 to 8192"),
        (GRID.replace("cellsize 1", "ncols 3"), "a.asc:5: ncols is given twice"),
        (GRID.replace(" ", ","), "a.asc:1: separate keys and numbers with spaces"),
        (GRID.replace("cellsize 1", "cellsize 1 km"), 'after cellsize, but found "km"'),
        (GRID.replace(" 7", ""), "a.asc:8: this row has 2 heights, but ncols is 3"),
        (GRID.replace("1250\n", "\n1250 "), "a.asc:7: this row has 2 heights"),
        (GRID.replace("3\nnrows 2", "2\nnrows 3"), "a.asc:7: this row has 3 heights"),
        (GRID + "1 2 3\n", "9 heights on 3 lines, but ncols 3 and nrows 2 make 6"),
        (GRID.replace("1250", "1250m"), 'a.asc:7: column 3: expected a height in metres, not "1'),
        (GRID.replace("1250", "1,250"), "a.asc:7: a height here has a comma, but one on line 8"),
        (HEADER + "5 6 1,250\n1 2 3\n", "a.asc:7: a comma here could mark decimals or thousands"),
        (HEADER + "5,6,7\n1,2,3\n", "separate heights with spaces"),
        (GRID.replace("1250", "-3e38"), "if it marks no data, give it as NODATA_value"),
        (HEADER + "-1 -1 -1\n-1 -1 -1\n", "every cell of the grid is marked as having no data"),
    ],
)
def test_a_grid_that_is_unclear_is_refused_with_its_line(text, message, tmp_path):
    (tmp_path / "a.asc").write_text(text)
    assert message in check(tmp_path, {"world": {"elevation": "a.asc"}}, status=2)


@pytest.mark.parametrize("rows", ["3", "two", "nan", "inf"])
def test_python_refuses_a_grid_that_has_changed_since_the_run(rows, tmp_path):
    (tmp_path / "a.asc").write_text(GRID.replace("nrows 2", f"nrows {rows}"))
    with pytest.raises(package.SkerryError, match="is not the grid that the run read"):
        read_grid(tmp_path / "a.asc")


def test_a_map_and_a_grid_are_not_taken_for_each_other(tmp_path):
    (tmp_path / "a.asc").write_text(GRID)
    both = {"world": {"elevation": "a.asc", "map": "a.asc"}}
    assert "give a map or an elevation, not both" in check(tmp_path, both, status=2)
    mistaken = {"world": {"elevation": "a.asc"}, "habitats": {"h": {"map": "a.asc"}}}
    assert 'give a grid of heights as "elevation"' in check(tmp_path, mistaken, status=2)


def test_a_table_names_grids_but_a_column_of_heights_is_passed_over(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "a.asc").write_text(GRID)
    table = tmp_path / "data" / "islands.csv"
    config = {"ticks": 0, "islands": {"table": str(table)}, "species": GRAZERS}
    table.write_text("name,Elevation\nEigg,a.asc\nRum,\n")
    assert simulate(config, tmp_path / "grids").stats["land"][0].tolist() == [4, 64 * 64]
    table.write_text("name,Elevation\nEigg,393.5\nRum,812 m a.s.l.\n")
    assert 'the column "Elevation" is not used' in check(tmp_path, config)
    heights = simulate(config, tmp_path / "heights")
    assert "sea_level" not in heights.stats
    table.write_text("name\nEigg\nRum\n")
    assert_same_run(heights, simulate(config, tmp_path / "bare"))


@pytest.mark.parametrize(
    ("config", "warning"),
    [
        ({"world": {"sea_level": 3}}, '"sea_level" has no effect'),
        ({"events": [{"at": 1, "set": {"world.uplift": 3}}]}, '"uplift" has no effect'),
        ({"world": {"plants": {"moss": {"lowest": 9}}}}, '"lowest" has no effect'),
        ({"world": {"terrain": {"peak": 9}, "sea_level": 9}}, "no island has land"),
        ({"migration": {"hazard": 0.1}}, "routes have no distances"),
        ({"migration": {"bridge_rate": 0.1}}, "no route has a saddle"),
        ({"world": {"terrain": {"peak": 9}, "sea_level": 3, "climate": {"lapse_rate": 6}}}, None),
    ],
)
def test_a_setting_that_nothing_can_feel_gets_a_warning(config, warning, tmp_path):
    said = check(tmp_path, config)
    assert (warning in said) if warning else "warning" not in said


def test_check_does_not_count_on_filling_a_sea_floor_that_is_never_bared(tmp_path):
    heights = np.full((60, 60), -4000.0)
    heights[:3, :3] = 50

    def full(*changes):
        events = [{"at": 5, "set": {f"world.{key}": value}} for key, value in changes]
        world = {"elevation": write_grid(tmp_path / "deep.asc", heights)}
        told = check(tmp_path, {"world": world, "events": events})
        return stated(told, "{} if the land fills")[0]

    assert full(("sea_level", -120)) == full()
    assert full(("sea_level", -2500), ("uplift", 2000)) > 20 * full()
