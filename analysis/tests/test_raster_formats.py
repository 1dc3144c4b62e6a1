"""One relief gives the same islands however it was saved, and what is no relief is refused."""

import socket
import sys

import harness
import numpy as np
import pandas as pd
import pytest
import rasterio
from PIL import Image
from rasterio.crs import CRS
from rasters import RELIEF, SAMPLE, STEP, Cut, cut, dataset, grid, save, words, write

import skerry
from skerry.__main__ import main
from skerry._raster import picture, relief

# A corner with several islands and shelves. Cutting the whole would only take longer.
PART = RELIEF[30:75, 60:110]
DEEP = PART < -140
LAND = PART > 0


def ascii_by_hand(path):
    """With centres, in capitals, no projection, decimal commas and the line ends of Windows."""
    rows = "\r\n".join(" ".join(f"{height:.0f},0" for height in row) for row in PART)
    south = 50 - STEP * (len(PART) - 0.5)
    header = f"NCOLS 50\r\nNROWS 45\r\nXLLCENTER {-126 + STEP / 2}\r\nYLLCENTER {south}\r\n"
    path.write_bytes(f"{header}CELLSIZE {STEP}\r\n{rows}\r\n".encode())
    return path


def with_other_variables(path):
    values = dataset(PART).expand_dims(time=[0]).rename(z="elevation")
    return save(values.assign(source=values["elevation"] * 0), path)


FORMS = {
    "esri.asc": lambda path: write(path, PART),
    "by hand.txt": ascii_by_hand,
    "east of 180.tif": lambda path: write(path, PART, grid(234)),
    "south up.tif": lambda path: write(
        path, PART[::-1], rasterio.Affine(STEP, 0, -126, 0, STEP, 50 - 45 * STEP)
    ),
    "scaled.tif": lambda path: write(
        path, (2 * PART + 4000).astype("u2"), band={"scales": 0.5, "offsets": -2000}
    ),
    "feet.tif": lambda path: write(path, PART.astype("f8") / 0.3048, band={"units": "ft"}),
    "no data.tif": lambda path: write(path, np.where(DEEP, 9999, PART), nodata=9999),
    "unmarked no data.tif": lambda path: write(path, np.where(DEEP, 32767, PART).astype("i2")),
    "classic, south up.nc": lambda path: save(
        dataset(PART).sortby("lat"), path, format="NETCDF3_CLASSIC"
    ),
    "transposed.nc": lambda path: save(dataset(PART).transpose(), path),
    "packed depths.nc": lambda path: save(
        dataset(np.where(DEEP, np.nan, -PART), positive="down", units="metres"),
        path,
        encoding={"z": {"dtype": "i2", "scale_factor": 0.5, "add_offset": 10, "_FillValue": 32000}},
    ),
    'odd: "name" #1?.nc': with_other_variables,
}


@pytest.fixture(autouse=True)
def _few_pictures(request, monkeypatch):
    """Drawing is most of the work, and differs only between projections."""
    if "projected" not in request.node.name:
        monkeypatch.setattr(picture, "draw", lambda *_: b"")


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return cut(write(tmp_path_factory.mktemp("reference") / "plain.tif", PART))


def digest(made):
    with skerry.Simulation(made.folder / "config.json") as sim:
        sim.apply({"set": {"world.sea_level": -100}})
        sim.step(110)
        assert sim.stats["emigrants"].sum() > 0
        return sim.digest


@pytest.mark.parametrize("name", FORMS)
def test_one_relief_in_each_form_gives_the_same_run(name, reference, tmp_path):
    made = cut(FORMS[name](tmp_path / name))
    pd.testing.assert_frame_equal(made.islands, reference.islands)
    pd.testing.assert_frame_equal(made.routes, reference.routes)
    np.testing.assert_equal(made.grids, reference.grids)
    assert digest(made) == digest(reference)


def test_a_mask_gives_the_run_that_a_relief_without_depths_does(tmp_path):
    Image.fromarray(LAND).save(tmp_path / "mask.png")
    mask = cut(tmp_path / "mask.png", "--box", -126, 50 - 45 * STEP, -126 + 50 * STEP, 50)
    with pytest.warns(skerry.SkerryWarning, match="no depths"):
        skerry._raster.convert(
            write(tmp_path / "flat.tif", LAND.astype("u1")),
            tmp_path / "flat",
            skerry._raster.Options(lowest=-50),
        )
    assert sum(mask.land(-50)) == LAND.sum()
    assert digest(mask) == digest(Cut(tmp_path / "flat"))


def coloured(land, sea):
    return Image.fromarray(np.where(LAND[..., None], land, sea).astype("u1"))


MASKS = {
    "ink on paper": lambda: Image.fromarray(np.pad(~LAND, 1, constant_values=True)),
    "ones and zeros": lambda: Image.fromarray(LAND.astype("u1")),
    "an atlas": lambda: coloured([40, 120, 40], [200, 225, 255]),
    "a palette": lambda: coloured([40, 120, 40], [200, 225, 255]).quantize(2),
    "a cut-out": lambda: coloured([0, 0, 0, 255], [0, 0, 0, 0]),
}


@pytest.mark.parametrize("style", MASKS)
def test_land_is_found_in_a_mask_however_it_is_drawn(style, reference, tmp_path):
    MASKS[style]().save(tmp_path / "mask.png")
    made = cut(tmp_path / "mask.png", "--cell", 2)
    assert made.land() == [cells for cells in reference.land() if cells]
    assert made.routes["distance"].min() == 4


def test_a_world_file_places_a_mask(reference, tmp_path):
    Image.fromarray(LAND).save(tmp_path / "mask.png")
    (tmp_path / "mask.pgw").write_text(
        f"{STEP}\n0\n0\n{-STEP}\n{STEP / 2 - 126}\n{50 - STEP / 2}\n"
    )
    islands = cut(tmp_path / "mask.png").islands
    pd.testing.assert_frame_equal(islands[:3], reference.islands[:3])


def test_uneven_rows_keep_their_latitudes(tmp_path):
    values = dataset(SAMPLE["topo"]).assign_coords(lat=SAMPLE["latitude"], lon=SAMPLE["longitude"])
    made = cut(save(values, tmp_path / "mercator.nc"))
    assert sum(made.land()) == (SAMPLE["topo"] > 0).sum()
    specks = made.islands[np.equal(made.land(), 1)]
    assert abs(specks["lat"].to_numpy()[:, None] - SAMPLE["latitude"]).min(axis=1).max() < 1e-5


def two_peaks():
    """Single cells, 30 columns and 40 rows apart."""
    heights = np.full((50, 40), -500, "f4")
    heights[5, 5], heights[45, 35] = 20, 10
    return heights


UTM, FOOT = CRS.from_epsg(32610), 1200 / 3937


def projected_netcdf(path):
    values = dataset(two_peaks(), 500, 5400, 0.1, grid_mapping="crs").rename(lon="x", lat="y")
    values["x"].attrs["units"] = values["y"].attrs["units"] = "km"
    return save(values.assign(crs=((), 0, {"crs_wkt": UTM.to_wkt()})), path)


def with_new_prj(path):
    write(path, two_peaks(), grid(5e5, 54e5, 100), None)
    path.with_suffix(".prj").write_text(UTM.to_wkt(version="WKT2_2019"))
    return path


@pytest.mark.parametrize(
    ("name", "make", "east"),
    [
        ("utm.tif", lambda path: write(path, two_peaks(), grid(5e5, 54e5, 100), UTM), -122.9925),
        ("utm.asc", lambda path: write(path, two_peaks(), grid(5e5, 54e5, 100), UTM), -122.9925),
        ("utm.nc", projected_netcdf, -122.9925),
        ("wkt2.asc", with_new_prj, -122.9925),
        ("beside.tif", with_new_prj, -122.9925),
        ("plane.asc", lambda path: write(path, two_peaks(), grid(5e5, 54e5, 100), None), 500.55),
    ],
)
def test_a_projected_raster_has_true_places_and_distances(name, make, east, tmp_path):
    made = cut(make(tmp_path / name))
    assert made.islands.iloc[0, 0] == pytest.approx(east, abs=1e-4)
    assert made.routes["distance"].tolist() == pytest.approx([5, 5], rel=0.004)


def test_a_projection_in_feet_does_not_say_what_the_heights_are_in(tmp_path, capsys):
    raster = write(tmp_path / "a.tif", two_peaks(), grid(1.2e6, 2e5, 100 / FOOT), "EPSG:2285")
    assert cut(raster).routes["distance"].iloc[0] == pytest.approx(5, rel=0.004)
    assert "give --feet" in capsys.readouterr().err
    made = cut(raster.rename(tmp_path / "b.tif"), "--feet")
    assert made.grids["island_0"].item() == pytest.approx(6.096)


def world(west, columns=180):
    """Cells of 2°, with an island across the antimeridian and another across Greenwich."""
    lon, lat = np.meshgrid(west + 2 * np.arange(columns), np.arange(20, -21, -2))
    heights = np.full(lon.shape, -999, "f4")
    heights[(abs(lon % 360 - 180) <= 4) & (abs(lat) <= 2)] = 999
    heights[(abs((lon + 180) % 360 - 180) <= 2) & (lat == 0)] = 70
    return heights, grid(west - 1, 21, 2)


@pytest.mark.parametrize(("west", "columns"), [(0, 180), (-180, 180), (-180, 181)])
def test_no_meridian_parts_an_island(west, columns, tmp_path):
    whole = cut(write(tmp_path / "whole.tif", *world(west, columns)))
    assert whole.land() == [15, 3]
    assert whole.islands["lon"].tolist() == [-180, 0]
    assert whole.routes["distance"].iloc[0] == pytest.approx(174 * 111.19, rel=0.002)
    for name, box in {"pacific": (170, -9, -170, 9), "same": (170, -9, 190, 9)}.items():
        part = cut(write(tmp_path / f"{name}.tif", *world(west, columns)), "--box", *box)
        assert part.land() == [15]


def test_square_cells_keep_an_island_s_area_across_the_antimeridian(tmp_path):
    made = cut(write(tmp_path / "a.tif", *world(-180)), "--box", 170, -9, -170, 9, "--cell", 20)
    assert made.land()[0] * 20**2 == pytest.approx(15 * 222.4**2, rel=0.1)
    assert abs(made.islands["lon"].iloc[0]) == pytest.approx(180, abs=0.1)


def test_coarser_cells_do_not_swell_a_coast_that_has_no_depths(tmp_path):
    land = np.hypot(*np.ogrid[-100:100, -100:100]) < 30
    raster = write(tmp_path / "a.tif", 500 * land.astype("f4"), grid(5e5, 54e5, 100), UTM)
    assert cut(raster, "--cell", 0.5).land()[0] * 25 == pytest.approx(land.sum(), rel=0.05)


def text(contents):
    return lambda path: path.write_text(contents)


def png(pixels):
    return lambda path: Image.fromarray(pixels).save(path, "png")


def tiff(*arguments, **options):
    return lambda path: write(path, *arguments, driver="GTiff", **options)


def beside(suffix, contents):
    def make(path):
        write(path, two_peaks(), crs=None, driver="GTiff")
        path.with_suffix(suffix).write_text(contents)

    return make


def cut_short(path):
    path.write_bytes(write(path, driver="GTiff").read_bytes()[:20_000])


def netcdf_cut_short(path):
    path.write_bytes(save(dataset(), path, format="NETCDF3_CLASSIC").read_bytes()[:20_000])


BARE = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 -2\n-3 -4\n"
REFUSALS = [
    (lambda path: None, [], "No such file"),
    (lambda path: path.mkdir(), [], "not a file"),
    (text("lon,lat,z\n1,2,3\n"), [], "cannot read it as GeoTIFF, ESRI ASCII, netCDF or PNG"),
    (cut_short, [], "cannot read it"),
    (netcdf_cut_short, [], "cut short"),
    (text(BARE), [], "no scale"),
    (png(LAND), [], "no scale"),
    (text(BARE.replace("-2", "−2")), ["--cell", 1], "line 6: expected a plain number, not '−2'"),
    (text(BARE.replace("-3", "NA")), ["--cell", 1], "line 7: expected a plain number, not 'NA'"),
    (text(BARE.replace("-2", "-2,000")), ["--cell", 1], "line 6: a comma could mark"),
    (text(BARE.replace("-2", "-")), ["--cell", 1], "line 6: expected a plain number, not '-'"),
    (text(BARE.replace("size 1", "size 1 km")), [], "one plain number, not 'cellsize 1 km'"),
    (text(BARE.replace("size 1", "size 1,000")), [], "line 5: a comma could mark"),
    (text(BARE.replace("0\nc", "9,850,000\nc")), [], "line 4: expected a key"),
    (text(BARE.replace("\n1", "\nNODATA -4\n1")), ["--cell", 1], "not 'NODATA -4'"),
    (text(BARE.replace("\n1", "\ncellsize 2\n1")), [], "line 6: cellsize is given twice"),
    (text(BARE.replace("xllcorner", "xllcenter")), [], "has xllcenter and yllcorner; give"),
    (text(BARE.replace("cols 2", "cols 3") + "5 6\n"), [], "line 6: this row has 2 heights"),
    (beside(".wld", "1\n0\n0\n-1\n−91\n2\n"), [], ".wld file: line 5: expected a plain number"),
    (beside(".wld", "1 0 0 -1 -91 2\n"), [], ".wld file: expected six lines"),
    (text(BARE.replace("size 1", "size 1e999")), [], "too large to be places"),
    (tiff(two_peaks(), grid(5e5, 54e3, 100)), [], "in degrees, but reaches a latitude of 53950"),
    (beside(".prj", "EPSG:32610\n"), [], ".prj file is not a projection in well-known text"),
    (text(BARE + "5 6\n"), ["--cell", 1], "2 x 2 cells, but it has 6 heights"),
    (png(np.arange(256, dtype="u1").reshape(16, 16)), ["--cell", 1], "many shades"),
    (tiff(PART - 5000), [], "no land above 0 m: its highest cell is at -"),
    (tiff(PART * np.nan), [], "no land"),
    (tiff(band={"units": "degC"}), [], "'degC', which is no length"),
    (tiff(PART, rasterio.Affine(0.1, 0.01, 5, 0.01, -0.1, 5)), [], "rotated"),
    (tiff(), ["--box", 10, 10, 20, 20], "misses it"),
    (tiff(), ["--box", -126, 50, -124, 48], "south below north"),
    (tiff(), ["--cell", 0.001], "past the limit of 100,000,000"),
    (tiff(), ["--cell", 0], "--cell must be"),
    (tiff(two_peaks()), ["--mainland"], "no mainland"),
    (tiff(two_peaks()), ["--smallest", 2], "no island of 2 cells"),
    (tiff(np.ones((2, 8193), "f4")), [], "8,193 cells long"),
    (tiff(np.indices((450, 450), "i2").prod(axis=0, dtype="i2") % 2), [], "50,625 islands"),
    (tiff(), ["--name", "Vancouver", 49, -125], "far from every island"),
    (tiff(), ["--name", "=1+1", -125, 49], "would be a formula"),
    (tiff(), ["--name", "a", -125, 49, "--name", "b", -125, 49], "the same island"),
    (
        lambda path: save(dataset().assign(topo=dataset()["z"]), path),
        [],
        "--variable, from z, topo",
    ),
]


@pytest.mark.parametrize(("make", "options", "message"), REFUSALS, ids=[r[2] for r in REFUSALS])
def test_what_cannot_be_cut_gets_one_line_and_leaves_nothing(
    make, options, message, tmp_path, capsys
):
    make(tmp_path / "raster")
    assert main(words(tmp_path / "raster", *options)) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "raster.cut").exists()


def test_a_raster_past_the_limit_is_refused_unread_but_a_part_of_it_is_cut(tmp_path, capsys):
    shape = {"width": 30_000, "height": 30_000, "count": 1, "dtype": "int16", "nodata": -1}
    options = {"tiled": True, "sparse_ok": True, "transform": grid(0, 30, 0.001), **shape}
    with rasterio.open(tmp_path / "vast.tif", "w", **options) as file:
        file.write(two_peaks().astype("i2"), 1, window=((0, 50), (0, 40)))
    assert main(words(tmp_path / "vast.tif")) == 2
    assert f"past the limit of {relief.MOST_CUT:,}" in capsys.readouterr().err
    assert cut(tmp_path / "vast.tif", "--box", 0, 29.9, 0.1, 30).land() == [1, 1]


@pytest.mark.parametrize("name", ["config.json", "island_1.asc"])
def test_nothing_is_written_if_any_file_would_be_replaced(name, tmp_path, capsys):
    raster = write(tmp_path / "a.tif", two_peaks())
    (tmp_path / name).write_text("mine")
    before = harness.contents(tmp_path)
    assert main(["geography", str(raster), "--out", str(tmp_path)]) == 2
    assert f"{name} is in the way" in capsys.readouterr().err
    assert harness.contents(tmp_path) == before


def test_a_write_that_fails_leaves_no_part_of_the_result(tmp_path):
    raster = write(tmp_path / "a.tif", two_peaks())
    # The picture is the first file to pass the limit.
    script = 'ulimit -f 8 && exec "$@"'
    command = (sys.executable, "-B", "-m", "skerry", *words(raster))
    assert "map.png: File too large" in harness.call("bash", "-c", script, "-", *command, status=1)
    assert list((tmp_path / "a.tif.cut").iterdir()) == []


def test_without_the_extra_it_says_what_to_install(tmp_path):
    script = (
        "import sys; sys.modules['rasterio'] = None; import skerry.__main__ as m; exit(m.main())"
    )
    said = harness.call(sys.executable, "-c", script, *words(tmp_path / "a.tif"), status=2)
    assert said.endswith("run: pip install rasterio netCDF4 scikit-image\n")


def test_no_path_or_file_sends_it_to_the_network(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GDAL_HTTP_TIMEOUT", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.tif"
        virtual = (
            '<VRTDataset rasterXSize="40" rasterYSize="50"><Metadata>'
            '<MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>'
            '<VRTRasterBand dataType="Byte" band="1"><SimpleSource>'
            f"<SourceFilename>/vsicurl/{address}</SourceFilename>"
            "</SimpleSource></VRTRasterBand></VRTDataset>"
        )
        for name in ("virtual.tif", "masked.tif.msk", "masked.tif.ovr"):
            (tmp_path / name).write_text(virtual)
        assert cut(write(tmp_path / "masked.tif", two_peaks())).land() == [1, 1]
        write(tmp_path / "pointing.tif", two_peaks())
        (tmp_path / "pointing.tif.aux.xml").write_text(
            '<PAMDataset><Metadata domain="OVERVIEWS">'
            f'<MDI key="OVERVIEW_FILE">/vsicurl/{address}</MDI></Metadata></PAMDataset>'
        )
        for raster in (address, f"/vsicurl/{address}", "virtual.tif", "pointing.tif"):
            assert main(["geography", raster, "--out", "out"]) == 2
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
