"""Runs other simulators, and counts the work that each did from its own output."""

import itertools
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from measure import BenchmarkError, children_cpu_seconds, cpu_seconds

SLIM_MODELS = Path(__file__).resolve().parent / "slim"

BIOSIM4_POPULATION = 3000
BIOSIM4_STEPS = 300
# Its defaults, on one thread and with no pictures.
BIOSIM4_SETTINGS = f"""
population = {BIOSIM4_POPULATION}
stepsPerGeneration = {BIOSIM4_STEPS}
maxGenerations = 4
numThreads = 1
saveVideo = false
updateGraphLog = false
displaySampleGenomes = 0
deterministic = true
logDir = .
"""

# Its default world of 60x60, full from the start.
AVIDA_FILES = ("avida.cfg", "environment.cfg", "instset-heads.cfg", "default-heads.org")
AVIDA_EVENTS = """
u begin InjectAll filename=default-heads.org
u 150 PrintTotalsData
u 150 Exit
"""

NANOPOND_REPORTS = 100
NANOPOND_CELLS = 64 * 64


@dataclass(frozen=True)
class Peer:
    program: str
    """The option that gives its path."""
    unit: str
    rate: Callable[[Path, Path], float]
    """Given the program and an empty folder, runs it once and gives its work a CPU second."""


def table(file: Path) -> list[list[float]]:
    lines = file.read_text().splitlines()
    rows = [[float(word) for word in line.split()] for line in lines if line[:1].isdigit()]
    if not rows:
        raise BenchmarkError(f"the peer wrote no figures to {file.name}")
    return rows


def biosim4_rate(program: Path, folder: Path) -> float:
    (folder / "biosim4.ini").write_text(BIOSIM4_SETTINGS)
    seconds = cpu_seconds([program, "biosim4.ini"], folder)
    generations = table(folder / "epoch-log.txt")
    # It logs no steps, so they are known only if all creatures live through each generation.
    if any(survivors == 0 or killed > 0 for _, survivors, *_, killed in generations):
        raise BenchmarkError("biosim4's creatures died early, so their steps cannot be counted")
    return len(generations) * BIOSIM4_POPULATION * BIOSIM4_STEPS / seconds


def avida_rate(program: Path, folder: Path) -> float:
    for name in AVIDA_FILES:
        shutil.copy(program.parent / name, folder)
    (folder / "events.cfg").write_text(AVIDA_EVENTS)
    seconds = cpu_seconds([program, "-s", "1"], folder)
    _, instructions, *_ = table(folder / "data" / "totals.dat")[-1]
    return instructions / seconds


def nanopond_rate(program: Path, folder: Path) -> float:
    """It never ends by itself, so it is stopped after a fixed number of its reports."""
    before = children_cpu_seconds()
    with subprocess.Popen(
        [program], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        lines = list(itertools.islice(process.stdout or (), NANOPOND_REPORTS))
        process.kill()
    seconds = children_cpu_seconds() - before
    if len(lines) < NANOPOND_REPORTS:
        raise BenchmarkError(f"{program} ended after {len(lines)} reports")
    instructions = previous_clock = 0.0
    for line in lines:
        clock, _, active_cells, *_, instructions_a_clock = map(float, line.split(b","))
        if active_cells > NANOPOND_CELLS:
            raise BenchmarkError(f"{program} was not built with a pond of 64x64")
        instructions += (clock - previous_clock) * instructions_a_clock
        previous_clock = clock
    return instructions / seconds


def slim_rate(model: str, program: Path, folder: Path) -> float:
    seconds = cpu_seconds([program, "-seed", "1", SLIM_MODELS / model], folder)
    result = re.search(r"^individual_ticks=(\d+)$", (folder / "log").read_text(), re.MULTILINE)
    if not result:
        raise BenchmarkError(f"{program} printed no result for {model}")
    return int(result[1]) / seconds


PEERS = {
    "biosim4": Peer("biosim4", "creature-steps", biosim4_rate),
    "avida": Peer("avida", "instructions", avida_rate),
    "nanopond": Peer("nanopond", "instructions", nanopond_rate),
    "slim_wright_fisher": Peer(
        "slim", "individual-generations", partial(slim_rate, "wright_fisher.slim")
    ),
    "slim_spatial": Peer("slim", "individual-ticks", partial(slim_rate, "spatial.slim")),
}

# What each option must name.
PROGRAMS = {
    "biosim4": "a release build of biosim4",
    "avida": "a release build of Avida, with its default config files beside it",
    "nanopond": "nanopond, built for 64x64 with no SDL and no threads",
    "slim": "SLiM 5",
}
