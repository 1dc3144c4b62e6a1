"""Runs whose last tick is no multiple of output.every."""

import shutil

import harness
import numpy as np
import pytest

import skerry
from skerry.__main__ import main

SHORT = {
    "ticks": 90,
    "islands": {"count": 2},
    "world": {"width": 1, "height": 1, "plants": {}},
    "species": {"snail": {"kind": "wright_fisher", "wright_fisher": {"size": 100}}},
    "migration": {"probability": 0},
    "output": {"every": 100},
}
KILLED = SHORT | {"ticks": 150, "events": [{"at": 120, "kill": 1}]}

MEASURES = {
    "extinction_time": skerry.extinction_time,
    "fst": skerry.fst,
    "pairwise_fst": skerry.pairwise_fst,
    "qst": lambda results: skerry.qst(results, "dispersal"),
    "pairwise_qst": lambda results: skerry.pairwise_qst(results, "dispersal"),
    "heterozygosity": skerry.heterozygosity,
    "trait_mean": lambda results: skerry.trait_mean(results, "age"),
    "poison_share": skerry.poison_share,
    "realised_migration": skerry.realised_migration,
}

strict = pytest.mark.filterwarnings("error::skerry.UnrecordedEndWarning")


@pytest.fixture(scope="module")
def unrecorded(make):
    return make(KILLED)


@pytest.fixture(scope="module")
def unrecorded_sweep(make_sweep):
    design = {"replicates": 1, "grid": {"ticks": [150, 200]}}
    return skerry.open_sweep(make_sweep(KILLED, design))


@pytest.mark.parametrize("name", MEASURES)
def test_a_measure_warns_that_the_end_was_not_recorded(name, unrecorded, unrecorded_sweep):
    for results in (unrecorded, unrecorded.stats.sel(species="snail"), unrecorded_sweep):
        if name.startswith("pairwise") and results is unrecorded_sweep:
            results = results.stats.sel(tick=100)
        with pytest.warns(skerry.UnrecordedEndWarning, match="tick 150, .* at tick 100") as said:
            MEASURES[name](results)
        assert {warning.filename for warning in said} == {__file__}


@strict
def test_a_question_about_another_time_gets_no_warning(unrecorded, unrecorded_sweep):
    assert skerry.pairwise_fst(unrecorded, tick=100).max() > 0.2
    assert abs(skerry.fst(unrecorded.stats.isel(tick=[0])).item()) < 0.01
    assert skerry.extinction_time(unrecorded_sweep.run(ticks=200)).item() == 119


def test_a_copy_without_checkpoints_warns_too(unrecorded, tmp_path):
    archive = skerry.open(skerry.export.archive(unrecorded, tmp_path / "archive.h5"))
    with pytest.warns(skerry.UnrecordedEndWarning, match="went on to tick 150"):
        skerry.extinction_time(archive)


@pytest.mark.parametrize("results", ["unrecorded", "unrecorded_sweep"])
def test_the_report_warns_on_the_page_and_at_the_prompt(results, request, tmp_path, capsys):
    folder, page = request.getfixturevalue(results).folder, tmp_path / "page.html"
    assert main(["report", str(folder), "--out", str(page)]) == 0
    said = "run went on to tick 150, but its last row of statistics is at tick 100"
    assert said in page.read_text(encoding="utf-8")
    assert capsys.readouterr().err.count(said) == 1


@pytest.fixture(scope="module")
def recorded(make):
    return make(KILLED | {"version": 2})


@strict
def test_version_2_measures_the_true_end(recorded, make, tmp_path):
    assert recorded.stats["tick"].values.tolist() == [0, 100, 150]
    assert skerry.extinction_time(recorded).item() == 119
    text = skerry.report.write(recorded.folder, tmp_path / "page.html").read_text(encoding="utf-8")
    assert "died out: the last lived at tick 119" in text
    # Drift alone gives 1 - (1 - 1/200)^90.
    assert skerry.fst(make(SHORT | {"version": 2}))[-1].item() == pytest.approx(0.363, abs=0.06)


def test_a_run_that_lacks_its_closing_row_has_not_finished(recorded, altered):
    assert skerry.open(altered(recorded, rows_done=2)).status == "interrupted"


def test_an_open_run_notices_that_a_resume_replaced_its_closing_row(recorded, tmp_path):
    run = skerry.open(shutil.copytree(recorded.folder, tmp_path / "run"))
    harness.Run(run.folder).resume("--ticks", 200)
    with pytest.raises(skerry.SkerryError, match="open it again"):
        run.stats["deaths"].load()


@strict
def test_rates_allow_for_a_short_closing_row_in_a_sweep_of_unlike_lengths(make_sweep):
    base = SHORT | {"version": 2, "migration": {"probability": 0.1}}
    base["events"] = [{"at": 201, "kill": 1}]
    design = {"replicates": 1, "grid": {"ticks": [150, 201]}}
    sweep = skerry.open_sweep(make_sweep(base, design))
    assert sweep.stats["tick"].values.tolist() == [0, 100, 150, 200, 201]
    # The last tick, with nobody alive, must not count as much as a hundred others.
    rates = skerry.realised_migration(sweep)["rate"].mean("island")
    np.testing.assert_allclose(rates, 0.1, rtol=0.1)
    for ticks in (150, 201):
        cut = sweep.stats.sel(ticks=ticks, replicate=0)
        for results in (sweep.run(ticks=ticks), cut):
            area = skerry.plot.deaths(results).collections[0].get_paths()[0].vertices
            # Each tick replaces the two islands' 200 creatures.
            assert area[(area[:, 0] == 100) & (area[:, 1] > 0), 1] == pytest.approx(200, abs=1)
    text = skerry.report.write(sweep.folder).read_text(encoding="utf-8")
    assert "population fell with ticks from 200 to 0" in text
