"""A species' alleles as VCF, for everyone on land."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count, islice, product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from skerry import creatures
from skerry._files import PathLike, writing
from skerry._names import inert, sample_name
from skerry._one import One, only_one, only_run
from skerry._select import one_species
from skerry.errors import NotRecordedError
from skerry.run import Run

_UNLINKED_BASES = 2_000_000  # twice the window in which PLINK looks for linkage
_LONGEST_CONTIG = 2_000_000_000
_PLINK_AUTOSOMES = 22  # it would take the next for X and Y

_COLUMNS = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT"]
_INFO = {
    "SORT": ("1", "String", "marker, selected, trait or incompatibilities"),
    "MORGANS": ("1", "Float", "Place on the genetic map of its chromosome"),
    "TRAIT": ("1", "String", "The trait that it adds to"),
    "EFFECT": ("R", "Float", "What one copy of each allele adds to the trait"),
}


@dataclass(frozen=True)
class _Genes:
    ids: list[int]
    islands: list[int]
    alleles: NDArray[Any]  # by creature, side and locus
    loci: pd.DataFrame  # with `name`; and unless they are only unlinked markers, as in `genotypes`


def vcf(
    run: One,
    path: PathLike,
    species: str | None = None,
    tick: int | None = None,
    *,
    plink: bool = False,
) -> Path:
    """VCF 4.2 of every locus in a checkpoint, by default the newest, with samples named ISLAND_ID.

    Genotypes are phased, mother's copy first. Each chromosome is a contig. Without chromosomes,
    each locus of a sexual species is on a contig of its own, and all those of a clonal species are
    on one. With `plink`, samples and contigs have names that PLINK takes, and each island is a
    family.
    """
    stats = one_species(only_one(run), species)
    name, islands = str(stats["species"].item()), run.islands.index.tolist()
    settings = run.config["species"][name]
    if _has_only_markers(settings):
        genes = _read_markers(only_run(run), stats, tick)
    else:
        genes = _read_genotypes(run, name, tick, islands)
    if genes.alleles.size == 0:
        raise NotRecordedError(f"no {name} is alive with markers, so there is nothing for a VCF")
    if chromosomes := settings.get("chromosomes"):
        sites, contigs = _mapped_sites(genes.loci, chromosomes, plink)
    else:
        sites, contigs = _unmapped_sites(genes.loci, bool(stats["clonal"]), plink)
    with writing(path) as file:
        file.write(f"##fileformat=VCFv4.2\n##source=Skerry {stats.attrs['skerry_version']}\n")
        file.writelines(f"##contig=<ID={contig},length={end}>\n" for contig, end in contigs.items())
        for key, (number, type_, meaning) in _INFO.items() if "sort" in sites else ():
            file.write(f'##INFO=<ID={key},Number={number},Type={type_},Description="{meaning}">\n')
        file.write('##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">\n')
        file.write("\t".join(_COLUMNS + _samples(genes, islands, plink)) + "\n")
        for locus, site in zip(sites.index, sites.to_dict("records"), strict=True):
            file.write(_line(site, genes.alleles[:, :, locus]))
    return Path(path)


def _has_only_markers(settings: dict[str, Any]) -> bool:
    traits = chain(settings["traits"].values(), settings.get("own_traits", {}).values())
    others = (settings.get(key) for key in ("chromosomes", "loci", "incompatibilities"))
    return not any(others) and not any(trait.get("loci") for trait in traits)


def _read_markers(run: Run, stats: xr.Dataset, tick: int | None) -> _Genes:
    """The program reads an island at a time, so the run need not fit in memory."""
    markers, checkpoint = int(stats["marker_count"]), run._checkpoint(tick)
    ids, islands, digits = [], [], bytearray()
    for one in (
        creatures.records(checkpoint, stats, None, stats["species"].item()) if markers else ()
    ):
        ids.append(one["id"])
        islands.append(one["island"])
        digits += "".join(one["markers"]).encode()
    alleles = np.frombuffer(digits, np.uint8).reshape(len(ids), 2, markers) - ord("0")
    names = [f"marker_{i}" for i in range(markers)]
    return _Genes(ids, islands, alleles, pd.DataFrame({"name": names}))


def _read_genotypes(run: One, species: str, tick: int | None, islands: list[str]) -> _Genes:
    if isinstance(run, Run) or tick not in (None, run.tick):
        stored = only_run(run)
        genes = stored.genotypes(
            species, max(stored.checkpoints, default=None) if tick is None else tick
        )
    else:
        genes = run.genotypes(species)
    columns = ("locus", "sort", "trait", "chromosome", "base", "morgans")
    loci = pd.DataFrame({column: genes[column].values for column in columns})
    names = loci["locus"].str.replace(r"^marker\.", "marker_", regex=True)
    # The config may have given a selected locus a marker's name.
    loci["name"] = names.mask(names.duplicated(), "selected." + names)
    homes = pd.Index(islands).get_indexer(pd.Index(genes["island"].values))
    return _Genes(genes["id"].values.tolist(), homes.tolist(), genes.values, loci)


def _mapped_sites(
    loci: pd.DataFrame, chromosomes: list[dict[str, Any]], plink: bool
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The loci in order, each with a `contig` and a `position`; and the length of each contig."""
    numbered = plink and len(chromosomes) <= _PLINK_AUTOSOMES
    contigs = {
        str(number + 1) if numbered else f"chromosome_{number}": chromosome["length"]
        for number, chromosome in enumerate(chromosomes)
    }
    sites = loci.assign(contig=np.array([*contigs])[loci["chromosome"]], position=loci["base"] + 1)
    return sites.sort_values(["chromosome", "base"], kind="stable"), contigs


def _unmapped_sites(
    loci: pd.DataFrame, clonal: bool, plink: bool
) -> tuple[pd.DataFrame, dict[str, int]]:
    if plink or clonal:
        step = 1 if clonal else min(_UNLINKED_BASES, _LONGEST_CONTIG // len(loci))
        sites = loci.assign(contig="1" if plink else "clone", position=1 + loci.index * step)
    else:
        sites = loci.assign(contig=loci["name"], position=1)
    return sites, dict(zip(sites["contig"], sites["position"], strict=True))


def _samples(genes: _Genes, islands: list[str], plink: bool) -> list[str]:
    pairs = zip(genes.islands, genes.ids, strict=True)
    if not plink:
        return [sample_name(islands[home], number) for home, number in pairs]
    families = _plink_families(islands)
    # To PLINK, an id of 0 means nobody.
    return [f"{families[home]}_id{number}" for home, number in pairs]


def _plink_families(islands: list[str]) -> list[str]:
    """PLINK splits a sample's name at its one underscore, and skips a line that starts with #."""
    names = [re.sub(r"[\s_#]", "-", island) for island in islands]
    if len(set(map(inert, names))) < len(names):
        return [f"{number}-{name}" for number, name in enumerate(names)]
    return [inert(name) for name in names]


def _line(site: dict[Any, Any], alleles: NDArray[Any]) -> str:
    info = {"SORT": site["sort"]} if "sort" in site else {}
    if site.get("chromosome", -1) >= 0:
        info["MORGANS"] = f"{site['morgans']:.9g}"
    bases = ["A", "T"]
    if site.get("trait"):
        effects, alleles = _number_alleles(alleles)
        info |= {"TRAIT": site["trait"], "EFFECT": ",".join(map(str, effects))}
        bases = [*islice(_sequences(), len(effects))]
    fixed = [site["contig"], site["position"], site["name"], bases[0], ",".join(bases[1:]) or "."]
    notes = ";".join(f"{key}={value}" for key, value in info.items()) or "."
    return "\t".join(map(str, [*fixed, ".", "PASS", notes, "GT", _calls(alleles, len(bases))]))


def _number_alleles(effects: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each effect is an allele. The commonest come first, since some readers keep only a few."""
    values, places, copies = np.unique(effects, return_inverse=True, return_counts=True)
    order = np.argsort(-copies, kind="stable")
    return values[order], np.argsort(order)[places].reshape(effects.shape)


def _sequences() -> Iterator[str]:
    """Names for alleles, which a VCF spells in bases."""
    return ("".join(bases) for length in count(1) for bases in product("ATCG", repeat=length))


def _calls(alleles: NDArray[Any], kinds: int) -> str:
    if kinds > 10:
        return "\t".join(f"{mother}|{father}" for mother, father in alleles.tolist()) + "\n"
    text = np.tile(np.frombuffer(b"0|0\t", np.uint8), (len(alleles), 1))
    text[:, ::2] += alleles.astype(np.uint8)
    return text.tobytes()[:-1].decode() + "\n"
