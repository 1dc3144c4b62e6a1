"""Measures how reading islands and routes grows: .venv/bin/python tests/benchmarks/geography.py

Each case is given to `skerry check` at two sizes, ten times apart, on one core. Times are the CPU
time of the whole process, and memory is its peak. A figure is the median of the rounds, with their
range; a ratio is taken within each round.
"""

import functools
import json
import math
import random
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from console import show, spread
from growth import show_ratio
from measure import BenchmarkError, children_cpu_seconds, peak_bytes, pin
from phases import Config, parse_arguments

SIZES, MOST_GROWTH = (20_000, 200_000), 12
KM_A_DEGREE = 111.2

# Gives one position among so many islands, which are about a unit or a kilometre apart.
Layout = Callable[[random.Random, int], tuple[float, float]]
# Writes the files for so many islands, and gives the config's `islands` and `migration`.
Case = Callable[[Path, int], Config]


def plane(chance: random.Random, count: int) -> tuple[float, float]:
    return chance.uniform(0, math.sqrt(count)), chance.uniform(0, math.sqrt(count))


def clusters(chance: random.Random, count: int) -> tuple[float, float]:
    """Groups of about a hundred, a million times as far from each other as their islands are."""
    x, y = divmod(chance.randrange(count // 100), 40)
    return 1e6 * x + chance.gauss(0, 4), 1e6 * y + chance.gauss(0, 4)


def antimeridian(chance: random.Random, count: int) -> tuple[float, float]:
    x, y = ((at - math.sqrt(count) / 2) / KM_A_DEGREE for at in plane(chance, count))
    return x % 360 - 180, y


def poles(chance: random.Random, count: int) -> tuple[float, float]:
    from_pole = math.sqrt(chance.random() * count / (2 * math.pi)) / KM_A_DEGREE
    return chance.uniform(-180, 180), chance.choice([-1, 1]) * (90 - from_pole)


def write(path: Path, header: str, rows: Iterable[Iterable[object]]) -> str:
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows), ""]))
    return path.name


def table(layout: Layout, folder: Path, count: int) -> Config:
    chance = random.Random(1)
    header = "name,lon,lat" if layout in (antimeridian, poles) else "name,x,y"
    rows = ((f"isle {i}", *layout(chance, count)) for i in range(count))
    return {"table": write(folder / "islands.csv", header, rows)}


def by_distance(layout: Layout, more: Config, folder: Path, count: int) -> Config:
    return {"islands": table(layout, folder, count), "migration": {"topology": "distance", **more}}


def by_list(values: str, folder: Path, count: int) -> Config:
    rows = [(f"isle {i}", f"isle {(i + by) % count}", 0.1) for i in range(count) for by in (-1, 1)]
    random.Random(1).shuffle(rows)
    file = write(folder / "routes.csv", "from,to,weight", rows)
    return {"islands": table(plane, folder, count), "migration": {"file": file, "values": values}}


def cases() -> dict[str, Case]:
    found: dict[str, Case] = {}
    for layout in (plane, clusters, antimeridian, poles):
        name = f"distance, {layout.__name__}"
        found[name] = functools.partial(by_distance, layout, {})
        found[f"{name}, max_distance"] = functools.partial(by_distance, layout, {"max_distance": 2})
    for values in ("rates", "distances"):
        found[f"a list of {values}"] = functools.partial(by_list, values)
    return found


def prepare(case: Case, folder: Path, count: int) -> None:
    folder.mkdir(exist_ok=True)
    rest = {"world": {"width": 1, "height": 1}, "species": {"a": {"kind": "wright_fisher"}}}
    (folder / "config.json").write_text(json.dumps({**case(folder, count), **rest}))


def more_geography(skerry: Path, folder: Path, rounds: int) -> None:
    few, many = SIZES
    for name, case in cases().items():
        print(f"\n{name}", flush=True)
        seconds: dict[int, list[float]] = {count: [] for count in SIZES}
        peaks: dict[int, list[float]] = {count: [] for count in SIZES}
        for count in SIZES:
            prepare(case, folder / str(count), count)
        for count in SIZES * rounds:
            before = children_cpu_seconds()
            peak = peak_bytes([skerry, "check", "config.json"], folder / str(count))
            seconds[count].append(children_cpu_seconds() - before)
            peaks[count].append(peak / 1e6)
        for count in SIZES:
            show(f"{count} islands", spread(seconds[count], "s") + spread(peaks[count], "MB"))
        show_ratio("10 times the islands, time", seconds[many], seconds[few], MOST_GROWTH)
        show_ratio("10 times the islands, memory", peaks[many], peaks[few], MOST_GROWTH)


def main() -> None:
    arguments = parse_arguments(__doc__, rounds=3)
    print(f"core {pin(None)}; CPU time; median and range of {arguments.rounds} rounds")
    with tempfile.TemporaryDirectory() as folder:
        more_geography(arguments.skerry, Path(folder), arguments.rounds)


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"geography.py: {error}")
