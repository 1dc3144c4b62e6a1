"""The tables of assays, and the local adaptation that they show."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from skerry import program
from skerry._files import PathLike
from skerry.errors import SkerryError

MEASURES = ("energy_gained", "survivors", "meals", "poison_meals")

_NAMES = ("run", "species", "source_island", "source_habitat", "learned")
_TEXT = (*_NAMES, "test_habitat", "with", "silenced", "sort", "name")
_OF_TRIALS = ("test_habitat", "creatures")
_OF_KNOCKOUTS = ("creature", "sort", "place", "name", "matters", "effect")
_WITHIN_A_TRIAL = ("source_island", "source_habitat", "test_habitat", "repeat", "creatures")


def assay(runs: Iterable[PathLike], **options: object) -> pd.DataFrame:
    """Runs `skerry assay`. Options are its own: species, sample, duration, knockouts and so on.

    `with_` stands for --with, and takes a name or a list of them.
    """
    flags = [
        f"--{name.rstrip('_')}" + ("" if value is True else f"={value}")
        for name, given in options.items()
        for value in (given if isinstance(given, list | tuple) else [given])
        if value is not None and value is not False
    ]
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "assay.csv"
        program.call("assay", *(Path(run).absolute() for run in runs), *flags, "--out", out)
        return read_assay(out)


def read_assay(path: PathLike) -> pd.DataFrame:
    """Reads the CSV file that `skerry assay` wrote, with --knockouts or without."""
    try:
        table = pd.read_csv(path, dtype=dict.fromkeys(_TEXT, "str"), keep_default_na=False)
    except (OSError, ValueError) as error:
        raise SkerryError(f"cannot read {path}: {error}") from error
    own = _OF_KNOCKOUTS if "silenced" in table else _OF_TRIALS
    if missing := [name for name in (*_NAMES, *own, *MEASURES) if name not in table]:
        raise SkerryError(f"{path} is not an assay: it has no column {missing[0]}")
    for name in set(_TEXT) & set(table):
        # The program puts a quote before text that a spreadsheet would take for a formula.
        table[name] = table[name].str.replace(r"^'(?=\s*[=+\-@])", "", regex=True)
    for name in _measures(table)[len(MEASURES) :]:
        table[name] = pd.to_numeric(table[name], errors="coerce")
    if "silenced" in table:
        table["place"] = pd.to_numeric(table["place"], errors="coerce").astype("Int64")
        table["matters"] = table["matters"].astype(bool)
    return table


def _measures(table: pd.DataFrame) -> list[str]:
    names = map(str, table)
    more = [n for n in names if n in ("others", "killed") or n.startswith(("fed_", "harmed_"))]
    return [*MEASURES, *more]


def of_trials(table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        raise SkerryError(f"this needs the table of an assay, not {type(table).__name__}")
    if "silenced" in table:
        raise SkerryError("this is a table of knockouts; give an assay that was made without them")
    return table


def per_creature(table: pd.DataFrame, by: list[str], measure: str) -> pd.Series[float]:
    measures = _measures(of_trials(table))
    if measure not in measures:
        raise SkerryError(f"an assay has no measure {measure!r}; it has: {', '.join(measures)}")
    counted = table.assign(creatures=table["creatures"].where(table[measure].notna(), 0))
    sums = counted.groupby(by, sort=False)[[measure, "creatures"]].sum()
    return sums[measure] / sums["creatures"].where(sums["creatures"] > 0)


def local_adaptation(assay: pd.DataFrame, measure: str = "energy_gained") -> pd.DataFrame:
    """Local against foreign: a row for each run, tick and species that was assayed.

    In each test habitat, `local` is the measure per creature from that habitat, and `foreign` the
    mean of that over the others. Both are averaged over the habitats that have both, so a habitat
    that is richer, or a population that is better everywhere, adds no `advantage`. Any column
    that was added to the table, such as a sweep's setting, keeps its rows apart.
    """
    assay = of_trials(assay).fillna({"with": ""})
    keys = [str(name) for name in assay if name not in (*_WITHIN_A_TRIAL, *_measures(assay))]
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
