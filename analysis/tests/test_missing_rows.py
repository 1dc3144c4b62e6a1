"""A statistic that the release which began a run did not record."""

import shutil

import harness
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import skerry

STORE = harness.ROOT / "tests" / "stored"


@pytest.fixture(scope="module")
def resumed(tmp_path_factory):
    """The run, and how many rows it had before."""
    folder = shutil.copytree(STORE / "format-1" / "stopped", tmp_path_factory.mktemp("old") / "run")
    old = skerry.open(folder).stats
    assert "land" not in old
    harness.Run(folder).resume()
    return skerry.open(folder), old.sizes["tick"]


def test_its_earlier_rows_are_nan(resumed):
    run, rows = resumed
    land = run.stats["land"]
    assert land[:rows].isnull().all()
    cells = [(run.cells(island)["terrain"] == 0).sum() for island in run.islands.index]
    assert land.sizes["tick"] > rows
    assert (land[rows:] == cells).all()
    assert run.stats["population"].dtype == np.int64


def test_exports_keep_them_missing(resumed, tmp_path):
    run, _ = resumed
    archive = skerry.export.archive(run, tmp_path / "archive.h5")
    xr.testing.assert_identical(skerry.open(archive).stats["land"], run.stats["land"])
    with xr.open_dataset(archive, engine="netcdf4") as theirs:
        np.testing.assert_array_equal(theirs["land"], run.stats["land"])
    table = pd.read_csv(skerry.export.tidy_csv(run, tmp_path / "table.csv"))
    each = np.repeat(run.stats["land"].values, run.stats.sizes["species"])
    np.testing.assert_array_equal(table["land"], each)


def test_a_sweep_of_old_resumed_and_new_runs_opens_whole(tmp_path):
    folder = shutil.copytree(STORE / "format-1" / "stopped_sweep", tmp_path / "sweep")
    harness.skerry("sweep", STORE / "voyage_sweep.json", "--out", folder)
    stats = skerry.open_sweep(folder).stats.squeeze()
    assert stats["population"].notnull().all()
    old, resumed, new = stats["land"].values
    assert np.isnan(old).all()
    assert np.isnan(resumed[0]).all()
    assert (resumed[-1] > 0).all()
    assert (new > 0).all()


def test_replicates_do_not_share_which_rows_are_missing(resumed, tmp_path):
    run, rows = resumed
    new = harness.simulate(run.folder / "config.json", tmp_path / "new", "--ticks", 1)
    layout = {}
    assert skerry.Run(new.folder, _layout=layout).stats["land"].dtype == np.int32
    assert skerry.Run(run.folder, _layout=layout).stats["land"][:rows].isnull().all()
