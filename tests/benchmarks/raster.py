"""Measures cutting a large raster into islands: .venv/bin/python tests/benchmarks/raster.py

Each case is a GeoTIFF of random relief, rough at every scale, given to `python -m skerry geography`
on one core. Time is the CPU time of the whole process, and memory is its peak.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import rasterio
from scipy import fft

from console import positive, show, verdict
from measure import BenchmarkError, children_cpu_seconds, peak_bytes, pin

MOST_SECONDS, MOST_BYTES = 60, 2e9
LAND_SHARE, SPREAD = 0.2, 600  # the standard deviation of heights, in metres

CASES = {
    "as it is": [],
    "down to the sea floor": ["--lowest", "-11000"],
    "resampled, with a mainland": ["--cell", "0.1", "--mainland"],
}


def write_relief(path: Path, side: int) -> None:
    """About 100 m a cell. Hills of a tenth of its width are the highest."""
    noise = np.random.default_rng(1).standard_normal((side, side), np.float32)
    waves = np.hypot(fft.fftfreq(side)[:, None], fft.rfftfreq(side))
    heights = fft.irfft2(fft.rfft2(noise) * np.float32((waves + 10 / side) ** -2), (side, side))
    heights -= np.quantile(heights, 1 - LAND_SHARE)
    heights *= SPREAD / heights.std()
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.0009, 0, 120, 0, -0.0009, 12)}
    with rasterio.open(path, "w", "GTiff", side, side, 1, dtype="float32", **place) as file:
        file.write(heights, 1)


def measure(name: str, raster: Path) -> None:
    with tempfile.TemporaryDirectory() as place:
        command = [sys.executable, "-m", "skerry", "geography", str(raster), "--out", "cut"]
        before = children_cpu_seconds()
        peak = peak_bytes([*command, *CASES[name]], Path(place))
        seconds = children_cpu_seconds() - before
        count = len(list(Path(place, "cut").glob("*.asc")))
    met = seconds <= MOST_SECONDS and peak <= MOST_BYTES
    figures = f"{seconds:5.1f} s {peak / 1e6:6,.0f} MB {count:7,} islands and banks"
    show(name, figures + verdict("60 s and 2 GB", met))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=positive, default=5000, help="in cells; default: 5000")
    parser.add_argument("--case", choices=CASES, action="append", help="default: all")
    options = parser.parse_args()
    pin(None)
    with tempfile.TemporaryDirectory() as place:
        write_relief(Path(place, "relief.tif"), options.side)
        for name in options.case or CASES:
            measure(name, Path(place, "relief.tif"))


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
