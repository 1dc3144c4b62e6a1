"""Alleles by creature and locus, from a snapshot's file or from the engine's table."""

from __future__ import annotations

import json
import os
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
import xarray as xr

from skerry import _hdf5, _library
from skerry._replay import Replay
from skerry._select import find
from skerry.errors import SkerryError
from skerry.snapshots import Named, names


def read(path: Path, species: str | None) -> xr.DataArray | None:
    """None if the snapshot does not hold the genes of that species."""
    with _hdf5.opened(path) as file:
        attrs = _hdf5.attributes(file)
        if _chosen(attrs, species) not in json.loads(attrs.get("genomes", "{}")):
            return None
        return table(file, attrs, species)


def read_checkpoint(path: Path, species: str | None) -> xr.DataArray:
    """As a replay, which leaves the run's statistics and lineage log on disk."""
    with closing(Replay.open(os.fsencode(path))) as replay:
        handle = replay.handle
        found = handle.table(handle.engine.sk_simulation_genes, _library.ALL_ISLANDS)
    return table({name: array.values for name, array in found.arrays.items()}, found.attrs, species)


def table(arrays: Named, attrs: Named, species: str | None) -> xr.DataArray:
    name = _chosen(attrs, species)
    genome = json.loads(attrs["genomes"])[name]
    rows = arrays["species"][()] == names(attrs, "species").index(name)
    tracks = genome["tracks"]
    loci = pd.concat([_loci(track) for track in tracks], ignore_index=True)
    _place(loci, genome["chromosomes"])
    islands = np.array(names(attrs, "island"))[arrays["island"][()][rows]]
    return xr.DataArray(
        _alleles(arrays, rows, tracks),
        dims=("id", "side", "locus"),
        coords={
            "id": arrays["id"][()][rows],
            "island": ("id", islands),
            "side": ["mother", "father"],
        }
        | {str(key): ("locus", column.to_numpy()) for key, column in loci.items()},
        name="allele",
        attrs={"species": name, "tick": int(attrs["tick"])},
    )


def _chosen(attrs: Named, species: str | None) -> str:
    known = names(attrs, "species")
    if species is None and len(known) > 1:
        raise SkerryError(f"choose one with species=; there are: {', '.join(known)}")
    return known[find(0 if species is None else species, known, "species")]


def _alleles(arrays: Named, rows: Any, tracks: list[dict[str, Any]]) -> npt.NDArray[np.float32]:
    halves = {}
    for name in ("allele_bits", "allele_effects"):
        if name in arrays:
            values = arrays[name][()][rows]
            halves[name] = values.reshape(len(values), 2, values.shape[1] // 2)
    parts = [np.empty((rows.sum(), 2, 0))]
    for track in tracks:
        start, count = track["start"], track["count"]
        if "trait" in track:
            parts.append(halves["allele_effects"][..., start : start + count])
        elif count > 0:
            packed = halves["allele_bits"][..., start:]
            parts.append(np.unpackbits(packed, axis=-1, count=count, bitorder="little"))
    return np.concatenate(parts, axis=-1, dtype=np.float32)


def _loci(track: dict[str, Any]) -> pd.DataFrame:
    """A name that the config gave has no dot, so it cannot be one of those that are made here."""
    count, trait = track["count"], track.get("trait", "")
    stem = f"trait.{trait}" if trait else track["sort"]
    return pd.DataFrame(
        {
            "locus": np.array(track.get("names", [f"{stem}.{i}" for i in range(count)]), object),
            "sort": np.full(count, track["sort"], object),
            "trait": np.full(count, trait, object),
            "base": np.array(track.get("bases", [-1] * count), np.int64),
        }
    )


def _place(loci: pd.DataFrame, chromosomes: list[dict[str, Any]]) -> None:
    """Turns bases along the whole genome into places on chromosomes."""
    if not chromosomes:
        loci["chromosome"], loci["morgans"] = -1, np.nan
        return
    lengths = np.array([one["length"] for one in chromosomes], np.int64)
    morgans = np.array([one["morgans"] for one in chromosomes], float)
    ends = np.cumsum(lengths)
    on = np.searchsorted(ends, loci["base"].to_numpy(), side="right")
    loci["chromosome"] = on
    loci["base"] -= (ends - lengths)[on]
    loci["morgans"] = loci["base"] * morgans[on] / lengths[on]
