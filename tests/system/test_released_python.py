"""Each Python name and parameter that the first release documented gives what it gave then."""

import json
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from harness import ROOT, environment, simulate
from harness import skerry as command
from matplotlib.figure import Figure

import skerry  # isort: skip

API = ROOT / "tests" / "stored" / "api"
SIGNATURES = json.loads((API / "signatures.json").read_text())
ISLANDS = ["ash", "elm", "oak", "yew"]
SWEPT = "migration.probability"


def close_to(values):
    return pytest.approx(values, rel=1e-4, nan_ok=True)


def flat(values):
    return np.asarray(values).ravel().tolist()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released") / "run"
    return skerry.open(folder=simulate(API / "config.json", folder).folder)


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released") / "sweep"
    command("sweep", API / "sweep.json", "--out", folder)
    return skerry.open_sweep(folder=folder)


@pytest.fixture(scope="module")
def drifters(run):
    return run.stats.sel(species="drifter")


@pytest.fixture(scope="module")
def assay(run):
    return run.assay(
        species="grazer", sample=9, duration=40, repeats=2, seed=11, learned="keep", natives=True
    )


@pytest.fixture(scope="module")
def tree(run):
    return run.phylogeny(species="grazer", tick=200)


def test_a_run(run):
    assert isinstance(run, skerry.Run)
    assert (run.status, run.tick, run.config["ticks"]) == ("finished", 300, 300)
    assert flat(run.stats["population"].sel(island="oak", species="grazer")) == [
        20,
        27,
        25,
        25,
        19,
        18,
        22,
    ]
    assert run.islands.index.tolist() == ISLANDS
    assert run.islands.loc["oak", ["x", "y", "habitat"]].tolist() == [30, 40, "north"]
    assert run.islands["map"].isna().all()
    assert list(run.snapshots) == [0, 100, 200, 300]
    assert run.checkpoints[200] == run.folder / "checkpoints" / "tick-0000000200.h5"


def test_snapshots_creatures_and_lineage(run):
    snapshot = run.snapshot(tick=200)
    assert [len(snapshot), int(snapshot["energy"].sum())] == [123, 16084]
    cells = run.cells(island="elm", tick=200)
    assert cells["terrain"].shape == cells["plant"].shape == (12, 14)
    creatures = run.creatures(island="elm", species="grazer", tick=200)
    same = snapshot[(snapshot["island"] == "elm") & (snapshot["species"] == "grazer")]
    assert creatures.index.tolist() == same.index.tolist()
    assert flat(creatures["blocks_learning_rate"]) == close_to(flat(same["blocks_learning_rate"]))
    assert "weights" in creatures.iloc[0]["genome"].keys() & creatures.iloc[0]["learned"].keys()
    assert creatures.iloc[0]["state"]
    assert len(run.lineage()) == (run.stats["births"] + run.stats["introduced"]).sum()


def test_a_tree(run, tree):
    assert isinstance(tree, skerry.Phylogeny)
    assert len(tree.survivors) == run.stats["population"].sel(species="grazer", tick=200).sum()
    assert [len(tree.nodes), len(tree.branches())] == [109, 150]
    assert len(tree.sample(5).survivors) == 5


def test_assays(run, assay, tmp_path):
    assert assay[["creatures", "energy_gained", "poison_meals"]].sum().tolist() == [144, 7185, 358]
    table = skerry.local_adaptation(assay=assay, measure="meals")
    assert flat(table[["local", "foreign", "advantage"]]) == close_to([6.52778, 5.04167, 1.48611])
    options = {"species": "grazer", "duration": 5, "repeats": 1}
    assert set(run.assay(archived=True, **options)["tick"]) == {0, 200, 300}
    flags = [f"--{name}={value}" for name, value in options.items()]
    (tmp_path / "assay.csv").write_text(skerry.program.call("assay", run.folder, *flags))
    read = skerry.read_assay(tmp_path / "assay.csv")
    assert read["meals"].tolist() == run.assay(**options)["meals"].tolist()


def test_a_sweep(sweep):
    assert isinstance(sweep, skerry.Sweep)
    assert sweep.levels == {SWEPT: [0, 0.2], "treatment": ["short"], "replicate": [0, 1]}
    assert (sweep.design["replicates"], sweep.design["grid"]) == (2, {SWEPT: [0, 0.2]})
    assert (sweep.folder / "runs.csv").is_file()
    assert sweep.runs["seed"].tolist() == [
        129191647304852,
        228668071678186,
        269891946310956,
        167996330228524,
    ]
    assert sweep.runs[["status", "tick"]].values.tolist() == 4 * [["finished", 100]]
    totals = sweep.stats["population"].sel(tick=100).sum(["island", "species"])
    assert flat(totals) == [135, 143, 81, 88]
    last = sweep.run({SWEPT: 0.2}, treatment="short", replicate=1)
    assert last.stats["population"][-1].sum() == flat(totals)[-1]
    table = sweep.assay(species="grazer", duration=20, repeats=1)
    assert table.groupby([SWEPT, "replicate"])["meals"].sum().tolist() == [705, 704, 681, 666]
    summary = skerry.interval(values=totals, level=0.8).isel({SWEPT: 1})
    assert [summary[part].item() for part in ("mean", "low", "high", "count")] == close_to(
        [84.5, 73.7281, 95.2719, 2]
    )


def test_genetic_measures(run, drifters):
    pair = {"island": "ash", "other": "yew"}
    assert flat(skerry.heterozygosity(results=drifters).sel(tick=50)) == close_to(
        [0.0309896, 0.103125, 0.0475618, 0.014974]
    )
    assert skerry.fst(results=drifters).sel(tick=50).item() == close_to(0.891834)
    assert skerry.pairwise_fst(results=drifters, tick=50).sel(pair).item() == close_to(0.948505)
    grazers = run.stats.sel(species="grazer")
    with pytest.warns(skerry.LinkedMarkersWarning):
        qst = skerry.qst(results=grazers, trait="speed")
    assert qst.sel(tick=300).item() == close_to(0.0987256)
    with pytest.warns(skerry.LinkedMarkersWarning):
        pairs = skerry.pairwise_qst(results=grazers, trait="speed", tick=200)
    assert pairs.sel(pair).item() == close_to(-0.0396848)


def test_isolation_by_distance(run):
    found = skerry.isolation_by_distance(run=run, species="drifter", tick=50)
    assert sorted(found.pairs["distance"])[:3] == [30, 40, 50]
    assert found.units == "1"
    assert [found.slope, found.intercept, found.correlation] == close_to(
        [0.11285, 2.33345, 0.745546]
    )
    assert found.p_value == pytest.approx(0.036, abs=0.05)  # it is from random permutations


def test_ecological_measures(run, drifters, tmp_path):
    grazers = run.stats.sel(species="grazer")
    speed = skerry.trait_mean(results=grazers, trait="speed")
    assert speed.sel(tick=300).item() == close_to(1.00424)
    share = skerry.poison_share(results=grazers, over=["tick", "age_class"])
    assert flat(share) == close_to([0.357741, 0.484625, 0.383588, 0.465201])
    realised = skerry.realised_migration(results=grazers).sel(island="elm")
    parts = ("generation_time", "migrants", "rate", "gene_flow")
    assert [realised[part].item() for part in parts] == close_to([71.7554, 5.97962, 0.208591, 0])
    assert skerry.extinction_time(results=drifters).isnull()
    killed = {"events": [{"at": 70, "islands": ["oak"], "kill": 1}], SWEPT: 0, "ticks": 100}
    emptied = skerry.open(simulate(API / "config.json", tmp_path / "run", changes=killed).folder)
    times = skerry.extinction_time(results=emptied, by_island=True).sel(species="grazer")
    assert flat(times) == close_to([np.nan, np.nan, 69, np.nan])


def test_errors(run, tmp_path):
    assert issubclass(skerry.NotRecordedError, skerry.SkerryError)
    with pytest.raises(skerry.SkerryError, match="nowhere"):
        skerry.open(tmp_path / "nowhere")
    with pytest.raises(skerry.NotRecordedError, match="150"):
        run.snapshot(tick=150)


@pytest.fixture(scope="module")
def plot_arguments(run, sweep, drifters, assay, tree):
    grazers = {"results": run.stats.sel(species="grazer")}
    population = run.stats["population"].sel(species="grazer")
    return {
        "archipelago": {"run": run, "values": population[-1], "cell_size": 1},
        "populations": grazers,
        "by_island": {"values": population},
        "trait": {**grazers, "name": "speed"},
        "deaths": grazers,
        "migration": grazers,
        "poison": grazers,
        "poison_by_age": grazers,
        "fst_matrix": {"results": drifters},
        "isolation_by_distance": {"result": skerry.isolation_by_distance(run, "drifter", 50)},
        "transplant": {"assay": assay},
        "replicates": {"values": skerry.fst(sweep.stats.sel(species="drifter")), "x": "tick"},
        "ancestry": grazers,
        "muller": {"run": run, "species": "grazer"},
        "phylogeny": {"tree": tree},
        "island": {"run": run, "island": "elm", "tick": 200, "colour": "age"},
        "mind": {"run": run, "creature": run.creatures(species="grazer").iloc[0]},
    }


PLOTS = [name.removeprefix("plot.") for name in SIGNATURES if name.startswith("plot.")]


@pytest.mark.parametrize("name", sorted(set(PLOTS) - {"animation"}))
def test_a_plot_draws_on_the_axes_that_it_is_given(name, plot_arguments):
    ax = Figure().subplots()
    assert getattr(skerry.plot, name)(**plot_arguments[name], ax=ax) is ax
    assert any(axes.has_data() for axes in [ax, *ax.child_axes])


def test_a_plot_makes_its_own_axes_and_shows_the_values(run):
    population = run.stats["population"].sel(species="grazer")
    ax = skerry.plot.by_island(population)
    plt.close(ax.figure)
    assert [flat(line.get_ydata()) for line in ax.lines] == population.values.T.tolist()


def test_an_animation_has_a_frame_for_each_snapshot(run):
    film = skerry.plot.animation(run=run, island="elm", colour="age", ax=Figure(dpi=20).subplots())
    assert film.to_jshtml().count("data:image/png") == len(run.snapshots)


def test_exports(run, tree, tmp_path):
    path = tmp_path / "out"
    skerry.export.tidy_csv(results=run, path=path, variables=["births"])
    assert pd.read_csv(path)["births"].tolist() == flat(run.stats["births"])
    skerry.export.phylogeny_csv(tree=tree, path=path)
    assert pd.read_csv(path)["origin_time"].tolist() == tree.nodes["tick"].tolist()
    skerry.export.newick(tree=tree, path=path)
    tips = [f"{one.alive_on}_{one.id}" for one in tree.survivors.itertuples()]
    assert sorted(path.read_text().split("'")[1::2]) == sorted(tips)
    skerry.export.vcf(run=run, path=path, species="drifter")
    heading, *sites = [line.split("\t") for line in path.read_text().splitlines() if "\t" in line]
    creatures = run.creatures(species="drifter")
    assert sorted(heading[9:]) == sorted(f"{on}_{i}" for i, on in creatures["island"].items())
    alleles = run.stats["allele_count"].sel(species="drifter", tick=300).sum("island")
    assert ["".join(site[9:]).count("1") for site in sites] == flat(alleles)
    skerry.export.archive(run=run, path=path)
    assert skerry.open(path).stats["births"].equals(run.stats["births"])


def test_the_command_line(run, sweep, tmp_path):
    def module(*words):
        line = [sys.executable, "-m", "skerry", *map(str, words)]
        return subprocess.run(line, env=environment(), capture_output=True, check=False).returncode

    out = tmp_path / "out"
    assert module("export", "tidy_csv", run.folder, "--out", out, "--species", "grazer") == 0
    assert pd.read_csv(out)["deaths"].tolist() == flat(run.stats["deaths"].sel(species="grazer"))
    assert module("report", tmp_path / "nowhere", "--out", out) == 2
    skerry.report.write(folder=sweep.folder, out=out)
    assert SWEPT in out.read_text()
    assert "<img" in out.read_text()
