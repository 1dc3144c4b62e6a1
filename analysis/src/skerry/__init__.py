"""Reads, measures and draws the results of Skerry. Start with `skerry.open(folder)`."""

from __future__ import annotations

import importlib
import os
from types import ModuleType
from typing import TYPE_CHECKING

from skerry.ecology import extinction_time, poison_share, realised_migration, trait_mean
from skerry.errors import LinkedMarkersWarning, NotRecordedError, SkerryError
from skerry.genetics import fst, heterozygosity, pairwise_fst, pairwise_qst, qst
from skerry.run import Run

if TYPE_CHECKING:
    from skerry import plot, report

__all__ = [
    "LinkedMarkersWarning",
    "NotRecordedError",
    "Run",
    "SkerryError",
    "extinction_time",
    "fst",
    "heterozygosity",
    "open",
    "pairwise_fst",
    "pairwise_qst",
    "plot",
    "poison_share",
    "qst",
    "realised_migration",
    "report",
    "trait_mean",
]


def open(folder: str | os.PathLike[str]) -> Run:
    """Opens a run, which may be live, killed or finished. Values are read only when used."""
    return Run(folder)


def __getattr__(name: str) -> ModuleType:
    # These import matplotlib, which takes longer than opening a run does.
    if name in ("plot", "report"):
        return importlib.import_module(f"skerry.{name}")
    raise AttributeError(f"module 'skerry' has no attribute {name!r}")
