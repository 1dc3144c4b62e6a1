"""One self-contained HTML page about a run, a simulation or a sweep."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from skerry import _ending
from skerry._comparison import Comparison
from skerry._files import PathLike, writing
from skerry._one import One, only_run
from skerry.errors import LinkedMarkersWarning, UnrecordedEndWarning
from skerry.report.run_page import run_page
from skerry.report.sweep_page import sweep_page
from skerry.run import Run
from skerry.sweep import Sweep, is_sweep

__all__ = ["write"]


Subject = PathLike | One | Sweep | Mapping[Any, Any]


def write(folder: Subject, out: PathLike | None = None) -> Path:
    """Draws the page for a run or a sweep, by default as report.html in its folder.

    For a simulation or a dict of runs, the default is report.html in the working folder.
    """
    results = _opened(folder)
    _ending.warn(results.stats)
    with warnings.catch_warnings():
        # The page says these itself, and a glyph that the font lacks is no reason to alarm anyone.
        warnings.simplefilter("ignore", LinkedMarkersWarning)
        warnings.simplefilter("ignore", UnrecordedEndWarning)
        warnings.filterwarnings("ignore", "Glyph .* missing")
        page = run_page(results) if isinstance(results, Run) else sweep_page(results)
    place = _place(folder)
    path = Path(out or (place / "report.html" if place.is_dir() else place.with_suffix(".html")))
    with writing(path) as file:
        file.write(page.html())
    return path


def _opened(subject: Subject) -> Run | Sweep | Comparison:
    if isinstance(subject, str | os.PathLike):
        return Sweep(subject) if is_sweep(subject) else Run(subject)
    if isinstance(subject, Mapping):
        return Comparison(subject)
    return subject if isinstance(subject, Sweep) else only_run(subject)


def _place(subject: Subject) -> Path:
    if isinstance(subject, str | os.PathLike):
        return Path(subject)
    return subject.folder if isinstance(subject, Run | Sweep) else Path()
