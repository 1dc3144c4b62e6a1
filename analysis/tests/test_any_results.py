"""Measures, plots and exports take a Simulation as a Run, and a dict of either as a Sweep."""

import inspect
import re

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import skerry
from skerry import export, plot

pytestmark = pytest.mark.filterwarnings("ignore::skerry.LinkedMarkersWarning")

OF_STATISTICS = {
    "heterozygosity": skerry.heterozygosity,
    "fst": skerry.fst,
    "pairwise_fst": skerry.pairwise_fst,
    "qst": lambda it: skerry.qst(it, "speed"),
    "pairwise_qst": lambda it: skerry.pairwise_qst(it, "speed"),
    "trait_mean": lambda it: skerry.trait_mean(it, "speed"),
    "poison_share": skerry.poison_share,
    "realised_migration": skerry.realised_migration,
    "extinction_time": skerry.extinction_time,
}


def assay(it):
    return it.assay(sample=4, duration=20, repeats=1).drop(columns="run").assign(run="one")


def first_creature(it):
    return it.creatures().iloc[0]


PLOTS = {
    "ancestry": plot.ancestry,
    "archipelago": plot.archipelago,
    "deaths": plot.deaths,
    "fst_matrix": plot.fst_matrix,
    "island": plot.island,
    "migration": plot.migration,
    "muller": plot.muller,
    "poison": plot.poison,
    "poison_by_age": plot.poison_by_age,
    "populations": plot.populations,
    "animation": lambda it, ax: plot.animation(it, ax=ax).to_jshtml(),
    "branching": lambda it, ax: plot.branching(it, "speed", ax=ax),
    "by_island": lambda it, ax: plot.by_island(skerry.heterozygosity(it), ax=ax),
    "isolation_by_distance": lambda it, ax: plot.isolation_by_distance(
        skerry.isolation_by_distance(it, tick=500), ax=ax
    ),
    "knockouts": lambda it, ax: plot.knockouts(
        it.assay(knockouts=True, subjects=1, sample=4, duration=5, repeats=2), ax=ax
    ),
    "mind": lambda it, ax: plot.mind(it, first_creature(it), ax=ax),
    "phylogeny": lambda it, ax: plot.phylogeny(it.phylogeny(), ax=ax),
    "trait": lambda it, ax: plot.trait(it, "speed", ax=ax),
    "transplant": lambda it, ax: plot.transplant(assay(it), ax=ax),
}

EXPORTS = {
    "tidy_csv": export.tidy_csv,
    "vcf": export.vcf,
    "newick": lambda it, path: export.newick(it.phylogeny(), path),
    "phylogeny_csv": lambda it, path: export.phylogeny_csv(it.phylogeny(), path),
}


def test_nothing_public_is_left_out():
    functions = {name for name in skerry.__all__ if inspect.isfunction(getattr(skerry, name))}
    no_measures = {"load_plugin", "open", "open_sweep", "rank", "read_assay", "simulate"}
    below = {"interval", "isolation_by_distance", "local_adaptation"}
    of_taxa = {"species_area", "species_isolation"}  # in test_richness.py, with their plots
    of_biospecies = {"find_biospecies", "follow_biospecies"}  # in test_biospecies.py
    of_biospecies |= {"biospecies_map", "biospecies_threshold", "biospecies_tree"}
    of_descent = {"line_of_descent", "modes"}  # in test_descent.py and test_modes.py
    of_puzzles = {"skills"}  # in tests/system/test_puzzles.py
    functions -= of_descent | of_puzzles
    functions -= {"best", "fitness", "genomes"}  # in test_optimising.py
    functions -= of_biospecies | {"incompatibilities"}  # in tests/system/test_incompatibilities.py
    assert functions - no_measures - of_taxa == {*OF_STATISTICS, *below}
    of_the_sea = {"bridges", "sea_level"}  # in test_coast_plots.py
    plots = set(plot.__all__) - of_biospecies - of_descent - of_puzzles
    plots -= {"company"}  # in tests/system/test_assay_company.py
    assert plots - of_the_sea - of_taxa - {"turnover"} == {*PLOTS, "replicates"}
    of_chromosomes = {"trees", "tree_sequence"}  # in tests/system/test_tree_sequences.py
    assert set(export.__all__) - of_chromosomes == {*EXPORTS, "archive"}


@pytest.fixture(scope="module")
def live(grazers):
    sim = skerry.Simulation(grazers.folder / "config.json")
    sim.step(grazers.tick)
    return sim


def pixels(draw, *arguments):
    figure = Figure((5, 3), dpi=50)
    draw(*arguments, ax=figure.add_subplot())
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())


@pytest.mark.parametrize("name", OF_STATISTICS)
def test_a_simulation_measures_as_its_run(name, live, grazers):
    xr.testing.assert_identical(OF_STATISTICS[name](live), OF_STATISTICS[name](grazers))


def test_so_it_does_for_distance_lineage_and_assays(live, grazers):
    for table in (
        lambda it: skerry.isolation_by_distance(it).pairs,
        lambda it: it.lineage(),
        lambda it: it.islands,
        lambda it: skerry.local_adaptation(assay(it)),
    ):
        pd.testing.assert_frame_equal(table(live), table(grazers))


@pytest.mark.parametrize("name", PLOTS)
def test_a_simulation_is_drawn_as_its_run(name, live, grazers):
    np.testing.assert_array_equal(pixels(PLOTS[name], live), pixels(PLOTS[name], grazers))


def test_its_island_and_minds_are_drawn_without_snapshots(sim):
    assert plot.island(sim, 1, colour="energy").get_title() == "island_1, tick 20"
    row = first_creature(sim)
    for creature in (row.name, sim.creature(row.name)):
        np.testing.assert_array_equal(pixels(plot.mind, sim, creature), pixels(plot.mind, sim, row))
    with pytest.raises(skerry.NotRecordedError, match="no snapshots"):
        plot.island(sim, tick=10)


def test_its_earlier_snapshots_are_drawn(live):
    assert plot.island(live, 1, 250).get_title().endswith("tick 250")


@pytest.mark.parametrize("name", EXPORTS)
def test_a_simulation_exports_as_its_run(name, live, grazers, tmp_path):
    ours, theirs = EXPORTS[name](live, tmp_path / "a"), EXPORTS[name](grazers, tmp_path / "b")
    assert ours.read_bytes() == theirs.read_bytes()


def test_its_archive_holds_its_statistics(live, tmp_path):
    xr.testing.assert_equal(skerry.open(export.archive(live, tmp_path / "a.h5")).stats, live.stats)


def findings(path):
    return re.findall(r"<li>(.*?)</li>", path.read_text())


def test_its_report_is_that_of_its_run_but_suggests_no_resume(meadow, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sim = skerry.Simulation(meadow, {"islands.count": 1, "output.omit": ["*_mean", "*meals*"]})
    sim.step(20)
    ours, theirs = skerry.report.write(sim), skerry.report.write(sim.save("run"))
    assert (ours.resolve(), theirs) == (tmp_path / "report.html", tmp_path / "run" / "report.html")
    assert findings(ours)[0] == "The simulation can go on: it is at tick 20 of 200 ticks."
    assert findings(ours)[1:] == findings(theirs)[1:] != []


@pytest.fixture(scope="module")
def swept(make_sweep):
    base = {
        "ticks": 100,
        "islands": {"count": 3},
        "world": {"width": 14, "height": 14},
        "species": {"grazer": {"kind": "blocks"}},
        "migration": {"interval": 10, "probability": 0.1},
        "output": {"every": 20},
    }
    treatments = {"<b>few</b>": {}, "many": {"islands.count": 4}}
    return skerry.open_sweep(make_sweep(base, {"replicates": 2, "treatments": treatments}))


@pytest.fixture(scope="module")
def mixed(swept):
    """The sweep's first replicates as runs, and its second as simulations."""
    return {
        name: [
            swept.run(treatment=name),
            skerry.Simulation.load(swept.run(treatment=name, replicate=1)),
        ]
        for name in swept.levels["treatment"]
    }


@pytest.mark.parametrize("name", OF_STATISTICS)
def test_a_dict_measures_as_a_sweep(name, mixed, swept):
    xr.testing.assert_identical(OF_STATISTICS[name](mixed), OF_STATISTICS[name](swept))


def test_a_dict_is_summarised_drawn_exported_and_reported_as_a_sweep(mixed, swept, tmp_path):
    ours, theirs = skerry.fst(mixed), skerry.fst(swept)
    xr.testing.assert_identical(skerry.interval(ours), skerry.interval(theirs))
    np.testing.assert_array_equal(pixels(plot.replicates, ours), pixels(plot.replicates, theirs))
    tables = [export.tidy_csv(it, tmp_path / "table.csv").read_text() for it in (mixed, swept)]
    assert tables[0] == tables[1]
    pages = [findings(skerry.report.write(it, tmp_path / "page.html")) for it in (mixed, swept)]
    assert pages[0] == ["2 of 4 runs finished (2 live).", *pages[1][1:]]


@pytest.mark.parametrize(
    "name", sorted(PLOTS.keys() - {"by_island", "knockouts", "mind", "phylogeny", "transplant"})
)
def test_a_plot_of_one_run_refuses_a_dict_as_it_does_a_sweep(name, mixed, swept):
    for several in (mixed, swept):
        with pytest.raises(skerry.SkerryError, match="one run"):
            PLOTS[name](several, ax=None)


def test_keys_are_treatments_and_ticks_need_not_agree(sim):
    ahead = sim.copy()
    ahead.step(20)
    sizes = skerry.trait_mean({0.5: sim, 2: [ahead, sim]}, "speed")
    assert sizes["treatment"].values.tolist() == [0.5, 2]
    assert sizes.count(["tick", "species"]).values.tolist() == [[3, 0], [5, 3]]
    for bad, message in [({}, "no runs"), ({"a": "runs/a"}, "a str"), ({1: sim, "1": sim}, "same")]:
        with pytest.raises(skerry.SkerryError, match=message):
            skerry.fst(bad)
