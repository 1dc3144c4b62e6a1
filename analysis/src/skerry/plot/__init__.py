"""Plots. Each draws on the axes given as `ax`, or on new ones, and returns them."""

from skerry.plot.assays import company, knockouts
from skerry.plot.biospecies import biospecies_map, biospecies_threshold, biospecies_tree
from skerry.plot.branches import branching
from skerry.plot.chart import archipelago
from skerry.plot.comparisons import isolation_by_distance, replicates
from skerry.plot.matrices import fst_matrix, transplant
from skerry.plot.minds import mind
from skerry.plot.open_ended import line_of_descent, modes
from skerry.plot.puzzles import skills
from skerry.plot.richness import species_area, species_isolation, turnover
from skerry.plot.scene import animation, island
from skerry.plot.sea import bridges, sea_level
from skerry.plot.series import (
    by_island,
    deaths,
    migration,
    poison,
    poison_by_age,
    populations,
    trait,
)
from skerry.plot.trees import ancestry, muller, phylogeny

__all__ = [
    "ancestry",
    "animation",
    "archipelago",
    "biospecies_map",
    "biospecies_threshold",
    "biospecies_tree",
    "branching",
    "bridges",
    "by_island",
    "company",
    "deaths",
    "fst_matrix",
    "island",
    "isolation_by_distance",
    "knockouts",
    "line_of_descent",
    "migration",
    "mind",
    "modes",
    "muller",
    "phylogeny",
    "poison",
    "poison_by_age",
    "populations",
    "replicates",
    "sea_level",
    "skills",
    "species_area",
    "species_isolation",
    "trait",
    "transplant",
    "turnover",
]
