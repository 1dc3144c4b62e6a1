"""stats.h5 is netCDF-4 as it stands, with the names that users' scripts rely on."""

import json
import shutil
import subprocess

import numpy as np
import pytest
import xarray
from harness import need, simulate

CONFIG = {
    "ticks": 50,
    "islands": {"count": 4},
    "world": {"width": 10, "height": 10},
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"interval": 10, "probability": 0.2},
    "output": {"every": 20},
}
SHAPES = {
    "usual": {},
    "no_routes_plants_or_markers": {
        "islands.count": 1,
        "world.plants": {},
        "species.grazer.markers.count": 0,
    },
}
EACH_SPECIES = ("tick", "island", "species")
COUNTS = """population natives energy_total last_alive births births_to_immigrants introduced deaths
    deaths_age deaths_starvation deaths_poison emigrants lost_at_sea at_sea immigrants turned_away
    creature_steps age_mean generation_var parent_age_min speed_max blocks_learning_rate_mean"""
DIMENSIONS = {
    **dict.fromkeys(COUNTS.split(), EACH_SPECIES),
    "rows_done": (),
    "age_hist": (*EACH_SPECIES, "bin"),
    "plants": ("tick", "island", "plant"),
    "plant_energy": ("tick", "island", "plant"),
    "meals": (*EACH_SPECIES, "plant"),
    "meals_by_age": (*EACH_SPECIES, "age_class"),
    "poison_meals_by_age": (*EACH_SPECIES, "age_class"),
    "allele_count": (*EACH_SPECIES, "marker"),
    "ancestry": (*EACH_SPECIES, "label"),
    "flow": ("tick", "route"),
    "route_from": ("route",),
    "route_to": ("route",),
}

pytestmark = pytest.mark.xdist_group("netcdf")


@pytest.fixture(scope="module", params=SHAPES)
def run(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("netcdf") / "run"
    return simulate(CONFIG, folder, changes=SHAPES[request.param], ranks=3)


@pytest.mark.parametrize("engine", [None, "h5netcdf"])
def test_xarray_reads_every_variable_with_its_dimensions_and_units(run, engine):
    with xarray.open_dataset(run.folder / "stats.h5", engine=engine) as data:
        assert {name: data[name].dims for name in DIMENSIONS} == DIMENSIONS
        assert data["tick"].values.tolist() == [0, 20, 40]
        assert set(data.variables) == set(run.stats)
        for name, variable in data.variables.items():
            np.testing.assert_array_equal(variable.values, run.stats[name], err_msg=name)
            assert variable.attrs["long_name"], name
            assert variable.attrs["units"], name


def test_attributes_hold_the_names_and_the_config(run):
    with xarray.open_dataset(run.folder / "stats.h5") as data:
        for axis in ("island", "species", "plant"):
            assert len(json.loads(data.attrs[f"{axis}_names"])) == data.sizes[axis]
        assert json.loads(data.attrs["config"]) == run.config
        assert data.attrs["format_version"] >= 1
        assert data.attrs["model_version"] >= 1


def test_ncdump_lists_every_variable_with_its_dimensions(run):
    need(shutil.which("ncdump"), "ncdump")
    command = ["ncdump", "-h", run.folder / "stats.h5"]
    header = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "phony_dim" not in header
    for name, dimensions in DIMENSIONS.items():
        shape = f"({', '.join(dimensions)})" if dimensions else ""
        assert f" {name}{shape} ;" in header
