import json

import harness
import numpy as np
import pytest

import skerry

PROBABILITY = "migration.probability"


def test_each_run_lies_at_its_own_settings(sweep):
    dims = (PROBABILITY, "treatment", "replicate", "tick", "island", "species")
    assert sweep.stats["population"].dims == dims
    assert set(sweep.runs["status"]) == {"finished"}
    for _, task in sweep.runs.iterrows():
        folder = sweep.folder / task["folder"]
        config = json.loads((folder / "config.json").read_text())
        assert config["migration"]["probability"] == task[PROBABILITY]
        size = config["species"]["neutral"]["wright_fisher"]["size"]
        assert size == {"<b>small</b>": 20, "=large": 40}[task["treatment"]]
        assert int(config["seed"]) == task["seed"]
        settings = {name: task[name] for name in sweep.levels}
        assert sweep.run(settings).folder == folder
        for name in ("allele_count", "flow"):
            stored = harness.read_stats(folder)[name]
            np.testing.assert_array_equal(sweep.stats[name].sel(settings), stored)


def test_measures_of_a_sweep_are_those_of_its_runs(sweep):
    settings = {PROBABILITY: 0.2, "treatment": "=large", "replicate": 2}
    for measure in (
        skerry.fst,
        skerry.heterozygosity,
        skerry.pairwise_fst,
        lambda results: skerry.realised_migration(results)["rate"],
    ):
        np.testing.assert_allclose(measure(sweep).sel(settings), measure(sweep.run(settings)))


def test_what_is_not_done_is_nan(make_sweep, neutral_config):
    design = {"replicates": 2, "grid": {PROBABILITY: [0, 0.2]}}
    sweep = skerry.open_sweep(make_sweep(neutral_config, design, "--task", 1))
    assert sweep.runs["status"].tolist() == ["waiting", "finished", "waiting", "waiting"]
    known = sweep.stats["population"].notnull().all(["tick", "island", "species"])
    assert known.values.tolist() == [[False, False], [True, False]]
    summary = skerry.interval(skerry.fst(sweep).isel(tick=-1, species=0))
    assert summary["count"].values.tolist() == [0, 1]
    assert summary["low"].isnull().all()
    with pytest.raises(skerry.NotRecordedError, match="task 0 is waiting"):
        sweep.run({PROBABILITY: 0})
    assert "1 of 4 runs finished (3 waiting)" in skerry.report.write(sweep.folder).read_text()

    (sweep.folder / sweep.runs["folder"][1] / "stats.h5").unlink()
    assert skerry.open_sweep(sweep.folder).stats.sizes["tick"] == 0
    assert "0 of 4 runs finished" in skerry.report.write(sweep.folder).read_text()


def test_runs_of_different_shapes_are_aligned_by_label(make_sweep, neutral_config):
    smaller = {
        "islands.count": 3,
        "ticks": 30,
        "output.every": 3,
        "species.neutral.markers.count": 8,
    }
    design = {"treatments": {"smaller": smaller, "usual": {}}, "replicates": 1}
    sweep = skerry.open_sweep(make_sweep(neutral_config, design))
    for name in ("smaller", "usual"):
        run, part = sweep.run(treatment=name), sweep.stats.sel(treatment=name, replicate=0)
        assert part["population"].count() == run.stats["population"].size
        np.testing.assert_allclose(skerry.fst(part).dropna("tick"), skerry.fst(run))
        diversity = skerry.heterozygosity(part).sel(tick=30).dropna("island")
        np.testing.assert_allclose(diversity, skerry.heterozygosity(run).sel(tick=30))
        flows = [
            stats["flow"].sum("tick").set_index(route=["route_from", "route_to"]).to_series()
            for stats in (part, run.stats)
        ]
        assert flows[0][flows[0] > 0].to_dict() == flows[1][flows[1] > 0].to_dict()

    (sweep.folder / sweep.runs["folder"][0] / "stats.h5").write_text("damaged")
    with pytest.warns(UserWarning, match="1 run left out"):
        assert skerry.open_sweep(sweep.folder).runs["status"].tolist() == ["unreadable", "finished"]


def test_an_unclear_choice_of_run_says_what_is_missing(sweep):
    with pytest.raises(skerry.SkerryError, match="also choose treatment"):
        sweep.run({PROBABILITY: 0})
    with pytest.raises(skerry.SkerryError, match=r"no level 0\.3"):
        sweep.run({PROBABILITY: 0.3})
    assert "<b>" not in sweep._repr_html_()
