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

_BODY_TRAITS = ("speed", "sight", "lifespan", "dispersal")
_FIRST = ["species", "kind", "island", "birth_island", "age", "energy", "generation"]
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
    found: Iterable[dict[str, Any]], config: dict[str, Any], islands: list[str]
) -> pd.DataFrame:
    """A row a creature. Each trait gets a column, named as in the statistics."""
    rows = []
    for record in found:
        species = config["species"][record["species"]]
        traits = {trait_column(species, name): v for name, v in record.pop("traits").items()}
        rows.append({"kind": species["kind"]} | traits | record)
    frame = pd.DataFrame(rows)
    middle = [name for name in frame if name not in ("id", *_FIRST, *_LAST)]
    frame = frame.reindex(columns=["id", *_FIRST, *middle, *_LAST])
    for name in ("island", "birth_island"):
        frame[name] = named(frame[name], islands)
    for name in {"mother", "father"} & set(frame):
        frame[name] = frame[name].fillna(-1).astype("int64")
    return frame.set_index("id")


def trait_column(species: dict[str, Any], trait: str) -> str:
    """A trait's name in the output, given its species' settings."""
    is_plain = trait in _BODY_TRAITS or trait in species.get("own_traits", ())
    return trait if is_plain else f"{species['kind']}_{trait}"


def named(numbers: Any, names: list[str]) -> pd.Categorical[str]:
    return pd.Categorical.from_codes(numbers.astype("int32"), pd.Index(names))
