"""Transplant assays, and the local adaptation that they show."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from skerry import program
from skerry._files import PathLike
from skerry.errors import SkerryError

MEASURES = ("energy_gained", "survivors", "meals", "poison_meals")

_TEXT = ("run", "species", "source_island", "source_habitat", "test_habitat", "learned")
_WITHIN_A_TRIAL = ("source_island", "source_habitat", "test_habitat", "repeat", "creatures")


def assay(runs: Iterable[PathLike], **options: object) -> pd.DataFrame:
    """Runs `skerry assay`. Options are its own: species, sample, duration, learned and so on."""
    flags = [
        f"--{name}" if value is True else f"--{name}={value}"
        for name, value in options.items()
        if value is not None and value is not False
    ]
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "assay.csv"
        program.call("assay", *(Path(run).absolute() for run in runs), *flags, "--out", out)
        return read_assay(out)


def read_assay(path: PathLike) -> pd.DataFrame:
    """Reads the CSV file that `skerry assay` wrote."""
    try:
        table = pd.read_csv(path, dtype=dict.fromkeys(_TEXT, "str"), keep_default_na=False)
    except (OSError, ValueError) as error:
        raise SkerryError(f"cannot read {path}: {error}") from error
    if missing := [name for name in (*_TEXT, "creatures", *MEASURES) if name not in table]:
        raise SkerryError(f"{path} is not an assay: it has no column {missing[0]}")
    for name in _TEXT:
        # The program puts a quote before text that a spreadsheet would take for a formula.
        table[name] = table[name].str.replace(r"^'(?=\s*[=+\-@])", "", regex=True)
    return table


def per_creature(table: pd.DataFrame, by: list[str], measure: str) -> pd.Series[float]:
    if measure not in MEASURES:
        raise SkerryError(f"an assay has no measure {measure!r}; it has: {', '.join(MEASURES)}")
    sums = table.groupby(by, sort=False)[[measure, "creatures"]].sum()
    return sums[measure] / sums["creatures"].where(sums["creatures"] > 0)


def local_adaptation(assay: pd.DataFrame, measure: str = "energy_gained") -> pd.DataFrame:
    """Local against foreign: a row for each run, tick and species that was assayed.

    In each test habitat, `local` is the measure per creature from that habitat, and `foreign` the
    mean of that over the others. Both are averaged over the habitats that have both, so a habitat
    that is richer, or a population that is better everywhere, adds no `advantage`. Any column
    that was added to the table, such as a sweep's setting, keeps its rows apart.
    """
    keys = [str(name) for name in assay if name not in (*_WITHIN_A_TRIAL, *MEASURES)]
    home = assay["source_habitat"] == assay["test_habitat"]
    if home.all():
        raise SkerryError("local adaptation needs creatures from at least two habitats")
    sides = assay.assign(side=home.map({True: "local", False: "foreign"}))
    cells = [*keys, "test_habitat", "side"]
    sources = per_creature(sides, [*cells, "source_habitat"], measure)
    if not (sides.groupby([*keys, "test_habitat"])["side"].nunique() > 1).any():
        raise SkerryError(f"no local and foreign creatures have the same {', '.join(keys)}")
    means = sources.groupby(cells, sort=False).mean().unstack("side")
    means = means.reindex(columns=["local", "foreign"]).rename_axis(columns=None)
    means.loc[means.isna().any(axis=1)] = float("nan")
    result = means.groupby(keys, sort=False).mean()
    return result.assign(advantage=result["local"] - result["foreign"]).reset_index()
