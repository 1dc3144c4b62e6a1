import json
import os
import shutil
import signal
import subprocess
import time

import h5py
import harness
import numpy as np
import pytest

import skerry


def test_every_variable_is_the_file_s_own_with_names_for_numbers(grazers):
    stored = harness.read_stats(grazers.folder)
    assert set(stored) - set(grazers.stats.variables) == {"rows_done"}
    for name, values in grazers.stats.items():
        np.testing.assert_array_equal(values, stored[name], name)
    chosen = grazers.stats["meals"].sel(island="=1+1", species="grazer", plant="nightshade")
    np.testing.assert_array_equal(chosen, stored["meals"][:, 1, 0, 1])
    assert chosen.attrs["units"] == "meals"
    assert grazers.stats["route_to"].values[0] == grazers.islands.index[stored["route_to"][0]]
    assert grazers.islands["habitat"].tolist() == ["north", "south"] * 2
    assert (grazers.status, grazers.tick) == ("finished", 1000)


@pytest.mark.parametrize(
    "key", [-1, slice(None, None, -2), slice(3, None), slice(2, 2), [3, 0, 3], slice(-2, 99)]
)
def test_no_way_of_indexing_reaches_past_rows_done(neutral, altered, key):
    run = skerry.open(altered(neutral, rows_done=5))
    whole = harness.read_stats(neutral.folder)["allele_count"]
    chosen = run.stats["allele_count"].isel(tick=key, island=[4, 1])
    np.testing.assert_array_equal(chosen, whole[:5, [4, 1]][key])
    assert (run.status, run.tick) == ("interrupted", 20)


def test_values_are_read_only_when_used(neutral, altered):
    folder = altered(neutral)
    run = skerry.open(folder)
    with h5py.File(folder / "stats.h5", "r+") as file:
        file["births"][1, 0, 0] = 12345
    assert run.stats["births"][1, 0, 0] == 12345


def test_a_live_run_grows_and_is_never_stale_or_torn(neutral_config, tmp_path):
    config = neutral_config | {"ticks": 10**7, "output": {"every": 20_000}, "checkpoint": {}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    folder = tmp_path / "run"
    arguments = ["run", tmp_path / "config.json", "--out", folder, "--quiet"]
    arguments += harness.settings({"checkpoint.every": 20_000})
    seen = {}
    with subprocess.Popen(harness.command_line(arguments), env=harness.environment()) as process:
        try:
            while not (folder / "stats.h5").exists() and process.poll() is None:
                time.sleep(0.02)
            # A handle that the user keeps open is what makes HDF5 serve old bytes.
            with h5py.File(folder / "stats.h5", "r", locking=False) as kept:
                held = kept["population"]
                while len(seen.keys() - {0}) < 3:
                    held[()]
                    run = skerry.open(folder)
                    assert run.status == "running"
                    assert run.stats.sizes["tick"] >= max(seen, default=0)
                    seen[run.stats.sizes["tick"]] = run.stats.load()
                    time.sleep(0.05)
        finally:
            process.send_signal(signal.SIGKILL)
    assert skerry.open(folder).status == "interrupted"
    final = harness.read_stats(folder)
    for rows, stats in seen.items():
        for name, values in stats.items():
            np.testing.assert_array_equal(values, final[name][:rows], name)
    assert final["population"].all()


def test_a_run_on_a_node_whose_lock_cannot_be_seen_is_live_until_its_claim_lapses(neutral, altered):
    folder = altered(neutral, rows_done=5)
    claim = folder / ".claim-0"
    claim.write_text("00000000-0000-0000-0000-000000000000/4026531836 1234 5678")
    assert skerry.open(folder).status == "running"
    os.utime(claim, (time.time() - 61,) * 2)
    assert skerry.open(folder).status == "interrupted"


def test_an_open_run_outlasts_a_resume_but_not_a_replacement(neutral, neutral_config, altered):
    folder = altered(neutral)
    run = skerry.open(folder)
    harness.Run(folder).resume("--ticks", 80)
    np.testing.assert_array_equal(run.stats["allele_count"], neutral.stats["allele_count"])
    assert skerry.open(folder).tick == 80
    harness.simulate(neutral_config, folder, "--force", "--seed", 2)
    with pytest.raises(skerry.SkerryError, match="replaced after it was opened"):
        run.stats["births"].load()


def test_a_run_with_no_rows_opens_and_says_so(neutral, altered):
    run = skerry.open(altered(neutral, rows_done=0))
    assert run.tick is None
    assert run.stats["population"].values.shape == (0, 6, 1)
    assert skerry.fst(run).size == skerry.heterozygosity(run).size == 0
    assert "no rows yet" in repr(run)
    for needs_a_row in (skerry.pairwise_fst, skerry.extinction_time, skerry.plot.populations):
        with pytest.raises(skerry.NotRecordedError, match="no row"):
            needs_a_row(run)


def test_a_newer_format_is_refused(neutral, altered):
    with pytest.raises(
        skerry.SkerryError, match="format version 3, but this package reads up to 2"
    ):
        skerry.open(altered(neutral, format_version=3))


def test_what_is_not_a_run_is_named_for_what_it_is(neutral, sweep, tmp_path):
    (tmp_path / "cut.h5").write_bytes(neutral._stats_file.read_bytes()[:3000])
    cases = {
        tmp_path / "absent": "there is no folder",
        tmp_path: "has no stats.h5",
        tmp_path / "cut.h5": "cannot read .*cut.h5",
        sweep.folder: "use skerry.open_sweep",
        neutral._checkpoint(): "does not hold a run's statistics",
    }
    for path, message in cases.items():
        with pytest.raises(skerry.SkerryError, match=message):
            skerry.open(path)


def test_the_notebook_display_lists_variables_and_escapes_names(grazers):
    html = grazers._repr_html_()
    assert "allele_count" in html
    assert "&lt;script&gt;" in html
    assert "<script" not in html


def test_a_snapshot_and_a_checkpoint_hold_the_same_creatures(grazers):
    saved, seen = grazers.creatures().sort_index(), grazers.snapshot().sort_index()
    assert len(saved) == grazers.stats["population"][-1].sum() > 0
    for column in ("island", "birth_island", "x", "y", "age", "energy"):
        assert saved[column].tolist() == seen[column].tolist()
    np.testing.assert_allclose(saved["blocks_learning_rate"], seen["blocks_learning_rate"], 1e-6)
    one = grazers.creatures("=1+1")
    assert one["speed"].mean() == pytest.approx(grazers.stats["speed_mean"][-1, 1].item())
    assert grazers.creatures(3).empty


def test_creatures_have_the_same_columns_where_there_are_none(grazers):
    assert list(grazers.creatures(3)) == list(grazers.creatures())


def test_cells_hold_the_map_and_the_plants_that_were_counted(grazers):
    cells = grazers.cells("=1+1", 500)
    coast = skerry.geography.read_map(grazers.folder / grazers.islands["map"].iloc[1])
    np.testing.assert_array_equal(cells["terrain"], coast)
    counted = grazers.stats["plants"].sel(tick=500, island="=1+1")
    assert [(cells["plant"] == plant).sum() for plant in (0, 1)] == counted.values.tolist()
    with pytest.raises(skerry.NotRecordedError, match="the nearest is at 500"):
        grazers.snapshot(510)


def test_a_missing_program_is_explained(neutral, monkeypatch, tmp_path):
    monkeypatch.setenv("SKERRY", str(tmp_path / "absent"))
    with pytest.raises(skerry.SkerryError, match=r"SKERRY is set to .*absent"):
        neutral.creatures()
    monkeypatch.delenv("SKERRY")
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(skerry.SkerryError, match="needs the skerry program"):
        neutral.creatures()


def test_the_program_s_complaint_is_passed_on(neutral):
    with pytest.raises(skerry.SkerryError, match="neutral"):
        neutral.creatures(species="neutrl")
