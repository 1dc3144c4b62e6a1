"""Simulation as a Python object. tests/system/test_live.py compares it with the program."""

import copy
import gc
import json
import pickle
import shutil
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from types import MappingProxyType

import harness
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import skerry
from skerry import Simulation, SkerryError, _library, _progress, simulation


def test_a_dict_a_file_and_settings_are_the_same_config(meadow, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("isle é.map").write_text("........\n" * 8)
    plain = meadow | {"seed": 2**63, "world": {"map": "isle é.map"}}
    Path("config.json").write_text(json.dumps(plain | {"seed": str(2**63)}))
    fancy = plain | {
        "seed": str(2**63),
        "ticks": np.int16(200),
        "islands": MappingProxyType({"count": np.array(3)}),
        "world": {"map": Path("isle é.map")},
        "migration": plain["migration"] | {"probability": np.float32(0.1)},
        "output": {"every": np.float64(10), "lineage": np.False_, "omit": np.array([], str)},
    }
    changes = {"seed": str(2**63), "world": {"map": tmp_path / "isle é.map"}}
    made = [Simulation(Path("config.json")), Simulation(fancy), Simulation(meadow, changes)]
    assert made[0].cells(0).sizes == {"y": 8, "x": 8}
    assert len({each.digest for each in made}) == 1
    assert made[0].config["migration"] == made[1].config["migration"]


def test_its_statistics_are_those_of_its_saved_run(sim, tmp_path):
    for ticks in (0, 7, 173, 5):
        sim.step(ticks)
        xr.testing.assert_identical(sim.stats, sim.save(tmp_path / "run", force=True).stats)
    assert sim.config["ticks"] == sim.stats["tick"][-1] == 205
    assert sim.population == len(sim.creatures()) == sim.stats["population"][-1].sum()


@pytest.mark.parametrize("version", [1, 2])
def test_one_that_records_no_statistics_is_saved_and_opened(meadow, version, tmp_path):
    sim = Simulation(meadow, {"version": version, "output.every": 0})
    for ticks, status in ((5, "stopped"), (195, "finished")):
        sim.step(ticks)
        run = sim.save(tmp_path / status)
        assert (run.status, run.tick) == (status, None)


def test_a_run_whose_last_row_is_missing_does_not_show_as_extinct(sim, tmp_path):
    (checkpoint,) = sim.save(tmp_path / "whole").checkpoints.values()
    assert "population  not recorded" in repr(Simulation.load(checkpoint).save(tmp_path / "part"))


def test_what_it_handed_out_outlives_it_unchanged(meadow):
    sim = Simulation(meadow)
    sim.step(30)
    given = sim.stats, sim.creatures(), sim.cells(1)
    kept = copy.deepcopy(given)
    sim.step(100)
    sim.close()
    del sim
    gc.collect()
    Simulation(meadow, {"seed": 2}).step(30)
    xr.testing.assert_identical(given[0], kept[0])
    pd.testing.assert_frame_equal(given[1], kept[1])
    xr.testing.assert_identical(given[2], kept[2])


def test_changing_what_it_handed_out_does_not_change_it(sim):
    before = copy.deepcopy(sim.stats), sim.config, sim.digest
    sim.config["ticks"] = 1
    sim.cells(0)["plant"][:] = 0
    stats = sim.stats
    stats["births"] = stats["births"] * 0
    stats["deaths"].attrs.clear()
    with pytest.raises(ValueError, match=r"read-only|view"):
        stats["population"][0] = 0
    xr.testing.assert_identical(sim.stats, before[0])
    assert (sim.config, sim.digest) == before[1:]


@pytest.mark.parametrize(
    "clone", [Simulation.copy, copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_has_the_same_future_and_a_life_of_its_own(sim, clone):
    sim.apply({"kill": 0.5})
    twin, edited = clone(sim), clone(sim)
    edited.apply({"kill": 0.5})
    for each in (sim, twin, edited):
        each.step(25)
    assert sim.digest == twin.digest != edited.digest
    xr.testing.assert_identical(sim.stats, twin.stats)
    sim.close()
    twin.step()
    assert twin.tick == 46


def test_save_replaces_a_run_only_by_force(sim, tmp_path):
    assert sim.save(tmp_path / "run").status == "stopped"
    sim.step(180)
    with pytest.raises(SkerryError, match="force"):
        sim.save(tmp_path / "run")
    assert skerry.open(tmp_path / "run").tick == 20
    assert sim.save(tmp_path / "run", force=True).status == "finished"


def test_a_distant_end_takes_disk_only_in_a_save_which_is_refused_at_once(meadow, tmp_path):
    late = {"at": 500, "every": 1000, "kill": 0.5}
    sim = Simulation(meadow, {"ticks": 2 * 10**9, "output.every": 1, "events": [late]})
    sim.step(3)
    pickled = pickle.dumps(sim)
    assert len(pickled) < 2e6
    assert pickle.loads(pickled).config == sim.config
    assert sim.config["ticks"] == 2 * 10**9
    with harness.small_disk(tmp_path) as disk, pytest.raises(SkerryError, match="TB of disk"):
        sim.save(disk / "run")


LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.step(-1), "cannot be negative"),
        (lambda s: s.step(1.5), "whole number, not 1.5"),
        (lambda s: s.step(True), "whole number"),
        (lambda s: s.step("3"), "not a str"),
        (lambda s: s.step(2**64 + 1), "too large"),
        (lambda s: s.step(2**62), "ticks"),
        (lambda s: s.cells(3), "no island 3"),
        (lambda s: s.creatures(-1), "negative"),
        (lambda s: s.creatures(2**32), "no island"),
        (lambda s: s.creatures("atlantis"), "there are: island_0"),
        (lambda s: s.creature(10**9), "1000000000"),
        (lambda s: s.apply({"kil": 1}), "kil"),
        (lambda s: s.apply({"kill": 1, "at": 20}), "tick 20 is over"),
        (lambda s: s.apply({"kill": float("nan")}), "JSON"),
        (lambda s: s.apply({"kill": LOOP}), "JSON"),
        (lambda s: s.apply({"kill": object()}), "holds a object"),
        (lambda s: s.apply('{"kill": 1}\0'), "zero byte"),
        (lambda s: s.apply([{"kill": 1}]), "not a list"),
        (lambda s: s.save("a\0b"), "zero byte"),
        (lambda s: s.save("run", force="no"), "True or False"),
        (lambda s: s.save(3), "must be a path"),
        (lambda _: Simulation(None), "a dict or the path"),
        (lambda _: Simulation("nowhere.json"), "nowhere.json"),
        (lambda s: Simulation(s.config, ["seed=1"]), "settings are a dict"),
        (lambda s: Simulation(s.config, {"tiks": 1}), "^settings: tiks"),
        (lambda s: Simulation(s.config | {"tiks": 1}), "^the config: tiks"),
        (lambda s: s.save(__file__), "is a file, but a run needs a folder"),
        (lambda _: Simulation.load("nowhere"), "nowhere"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(sim, call, message):
    before = sim.digest, sim.config
    with pytest.raises(SkerryError, match=message):
        call(sim)
    assert (sim.digest, sim.config) == before


def test_a_closed_simulation_says_so(meadow):
    with Simulation(meadow) as sim:
        assert sim.stats.sizes["tick"] == 1
    sim.close()
    for use in (sim.step, sim.copy, sim.creatures, lambda: sim.tick, lambda: sim.stats):
        with pytest.raises(SkerryError, match="closed"):
            use()
    assert "closed" in repr(sim)
    assert sim._repr_html_() is None


def test_the_engine_warns_at_the_callers_line(sim, meadow):
    with pytest.warns(skerry.SkerryWarning, match="after the run ends") as caught:
        Simulation(meadow | {"events": [{"at": 999, "kill": 1}]})
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(skerry.SkerryWarning, match="island"):
            sim.apply({"kill": 1, "islands": []})
        sim.step(300)
        sim.apply({"kill": 0.1})


def test_a_long_step_shows_progress_unless_asked_not_to(sim, capsys, monkeypatch):
    monkeypatch.setattr(simulation, "_SLICE_SECONDS", 1e-5)
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 1e9)
    sim.step(50)
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 0)
    sim.step(50, progress=False)
    assert capsys.readouterr() == ("", "")
    sim.step(50)
    last = capsys.readouterr().err.split("\r")[-1]
    assert "50/50" in last
    assert f"{sim.population} creatures" in last
    assert sim.tick == 170


def test_it_shows_itself_with_names_as_text(meadow):
    sim = Simulation(meadow | {"islands": {"table": [{"name": "<b>é</b>"}, {"name": "elm"}]}})
    assert "<svg" not in sim._repr_html_()
    sim.step(30)
    sim.apply({"kill": 0.5})
    assert repr(sim).splitlines() == [
        "Simulation",
        "  tick        30 of 200",
        "  islands     <b>é</b>, elm",
        "  species     grazer (blocks)",
        "  topology    ring",
        f"  population  {sim.population}",
        "  next tick   1 event",
    ]
    page = sim._repr_html_()
    assert "&lt;b&gt;é" in page
    assert "<b>" not in page
    assert f"{sim.population} at tick 30" in page


def test_its_temporary_folder_is_kept_until_it_changes(meadow, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    sim = Simulation(meadow, {"output.lineage": True})
    founders = len(sim.lineage())
    (first,) = tmp_path.iterdir()
    sim.phylogeny()
    assert list(tmp_path.iterdir()) == [first]
    sim.apply({"introduce": {"species": "grazer", "count": 2}})
    assert len(sim._saved().config["events"]) == 1
    sim.step()
    assert list(tmp_path.iterdir()) == []
    assert len(sim.lineage()) >= founders + 6
    assert len(list(tmp_path.iterdir())) == 1
    sim.close()
    assert list(tmp_path.iterdir()) == []


def test_the_engine_is_found_in_the_package_or_with_the_program(tmp_path, monkeypatch):
    engine, name = _library.locate(), _library.FILE
    monkeypatch.setattr(_library, "__file__", str(tmp_path / "skerry" / "_library.py"))
    monkeypatch.setenv("SKERRY", str(tmp_path / "link"))
    with pytest.raises(SkerryError, match=r"needs the engine.*pip install"):
        _library.locate()
    (tmp_path / "bin").mkdir()
    (tmp_path / "link").symlink_to(shutil.copy(harness.PROGRAM, tmp_path / "bin"))
    with pytest.raises(SkerryError, match=r"not with the program.*pip install"):
        _library.locate()
    for folder in ("lib/x86_64-linux-gnu", "lib64", "bin", "skerry/_engine"):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / name).symlink_to(engine)
        assert _library.locate() == tmp_path / folder / name


def test_an_engine_that_does_not_fit_is_refused(tmp_path, monkeypatch):
    load = _library.engine.__wrapped__
    monkeypatch.setattr(skerry, "__version__", "9.0")
    with pytest.raises(SkerryError, match=r"but this package is 9\.0"):
        load()
    (tmp_path / "damaged.so").write_text("not a library")
    monkeypatch.setattr(_library, "locate", lambda: tmp_path / "damaged.so")
    with pytest.raises(SkerryError, match=r"cannot load the engine: .*damaged\.so"):
        load()


def test_importing_the_package_loads_neither_the_engine_nor_the_progress_bar():
    script = "import sys, skerry; print(*sys.modules, open('/proc/self/maps').read())"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert b"skerry.simulation" in loaded
    assert b"libskerry_engine" not in loaded
    assert b"tqdm" not in loaded
