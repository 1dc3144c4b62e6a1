"""A VCF has every locus at its real place, as other software reads it."""

import allel
import numpy as np
import pandas as pd
import pytest
from test_exports import plink

import skerry
from skerry import export
from skerry.__main__ import main

LENGTHS = [50_000, 2_000_000_000, 7]
MOTH = {
    "kind": "wright_fisher",
    "wright_fisher": {"size": 15},
    "chromosomes": [{"morgans": 0.5, "length": length} for length in LENGTHS],
    "markers": {"count": 9},
    "loci": {
        "dark": {"chromosome": 1, "at": 0.125, "selection": 0.05, "frequency": 0.5},
        "marker_1": {"chromosome": 0, "at": 0, "frequency": 0.5},
    },
    "own_traits": {
        "wing": {"loci": 5, "variation": 1, "min": -100, "max": 100},
        "tail": {"loci": 1, "initial": 0.5, "variation": 0, "mutation": 0},
    },
}
CONFIG = {"ticks": 6, "islands": {"count": 3}, "species": {"moth": MOTH}, "output": {"every": 2}}
UNLINKED = {"species.moth.chromosomes": [], "species.moth.loci": {"dark": {"frequency": 0.5}}}


@pytest.fixture(scope="module")
def mapped(make):
    return make(CONFIG, changes={"checkpoint.every": 4, "migration.probability": 0.2})


def read(path):
    many = {"ALT": 100, "EFFECT": 101}
    found = allel.read_vcf(str(path), fields="*", numbers=many)
    sites = {key.split("/")[1]: [*value] for key, value in found.items() if "variants/" in key}
    return pd.DataFrame(sites).set_index("ID"), found["calldata/GT"], found["samples"]


def assert_alleles_are_those_of(genes, path):
    sites, calls, samples = read(path)
    assert samples.tolist() == [f"{one.island.item()}_{one.id.item()}" for one in genes]
    assert len(sites) == genes.sizes["locus"]
    for (name, site), call in zip(sites.iterrows(), calls, strict=True):
        locus = name.replace("marker_", "marker.") if site["SORT"] == "marker" else name
        real = genes.sel(locus=locus.removeprefix("selected."))
        assert (site["SORT"], site["TRAIT"]) == (real["sort"].item(), real["trait"].item())
        np.testing.assert_array_equal(site["EFFECT"][call] if site["TRAIT"] else call, real)
        spelt = [site["REF"], *filter(None, site["ALT"])]
        assert len(set(spelt)) == len(spelt) > call.max()
    return sites


def test_every_locus_is_there_with_its_alleles(mapped, tmp_path):
    path = export.vcf(mapped, tmp_path / "a.vcf")
    sites = assert_alleles_are_those_of(mapped.genotypes(), path)
    assert sites["SORT"].value_counts().to_dict() == {"marker": 9, "trait": 6, "selected": 2}
    assert sites["numalt"].max() > 10
    assert sites.loc["trait.tail.0", "numalt"] == 0
    assert "/" not in path.read_text().partition("#CHROM")[2]


def test_loci_are_in_order_at_their_real_places(mapped, tmp_path):
    path = export.vcf(mapped, tmp_path / "a.vcf")
    sites, _, _ = read(path)
    for number, length in enumerate(LENGTHS):
        assert f"##contig=<ID=chromosome_{number},length={length}>\n" in path.read_text()
    places = list(zip(sites["CHROM"], sites["POS"], strict=True))
    assert places == sorted(places)
    assert sites.loc["dark", ["CHROM", "POS"]].tolist() == ["chromosome_1", 500_000_001]
    assert sites.loc["dark", "MORGANS"] == 0.125
    assert sites.loc["selected.marker_1", ["CHROM", "POS"]].tolist() == ["chromosome_0", 1]


def test_the_effects_add_up_to_the_trait(mapped, tmp_path):
    sites, calls, _ = read(export.vcf(mapped, tmp_path / "a.vcf"))
    wing = sites["TRAIT"] == "wing"
    sums = sum(
        effects[call] for effects, call in zip(sites["EFFECT"][wing], calls[wing], strict=True)
    )
    np.testing.assert_allclose(sums.sum(axis=1), mapped.creatures()["wing"], atol=1e-5)


def test_an_earlier_tick_and_a_simulation_give_the_same_file(mapped, tmp_path):
    path = tmp_path / "a.vcf"
    assert main(["export", "vcf", str(mapped.folder), "--out", str(path), "--tick", "4"]) == 0
    sim = skerry.Simulation.load(mapped, 4)
    assert export.vcf(sim, tmp_path / "b.vcf").read_text() == path.read_text()
    assert export.vcf(mapped, tmp_path / "c.vcf").read_text() != path.read_text()


def test_a_tick_that_the_run_never_reached_is_not_made_up(mapped, tmp_path):
    end = mapped.tick
    assert mapped.genotypes(tick=end - 1).attrs["tick"] == end - 1
    with pytest.raises(skerry.NotRecordedError, match=f"only tick {end}, not tick {end + 1}"):
        skerry.export.vcf(mapped, tmp_path / "a.vcf", tick=end + 1)


def test_without_chromosomes_each_locus_has_a_contig(tmp_path):
    sim = skerry.Simulation(CONFIG, UNLINKED)
    sites = assert_alleles_are_those_of(sim.genotypes(), export.vcf(sim, tmp_path / "a.vcf"))
    assert sites["CHROM"].tolist() == sites.index.tolist()


def test_plink_has_the_map_and_the_frequencies(mapped, tmp_path):
    plink(export.vcf(mapped, tmp_path / "a.vcf", plink=True), "--make-bed", "--freq", "counts")
    sites, calls, _ = read(export.vcf(mapped, tmp_path / "b.vcf"))
    theirs = (
        pd.read_csv(tmp_path / "plink.bim", sep="\t", header=None).set_index(1).loc[sites.index]
    )
    assert ("chromosome_" + (theirs[0] - 1).astype(str)).tolist() == sites["CHROM"].tolist()
    assert theirs[3].tolist() == sites["POS"].tolist()
    counts = pd.read_csv(tmp_path / "plink.frq.counts", sep=r"\s+").set_index("SNP")
    bits = sites["SORT"] != "trait"
    assert counts.loc[sites.index[bits], "C1"].tolist() == calls[bits].sum(axis=(1, 2)).tolist()


def test_plink_takes_no_chromosome_for_an_x(tmp_path):
    changes = {"species.moth.chromosomes": [{}] * 26, "species.moth.markers.count": 26}
    path = export.vcf(skerry.Simulation(CONFIG, changes), tmp_path / "a.vcf", plink=True)
    plink(path, "--allow-extra-chr", "--make-bed")
    names = pd.read_csv(tmp_path / "plink.bim", sep="\t", header=None)[0]
    assert set(names) == {f"chromosome_{number}" for number in range(26)}
