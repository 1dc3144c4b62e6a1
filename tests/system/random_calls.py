"""Makes seeded random calls on simulations, many of them wrong: random_calls.py FULL FIRST COUNT

It works in the working folder; FULL is a folder with little room. A call may only succeed, or raise
SkerryError and change nothing. Under AddressSanitizer it ends with two reports of leaks: one after
the calls, and one after it has lost a table on purpose.
"""

import copy
import ctypes
import gc
import json
import pickle
import random
import shutil
import sys
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

from skerry import Simulation, SkerryError, _library

TESTS = Path(__file__).resolve().parents[1]
CONFIGS = [*sorted(TESTS.glob("scenarios/*.json")), TESTS / "stored" / "config.json"]
STORED = sorted(path.parent for path in TESTS.glob("stored/format-*/*/config.json"))
CALLS_A_SEED, MOST_KEPT = 60, 4
PLANTED = "planting a leak"

NUMBERS = [-1, 0, 1, 3, 0.5, -0.0, 2**31, 2**32 + 1, 2**53 + 1, 2**63, 10**400, 1e308, np.nan]
TEXTS = ["", "x", "%s%n", "a\0b", "\udc80", "\ud800", "é" * 3000, "../" * 3, "{", '{"kill":}']
ODD = [
    *NUMBERS,
    *TEXTS,
    None,
    True,
    [],
    {},
    [[]],
    [None],
    {"": {}},
    b"bytes",
    object(),
    np.zeros(2),
]
TOO_LARGE = [
    {"islands": {"count": 200_000}, "world.width": 8000, "world.height": 8000},
    {"ticks": 2 * 10**9, "output.every": 1},
]


def places(value):
    """Each container within a value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


class Caller:
    def __init__(self, seed, full):
        self.chance, self.full = random.Random(seed), full
        self.folder = Path(f"seed-{seed}")
        self.folder.mkdir()
        (self.folder / "a file").touch()
        self.simulations, self.saved, self.kept = [], [], []

    def pick(self, choices):
        return choices[self.chance.randrange(len(choices))]

    def mostly(self, value):
        return self.pick(ODD) if self.chance.random() < 0.15 else value

    def spoilt(self, value):
        """Half of the time, one part of it is replaced."""
        value = copy.deepcopy(value)
        if self.chance.random() < 0.5:
            container, key = self.pick(list(places(value)))
            container[key] = self.pick(ODD)
        return value

    def keep(self, simulation):
        self.simulations.append(simulation)
        if len(self.simulations) > MOST_KEPT:
            self.simulations.pop(self.chance.randrange(MOST_KEPT))

    def ids(self, sim):
        living = sim.creatures().index.tolist()
        return self.chance.sample(living, min(len(living), 3)) or [0]

    def create(self, _):
        settings = self.pick([None, None, {"output.lineage": True, "output.snapshots": 7}])
        self.keep(Simulation(self.mostly(self.pick(CONFIGS)), self.mostly(settings)))

    def create_from_dict(self, sim):
        self.keep(Simulation(self.spoilt(sim.config)))

    def create_too_large(self, _):
        self.keep(Simulation(TESTS / "scenarios" / "blocks.json", self.pick(TOO_LARGE)))

    def step(self, sim):
        # A wrong number is either small or past the last tick that there can be.
        sim.step(self.mostly(self.chance.randrange(25)), progress=False)

    def look(self, sim):
        repr(sim)
        self.kept += [sim.stats["population"], sim.cells(self.mostly(0))["plant"]]
        self.kept.append(sim.creatures(self.mostly(None))["energy"])
        sim.creature(self.mostly(self.ids(sim)[0]))

    def apply(self, sim):
        species = self.pick(list(sim.config["species"]))
        events = [
            {"kill": 0.3, "islands": [0], "every": 7},
            {"label": f"label{self.chance.randrange(3)}", "species": species},
            {"set": {"migration.probability": 0.5}},
            {"ramp": {"migration.mortality": 0.5}, "until": sim.tick + 20},
            {"routes": [{"from": 0, "to": 1, "weight": 0}]},
            {"introduce": {"species": species, "count": 3, "label": "new"}},
            {"introduce": {"species": species, "file": "missing.jsonl"}},
        ]
        event = self.pick(events)
        text = json.dumps(event)
        cut = text[: self.chance.randrange(len(text))]
        sim.apply(self.mostly(self.pick([self.spoilt(event)] * 4 + [text, cut, "[" * 5000])))

    def remove(self, sim):
        sim.remove(self.mostly(self.spoilt(self.ids(sim))))

    def alter(self, sim):
        chosen = self.ids(sim)
        whole = sim.creature(chosen[0])
        part = self.pick(
            ["age", "energy", "traits", "markers", "genome", "learned", "state", "body"]
        )
        sim.alter(self.pick([chosen, chosen[0]]), self.spoilt({part: whole.get(part)}))

    def add(self, sim):
        given = self.pick([self.ids(sim), self.spoilt(sim.creature(self.ids(sim)[0]))])
        sim.add(given, self.mostly(None), self.mostly(None))

    def copy(self, sim):
        self.keep(self.pick([copy.copy, lambda it: pickle.loads(pickle.dumps(it))])(sim))

    def close(self, sim):
        sim.close()

    def save(self, sim):
        folder = self.folder / f"run-{self.chance.randrange(3)}"
        self.saved.append(sim.save(folder, force=self.chance.random() < 0.7).folder)

    def save_badly(self, sim):
        folders = [self.folder / "a file", self.folder / "a file" / "run", self.full / "run"]
        sim.save(self.pick([*folders, self.folder / ("n" * 300), "", None, "a\0b"]), force=True)

    def load(self, _):
        run, tick = self.pick(self.saved or STORED), self.pick([None, self.chance.randrange(40)])
        tick = self.pick([tick] * 6 + [-1, 2**31, 2**64, "3"])
        self.keep(Simulation.load(self.mostly(run), tick, progress=False))

    def load_damaged(self, _):
        run = self.folder / "damaged"
        shutil.rmtree(run, ignore_errors=True)
        shutil.copytree(self.pick([*self.saved, self.pick(STORED)]), run)
        file = self.pick(sorted(path for path in run.rglob("*.*") if path.stat().st_size))
        data = bytearray(file.read_bytes())
        place = self.chance.randrange(len(data))
        flipped = data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :]
        damaged = self.pick([flipped, data[:place], b"", None])
        file.unlink() if damaged is None else file.write_bytes(damaged)
        self.keep(Simulation.load(self.pick([run, run, file])))

    def call_once(self):
        weights = {"step": 5, "apply": 3, "create": 2, "look": 2, "alter": 2, "add": 2, "save": 2}
        names = "create_from_dict create_too_large remove copy close save_badly load load_damaged"
        name = self.pick([*Counter(weights).elements(), *names.split()])
        if not any(sim.status == "live" for sim in self.simulations):
            self.keep(Simulation(self.pick(CONFIGS)))
        sim = self.pick(self.simulations)
        before = sim.status == "live" and (sim.digest, sim.config)
        print(self.folder, name, flush=True)
        try:
            getattr(self, name)(sim)
        except SkerryError as error:
            refusal = str(error)
        else:
            return name, "done"
        assert refusal
        assert before == (sim.status == "live" and (sim.digest, sim.config)), refusal
        return name, "refused"

    def run(self):
        outcomes = Counter(self.call_once() for _ in range(CALLS_A_SEED))
        self.simulations.clear()
        gc.collect()
        for values in self.kept:
            values.to_numpy().tobytes()
        shutil.rmtree(self.folder)
        return outcomes


def held():
    """What a leak check does not see."""
    files = [str(path.resolve()) for path in Path("/proc/self/fd").iterdir() if path.exists()]
    return sorted(files), len(list(Path("/proc/self/task").iterdir()))


def plant_leak():
    with Simulation(CONFIGS[0]) as sim:
        lost = ctypes.c_void_p()
        sim._handle.call(_library.engine().sk_simulation_creatures, 0, lost)
        lost.value = None


def main(full, first, count):
    warnings.simplefilter("ignore")
    # Python's libraries start threads of their own when they are first used.
    outcomes = Caller(first, full).run()
    before = held()
    for seed in range(first + 1, first + count):
        outcomes += Caller(seed, full).run()
    gc.collect()
    assert held() == before, (before, held())
    print(json.dumps({" ".join(outcome): times for outcome, times in outcomes.items()}))
    if check := getattr(ctypes.CDLL(None), "__lsan_do_recoverable_leak_check", None):
        check()
        print(PLANTED, file=sys.stderr, flush=True)
        plant_leak()
        check()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
