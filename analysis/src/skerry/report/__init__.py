"""One self-contained HTML page about a run or a sweep."""

from __future__ import annotations

import warnings
from pathlib import Path

from skerry import _ending
from skerry._files import PathLike, writing
from skerry.errors import LinkedMarkersWarning, UnrecordedEndWarning
from skerry.report.run_page import run_page
from skerry.report.sweep_page import sweep_page
from skerry.run import Run
from skerry.sweep import Sweep, is_sweep

__all__ = ["write"]


def write(folder: PathLike, out: PathLike | None = None) -> Path:
    """Draws the page for a run or a sweep, by default as report.html in its folder."""
    results = Sweep(folder) if is_sweep(folder) else Run(folder)
    _ending.warn(results.stats)
    with warnings.catch_warnings():
        # The page says these itself, and a glyph that the font lacks is no reason to alarm anyone.
        warnings.simplefilter("ignore", LinkedMarkersWarning)
        warnings.simplefilter("ignore", UnrecordedEndWarning)
        warnings.filterwarnings("ignore", "Glyph .* missing")
        page = sweep_page(results) if isinstance(results, Sweep) else run_page(results)
    place = Path(folder)
    path = Path(out or (place / "report.html" if place.is_dir() else place.with_suffix(".html")))
    with writing(path) as file:
        file.write(page.html())
    return path
