"""Makes rasters in each format, and cuts them as the command line does."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import rasterio
import xarray as xr
from matplotlib import cbook

from skerry.__main__ import main

# Vancouver Island and the coast beside it, in whole metres, with north in row 0.
SAMPLE = cbook.get_sample_data("topobathy.npz")
RELIEF = SAMPLE["topo"][::-1].round()
STEP = 1 / 32


def grid(west=-126.0, north=50.0, step=STEP):
    return rasterio.Affine(step, 0, west, 0, -step, north)


def write(path, heights=RELIEF, transform=None, crs="EPSG:4326", *, band=(), **options):
    """By GDAL, in the format of the file's ending. `band` gives units, scales or offsets."""
    bands = heights.reshape(-1, *heights.shape[-2:])
    count, height, width = bands.shape
    options |= {"crs": crs, "transform": transform or grid(), "dtype": heights.dtype}
    with rasterio.open(path, "w", width=width, height=height, count=count, **options) as file:
        file.write(bands)
        for name, value in dict(band).items():
            setattr(file, name, [value])
    return path


def dataset(heights=RELIEF, west=-126.0, north=50.0, step=STEP, **attrs):
    down, across = (step * (np.arange(count) + 0.5) for count in heights.shape)
    coords = {"lat": north - down, "lon": west + across}
    return xr.Dataset({"z": (("lat", "lon"), heights, attrs)}, coords)


def save(values, path, **options):
    values.to_netcdf(path, **options)
    return path


@dataclass
class Cut:
    folder: Path

    @property
    def config(self):
        return json.loads((self.folder / "config.json").read_text())

    @property
    def islands(self):
        return pd.read_csv(self.folder / "islands.csv", index_col="name")

    @property
    def routes(self):
        return pd.read_csv(self.folder / "routes.csv", index_col=["from", "to"])

    @property
    def grids(self):
        """As GDAL reads them."""
        grids = {}
        for name, file in self.islands["elevation"].items():
            with rasterio.open(self.folder / file) as opened:
                grids[name] = opened.read(1, masked=True).astype("f4").filled(np.nan)
        return grids

    def land(self, level=0):
        return [int((heights > level).sum()) for heights in self.grids.values()]


def words(raster, *options):
    return ["geography", str(raster), "--out", f"{raster}.cut", *map(str, options)]


def cut(raster, *options):
    assert main(words(raster, *options)) == 0
    return Cut(Path(f"{raster}.cut"))
