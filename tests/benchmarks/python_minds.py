"""Times minds in Python on one core, in CPU time, beside EcoEvoJax. Each figure is a median of
rounds, with their range, and a ratio is taken within each round.

Crossing into Python is all that the engine does to have a batch decided: it fills in the senses,
calls a mind that only returns actions that it made beforehand, and checks them. After each tick,
that is done once more and timed.

For --ecoevojax, give a checkout of flowersteam/EcoEvoJax at 7cc1b3c, and a Python that has jax and
jaxlib 0.4.20, flax 0.6.11, numpy<2, scipy<1.12, cma, matplotlib and pillow.
"""

import argparse
import ctypes
import runpy
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from subprocess import PIPE
from typing import Any
from unittest import mock

import numpy as np
from numpy.typing import NDArray

import skerry
from measure import pin
from skerry import _library, _mind_bridge

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parents[1] / "examples" / "learner"
CREATURES = 1000
ROUNDS = 7

Floats = NDArray[np.float32]


class Idle(skerry.Mind, name="idle"):
    genome_size, learned_size = 8, 14  # as the example's

    def setup(self) -> None:
        self.ready = np.zeros((CREATURES, 4), np.float32)
        self.ready[:, 1] = np.random.default_rng(1).integers(-1, 2, CREATURES)
        self.ready[:, 3] = 1

    def act(
        self, seen: skerry.Observations, genome: Floats, learned: Floats, random: object
    ) -> Floats:
        return self.ready[: len(genome)]


class Wide(skerry.Mind, name="wide"):
    """As far-sighted as EcoEvoJax's agents, with one layer of no fewer weights."""

    view = 7

    def setup(self) -> None:
        self.genome_size = 2 * 15 * 15 * len(self.channels)

    def act(
        self, seen: skerry.Observations, genome: Floats, learned: Floats, random: object
    ) -> Floats:
        count = len(genome)
        actions = np.zeros((count, 4), np.float32)
        actions[:, :2] = (genome.reshape(count, 2, -1) @ seen.cells.reshape(count, -1, 1))[..., 0]
        actions[:, 3] = 1
        return actions


def steady(kind: str, count: int = CREATURES) -> dict[str, Any]:
    """So many, who neither die nor breed."""
    species = {
        "kind": kind,
        kind: {"step_cost": 0},
        "founders": {"count": count},
        "energy": {"upkeep": 0, "initial": 10**6, "capacity": 10**6},
        "breeding": {"maturity": 10**9},
        "traits": {"lifespan": {"initial": 10**8}},
    }
    side = 96 if count > 1 else 4
    world = {"width": side, "height": side}
    return {"version": 2, "islands": {"count": 1}, "world": world, "species": {"a": species}}


def rate(simulation: skerry.Simulation, ticks: int) -> float:
    """Creature-steps a second. `ticks` must end on a row of statistics."""
    first, start = simulation.tick + 1, time.process_time()
    simulation.step(ticks, progress=False)
    seconds = time.process_time() - start
    return int(simulation.stats["creature_steps"].loc[first:].sum()) / seconds


def crossing(simulation: skerry.Simulation, ticks: int) -> float:
    """Seconds a creature-step. The engine tells where its batch is only when it is to move it."""
    with (
        mock.patch.object(_mind_bridge._Bridge, "_take_over") as told,
        mock.patch.object(Idle, "act", return_value=np.zeros((CREATURES, 4))),
    ):
        simulation.step()
    decide, batch = _library.engine().sk_python_decide, ctypes.c_void_p(told.call_args.args[0])
    seconds = 0.0
    for _ in range(ticks - 1):
        simulation.step()
        start = time.process_time()
        decide(batch)
        seconds += time.process_time() - start
    return seconds / (ticks - 1) / CREATURES


def peer_rates(python: Path, checkout: Path) -> Iterator[float]:
    """It times a round whenever it is asked."""
    command = [python, HERE / "ecoevojax.py", checkout]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True) as peer:
        assert peer.stdin
        assert peer.stdout
        while True:
            print(file=peer.stdin, flush=True)
            yield float(peer.stdout.readline())


def show(what: str, values: list[float], scale: float = 1) -> float:
    low, middle, high = (scale * pick(values) for pick in (min, statistics.median, max))
    print(f"{what}: {middle:.3g} ({low:.3g} to {high:.3g})")
    return middle


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ecoevojax", nargs=2, type=Path, metavar=("PYTHON", "CHECKOUT"))
    options = parser.parse_args()
    pin(None)

    idle, lone = skerry.Simulation(steady("idle")), skerry.Simulation(steady("idle", 1))
    runpy.run_path(str(EXAMPLE / "learner.py"))
    one_island = {"islands.count": 1, "world.width": 96, "world.height": 96}
    learner = skerry.Simulation(EXAMPLE / "config.json", one_island)
    learner.step(1000, progress=False)
    wide = skerry.Simulation(steady("wide"))
    ours = {"the example": (learner, 500), "15x15 cells": (wide, 100)}
    peer = peer_rates(*options.ecoevojax) if options.ecoevojax else None
    rates: dict[str, list[float]] = defaultdict(list)
    costs = []
    for _ in range(ROUNDS):
        costs.append((crossing(idle, 500), 1 / rate(idle, 500), 1 / rate(lone, 2000)))
        if peer:
            rates["EcoEvoJax"].append(next(peer))
        for name, work in ours.items():
            rates[name].append(rate(*work))
    crossings, steps, ticks = map(list, zip(*costs, strict=True))
    added = show("crossing, ns a creature-step", crossings, 1e9)
    show("an idle mind's whole step, ns", steps, 1e9)
    show("a tick of one idle creature, us", ticks, 1e6)
    for name, (simulation, _) in ours.items():
        genes = simulation.creature(simulation.creatures().index[0])["genome"]["genes"]
        print(f"{name}: {simulation.population} creatures, with {len(genes)} genes")
    for name, values in rates.items():
        show(f"{name}, M steps/s", values, 1e-6)
    if not peer:
        return int(added >= 100)
    times = [
        show(f"{name} over EcoEvoJax", list(np.divide(rates[name], rates["EcoEvoJax"])))
        for name in ours
    ]
    return int(added >= 100 or times[0] < 30)


if __name__ == "__main__":
    sys.exit(main())
