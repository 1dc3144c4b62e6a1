"""Simulates weak scaling to 4,096 ranks: .venv/bin/python tests/benchmarks/simulated.py

Every figure is SIMULATED, by SimGrid's SMPI (Debian's libsimgrid-dev). The loop, the placement, the
exchange, the agreement on stops and commits, and the commits of statistics are Skerry's own code.
Some real, default islands of `blocks` are run first. A simulated island's tick takes the time that
it took one of those, and its migrants have as many bytes; both in proportion to its area. Only
their tickets are sent, and the rank that gets those waits as long as the bytes would take to come.

The islands are in a ring. Unequal ones are ten to a rank, with areas drawn from the spread of the
ten Galápagos islands, of which the largest has 400 times the least. Equal ones are one to a rank.
The statistics are thinned, as version 2 has them after 20,000 ticks, unless --every-row is given.
A write takes 1 ms and then 200 MB/s, and a flush takes 5 ms.

Efficiency is the mean time that a rank works, over the time from the first tick to the stop. So
100% would need a perfect placement, free messages and no waiting at all. The range is that of the
ranks. No checkpoint falls in that time.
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
from phases import Config, Job, of_kind

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build" / "simulated"
STAND_INS = sorted((ROOT / "tests" / "benchmarks" / "simulated").glob("*.c"))
REAL = {
    "parallel": "agreement exchange placement share team transport_mpi workload",
    "run": "balance journal loop ownership records run stop sync_schedule",
    "store": "claim folder lineage lock stats_commit stats_file stats_layout stats_pieces",
}

REAL_ISLANDS, BURN_IN, TRACED, TICKS_A_ROW = 8, 3000, 2000, 10
TRAVEL_TIME = 100  # one default interval between departures
SECONDS = 2.4  # with the stop, long enough for all the steps of one commit of statistics
UNEQUAL_A_RANK = 10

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
    # SimGrid searches one list of all detached sends under way, which is very slow on many ranks.
    "smpi/send-is-detached-thresh:0",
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
Numbers = np.ndarray[tuple[int, ...], np.dtype[np.float64]]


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
    # What only a resume, a checkpoint or a snapshot would call is left undefined.
    command = ["env", "SMPI_NO_UNDEFINED_CHECK=1", "smpicc", "-O1", "-D_GNU_SOURCE"]
    command += ["-DSMPI_NO_OVERRIDE_MALLOC", *(f"-I{folder}" for folder in folders)]
    command += [f"-Wl,--wrap={name}" for name in wrapped]
    libraries = ["libskerry_model.a", "-lcjson", "-lgomp", "-Wl,-Bsymbolic", "-s"]
    cpu_seconds([*command, *sources, *STAND_INS, *libraries, "-o", "simulated"], BUILD)
    return BUILD / "simulated"


def has_no_mpi(folder: str) -> bool:
    return not Path(folder, "mpi.h").exists()


@dataclass(frozen=True)
class Trace:
    creatures: Numbers  # by row of ticks, and island
    seconds_a_step: float
    migrants: float  # from an island, at one departure
    bytes_a_migrant: float
    land: float


def trace_real_islands(skerry: Path, folder: Path) -> Trace:
    job = Job(skerry, folder, of_kind("blocks", REAL_ISLANDS, output={"every": TICKS_A_ROW}))
    job.burn_in(BURN_IN)
    seconds = cpu_seconds(job.command(BURN_IN + TRACED), folder)
    with h5py.File(folder / "run" / "stats.h5", "r") as stats:
        steps = stats["creature_steps"][1:, :, 0].astype(np.float64)
        migrants = stats["emigrants"][1:].sum() / REAL_ISLANDS / (TRACED / 100)
        land, living = stats["land"][0].mean(), stats["population"][-1].sum()
    with h5py.File(max((folder / "run" / "checkpoints").glob("*.h5")), "r") as checkpoint:
        packed = checkpoint["islands"].size / living
    return Trace(steps / TICKS_A_ROW, seconds / steps.sum(), migrants, packed, land)


def unequal_areas(count: int) -> Numbers:
    """In cells. The logarithm of the area rises evenly from each real island to the next larger."""
    maps = (ROOT / "configs" / "galapagos").glob("*.map")
    real = np.log(sorted(path.read_text().count(".") for path in maps))
    places = np.random.default_rng(1).uniform(0, len(real) - 1, count)
    areas: Numbers = np.exp(np.interp(places, np.arange(len(real)), real))
    return areas


def simulate(
    program: Path, trace: Trace, sizes: Numbers, ranks: int, settings: Config, folder: Path
) -> Ranks:
    """The islands that Skerry sees are empty and tiny, but their rows of statistics are whole."""
    config = {
        "ticks": 10**9,
        "islands": {"count": len(sizes)},
        "world": {"width": 2, "height": 2},
        "species": {"a": {"kind": "blocks", "founders": {"count": 0}}},
        **settings,
    }
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "platform.xml").write_text(PLATFORM.format(last=ranks - 1))
    (folder / "hosts").write_text("".join(f"h{rank}\n" for rank in range(ranks)))
    trace.creatures.tofile(folder / "trace")
    sizes.tofile(folder / "sizes")
    command = ["smpirun", "-np", str(ranks), "-platform", "platform.xml", "-hostfile", "hosts"]
    command += [str(program), *(f"--cfg={setting}" for setting in SIMULATOR_SETTINGS)]
    numbers = [trace.creatures.shape[1], trace.seconds_a_step, trace.migrants]
    numbers += [trace.bytes_a_migrant, SECONDS]
    cpu_seconds([*command, "config.json", ".", "trace", "sizes", *map(str, numbers)], folder)
    lines = (folder / "log").read_text().splitlines()
    results: Ranks = [json.loads(line) for line in lines if line.startswith("{")]
    if len(results) != ranks or len({each["tick"] for each in results}) != 1:
        raise BenchmarkError(f"the {ranks} ranks did not all stop at one tick")
    if not any(each["flushes"] for each in results):
        raise BenchmarkError("no commit of statistics was finished before the stop")
    return results


def report(ranks: Ranks, target: float | None) -> None:
    stopped = max(each["stopped"] for each in ranks)
    seconds = stopped - min(each["started"] for each in ranks)
    shares = [100 * each["worked"] / seconds for each in ranks]
    mean = statistics.mean(shares)
    outcome = verdict(f"{target:g} %", mean >= target) if target else ""
    show("efficiency", f"{mean:8.1f} % ({min(shares):.1f} to {max(shares):.1f}){outcome}")
    show("with only the placement's loss", f"{100 * mean / max(shares):8.1f} %")
    show("a rank's islands", spread([r["islands"] for r in ranks], ""))
    writes, written = (sum(r[name] for r in ranks) for name in ("writes", "written"))
    commits = max(r["flushes"] for r in ranks) / 2
    show("a commit", f"{writes / commits:8.0f} writes, of {written / commits / 1e6:.1f} MB in all")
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
    add("--ranks", type=positive, nargs="+", default=[16, 256, 4096], metavar="N")
    add("--equal", action="store_true", help="one default island a rank")
    add("--travel-time", type=int, default=TRAVEL_TIME, metavar="TICKS")
    add("--every-row", action="store_true", help="do not thin the statistics")
    arguments = parser.parse_args()
    travel = arguments.travel_time
    settings: Config = {"version": 2, "migration": {"travel_time": travel}}
    settings["output"] = {"thin": {"every": 0} if arguments.every_row else {"after": 0}}
    program = build()
    with tempfile.TemporaryDirectory() as folder:
        trace = trace_real_islands(arguments.skerry, Path(folder, "real"))
        sizes = trace.creatures.mean(axis=0)
        print(
            f"real islands: {sizes.min():.0f} to {sizes.max():.0f} creatures, "
            f"{1e9 * trace.seconds_a_step:.0f} ns a step, {trace.migrants:.0f} migrants "
            f"a departure, of {trace.bytes_a_migrant:.0f} bytes each"
        )
        for ranks in arguments.ranks:
            count = ranks if arguments.equal else UNEQUAL_A_RANK * ranks
            areas = np.ones(count) if arguments.equal else unequal_areas(count) / trace.land
            print(f"\nSIMULATED: {ranks} ranks, {count} islands, travel time {travel}", flush=True)
            results = simulate(program, trace, areas, ranks, settings, Path(folder, str(ranks)))
            report(results, 90 if ranks >= 1024 and travel > 0 else None)


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"simulated.py: {error}")
