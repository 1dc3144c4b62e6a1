"""The creatures in a checkpoint."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import xarray as xr

from skerry import program
from skerry._files import native
from skerry._select import find

# Their creatures have no place on the land, and each tick is a generation.
GENERATIONAL_KINDS = ("optimiser", "wright_fisher")

_BODY_TRAITS = ("speed", "sight", "lifespan", "dispersal")
_FIRST = ["species", "kind", "island", "birth_island", "age", "energy", "generation"]
_MIDDLE = ["mother", "father", "parent_age", "sex", "body", "markers", "ancestry", "embryos"]
_LAST = ["genome", "learned", "state"]


def records(
    checkpoint: Path, stats: xr.Dataset, island: str | int | None, species: str | None
) -> Iterator[dict[str, Any]]:
    """The lines of `skerry creatures`, one at a time."""
    options = [] if species is None else [f"--species={species}"]
    if island is not None:
        names = stats["island"].values.tolist()
        options.append(f"--island={names[find(island, names, 'island')]}")
    return map(json.loads, program.lines("creatures", checkpoint, *map(native, options)))


def table(
    found: Iterable[dict[str, Any]],
    config: dict[str, Any],
    islands: list[str],
    expected: Iterable[str] = (),
) -> pd.DataFrame:
    """A row a creature. Each trait gets a column, named as in the statistics.

    The `expected` species have their columns even if none of them was found.
    """
    rows = []
    for record in found:
        species = config["species"][record["species"]]
        traits = {trait_column(species, name): v for name, v in record.pop("traits").items()}
        rows.append({"kind": species["kind"]} | traits | record)
    frame = pd.DataFrame(rows)
    present = {row["species"] for row in rows}
    absent = [config["species"][name] for name in expected if name not in present]
    names = dict.fromkeys([*frame, *(name for one in absent for name in _columns(one))])
    middle = [name for name in names if name not in ("id", *_FIRST, *_LAST)]
    frame = frame.reindex(columns=["id", *_FIRST, *middle, *_LAST])
    for name in ("island", "birth_island"):
        frame[name] = named(frame[name], islands)
    for name in {"mother", "father"} & set(frame):
        frame[name] = frame[name].fillna(-1).astype("int64")
    return frame.set_index("id")


def _columns(species: dict[str, Any]) -> list[str]:
    """Those that its records would give between the first and the last, but for its loci."""
    traits = [*species["traits"], *species.get("own_traits", ())]
    place = [] if species["kind"] in GENERATIONAL_KINDS else ["x", "y"]
    taxon = ["taxon"] if species.get("mainland") else []
    return [*(trait_column(species, trait) for trait in traits), *place, *_MIDDLE, *taxon]


def trait_column(species: dict[str, Any], trait: str) -> str:
    """A trait's name in the output, given its species' settings."""
    is_plain = trait in _BODY_TRAITS or trait in species.get("own_traits", ())
    return trait if is_plain else f"{species['kind']}_{trait}"


def named(numbers: Any, names: list[str]) -> pd.Categorical[str]:
    return pd.Categorical.from_codes(numbers.astype("int32"), pd.Index(names))
