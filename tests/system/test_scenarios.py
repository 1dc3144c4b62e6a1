"""What must hold for every kind and feature. Each file in tests/scenarios goes through all of it.

A scenario fixes its islands, has migration, and runs in a fraction of a second.
"""

import json
import shutil

import h5py
import pytest
import sampling
from harness import (
    SCENARIOS,
    Run,
    assert_ledgers_balance,
    assert_same_run,
    simulate,
    skerry,
)


@pytest.fixture(
    scope="module",
    params=[pytest.param(p, id=p.stem, marks=pytest.mark.xdist_group(p.stem)) for p in SCENARIOS],
)
def scenario(request):
    return request.param


@pytest.fixture(scope="module")
def reference(scenario, tmp_path_factory):
    return simulate(scenario, tmp_path_factory.mktemp(scenario.stem) / "reference")


@pytest.mark.sanitize
def test_ledgers_balance_while_every_species_breeds_and_migrates(reference):
    assert_ledgers_balance(reference.stats)
    for name in ("births", "deaths", "immigrants"):
        assert reference.stats[name].sum(axis=(0, 1)).all(), name
    assert reference.stats["population"][-1].sum() > 0


@pytest.mark.parametrize("ranks", sampling.sample([2, 3, 7], everyday=[3]))
def test_rank_count_changes_nothing(scenario, reference, ranks, tmp_path):
    assert_same_run(simulate(scenario, tmp_path / "run", ranks=ranks), reference)


def test_threads_change_nothing(scenario, reference, tmp_path):
    assert_same_run(simulate(scenario, tmp_path / "run", "--threads", 3), reference)


@pytest.mark.parametrize("kernel", ["scalar", "avx2"])
def test_kernel_changes_nothing(scenario, reference, kernel, tmp_path):
    chosen = {"SKERRY_SIMD": kernel}
    if "cannot run" in skerry("check", scenario, env=chosen, status=None).stderr:
        pytest.skip(f"this CPU has no {kernel}")
    assert_same_run(simulate(scenario, tmp_path / "run", env=chosen), reference)


def stopping_ticks(config):
    """A departure, the tick after (mid-voyage), a landing, and a tick between samples."""
    interval, voyage = config["migration"]["interval"], config["migration"]["travel_time"]
    departure = interval * max(1, config["ticks"] // interval // 3)
    ticks = {departure, departure + 1, departure + voyage, 2 * config["ticks"] // 3 | 1}
    return sorted(tick for tick in ticks if tick < config["ticks"])


@pytest.mark.sanitize
def test_stops_and_resumes_on_other_rank_counts_change_nothing(scenario, reference, tmp_path):
    first, *later = [*stopping_ticks(reference.config), reference.config["ticks"]]
    run = simulate(scenario, tmp_path / "run", "--ticks", first, ranks=2)
    for tick, ranks in zip(later, [3, None, 2, None], strict=False):
        run = run.resume("--ticks", tick, ranks=ranks)
    assert_same_run(run, reference)


def test_output_settings_do_not_change_the_digest(scenario, reference, tmp_path):
    changes = {"output.every": 1, "output.omit": ["*_hist"]}
    assert simulate(scenario, tmp_path / "run", changes=changes).digest == reference.digest


def test_a_copied_run_folder_reruns_from_its_own_config(reference, tmp_path):
    copy = Run(shutil.copytree(reference.folder, tmp_path / "copy"))
    assert_same_run(simulate(copy.folder / "config.json", tmp_path / "again"), reference)


@pytest.mark.sanitize
@sampling.scenarios("biochem", "blocks_sexual", "planner", "process")
def test_migrants_cross_ranks_whole(scenario, tmp_path):
    """Two runs are the same until their first departure, at which one sends everybody away."""
    config = json.loads(skerry("check", scenario).stdout)
    tick = stopping_ticks(config)[0]
    base = {
        "ticks": tick,
        "migration.interval": tick,
        "migration.travel_time": 0,
        "migration.mortality": 0,
        "migration.learned": "keep",
        "migration.choose": "random",
        "migration.values": "weights",
    }
    if "events" in config:
        base["events"] = []
    stayed = simulate(scenario, tmp_path / "a", changes={**base, "migration.probability": 0})
    left = simulate(scenario, tmp_path / "b", changes={**base, "migration.probability": 1}, ranks=3)
    before = {creature["id"]: creature for creature in stayed.creatures()}
    moved = [c for c in left.creatures() if c["island"] != before[c["id"]]["island"]]
    assert {c["species"] for c in moved} == set(config["species"])
    for creature in moved:
        if config["species"][creature["species"]]["kind"] == "process":
            before[creature["id"]]["body"]["wound"] = 0  # it lands calm
        for part in ("genome", "learned", "traits", "markers", "embryos", "energy", "age", "body"):
            assert creature[part] == before[creature["id"]][part], part


def test_the_digest_is_the_recorded_one(scenario, reference):
    """If a change is meant to alter trajectories, raise SK_MODEL_VERSION and record them anew."""
    lines = (scenario.parent / "digests.txt").read_text().splitlines()
    recorded = dict(line.split() for line in lines if not line.startswith("#"))
    with h5py.File(reference.folder / "stats.h5") as file:
        assert recorded["model_version"] == str(file.attrs["model_version"])
    assert reference.digest == recorded.get(scenario.stem)
