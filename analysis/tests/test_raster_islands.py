"""The islands, saddles and distances that are cut from a relief agree with direct counts on it."""

import harness
import numpy as np
import pytest
import rasterio
from PIL import Image
from rasters import RELIEF, STEP, cut, grid, write
from scipy import ndimage
from scipy.sparse import coo_matrix, csgraph
from scipy.spatial.distance import cdist

import skerry

AROUND = np.ones((3, 3))


def rough(seed, step):
    """Many islands and shoals. A coarse `step` between heights makes flats and ties."""
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(90, 110)), 1.3)
    heights = 60 * noise / noise.std() - 85
    return (step * np.round(heights / step) if step else heights).astype("f4")


RELIEFS = {"real": RELIEF, "terraced": rough(1, 15), "smooth": rough(2, 0)}


@pytest.fixture(scope="module", params=RELIEFS)
def case(request, tmp_path_factory):
    heights = RELIEFS[request.param]
    raster = tmp_path_factory.mktemp("relief") / "relief.tif"
    made = cut(write(raster, heights, grid(0, 1000 * len(heights), 1000), None))
    return heights, made, owners_of(made, heights)


def owners_of(made, heights):
    """Lays the grids back on the raster, by their headers."""
    owners = np.full(heights.shape, -1)
    for number, (name, part) in enumerate(made.grids.items()):
        with rasterio.open(made.folder / made.islands["elevation"][name]) as file:
            corner = [len(heights) - round(file.bounds.top / 1000), round(file.bounds.left / 1000)]
        cells = tuple((np.argwhere(~np.isnan(part)) + corner).T)
        assert (owners[cells] == -1).all()
        assert (heights[cells] == part[~np.isnan(part)]).all()
        owners[cells] = number
    return owners


def test_every_cell_above_the_lowest_sea_is_in_one_island(case):
    heights, _, owners = case
    assert ((owners >= 0) == (heights > -130)).all()


def test_each_landmass_is_an_island_and_the_largest_come_first(case):
    heights, made, _ = case
    sizes = np.bincount(ndimage.label(heights > 0, AROUND)[0].ravel())[1:]
    assert made.land()[: len(sizes)] == sorted(sizes, reverse=True)
    assert made.islands.index.str.startswith("island").sum() == len(sizes)


def test_bridges_join_just_the_islands_that_dry_land_joins(case):
    heights, made, owners = case
    count, names = len(made.islands), made.islands.index
    summits = tuple(np.array(ndimage.maximum_position(heights, owners, range(count))).T)
    saddles = made.routes["saddle"].dropna().astype("f4")
    assert len(saddles) > 10
    for level in np.unique([*saddles, *(saddles - np.float32(0.01))]):
        masses = ndimage.label(heights > level, AROUND)[0][summits]
        dry = saddles[saddles > level].index
        ends = [names.get_indexer(dry.get_level_values(end)) for end in (0, 1)]
        joined = csgraph.connected_components(coo_matrix((np.ones(len(dry)), ends), (count,) * 2))[
            1
        ]
        same = ((masses == masses[:, None]) & (masses > 0)) | np.eye(count, dtype=bool)
        assert (same == (joined == joined[:, None])).all(), level


def test_a_route_is_as_long_as_the_gap_between_its_coasts(case):
    heights, made, owners = case
    cells = {
        name: np.argwhere((owners == number) & ((heights > 0) | name.startswith("bank")))
        for number, name in enumerate(made.islands.index)
    }
    routes = made.routes["distance"]
    for (first, second), distance in routes.sample(100, random_state=1).items():
        assert distance == pytest.approx(cdist(cells[first], cells[second]).min(), rel=1e-3)
        assert distance == routes[second, first]


def test_the_config_runs_with_no_warning_and_its_land_is_the_raster_s_at_every_level(case):
    heights, made, _ = case
    assert harness.skerry("check", made.folder / "config.json").stderr.count("warning") == 0
    levels = [*range(-130, 60, 10), -0.5, 700, 3000, 0]
    config = made.folder / "config.json"
    with skerry.Simulation(config, settings={"output.every": 1}) as sim:
        for level in levels:
            sim.apply({"set": {"world.sea_level": level}})
            sim.step(1)
        counts = sim.stats["land"].sum("island").values[1:]
    assert counts.tolist() == [(heights > level).sum() for level in levels]


def test_the_picture_shows_the_land_and_the_sea(case):
    pixels = np.array(Image.open(case[1].folder / "map.png").convert("RGB")).astype(int)
    assert (pixels == [0xE9, 0xF2, 0xF8]).all(axis=2).mean() > 0.02
    assert (pixels[..., 1] > pixels[..., 0] + 40).mean() > 0.005


def strait():
    """A coast in the west, and two islands on a flat shelf with a speck beside them."""
    heights = np.full((9, 30), -500, "f4")
    heights[:, :3], heights[:, 3] = 100, -5
    heights[3:6, 10:24] = -40
    heights[3:6, 10:13], heights[3:6, 21:23], heights[4, 27] = 30, 20, 5
    return heights


def test_a_flat_shelf_is_shared_evenly(tmp_path):
    made = cut(write(tmp_path / "a.tif", strait()))
    assert made.land(-50) == [36, 21, 21, 1]
    assert made.routes["saddle"].dropna().to_dict() == {
        ("island_1", "island_2"): -40,
        ("island_2", "island_1"): -40,
    }


def test_land_that_runs_off_the_edge_can_be_the_mainland(tmp_path):
    raster = write(tmp_path / "a.tif", strait(), grid(0, 9000, 1000), None)
    made = cut(raster, "--mainland", "--smallest", 2, "--name", 'Île, "la"', 22, 4)
    assert made.islands["mainland_distance"].to_dict() == {"island_0": 8, 'Île, "la"': 19}
    with skerry.Simulation(made.folder / "config.json") as sim:
        sim.step(100)
        assert sim.stats["island"].values.tolist() == ["island_0", 'Île, "la"']
        assert sim.stats["richness"].max() > 0
        page = skerry.report.write(sim, tmp_path / "report.html").read_text()
    assert "The number of taxa on each island" in page
    assert "Richness against area" not in page


def test_the_edge_of_a_resampled_box_is_still_the_edge(tmp_path):
    raster = write(tmp_path / "a.tif", strait(), grid(0, 70, 8 * STEP))
    assert len(cut(raster, "--mainland", "--cell", 3, "--smallest", 30, "--lowest", 0).islands) == 2


def test_a_sea_above_0_makes_islands_of_mountains(tmp_path):
    made = cut(write(tmp_path / "a.tif", strait()), "--lowest", 25)
    assert made.land(25) == [27, 9]
    assert made.config["world"]["sea_level"] == 25


def test_a_lone_island_runs(tmp_path):
    made = cut(write(tmp_path / "a.tif", strait()[:, 8:16]))
    with skerry.Simulation(made.folder / "config.json") as sim:
        assert sim.stats["land"][-1].values.tolist() == [9]


@pytest.mark.parametrize("names", [("#1", "// 2"), ("a;b;c;d;e", "NA"), ("to", "1e3")])
def test_awkward_names_reach_the_run(names, tmp_path):
    heights = np.full((3, 6), -50, "f4")
    heights[1, [1, 2, 4]] = 10
    raster = write(tmp_path / "a.tif", heights, grid(0, 3000, 1000), None)
    made = cut(raster, "--name", names[0], 1.5, 1.5, "--name", names[1], 4.5, 1.5)
    with skerry.Simulation(made.folder / "config.json") as sim:
        assert tuple(sim.stats["island"].values) == names
