"""The example network, built against an install: it evolves, and gives the same bits anywhere."""

import signal

import numpy as np
import pytest
import xarray as xr
from harness import (
    ROOT,
    Run,
    assert_ledgers_balance,
    assert_same_run,
    checkpoints,
    settings,
    simulate,
    skerry,
    start,
    wait_until,
)
from plugins import build

from skerry import interval

pytestmark = pytest.mark.xdist_group("install")

SOURCE = ROOT / "examples" / "network"
CONFIG = SOURCE / "config.json"
# Tiled, sexual and with the widest view, so that all of its code runs.
BUSY = {
    "ticks": 300,
    "world.tile": 8,
    "species.walker.network.radius": 5,
    "species.walker.reproduction": "sexual",
    "checkpoint.every": 50,
}
NIGHTSHADE = 1


@pytest.fixture(scope="module")
def network(prefix, tmp_path_factory):
    plugin = build("network", tmp_path_factory.mktemp("network") / "mine", prefix / "bin/skerry")
    return ("--plugin", plugin)


@pytest.fixture(scope="module")
def reference(network, tmp_path_factory):
    return simulate(CONFIG, tmp_path_factory.mktemp("reference") / "a", *network, changes=BUSY)


def poison_share(run, variable="meals"):
    """Nightshade's share of the meals, or of the standing plants, late in a run."""
    late = run.stats[variable][-5:]
    return late[..., NIGHTSHADE].sum() / late.sum()


def test_it_is_short():
    assert len((SOURCE / "network.c").read_text().splitlines()) < 300


def with_and_without_heredity(network, folder, seed, ticks):
    changes = {"seed": seed, "ticks": ticks}
    return [
        simulate(CONFIG, folder / f"{seed}-{heredity}", *network, changes=changes | control)
        for heredity, control in enumerate([{}, {"species.walker.heredity": False}])
    ]


def late_numbers(run):
    return run.stats["population"][-5:].sum(axis=1).mean(axis=0)


def together_and_alone(network, folder, seed, ticks):
    """The numbers of blocks and of networks, on the same islands and each with them to itself."""

    def numbers(**species):
        kinds = {name: {"kind": kind} for name, kind in species.items()}
        changes = {"seed": seed, "ticks": ticks, "species": kinds}
        run = simulate(CONFIG, folder / f"{seed}-{'-'.join(kinds)}", *network, changes=changes)
        assert_ledgers_balance(run.stats)
        assert run.stats["births"].sum(axis=(0, 1)).all()
        return late_numbers(run)

    together = numbers(grazer="blocks", walker="network")
    return together, np.concatenate([numbers(grazer="blocks"), numbers(walker="network")])


def summary(name, values):
    found = interval(xr.DataArray(np.asarray(values), dims="replicate"))
    print(f"{name}: {found['mean']:.3f} ({found['low']:.3f} to {found['high']:.3f})")
    return found


def test_it_evolves_to_go_round_poison_but_not_without_heredity(network, tmp_path):
    evolved, control = with_and_without_heredity(network, tmp_path, 1, 3000)
    assert poison_share(evolved) < 0.7 * poison_share(control)
    assert poison_share(evolved, "plants") > poison_share(control, "plants")
    assert late_numbers(evolved) > 2 * late_numbers(control) > 0


def test_it_competes_with_blocks(network, tmp_path):
    together, alone = together_and_alone(network, tmp_path, 1, 600)
    assert (together < alone).all()
    assert together.sum() < 0.75 * alone.sum()


@pytest.mark.long
def test_avoidance_over_ten_seeds(network, tmp_path):
    pairs = [with_and_without_heredity(network, tmp_path, seed, 5000) for seed in range(101, 111)]
    shares = []
    for name, runs in zip(("evolved", "control"), zip(*pairs, strict=True), strict=True):
        summary(f"{name} numbers", [late_numbers(run)[0] for run in runs])
        summary(f"{name} plants", [poison_share(run, "plants") for run in runs])
        shares.append(summary(f"{name} meals", [poison_share(run) for run in runs]))
    assert shares[0]["high"] < 0.7 * shares[1]["low"]


@pytest.mark.long
def test_it_crowds_out_blocks_over_ten_seeds(network, tmp_path):
    found = np.array([together_and_alone(network, tmp_path, s, 2000) for s in range(101, 111)])
    (blocks, blocks_alone), (networks, networks_alone) = found.T
    summary("networks alone", networks_alone)
    beside = summary("blocks together", blocks)["high"]
    assert beside < 0.5 * summary("blocks alone", blocks_alone)["low"]
    assert beside < summary("networks together", networks)["low"]


@pytest.mark.parametrize(("ranks", "threads", "simd"), [(3, 1, "scalar"), (None, 6, "")])
def test_ranks_threads_and_vectors_change_nothing(
    ranks, threads, simd, network, reference, tmp_path
):
    how = {"changes": BUSY, "ranks": ranks, "env": {"SKERRY_SIMD": simd} if simd else {}}
    assert_same_run(
        simulate(CONFIG, tmp_path / "a", *network, "--threads", threads, **how), reference
    )
    assert reference.stats["immigrants"].sum() > 0
    assert reference.stats["births"][-1].sum() > 0


def test_a_kill_changes_nothing(network, tmp_path):
    endless = settings(BUSY | {"ticks": 100000})
    with start("run", CONFIG, *network, *endless, "--out", tmp_path / "a") as process:
        wait_until(lambda: len(checkpoints(tmp_path / "a")) > 1, "a checkpoint")
        process.send_signal(signal.SIGKILL)
    killed = Run(tmp_path / "a")
    assert killed.inspect()["status"] == "interrupted"
    end = killed.inspect()["tick"] + 120
    resumed = killed.resume(*network, "--ticks", end, ranks=2)
    unbroken = simulate(CONFIG, tmp_path / "b", *network, changes=BUSY | {"ticks": end})
    assert_same_run(resumed, unbroken)


def test_the_installed_program_verifies_it(network, prefix, tmp_path):
    words = ("verify", CONFIG, *network, "--ticks", 60)
    assert skerry(*words, program=prefix / "bin" / "skerry", cwd=tmp_path).stderr == ""
