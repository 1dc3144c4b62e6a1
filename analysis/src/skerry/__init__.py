"""Runs Skerry, and reads, measures and draws its results.

Start with `skerry.Simulation(config)`, `skerry.simulate(config)` or `skerry.open(folder)`.
"""

from skerry import _working_folder  # noqa: F401  (before any other module is looked for)

# isort: split
import importlib
import os
from types import ModuleType
from typing import TYPE_CHECKING

from skerry import export, program
from skerry._host import rank
from skerry._plugin_files import load_plugin
from skerry.assays import local_adaptation, read_assay
from skerry.biogeography import species_area, species_isolation
from skerry.biospecies import Biospecies, find_biospecies
from skerry.descent import LineOfDescent, line_of_descent
from skerry.ecology import extinction_time, poison_share, realised_migration, trait_mean
from skerry.errors import (
    LinkedMarkersWarning,
    NotRecordedError,
    SkerryError,
    SkerryWarning,
    UnrecordedEndWarning,
)
from skerry.genetics import (
    fst,
    heterozygosity,
    pairwise_fst,
    pairwise_qst,
    qst,
)
from skerry.incompatibility import incompatibilities
from skerry.isolation import isolation_by_distance
from skerry.lineage import Phylogeny
from skerry.minds import Mind, Observations, Parameter
from skerry.open_ended import modes
from skerry.optimising import best, fitness, genomes
from skerry.puzzles import skills
from skerry.replicates import interval
from skerry.run import Run
from skerry.running import simulate
from skerry.simulation import Simulation
from skerry.speciation import Speciation, follow_biospecies
from skerry.sweep import Sweep

if TYPE_CHECKING:
    from skerry import plot, report, watch

__version__ = "0.1.0"

__all__ = [
    "Biospecies",
    "LineOfDescent",
    "LinkedMarkersWarning",
    "Mind",
    "NotRecordedError",
    "Observations",
    "Parameter",
    "Phylogeny",
    "Run",
    "Simulation",
    "SkerryError",
    "SkerryWarning",
    "Speciation",
    "Sweep",
    "UnrecordedEndWarning",
    "best",
    "export",
    "extinction_time",
    "find_biospecies",
    "fitness",
    "follow_biospecies",
    "fst",
    "genomes",
    "heterozygosity",
    "incompatibilities",
    "interval",
    "isolation_by_distance",
    "line_of_descent",
    "load_plugin",
    "local_adaptation",
    "modes",
    "open",
    "open_sweep",
    "pairwise_fst",
    "pairwise_qst",
    "plot",
    "poison_share",
    "program",
    "qst",
    "rank",
    "read_assay",
    "realised_migration",
    "report",
    "simulate",
    "skills",
    "species_area",
    "species_isolation",
    "trait_mean",
    "watch",
]


def open(folder: str | os.PathLike[str]) -> Run:
    """Opens a run, which may be live, killed or finished. Values are read only when used."""
    return Run(folder)


def open_sweep(folder: str | os.PathLike[str]) -> Sweep:
    """Opens a sweep, however much of it is done. What is not done is NaN."""
    return Sweep(folder)


def __getattr__(name: str) -> ModuleType:
    # These import much, such as matplotlib, which takes longer than opening a run does.
    if name in ("plot", "report", "watch"):
        return importlib.import_module(f"skerry.{name}")
    raise AttributeError(f"module 'skerry' has no attribute {name!r}")
