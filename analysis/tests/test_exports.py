"""Exports, read back by other people's software."""

import csv
import io
import shutil
import subprocess
import sys
from itertools import combinations

import alifedata_phyloinformatics_convert as alife
import allel
import dendropy
import harness
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import skerry
from skerry import export
from skerry.__main__ import main


def test_scikit_allel_gets_our_fst_from_the_vcf(neutral, tmp_path):
    read = allel.read_vcf(str(export.vcf(neutral, tmp_path / "markers.vcf")))
    genotypes = allel.GenotypeArray(read["calldata/GT"])
    homes = np.array([sample.rsplit("_", 1)[0] for sample in read["samples"]])
    ours = skerry.pairwise_fst(neutral).squeeze("species")
    for pair in combinations(neutral.islands.index, 2):
        counts = [genotypes.count_alleles(1, np.flatnonzero(homes == name)) for name in pair]
        top, bottom = allel.hudson_fst(*counts)
        assert ours.sel(island=pair[0], other=pair[1]) == pytest.approx(top.sum() / bottom.sum())
    assert len(set(read["variants/CHROM"])) == 64


def test_a_clone_s_markers_share_a_contig(grazers, tmp_path):
    read = allel.read_vcf(str(export.vcf(grazers, tmp_path / "markers.vcf")))
    assert set(read["variants/CHROM"]) == {"clone"}
    copies = grazers.stats["allele_count"][-1].sum(["island", "species"])
    np.testing.assert_array_equal(read["calldata/GT"].sum(axis=(1, 2)), copies)


def test_dendropy_finds_the_log_s_common_ancestors_in_the_newick(grazers, tmp_path):
    path = export.newick(grazers.phylogeny(), tmp_path / "tree.nwk")
    tree = dendropy.Tree.get(path=path, schema="newick", rooting="force-rooted")
    tips = {int(tip.taxon.label.rsplit("_", 1)[1]): tip for tip in tree.leaf_node_iter()}
    assert set(tips) == set(grazers.snapshot().index)
    assert {tip.distance_from_root() for tip in tips.values()} == {1000}
    assert any("d'Or" in tip.taxon.label for tip in tips.values())
    log = grazers.lineage().set_index("id")
    mothers, born = log["mother"].to_dict(), log["tick"].to_dict() | {-1: 0}

    def line(creature):
        return {creature} | (line(mothers[creature]) if creature >= 0 else set())

    distances = tree.phylogenetic_distance_matrix()
    for a, b in combinations(tips, 2):
        split = max(born[ancestor] for ancestor in line(a) & line(b))
        assert distances(tips[a].taxon, tips[b].taxon) == 2 * (1000 - split)


def test_a_tree_deeper_than_python_s_stack_is_written(tmp_path):
    depth = 3 * sys.getrecursionlimit()
    here = pd.Categorical(["a"] * depth)
    nodes = pd.DataFrame({"parent": range(-1, depth - 1), "id": range(depth), "tick": range(depth)})
    tree = skerry.Phylogeny(nodes.assign(island=here, alive_on=here), depth, "comb")
    text = export.newick(tree, tmp_path / "tree.nwk").read_text()
    assert text.count("(") == text.count(")") == text.count("'a_") == depth


def test_the_alife_converter_reads_the_phylogeny(grazers, tmp_path):
    ours = grazers.phylogeny()
    table = pd.read_csv(export.phylogeny_csv(ours, tmp_path / "phylogeny.csv"))
    trees = alife.alife_dataframe_to_dendropy_trees(table)
    assert len(trees) == (table["ancestor_list"] == "[none]").sum() > 0
    parents = {
        node.id: node.parent_node.id if node.parent_node else -1 for tree in trees for node in tree
    }
    assert parents == ours.nodes["parent"].to_dict()
    assert table["extant"].sum() == len(grazers.snapshot())


def test_a_tidy_table_has_a_row_for_each_observation(grazers, sweep, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "_CSV_ROWS_AT_ONCE", 30)
    table = pd.read_csv(export.tidy_csv(grazers, tmp_path / "a.csv", ["births", "deaths"]))
    assert table.columns.tolist() == ["tick", "island", "species", "births", "deaths"]
    np.testing.assert_array_equal(table["births"], grazers.stats["births"].values.ravel())
    flows = pd.read_csv(export.tidy_csv(sweep.stats.isel(tick=[1]), tmp_path / "b.csv", ["flow"]))
    assert {"treatment", "route_from", "route_to"} < set(flows)
    assert flows["flow"].sum() == sweep.stats["immigrants"].isel(tick=1).sum()
    with pytest.raises(skerry.SkerryError, match="same dimensions"):
        export.tidy_csv(grazers, tmp_path / "c.csv", ["births", "flow"])


@pytest.mark.parametrize("form", ["tidy_csv", "phylogeny_csv", "vcf"])
def test_a_name_like_a_formula_stays_text(grazers, tmp_path, form):
    assert main(["export", form, str(grazers.folder), "--out", str(tmp_path / "out")]) == 0
    text = io.StringIO((tmp_path / "out").read_text())
    cells = {c for row in csv.reader(text, delimiter="\t" if form == "vcf" else ",") for c in row}
    assert any(cell.startswith("'=1+1") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize("rows", [0, 15])
def test_an_archive_is_the_complete_rows_for_any_reader(grazers, altered, tmp_path, rows):
    run = skerry.open(altered(grazers, rows_done=rows))
    path = export.archive(run, tmp_path / "archive.h5")
    xr.testing.assert_identical(skerry.open(path).stats, run.stats)
    with xr.open_dataset(path, engine="netcdf4") as theirs:
        np.testing.assert_array_equal(theirs["meals"], run.stats["meals"])
    subprocess.run(["ncdump", "-h", path], check=True, capture_output=True)
    with pytest.raises(skerry.SkerryError, match="would replace"):
        export.archive(run, run._stats_file)


def test_an_archive_is_smaller(make, neutral_config, tmp_path):
    run = make(neutral_config | {"ticks": 500, "output": {"every": 1}, "checkpoint": {}})
    assert (
        export.archive(run, tmp_path / "a.h5").stat().st_size < run._stats_file.stat().st_size / 3
    )


@pytest.mark.parametrize("form", ["newick", "vcf"])
def test_with_no_survivors_an_export_says_so_and_keeps_the_old_file(doomed, tmp_path, capsys, form):
    (tmp_path / "out").write_text("old")
    assert main(["export", form, str(doomed.folder), "--out", str(tmp_path / "out")]) == 2
    assert "no grazer is alive" in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def plink(vcf, *options):
    harness.need(shutil.which("plink1.9"), "PLINK 1.9")
    command = ["plink1.9", "--vcf", vcf, "--memory", "256", "--keep-allele-order", *options]
    subprocess.run(command, cwd=vcf.parent, check=True, capture_output=True)


def plink_table(path):
    return pd.read_csv(path, sep=r"\s+", quoting=csv.QUOTE_NONE, dtype={"CLST": str})


@pytest.mark.parametrize("run", ["neutral", "grazers"])
def test_plink_finds_each_island_s_allele_frequencies(run, request, tmp_path):
    run, vcf = request.getfixturevalue(run), tmp_path / "markers.vcf"
    assert main(["export", "vcf", str(run.folder), "--out", str(vcf), "--plink"]) == 0
    plink(vcf, "--family", "--freq")
    theirs = plink_table(tmp_path / "plink.frq.strat").set_index(["CLST", "SNP"])
    last = run.stats.isel(tick=-1, species=0)
    inhabited = last["island"].values[last["population"] > 0]
    assert len(theirs) == 64 * len(inhabited)
    for name in inhabited:
        family = name.replace("_", "-").replace(" ", "-")
        rows = theirs.loc["'" + family if family[0] in "=-" else family]
        rows = rows.loc[[f"marker_{i}" for i in range(64)]]
        np.testing.assert_array_equal(rows["MAC"], last["allele_count"].sel(island=name))
        assert set(rows["NCHROBS"]) == {2 * last["population"].sel(island=name).item()}


def test_plink_keeps_like_names_apart_and_takes_the_first_founder(make, neutral_config, tmp_path):
    table = [{"name": name} for name in ("a_b", "a b", "a-b", "#c")]
    config = neutral_config | {"islands": {"table": table}, "ticks": 0}
    run = make(config, changes={"species.neutral.markers.count": 2000})
    assert 0 in run.creatures().index
    plink(export.vcf(run, tmp_path / "markers.vcf", plink=True), "--make-bed")
    people = pd.read_csv(tmp_path / "plink.fam", sep=" ", header=None)
    assert people[0].value_counts().tolist() == [20] * 4
    assert people[1].tolist() == [f"id{number}" for number in run.creatures().index]
    assert len((tmp_path / "plink.bim").read_text().splitlines()) == 2000
