"""skerry.simulate, which runs the program."""

import json
import os
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
import numpy as np
import pytest
import xarray as xr

import skerry
from skerry import SkerryError, _progress


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in harness.MPI_SETTINGS.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def endless(meadow):
    return meadow | {"ticks": 10**9, "output": {"every": 10**7}, "checkpoint": {"every": 2000}}


def digest_at(config, tick):
    sim = skerry.Simulation(config)
    sim.step(tick, progress=False)
    return sim.digest


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_dict_names_files_from_the_working_folder(meadow, ranks, capfd):
    Path("isle.map").write_text("........\n" * 8)
    config = meadow | {"world": {"map": Path("isle.map")}, "seed": np.int64(4)}
    run = skerry.simulate(config, "-my runs/a", {"ticks": 50}, ranks=ranks, progress=False)
    assert (run.status, run.tick, run.folder) == ("finished", 50, Path("-my runs/a").resolve())
    assert f"on {ranks or 1} rank" in (run.folder / "run.log").read_text()
    assert harness.Run(run.folder).digest == digest_at(config, 50)
    assert sorted(os.listdir()) == ["-my runs", "isle.map"]
    assert capfd.readouterr() == ("", "")


def test_without_out_each_run_gets_a_new_folder(meadow):
    Path("-mine.json").write_text(json.dumps(meadow))
    runs = [skerry.simulate(config) for config in ("-mine.json", meadow, meadow)]
    assert sorted(Path("runs").resolve().iterdir()) == sorted({run.folder for run in runs})
    assert runs[0].folder.name.startswith("-mine-")
    xr.testing.assert_equal(runs[0].stats, runs[2].stats)


def test_errors_and_warnings_are_pythons(meadow):
    with pytest.raises(SkerryError, match="resume needs out"):
        skerry.simulate(meadow, resume=True)
    with pytest.raises(SkerryError, match=r"^the config: tiks"):
        skerry.simulate(meadow | {"tiks": 5})
    assert list(Path("runs").iterdir()) == []
    with pytest.warns(skerry.SkerryWarning, match="after the run ends") as caught:
        skerry.simulate(meadow | {"events": [{"at": 999, "kill": 1}]}, "run")
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.raises(SkerryError, match="another folder, or replace it with force=True"):
        skerry.simulate(meadow, "run")
    assert skerry.simulate(meadow, "run", force=True).config["events"] == []
    with pytest.raises(SkerryError, match="ranks"):
        skerry.simulate(meadow, ranks=0)


def test_it_shows_progress(meadow, capsys, monkeypatch):
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 0)
    skerry.simulate(meadow)
    assert "200/200" in capsys.readouterr().err


@pytest.mark.parametrize("ranks", [None, 2])
def test_ctrl_c_leaves_a_run_that_resumes_as_it_says(endless, ranks):
    """As from a terminal, the signal goes to Python's whole process group."""
    script = f"import skerry; skerry.simulate({endless}, 'my run', ranks={ranks})"
    python = harness.start(sys.executable, "-c", script, program="setsid")
    try:
        harness.wait_until(lambda: harness.checkpoints("my run"), "a checkpoint")
    finally:
        os.killpg(python.pid, signal.SIGINT)
        said = python.communicate()[0]
    assert skerry.open("my run").status == "stopped"
    command = re.search(r"KeyboardInterrupt: the run is saved; .*: (skerry resume .*)", said)[1]
    end = harness.Run(Path("my run")).inspect()["tick"] + 10
    harness.call("sh", "-c", f"{command} --ticks {end}".replace("skerry", '"$SKERRY"', 1))
    run = skerry.simulate(endless, "my run", {"ticks": end + 10}, resume=True)
    assert harness.Run(run.folder).digest == digest_at(endless, end + 10)


def test_a_run_that_is_stopped_or_killed_from_outside_says_how_to_go_on(endless):
    def disturbed(folder, disturb):
        with ThreadPoolExecutor(1) as pool:
            result = pool.submit(skerry.simulate, endless, folder, progress=False)
            harness.wait_until(lambda: harness.checkpoints(folder) or result.done(), "a checkpoint")
            disturb()
            return result.result()

    def kill():
        for pid in harness.descendants(os.getpid()):
            if b"--out=killed" in Path(f"/proc/{pid}/cmdline").read_bytes():
                os.kill(pid, signal.SIGKILL)

    with pytest.warns(skerry.SkerryWarning, match="skerry resume stopped"):
        assert disturbed("stopped", Path("stopped/STOP").touch).status == "stopped"
    with pytest.raises(SkerryError, match=r"signal 9.*skerry resume killed"):
        disturbed("killed", kill)
