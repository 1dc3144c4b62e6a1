"""The pairs of loci whose alleles are harmful together."""

from __future__ import annotations

import pandas as pd

from skerry import _barriers
from skerry._one import One, only_one
from skerry._select import find
from skerry.errors import SkerryError


def incompatibilities(run: One, species: str | None = None) -> pd.DataFrame:
    """A row for each pair, given or drawn: its loci, `effect`, `dominance` and what it `lowers`.

    The loci, `first` and `second`, are named as in `genotypes`. The species need not be named if it
    is the only one that has any.
    """
    configured = only_one(run).config["species"]
    having = [name for name, one in configured.items() if "incompatibilities" in one]
    if species is None and len(having) > 1:
        raise SkerryError(f"choose one with species=; there are: {', '.join(having)}")
    names = list(configured) if species is not None or not having else having
    name = names[find(0 if species is None else species, names, "species")]
    if name not in having:
        raise SkerryError(f'{name} has no "incompatibilities" in its config')
    return _barriers.pairs(configured[name])
