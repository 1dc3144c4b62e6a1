"""Maps, animations and the report show the coast and the bridges of their tick."""

import base64
import io
import json
import re

import numpy as np
import pytest
from PIL import Image
from rasters import STEP, cut, grid, write
from test_any_results import pixels

import skerry
from skerry import plot
from skerry.plot._layout import Layout
from skerry.report import findings

# Two hills on a shelf at -40 m, and a third across deep water.
heights = np.full((16, 44), -500, "f4")
heights[2:14, 2:28] = -40
heights[4:12, 4:12] = 10 * np.add.outer(*[[1, 2, 3, 4, 4, 3, 2, 1]] * 2)
heights[5:11, 20:26], heights[9:14, 36:41] = 30, 10
LEVELS = {0: 0, 20: -60, 40: 15}


def moving(config):
    events = [{"at": tick - 5, "set": {"world.sea_level": LEVELS[tick]}} for tick in (20, 40)]
    return config | {"ticks": 40, "events": events, "output": {"every": 10, "snapshots": 20}}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    raster = write(tmp_path_factory.mktemp("coast") / "a.tif", heights, grid(179.5, 60.25))
    made = cut(raster, "--name", "<b>$x$", 179.7, 60)
    (made.folder / "config.json").write_text(json.dumps(moving(made.config)))
    return skerry.simulate(made.folder / "config.json", out=made.folder / "run")


def trimmed(land):
    rows, columns = np.nonzero(land)
    return land[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1].tolist()


def land_in(picture):
    palette = plot.scene.Painter("age", [], [], (0, 1)).palette
    waters = palette[[skerry.geography.WATER, *range(-plot.scene._DEPTHS, 0)]]
    return ~(np.asarray(picture)[:, :, None] == waters).all(axis=3).any(axis=2)


@pytest.mark.parametrize("tick", LEVELS)
def test_the_chart_has_the_raster_s_coast_and_the_bridges_of_its_tick(run, tick):
    ax = plot.archipelago(run, tick=tick, flows=False)
    assert trimmed(ax.images[0].get_array()[..., 3] == 1) == trimmed(heights > LEVELS[tick])
    assert (ax.get_legend() is not None) == (tick == 20)
    assert f"sea at {LEVELS[tick]} m".replace("-", "−") in ax.get_title()


def test_cells_in_degrees_are_drawn_at_their_true_size_across_the_antimeridian(run):
    assert Layout.of(run).cell == pytest.approx(111.2 * STEP * np.array([0.5, 1]), rel=0.01)


def test_a_projected_grid_is_drawn_in_km(tmp_path):
    made = cut(write(tmp_path / "a.tif", heights, grid(5e5, 54e5, 250), "EPSG:32610"))
    with skerry.Simulation(made.folder / "config.json") as sim:
        assert Layout.of(sim._saved()).cell == pytest.approx([0.25, 0.25], rel=0.01)
        assert trimmed(land_in(plot.island(sim, None, colour="energy").images[0].get_array())) == (
            trimmed(heights > 0)
        )


def test_grids_that_all_start_at_0_are_not_drawn_on_top_of_each_other(meadow, make, tmp_path):
    table = []
    for side in (4, 7):
        file = write(tmp_path / f"{side}.asc", np.ones((side, side), "f4"), grid(0, side, 1), None)
        table.append({"name": f"of {side}", "elevation": str(file)})
    run = make(meadow | {"ticks": 0, "islands": {"table": table}})
    assert (plot.archipelago(run).images[0].get_array()[..., 3] == 1).sum() == 16 + 49


def test_an_animation_of_all_the_islands_follows_the_coast(run, tmp_path):
    film = plot.animation(run, None, "energy")
    for tick, level in LEVELS.items():
        image, title = film._func(tick)
        assert trimmed(land_in(image.get_array())) == trimmed(heights > level)
        assert title.get_text().startswith(f"tick {tick}, sea at")
    film.save(tmp_path / "a.gif", dpi=20)


def test_a_hill_is_lit_from_the_north_west(run):
    cells, creatures = run.cells(0, 0), run.snapshot(0)
    painter = plot.scene.Painter.of("energy", [creatures])
    bare = painter.palette[painter.paint(cells.assign(plant=cells["plant"] * 0 - 1), creatures[:0])]
    assert bare[3, 3].sum() > bare[8, 8].sum() + 50


def test_the_bridges_and_the_sea_are_plotted_as_they_were(run):
    assert plot.sea_level(run).lines[0].get_ydata().tolist() == [0, 0, -60, -60, 15]
    ax = plot.bridges(run)
    assert [label.get_text() for label in ax.get_yticklabels()] == [r"<b>\$x\$ – island_1 (-40 m)"]
    assert ax.collections[0].get_paths()[0].get_extents().intervalx.tolist() == [15, 35]


def test_a_simulation_s_sea_is_drawn_as_its_run_s(run):
    with skerry.Simulation(run.folder / "config.json") as sim:
        sim.step(40)
        for draw in (plot.sea_level, plot.bridges, plot.archipelago):
            np.testing.assert_array_equal(pixels(draw, sim), pixels(draw, run))


def test_the_report_tells_of_the_sea_and_its_slider_follows_the_coast(run, tmp_path):
    page = skerry.report.write(run, tmp_path / "report.html").read_text()
    least, most = ((heights > level).sum() for level in (15, -60))
    assert f"between -60 and 15 m, and there were from {least} to {most} cells of land" in page
    assert "1 island went under: island_2" in page
    assert "Land bridges joined 1 pair" in page
    assert "The coasts at the lowest sea" in page
    assert "<b>" not in page
    frames = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])["frames"]
    for frame, level in zip(frames, LEVELS.values(), strict=True):
        image = Image.open(io.BytesIO(base64.b64decode(frame["pictures"][0].partition(",")[2])))
        assert trimmed(land_in(np.array(image.convert("RGB")))) == trimmed(heights > level)


@pytest.mark.parametrize("snapshots", [0, 20])
def test_generated_relief_is_drawn_if_a_snapshot_has_it(snapshots, meadow, make, tmp_path):
    meadow["world"] |= {"edges": "sea", "terrain": {"water": 0.4, "peak": 100}}
    meadow |= {"ticks": 20, "events": [{"at": 5, "islands": [1], "set": {"world.uplift": -20}}]}
    run = make(meadow | {"output": {"every": 10, "snapshots": snapshots}})
    for tick in (0, 20):
        drawn = [
            image.get_array()[..., 3] == 1 for image in plot.archipelago(run, tick=tick).images
        ]
        assert np.sum(drawn) == run.stats["land"].sel(tick=tick).sum() * bool(snapshots)
    assert "Islands rose or sank" in skerry.report.write(run, tmp_path / "a.html").read_text()


def test_the_report_accounts_for_those_who_sail_to_a_drowned_island(meadow, make):
    meadow["world"] |= {"terrain": {"peak": 100}}
    meadow["events"] = [{"at": 0, "islands": [1], "set": {"world.uplift": -200}}]
    run = make(meadow | {"ticks": 20, "migration": {"interval": 10, "probability": 0.5}})
    stats = run.stats.isel(species=0)
    assert (refused := int(stats["turned_away"].sum())) > 0
    assert f", {refused} found no free land and died" in next(findings._voyages(stats))
