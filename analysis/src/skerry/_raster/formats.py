"""Opens each format as a `Source`: where its cells lie, and a way to read some of them."""

from __future__ import annotations

import re
import stat
import tempfile
import warnings
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
import rasterio
import xarray as xr
from numpy.typing import NDArray
from rasterio.crs import CRS
from rasterio.errors import CRSError, NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader

from skerry._display import some
from skerry._raster.esri import check_grid, check_world_file
from skerry.errors import SkerryError

Numbers = NDArray[np.float64]
Heights = NDArray[np.float32]  # NaN where there is no data
Reader = Callable[[slice, slice], Heights]

DEGREES = CRS.from_epsg(4326)
MOST_PIXELS = 100_000_000

_DRIVERS = ["GTiff", "AAIGrid", "PNG"]
_NETCDF_SIGNATURES = (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")
_WORLD_FILES = (".wld", ".tfw", ".tifw", ".tiffw", ".pgw", ".pngw")
_SIDECARS = (".prj", *_WORLD_FILES)
_HEIGHT_NAMES = r"(?i)z|elev.*|topo.*|height|altitude|relief|dem|depth|bathy.*"
_EAST = r"(?i)x|x_.*|.*_x|lon.*|east.*|degrees?_?e(ast)?|projection_x_coordinate"
_NORTH = r"(?i)y|y_.*|.*_y|lat.*|north.*|degrees?_?n(orth)?|projection_y_coordinate"
_METRES = {
    r"(m|met(er|re)s?)\b.*|masl": 1.0,
    r"(international )?(ft|foot|feet)\b.*": 0.3048,
    r"(us survey f(oo|ee)t|ftus|us ft|foot us)": 1200 / 3937,
    r"km|kilomet(er|re)s?": 1000.0,
    r"dm|decimet(er|re)s?": 0.1,
    r"cm|centimet(er|re)s?": 0.01,
    r"fathoms?": 1.8288,
}


@dataclass
class Source:
    shape: tuple[int, int]
    read: Reader  # rows and columns, as stored; in `unit`, upward
    # The centres of the columns and rows as stored, if the file gives them.
    xs: Numbers | None
    ys: Numbers | None
    # With neither of these, positions are in degrees or metres, and do not say which.
    crs: CRS | None = None
    is_plane: bool = False  # in metres, from an unknown origin
    unit: str | None = None
    remarks: list[str] = field(default_factory=list)

    def has_scale(self, box: object) -> bool:
        return self.xs is not None or box is not None


def metres_in(unit: str) -> float:
    words = re.sub(r"[_-]", " ", unit).strip().lower()
    for pattern, metres in _METRES.items():
        if re.fullmatch(pattern, words):
            return metres
    raise SkerryError(f"its values are in {unit!r}, which is no length like metres or feet")


@contextmanager
def opened(path: Path, variable: str | None) -> Iterator[Source]:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise SkerryError("it is not a file")
        with path.open("rb") as file:
            is_netcdf = file.read(4) in _NETCDF_SIGNATURES
    except OSError as error:
        raise SkerryError(f"cannot read it: {error.strerror}") from error
    if variable and not is_netcdf:
        raise SkerryError("only a netCDF file has variables; leave out --variable")
    with _set_apart(path) as link:
        try:
            with _netcdf(link, variable) if is_netcdf else _gdal(link) as source:
                yield source
        except (RasterioError, CRSError, OSError, RuntimeError) as error:
            cause = str(error.__cause__ or error).replace(str(link), path.name)
            raise SkerryError(
                f"cannot read it as GeoTIFF, ESRI ASCII, netCDF or PNG: {cause}"
            ) from error


@contextmanager
def _set_apart(path: Path) -> Iterator[Path]:
    """A plain name for the raster, in a folder with only the files that say where it lies.

    The libraries take some names for addresses, and GDAL opens whatever lies beside a raster as
    its mask or overviews with any driver, including those that go to the network.
    """
    with tempfile.TemporaryDirectory(prefix="skerry-") as place:
        suffix = path.suffix.lower() if re.fullmatch(r"\.\w+", path.suffix, re.ASCII) else ""
        link = Path(place, f"raster{'.dat' if suffix in ('', *_SIDECARS) else suffix}")
        link.symlink_to(path.absolute())
        wanted = {f"{path.stem}{end}".lower(): f"raster{end}" for end in _SIDECARS}
        wanted[f"{path.name}.aux.xml".lower()] = f"{link.name}.aux.xml"
        for beside in sorted(path.absolute().parent.iterdir()):
            if beside.name.startswith(path.stem) and (name := wanted.pop(beside.name.lower(), "")):
                Path(place, name).symlink_to(beside)
        yield link


@contextmanager
def _gdal(path: Path) -> Iterator[Source]:
    with rasterio.Env(AAIGRID_DATATYPE="Float64", GDAL_CACHEMAX=128 << 20):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", NotGeoreferencedWarning)
            dataset = DatasetReader(path, driver=_DRIVERS)
        with dataset:
            # GDAL would open that file too, wherever it is.
            if any(key.upper() == "OVERVIEW_FILE" for key in dataset.tags(ns="OVERVIEWS")):
                raise SkerryError("it names another file for its overviews; save it without them")
            if dataset.driver == "AAIGrid":
                check_grid(path, dataset.width, dataset.height)
            for beside in filter(Path.is_file, map(path.with_suffix, _WORLD_FILES)):
                check_world_file(beside)
            source = _picture(dataset) if _is_picture(dataset) else _band(dataset)
            _place(source, dataset, path.with_suffix(".prj"))
            yield source


def _place(source: Source, dataset: DatasetReader, projection: Path) -> None:
    east, turn, west, tilt, south, north = dataset.transform[:6]
    if turn or tilt:
        raise SkerryError("its grid is rotated; warp it to north-up first, as gdalwarp does")
    # What programs write for a grid that lies nowhere.
    is_bare = west == 0 and east == abs(south) == 1 and north in (0, dataset.height)
    if is_bare and (dataset.transform.is_identity or not dataset.crs):
        return
    with np.errstate(over="ignore", invalid="ignore"):  # such places are refused as they are read
        source.xs = west + east * (np.arange(dataset.width) + 0.5)
        source.ys = north + south * (np.arange(dataset.height) + 0.5)
    _adopt(source, dataset.crs or _projection_in(projection))


def _projection_in(path: Path) -> CRS | None:
    """GDAL passes over a .prj file in the newer form of WKT, and any beside a PNG or a TIFF."""
    if not path.is_file():
        return None
    try:
        return CRS.from_wkt(path.read_text(encoding="utf-8-sig", errors="replace").strip())
    except CRSError as error:
        raise SkerryError(
            "its .prj file is not a projection in well-known text (WKT); "
            "write one, as `gdalsrsinfo -o wkt_esri` does, or remove the file"
        ) from error


def _adopt(source: Source, crs: CRS | None) -> None:
    if crs and (crs.is_geographic or crs.is_projected):
        source.crs = crs
    elif crs:
        _on_a_plane(source, crs.units_factor[1])


def _on_a_plane(source: Source, metres: float) -> None:
    _rescale(source, metres)
    source.is_plane = True


def _rescale(source: Source, factor: float) -> None:
    if source.xs is not None and source.ys is not None:
        source.xs, source.ys = source.xs * factor, source.ys * factor


def _is_picture(dataset: DatasetReader) -> bool:
    is_coloured = dataset.count >= 3 or dataset.colorinterp[0].name == "palette"
    return bool(dataset.driver == "PNG" or (dataset.dtypes[0] == "uint8" and is_coloured))


def _band(dataset: DatasetReader) -> Source:
    def read(rows: slice, columns: slice) -> Heights:
        window = ((rows.start, rows.stop), (columns.start, columns.stop))
        stored = dataset.read(1, window=window, masked=True).astype(np.float64).filled(np.nan)
        return _single(stored * dataset.scales[0] + dataset.offsets[0])

    unit = dataset.units[0] or dataset.tags(1).get("units")
    remarks = [f"It has {dataset.count} bands, and the first was read."] * (dataset.count > 1)
    return Source(dataset.shape, read, None, None, unit=unit, remarks=remarks)


def _single(values: NDArray[Any]) -> Heights:
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def _picture(dataset: DatasetReader) -> Source:
    """Land is 1 m high, and the sea has no data."""
    if dataset.width * dataset.height > MOST_PIXELS:
        raise SkerryError(f"a mask may have {MOST_PIXELS:,} pixels at most")
    bands, is_seen = dataset.read(), dataset.dataset_mask() > 127
    if dataset.colorinterp[0].name == "palette":
        palette = np.array(list(dataset.colormap(1).values()), np.uint8)
        *colours, alpha = palette.T[:, bands[0]]
        bands, is_seen = np.array(colours), alpha > 127
    land, rule = _land_in(bands[:3] if len(bands) >= 3 else bands[:1], is_seen)

    def read(rows: slice, columns: slice) -> Heights:
        return np.where(land[rows, columns], np.float32(1), np.float32(np.nan))

    return Source(dataset.shape, read, None, None, remarks=[f"It is a mask: {rule}."])


def _land_in(bands: NDArray[Any], is_seen: NDArray[np.bool_]) -> tuple[NDArray[np.bool_], str]:
    is_blue = bands[-1].astype(np.int32) - bands[0] > np.iinfo(bands.dtype).max // 10
    is_blue &= bands[-1] >= bands[len(bands) // 2]
    if (is_blue & is_seen).any():
        return is_seen & ~is_blue, "blue is sea"
    if not is_seen.all():
        return is_seen, "what is transparent is sea"
    shade = bands.mean(axis=0, dtype=np.float32)
    low, span = shade.min(), np.ptp(shade)
    if (abs(shade - low - span / 2) < span * 0.4).mean() > 0.1:
        raise SkerryError(
            "it has many shades, but a picture must be a mask of land and sea. "
            "Save heights as a GeoTIFF"
        )
    is_light = shade > low + span / 2
    if span and is_light[[0, -1]].all() and is_light[:, [0, -1]].all():
        return ~is_light, "dark is land"
    return is_light, "light is land"


@contextmanager
def _netcdf(path: Path, variable: str | None) -> Iterator[Source]:
    """Not by GDAL, which loses uneven or unlabelled coordinates, and misreads (lon, lat)."""
    with netCDF4.Dataset(path) as file:
        # The library would give zeros for what a file of the classic format lacks.
        stored = sum(one.size * np.dtype(one.dtype).itemsize for one in file.variables.values())
        if file.data_model.startswith("NETCDF3") and stored > path.stat().st_size:
            raise SkerryError("it has been cut short")
        store = xr.backends.NetCDF4DataStore(file)  # type: ignore[no-untyped-call]
        dataset = xr.open_dataset(store, decode_times=False, decode_timedelta=False, cache=False)
        grid = _variable(dataset, variable)
        east, north = _axis(grid, _EAST), _axis(grid, _NORTH)
        grid = grid.transpose(*(axis.dims[0] for axis in (north, east) if axis is not None), ...)
        is_depth = grid.attrs.get("positive", "down" if grid.name == "depth" else "up") == "down"

        def read(rows: slice, columns: slice) -> Heights:
            return _single(grid[rows, columns].values) * np.float32(-1 if is_depth else 1)

        source = Source((grid.shape[0], grid.shape[1]), read, None, None)
        source.unit = str(grid.attrs.get("units", "")) or None
        source.remarks = [f"Its variable {grid.name} was read{' as depths' * is_depth}."]
        if east is not None and north is not None:
            source.xs, source.ys = east.values.astype(float), north.values.astype(float)
            _label(source, east, dataset.get(grid.attrs.get("grid_mapping")))
        yield source


def _variable(dataset: xr.Dataset, name: str | None) -> xr.DataArray:
    grids: dict[Hashable, xr.DataArray] = {
        key: squeezed
        for key, values in dataset.data_vars.items()
        if (squeezed := values.squeeze()).ndim == 2
        and values.dtype.kind in "iufb"
        and not re.search("_(bnds|bounds)$", str(key))
    }
    if not grids:
        raise SkerryError("it has no variable with just two dimensions")
    likely = [key for key in grids if len(grids) == 1 or re.fullmatch(_HEIGHT_NAMES, str(key))]
    chosen = [key for key in grids if key == name] if name else likely
    if len(chosen) != 1:
        raise SkerryError(f"choose its heights with --variable, from {some(list(grids))}")
    grid = grids[chosen[0]]
    # Coordinates need not be named after their dimensions.
    beside = {key: one for key, one in dataset.data_vars.items() if one.ndim == 1}
    return grid.assign_coords({k: one for k, one in beside.items() if one.dims[0] in grid.dims})


def _axis(grid: xr.DataArray, pattern: str) -> xr.DataArray | None:
    for name, values in grid.coords.items():
        labels = (name, *(values.attrs.get(key) for key in ("units", "standard_name", "axis")))
        if values.ndim == 1 and any(re.fullmatch(pattern, str(label)) for label in labels):
            return grid[name]
    return None


def _label(source: Source, east: xr.DataArray, mapping: xr.DataArray | None) -> None:
    """Says what the coordinates are in, as far as the file does."""
    unit = str(east.attrs.get("units", ""))
    attrs = {} if mapping is None else mapping.attrs
    text = attrs.get("crs_wkt") or attrs.get("spatial_ref")
    if unit.startswith("degree") or str(east.name).lower().startswith("lon"):
        source.crs = DEGREES
    elif text:
        _adopt(source, CRS.from_wkt(text))
        if unit and source.crs and source.crs.is_projected:
            _rescale(source, metres_in(unit) / source.crs.units_factor[1])
    elif unit:
        _on_a_plane(source, metres_in(unit))
