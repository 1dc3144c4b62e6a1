"""Simulates weak scaling to 1,024 ranks: .venv/bin/python tests/benchmarks/simulated.py

Every figure is SIMULATED, by SimGrid's SMPI (Debian's libsimgrid-dev). The loop, the exchange, the
agreement on stops and commits, and the gathering of statistics are Skerry's own code, and real
`blocks` creatures are packed and sent. Each rank has one island of a ring. A tick takes the time
that it took one of some real, default islands, which are run first; a flush takes 5 ms.

Efficiency is the mean time that a rank works, over the time from the first tick to the stop. So
100% would need free messages and no waiting at all. The range is that of the ranks.
"""

import argparse
import json
import re
import shutil
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from console import BUILT_SKERRY, executable, positive, show, spread, verdict
from measure import BenchmarkError, cpu_seconds
from phases import Job, of_kind

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build" / "simulated"
STAND_INS = sorted((ROOT / "tests" / "benchmarks" / "simulated").glob("*.c"))
REAL = {
    "parallel": "agreement exchange placement share team transport_mpi",
    "run": "balance journal loop ownership records run stop sync_schedule timing_table",
    "store": "checkpoint_write claim folder lineage lock stats_commit stats_file "
    "stats_layout stats_pieces",
}

REAL_ISLANDS, BURN_IN, TRACED, TICKS_A_ROW = 8, 3000, 2000, 10
TRAVEL_TIME = 100  # one default interval between departures
SECONDS = 2.2  # long enough for one commit of statistics

# A rank's share of a 100 Gb/s link that serves 32, with switches that do not block.
# SimGrid knows the DOCTYPE by its text, and fetches nothing.
PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="h" suffix="" radical="0-{last}" speed="1Gf" bw="390MBps" lat="2us"
           sharing_policy="SPLITDUPLEX"/>
</platform>
"""
SIMULATOR_SETTINGS = (
    "smpi/simulate-computation:no",
    "smpi/test:0",
    "smpi/iprobe:0",
    "smpi/wtime:0",
    "smpi/barrier:ompi",
    "smpi/allreduce:rdb",
    "smpi/bcast:binomial_tree",
    "smpi/reduce:binomial",
    "contexts/stack-size:512",
)

Ranks = list[dict[str, float]]


def build() -> Path:
    """The model comes from CMake. What touches MPI or the clock must go through smpicc."""
    if not shutil.which("smpicc"):
        raise BenchmarkError("this needs SimGrid's smpicc and smpirun; install libsimgrid-dev")
    BUILD.mkdir(parents=True, exist_ok=True)
    options = ["-DSKERRY_MODEL_ONLY=ON", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_C_FLAGS=-O1 -fPIC"]
    cpu_seconds(["cmake", "-S", ROOT, "-B", BUILD, *options], BUILD)
    cpu_seconds(["cmake", "--build", BUILD, "--parallel", "2"], BUILD)
    headers = json.loads((BUILT_SKERRY.parent / "compile_commands.json").read_text())
    flags = next(each["command"] for each in headers if each["file"].endswith("run/loop.c"))
    folders = [path for path in re.findall(r"-(?:I|isystem )(\S+)", flags) if has_no_mpi(path)]
    sources = [ROOT / "src" / d / f"{f}.c" for d, files in REAL.items() for f in files.split()]
    stand_ins = "".join(path.read_text() for path in STAND_INS)
    wrapped = re.findall(r"^(?:WRAP|COUNT)\([^,]+, (\w+),", stand_ins, re.MULTILINE)
    # What only a resume or a snapshot would call is left undefined.
    command = ["env", "SMPI_NO_UNDEFINED_CHECK=1", "smpicc", "-O1", "-D_GNU_SOURCE"]
    command += ["-DSMPI_NO_OVERRIDE_MALLOC", *(f"-I{folder}" for folder in folders)]
    command += [f"-Wl,--wrap={name}" for name in wrapped]
    libraries = ["libskerry_model.a", "-lcjson", "-Wl,-Bsymbolic", "-s"]
    cpu_seconds([*command, *sources, *STAND_INS, *libraries, "-o", "simulated"], BUILD)
    return BUILD / "simulated"


def has_no_mpi(folder: str) -> bool:
    return not Path(folder, "mpi.h").exists()


@dataclass(frozen=True)
class Trace:
    creatures: np.ndarray[tuple[int, ...], np.dtype[np.float64]]  # by row of ticks, and island
    seconds_a_step: float
    migrants: float  # from an island, at one departure


def trace_real_islands(skerry: Path, folder: Path) -> Trace:
    job = Job(skerry, folder, of_kind("blocks", REAL_ISLANDS, output={"every": TICKS_A_ROW}))
    job.burn_in(BURN_IN)
    seconds = cpu_seconds(job.command(BURN_IN + TRACED), folder)
    with h5py.File(folder / "run" / "stats.h5", "r") as stats:
        steps = stats["creature_steps"][1:, :, 0].astype(np.float64)
        migrants = stats["emigrants"][1:].sum() / REAL_ISLANDS / (TRACED / 100)
    return Trace(steps / TICKS_A_ROW, seconds / steps.sum(), migrants)


def simulate(program: Path, trace: Trace, ranks: int, travel_time: int, folder: Path) -> Ranks:
    """The islands are small, to fit in memory, but send as many migrants as the real ones did."""
    founders = round(2 * trace.migrants)
    config = {
        "ticks": 10**9,
        "world": {"width": 16, "height": 16},
        "species": {"a": {"kind": "blocks", "founders": {"count": founders}}},
        "migration": {"probability": 0.5, "travel_time": travel_time},
    }
    (folder / "checkpoints").mkdir(parents=True)
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "platform.xml").write_text(PLATFORM.format(last=ranks - 1))
    (folder / "hosts").write_text("".join(f"h{rank}\n" for rank in range(ranks)))
    trace.creatures.tofile(folder / "trace")
    command = ["smpirun", "-np", str(ranks), "-platform", "platform.xml", "-hostfile", "hosts"]
    command += [str(program), *(f"--cfg={setting}" for setting in SIMULATOR_SETTINGS)]
    numbers = (trace.creatures.shape[1], trace.seconds_a_step, SECONDS)
    cpu_seconds([*command, "config.json", ".", "trace", *map(str, numbers)], folder)
    lines = (folder / "log").read_text().splitlines()
    results: Ranks = [json.loads(line) for line in lines if line.startswith("{")]
    if len(results) != ranks or len({each["tick"] for each in results}) != 1:
        raise BenchmarkError(f"the {ranks} ranks did not all stop at one tick")
    return results


def report(ranks: Ranks, target: float | None) -> None:
    stopped = max(each["stopped"] for each in ranks)
    seconds = stopped - min(each["started"] for each in ranks)
    shares = [100 * each["worked"] / seconds for each in ranks]
    mean = statistics.mean(shares)
    outcome = verdict(f"{target:g} %", mean >= target) if target else ""
    show("efficiency", f"{mean:8.1f} % ({min(shares):.1f} to {max(shares):.1f}){outcome}")
    hundreds = ranks[0]["tick"] / 100
    show("a rank's messages in 100 ticks", spread([r["messages"] / hundreds for r in ranks], ""))
    show("collective calls in the loop", spread([r["collectives"] for r in ranks], ""))
    show(
        "a rank's memory at the first tick",
        spread([r["bytes_at_start"] / 1e6 for r in ranks], "MB"),
    )
    show("a rank's peak memory", spread([r["bytes"] / 1e6 for r in ranks], "MB"))
    show(
        "from one rank's signal to the stop",
        f"{stopped - max(r['signalled'] for r in ranks):8.3f} s",
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    add("--ranks", type=positive, nargs="+", default=[16, 256, 1024], metavar="N")
    add("--travel-time", type=int, default=TRAVEL_TIME, metavar="TICKS")
    arguments = parser.parse_args()
    program = build()
    with tempfile.TemporaryDirectory() as folder:
        trace = trace_real_islands(arguments.skerry, Path(folder, "real"))
        sizes = trace.creatures.mean(axis=0)
        print(
            f"real islands: {sizes.min():.0f} to {sizes.max():.0f} creatures, "
            f"{1e9 * trace.seconds_a_step:.0f} ns a step, {trace.migrants:.0f} migrants a departure"
        )
        for ranks in arguments.ranks:
            print(f"\nSIMULATED: {ranks} ranks, travel time {arguments.travel_time}", flush=True)
            place = Path(folder, str(ranks))
            results = simulate(program, trace, ranks, arguments.travel_time, place)
            report(results, 90 if ranks == 1024 and arguments.travel_time > 0 else None)


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"simulated.py: {error}")
