"""The part of a raster that is wanted, in metres and north up, and where on Earth it lies."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray
from rasterio import warp
from rasterio.crs import CRS
from rasterio.enums import Resampling
from rasterio.transform import Affine
from scipy import ndimage

from skerry._raster.formats import DEGREES, Heights, Numbers, Source, metres_in
from skerry.errors import SkerryError, SkerryWarning, warn
from skerry.geography import EARTH_RADIUS

Box = tuple[float, float, float, float]  # west, south, east, north
Cells = NDArray[np.intp]

MOST_CUT, MOST_READ = 100_000_000, 400_000_000  # cells
HIGHEST = 30_000  # metres; past it are only marks of no data, such as -32768
_FARTHEST = 1e12  # in any unit of position
_STRIP = 2_000_000  # cells read at once


@dataclass(frozen=True)
class Relief:
    heights: Heights
    xs: Numbers  # the columns' centres, rising
    ys: Numbers  # the rows' centres, falling
    crs: CRS | None  # with none, `xs` and `ys` are metres on a plane
    rim: NDArray[np.bool_]  # the cells at the edge of the box
    has_depths: bool
    frame: str  # in words
    remarks: list[str]

    @property
    def transform(self) -> Affine:
        east, north = _step(self.xs), _step(self.ys)
        return Affine(east, 0, self.xs[0] - east / 2, 0, north, self.ys[0] - north / 2)

    @property
    def cell_size(self) -> tuple[float, float]:
        """In km from west to east and from south to north, in the middle."""
        rows, columns = self.heights.shape
        row, column = (rows - 1) // 2, (columns - 1) // 2
        points = self.points(np.array([row, row, row + 1]), np.array([column, column + 1, column]))
        east, north = np.linalg.norm(points[1:] - points[0], axis=1)
        return float(east), float(north)

    def positions(self, xs: Numbers, ys: Numbers) -> tuple[Numbers, Numbers]:
        """Longitudes and latitudes; or km, on a plane."""
        if self.crs is None:
            return xs / 1000, ys / 1000
        if not self.crs.is_geographic:
            xs, ys = np.array(warp.transform(self.crs, DEGREES, xs, ys))
        return (xs + 180) % 360 - 180, ys

    def points(self, rows: Cells, columns: Cells) -> Numbers:
        return self.in_space(*self.positions(self.xs[columns], self.ys[rows]))

    def in_space(self, easts: Numbers, norths: Numbers) -> Numbers:
        """Positions in km, between which a straight line gives `distance`."""
        if self.crs is None:
            return np.column_stack([easts, norths])
        lon, lat = np.radians(easts), np.radians(norths)
        ways = [np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]
        return np.asarray(EARTH_RADIUS * np.column_stack(ways))

    def distance(self, straight: Numbers) -> Numbers:
        if self.crs is None:
            return straight
        return np.asarray(2 * EARTH_RADIUS * np.arcsin((straight / (2 * EARTH_RADIUS)).clip(0, 1)))


def _step(centres: Numbers) -> float:
    return float(centres[-1] - centres[0]) / (len(centres) - 1)


def read(source: Source, box: Box | None, cell: float | None, feet: bool) -> Relief:
    if min(source.shape) < 2:
        raise SkerryError("it has only one row or column")
    xs, ys, crs, frame = _placed(source, box, cell)
    in_degrees = crs is not None and crs.is_geographic
    if not all((abs(along) < _FARTHEST).all() for along in (xs, ys)):
        raise SkerryError("its coordinates are missing, or too large to be places")
    if in_degrees:
        if abs(ys).max() > 91:
            raise SkerryError(
                f"it says that it is in degrees, but reaches a latitude of {ys[abs(ys).argmax()]:g}"
            )
        xs = np.unwrap(xs, period=360)
    if not all((np.diff(along) * _step(along) > 0).all() for along in (xs, ys)):
        raise SkerryError("its coordinates are not in order")
    # A raster that lay nowhere has been made to fill the box.
    crop = None if source.xs is None else box
    rows, columns, xs = _within(xs, ys, _in_own_units(crop, crs), in_degrees)
    most = MOST_READ if cell and source.has_scale(box) else MOST_CUT
    _check_size(len(rows), len(columns), most, "choose a part with --box")
    heights = _gather(source, rows, columns, _metres(source, feet))
    has_depths, remarks = _clean(heights)
    rim = np.ones(heights.shape, bool)
    rim[1:-1, 1:-1] = False
    relief = Relief(heights, xs, ys[rows], crs, rim, has_depths, frame, source.remarks + remarks)
    circles_the_earth = in_degrees and len(xs) * _step(xs) > 360 - _step(xs) / 2
    return _seam_at_sea(relief) if circles_the_earth else relief


def _placed(
    source: Source, box: Box | None, cell: float | None
) -> tuple[Numbers, Numbers, CRS | None, str]:
    xs, ys, crs = source.xs, source.ys, source.crs
    if xs is None or ys is None:
        return _placed_by_hand(source.shape, box, cell)
    if crs is not None:
        return xs, ys, crs, "in degrees" if crs.is_geographic else "projected"
    if source.is_plane:
        return xs, ys, None, "on a plane"
    if _are_degrees(xs, ys):
        return xs, ys, DEGREES, "taken to be in degrees, as it names no projection"
    return xs, ys, None, "taken to be in metres, as it names no projection"


def _are_degrees(xs: Numbers, ys: Numbers) -> bool:
    return bool(abs(xs).max() <= 361 and abs(ys).max() <= 90.001)


def _placed_by_hand(
    shape: tuple[int, int], box: Box | None, cell: float | None
) -> tuple[Numbers, Numbers, CRS | None, str]:
    down, across = (np.arange(count) + 0.5 for count in shape)
    if box is not None:
        west, south, east, north = box
        if not _are_degrees(np.array([west, east]), np.array([south, north])):
            raise SkerryError("it has no scale, so --box must be in degrees")
        east += 360 * (east < west)
        xs, ys = west + (east - west) * across / shape[1], north - (north - south) * down / shape[0]
        return xs, ys, DEGREES, "filling the box"
    if cell is not None:
        return 1000 * cell * across, 1000 * cell * down[::-1], None, "on a plane"
    raise SkerryError(
        "it has no scale. Give the width of its cells with --cell KM, "
        "or its edges in degrees with --box W S E N"
    )


def _in_own_units(box: Box | None, crs: CRS | None) -> Box | None:
    if box and crs and crs.is_projected and _are_degrees(np.array(box[::2]), np.array(box[1::2])):
        west, south, east, north = warp.transform_bounds(DEGREES, crs, *box)
        return west, south, east, north
    return box


def _within(
    xs: Numbers, ys: Numbers, box: Box | None, in_degrees: bool
) -> tuple[Cells, Cells, Numbers]:
    """The rows from the north and columns from the west with centres in the box, and their xs."""
    extent = f"{xs.min():.8g} {ys.min():.8g} {xs.max():.8g} {ys.max():.8g}"
    west, south, east, north = box or (xs.min(), ys.min(), xs.max(), ys.max())
    width = abs(_step(xs))
    # So that rounding does not decide on a centre that lies on the box's edge.
    slack, upward_slack = width / 100, abs(_step(ys)) / 100
    if in_degrees:
        east += 360 * (east < west)
        xs = xs - 360 * np.floor((xs - west + slack) / 360)
    rows, columns = np.argsort(-ys), np.argsort(xs, kind="stable")
    rows = rows[(ys[rows] >= south - upward_slack) & (ys[rows] <= north + upward_slack)]
    columns = columns[(xs[columns] >= west - slack) & (xs[columns] <= east + slack)]
    # A map of the world may have one meridian at both ends.
    is_repeat = np.diff(xs[columns], prepend=-np.inf) < width / 10
    columns = columns[~(is_repeat & in_degrees)]
    if min(len(rows), len(columns)) < 2:
        raise SkerryError(f"--box W S E N misses it, or nearly: it covers {extent}")
    if in_degrees and np.diff(xs[columns]).max() > 5 * width:
        raise SkerryError(f"--box W S E N takes both of its ends, with a gap: it covers {extent}")
    return rows, columns, xs[columns]


def _check_size(rows: int, columns: int, most: int, remedy: str) -> None:
    if rows * columns > most:
        raise SkerryError(f"{columns:,} x {rows:,} cells are past the limit of {most:,}; {remedy}")


def _gather(source: Source, rows: Cells, columns: Cells, metres: float) -> Heights:
    heights = np.empty((len(rows), len(columns)), np.float32)
    sides = np.split(np.arange(len(columns)), np.flatnonzero(abs(np.diff(columns)) > 1) + 1)
    strips = np.array_split(np.arange(len(rows)), min(len(rows), heights.size // _STRIP + 1))
    for strip, side in product(strips, sides):
        (down, turn), (across, mirror) = _run(rows[strip]), _run(columns[side])
        part = source.read(down, across)[::turn, ::mirror]
        if metres != 1:
            # To the mm, so that whole metres that were saved as feet come back whole.
            part = (part.astype(float) * metres).round(3).clip(-1e30, 1e30).astype(np.float32)
        heights[strip[0] : strip[-1] + 1, side[0] : side[-1] + 1] = part
    return heights


def _run(numbers: Cells) -> tuple[slice, int]:
    """Consecutive numbers as a rising slice, and their direction."""
    return slice(int(numbers.min()), int(numbers.max()) + 1), -1 if numbers[0] > numbers[-1] else 1


def _metres(source: Source, feet: bool) -> float:
    if feet:
        return metres_in("feet")
    if source.unit and source.unit.strip().lower() not in ("1", "none", "unknown", "unspecified"):
        return metres_in(source.unit)
    if source.crs and source.crs.is_projected and source.crs.units_factor[1] != 1:
        warn(
            f"the raster's positions are in {source.crs.linear_units}, but its heights have no "
            "unit and are taken to be metres. If they are feet, give --feet",
            SkerryWarning,
        )
    return 1


def _clean(heights: Heights) -> tuple[bool, list[str]]:
    """Leaves NaN in each cell that can never be land. Says whether the sea has depths."""
    remarks = []
    is_mark = (heights > HIGHEST) | (heights < -HIGHEST)
    if marks := np.count_nonzero(is_mark):
        remarks.append(f"{marks:,} cells past {HIGHEST:,} m were taken to have no data.")
        heights[is_mark] = np.nan
    # Maps of land alone give the sea as 0, and yet may have a few hollows.
    has_depths = np.count_nonzero(heights < 0) > np.count_nonzero(heights == 0)
    if not has_depths:
        heights[heights <= 0] = np.nan
        remarks.append("It has no depths, so the sea can rise but bares nothing as it falls.")
    elif missing := np.count_nonzero(np.isnan(heights)):
        remarks.append(f"The {missing:,} cells with no data are always water.")
    return bool(has_depths), remarks


def _seam_at_sea(relief: Relief) -> Relief:
    """Opens a map of the world at the meridian that crosses the least land and shelf."""
    first = int(np.argmin((relief.heights > -200).sum(axis=0)))
    xs = np.concatenate([relief.xs[first:] - 360 * (first > 0), relief.xs[:first]])
    return replace(relief, heights=np.roll(relief.heights, -first, axis=1), xs=xs)


def resampled(relief: Relief, cell: float) -> Relief:
    """On square cells of so many km, in an equal-area projection about the middle."""
    heights, old, start, new, bounds = _even(relief), *_projections(relief)
    west, south, east, north = bounds
    side = 1000 * cell
    shape = (max(2, round((north - south) / side)), max(2, round((east - west) / side)))
    _check_size(*shape, MOST_CUT, "give a larger --cell, or a smaller --box")
    end = Affine(side, 0, west, 0, -side, north)
    is_coarser = cell >= min(relief.cell_size)
    how = {
        "src_transform": start,
        "src_crs": old,
        "dst_transform": end,
        "dst_crs": new,
        "resampling": Resampling.average if is_coarser else Resampling.bilinear,
    }
    result, known = np.empty(shape, np.float32), np.zeros(shape, np.uint8)
    warp.reproject(heights, result, src_nodata=np.nan, dst_nodata=np.nan, **how)
    # 0 is outside the box. A cell that is mostly without data has none, or coasts would swell.
    warp.reproject(np.where(np.isnan(heights), np.uint8(1), np.uint8(255)), known, **how)
    result[known < 128] = np.nan
    return replace(
        relief,
        heights=result.round(1),
        xs=west + side * (np.arange(shape[1]) + 0.5),
        ys=north - side * (np.arange(shape[0]) + 0.5),
        crs=relief.crs and new,
        rim=(known > 0) & ~ndimage.binary_erosion(known > 0, np.ones((3, 3))),
        frame=f"resampled from a raster {relief.frame}",
    )


def _even(relief: Relief) -> Heights:
    """With evenly spaced rows and columns, which a netCDF file need not have."""
    heights = relief.heights
    for axis, centres in enumerate((-relief.ys, relief.xs)):
        numbers = np.arange(len(centres))
        even = np.linspace(centres[0], centres[-1], len(centres))
        nearest = np.interp(even, centres, numbers).round().astype(int)
        if (nearest != numbers).any():
            heights = heights.take(nearest, axis)
    return heights


def _projections(relief: Relief) -> tuple[CRS, Affine, CRS, Box]:
    """The old projection and grid, and the new projection with the bounds in it."""
    grid = relief.transform
    rows, columns = relief.heights.shape
    bounds = (grid.c, grid.f + rows * grid.e, grid.c + columns * grid.a, grid.f)
    if relief.crs is None:
        any_plane = CRS.from_epsg(3857)
        return any_plane, grid, any_plane, bounds
    middle = relief.xs[[0, -1]].mean(keepdims=True), relief.ys[[0, -1]].mean(keepdims=True)
    (lon,), (lat,) = relief.positions(*middle)
    old = relief.crs
    if old.is_geographic:
        if bounds[2] - bounds[0] > 180:
            raise SkerryError("--cell needs a region no wider than 180°; choose one with --box")
        # Counted from the middle, longitudes never meet the antimeridian.
        shift = float(middle[0][0])
        grid = Affine(grid.a, 0, grid.c - shift, 0, grid.e, grid.f)
        bounds = (bounds[0] - shift, max(bounds[1], -90), bounds[2] - shift, min(bounds[3], 90))
        old = CRS.from_dict(proj="longlat", ellps="WGS84", pm=round(lon, 9))
    new = CRS.from_dict(proj="laea", lon_0=round(lon, 9), lat_0=round(lat, 9), ellps="WGS84")
    west, south, east, north = warp.transform_bounds(old, new, *bounds, densify_pts=101)
    return old, grid, new, (west, south, east, north)
