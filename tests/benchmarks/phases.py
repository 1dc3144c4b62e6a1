"""Runs a config, alone or on several ranks, and reads the table of phases that it ends with."""

import argparse
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py

from console import BUILT_SKERRY, executable, positive
from measure import WORK, BenchmarkError, Command, cpu_seconds, phase_seconds

Config = dict[str, Any]

MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
}


def parse_arguments(description: str | None, rounds: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    add("--rounds", type=positive, default=rounds, metavar="N", help=f"default: {rounds}")
    return parser.parse_args()


def of_kind(kind: str, islands: int, **more: object) -> Config:
    return {"islands": {"count": islands}, "species": {"a": {"kind": kind}}, **more}


@dataclass(frozen=True)
class Outcome:
    phases: dict[str, float]  # seconds, as the mean over the ranks
    steps: float
    log: str

    @property
    def work(self) -> float:
        return sum(self.phases[phase] for phase in WORK)

    @property
    def seconds(self) -> float:
        """The loop's wall time: all but start-up and checkpoints."""
        return self.work + self.phases["waiting"]


@dataclass(frozen=True)
class Job:
    """A config in a folder of its own. After `burn_in`, every run starts from where that ended."""

    skerry: Path
    folder: Path
    config: Config

    def command(self, ticks: int, ranks: int = 1, out: str = "run") -> Command:
        self.folder.mkdir(exist_ok=True)
        (self.folder / "config.json").write_text(json.dumps(self.config))
        for name, value in MPI_SETTINGS.items():
            os.environ.setdefault(name, value)
        launcher = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
        origin = ["--from", "burn_in"] if (self.folder / "burn_in").exists() else []
        options = ["--ticks", str(ticks), "--out", out, "--force", *origin]
        return [*launcher, self.skerry, "run", "config.json", *options]

    def burn_in(self, ticks: int, ranks: int = 1) -> None:
        cpu_seconds(self.command(ticks, ranks, "burn_in"), self.folder)

    def run(self, ticks: int, ranks: int = 1) -> Outcome:
        cpu_seconds(self.command(ticks, ranks), self.folder)
        return self.outcome()

    def outcome(self) -> Outcome:
        log = (self.folder / "log").read_text()
        with h5py.File(self.folder / "run" / "stats.h5", "r") as stats:
            steps = float(stats["creature_steps"][()].sum())
            living = stats["population"][-1].sum()
        if living == 0:
            raise BenchmarkError(f"the run died out:\n{log[-2000:]}")
        return Outcome(phase_seconds(log), steps, log)
