"""Plots. Each draws on the axes given as `ax`, or on new ones, and returns them."""

from skerry.plot.chart import archipelago
from skerry.plot.matrices import fst_matrix
from skerry.plot.series import (
    by_island,
    deaths,
    migration,
    poison,
    poison_by_age,
    populations,
    trait,
)

__all__ = [
    "archipelago",
    "by_island",
    "deaths",
    "fst_matrix",
    "migration",
    "poison",
    "poison_by_age",
    "populations",
    "trait",
]
