"""Measures long lists in a config: .venv/bin/python tests/benchmarks/setup_growth.py

Each list is tried at a size and at ten times that size, in `check`, in a whole `run`, and in a
`resume` for one tick more. A figure is the least CPU time of the rounds, or the peak
memory, of the whole process. Neither may grow more than twelve times.
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from console import BUILT_SKERRY, executable, positive, show, verdict
from measure import BenchmarkError, Command, children_cpu_seconds, peak_bytes, pin

Json = dict[str, Any]

SIZE, MOST_GROWTH = 4000, 12
FEW_TICKS = 20
WARMTH, UPKEEP = "world.climate.temperature", "species.a.energy.upkeep"


def config(ticks: int = FEW_TICKS, islands: int = 2, founders: object = None, **more: Any) -> Json:
    """So little lives here that the lists are most of the work."""
    return {
        "ticks": ticks,
        "islands": {"count": islands},
        "world": {"width": 4, "height": 4},
        "species": {"a": {"kind": "blocks", "founders": founders or {"count": 1}}},
        "output": {"every": 0},
        **more,
    }


def in_turn(deed: Callable[[int], Json]) -> Callable[[int], Json]:
    """One event at each tick."""
    return lambda size: config(size, events=[{"at": i, **deed(i)} for i in range(size)])


def by_island(deed: Callable[[int], Json]) -> Callable[[int], Json]:
    """As many islands as events, with one event for each."""
    return lambda size: config(islands=size, events=[{"at": 1, **deed(i)} for i in range(size)])


def route(start: int, end: int, weight: int) -> Json:
    return {"from": start, "to": end, "weight": weight}


def one_list_of_routes(size: int) -> Json:
    routes = [route(i, (i + 1) % size, 2) for i in range(size)]
    return config(islands=size, events=[{"at": 1, "routes": routes}])


def repeats_without_end(size: int) -> Json:
    events = [{"at": i, "every": size // 4, "set": {UPKEEP: i % 2}} for i in range(size)]
    return config(size, events=events)


def habitats(size: int) -> Json:
    return {f"h{i}": {"climate": {"temperature": i % 40}} for i in range(size)}


def warming(numbers: Iterable[int]) -> list[Json]:
    return [{"at": 1, "set": {f"habitats.h{i}.climate.temperature": 50}} for i in numbers]


def habitat_for_each_island(size: int) -> Json:
    names = habitats(size)
    dealt = {"islands": {"count": size, "habitats": list(names)}}
    return config(habitats=names, events=warming(range(size))) | dealt


def cycle_of_habitats(size: int) -> Json:
    names = habitats(size)
    cycle = {"at": 0, "every": 1, "cycle": list(names)}
    return config(size, habitats=names, events=[cycle, *warming(range(size))])


def groups_on_one_island(size: int) -> Json:
    world = {"width": 100, "height": size // 25}
    return config(2, 1, [{"count": 1}] * size, world=world)


def group_for_each_island(size: int) -> Json:
    return config(islands=size, founders=[{"count": 1, "islands": [i]} for i in range(size)])


def selection_by_habitat(size: int) -> Json:
    loci = {"x": {"selection": dict.fromkeys(habitats(size), 0.1)}}
    snail = {"kind": "wright_fisher", "wright_fisher": {"size": 2, "loci": loci}}
    events = [{"at": 1, "set": {"species.a.mutation": 2}}]
    return habitat_for_each_island(size) | {"species": {"a": snail}, "events": events}


def without_heredity(groups: Callable[[int], Json]) -> Callable[[int], Json]:
    """Each generation has as many births as there are groups."""

    def make(size: int) -> Json:
        settings = groups(size)
        births = {"size": size // settings["islands"]["count"]}
        settings["species"]["a"].update(kind="wright_fisher", heredity=False, wright_fisher=births)
        return settings

    return make


def routes_of_a_hub(size: int) -> Json:
    events = [{"at": 1 + i % FEW_TICKS, "routes": [route(0, i, 2)]} for i in range(1, size)]
    return config(islands=size, events=events, migration={"topology": "star"})


LISTS: dict[str, Callable[[int], Json]] = {
    "set": in_turn(lambda i: {"set": {WARMTH: i % 40, UPKEEP: i % 2}}),
    "named": in_turn(lambda i: {"name": f"event_{i}", "set": {WARMTH: i % 40}}),
    "ramp": in_turn(lambda i: {"until": i + 3, "ramp": {WARMTH: i % 40, UPKEEP: i % 2}}),
    "kill": in_turn(lambda _: {"kill": 0.001}),
    "introduce": in_turn(lambda _: {"introduce": {"count": 1}}),
    "label": in_turn(lambda i: {"label": f"label_{i % 8}"}),
    "routes": in_turn(lambda i: {"routes": [route(0, 1, i % 3)]}),
    "repeating": in_turn(lambda i: {"every": 7, "until": i + 70, "set": {UPKEEP: i % 2}}),
    "repeating_without_end": repeats_without_end,
    "set_by_island": by_island(lambda i: {"islands": [i], "set": {UPKEEP: 2}}),
    "ramp_by_island": by_island(lambda i: {"islands": [i], "until": 9, "ramp": {WARMTH: 30}}),
    "introduce_by_island": by_island(lambda i: {"introduce": {"count": 1, "islands": [i]}}),
    "routes_by_island": one_list_of_routes,
    "habitat_for_each_island": habitat_for_each_island,
    "cycle_of_habitats": cycle_of_habitats,
    "groups_on_one_island": groups_on_one_island,
    "group_for_each_island": group_for_each_island,
    "selection_by_habitat": selection_by_habitat,
    "draws_on_one_island": without_heredity(groups_on_one_island),
    "draws_on_each_island": without_heredity(group_for_each_island),
    "routes_of_a_hub": routes_of_a_hub,
}


def cost(command: Command, folder: Path) -> tuple[float, float]:
    """CPU seconds and megabytes."""
    before = children_cpu_seconds()
    peak = peak_bytes(command, folder)
    return children_cpu_seconds() - before, peak / 1e6


def costs(skerry: Path, settings: Json, folder: Path) -> dict[str, tuple[float, float]]:
    (folder / "config.json").write_text(json.dumps(settings))
    shutil.rmtree(folder / "run", ignore_errors=True)
    commands: dict[str, Command] = {
        "check": ["config.json"],
        "run": ["config.json", "--out", "run", "--quiet"],
        "resume": ["run", "--ticks", str(settings["ticks"] + 1), "--quiet"],
    }
    return {name: cost([skerry, name, *rest], folder) for name, rest in commands.items()}


def measure(skerry: Path, name: str, size: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (
            [costs(skerry, LISTS[name](count), Path(folder)) for _ in range(rounds)]
            for count in (size, 10 * size)
        )
    for command in small[0]:
        parts, growths = [], []
        for figure, (unit, digits) in enumerate((("s", 2), ("MB", 0))):
            few, many = (min(each[command][figure] for each in side) for side in (small, large))
            growths.append(many / few)
            parts.append(f"{few:5.{digits}f} to {many:5.{digits}f} {unit} ({growths[-1]:4.1f} x)")
        met = max(growths) <= MOST_GROWTH
        show(f"{name}, {command}", ", ".join(parts) + verdict(f"at most {MOST_GROWTH} x", met))


def measure_lists(skerry: Path, names: Iterable[str], size: int, rounds: int) -> None:
    print(f"\nlists of {size} and {10 * size}: CPU time and peak memory", flush=True)
    for name in names:
        measure(skerry, name, size, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    add("--only", action="append", choices=LISTS, help="a list; may be repeated")
    add("--size", type=positive, default=SIZE, metavar="N", help=f"default: {SIZE}")
    add("--rounds", type=positive, default=3, metavar="N", help="default: 3")
    arguments = parser.parse_args()
    print(f"core {pin(None)}; least of {arguments.rounds} rounds")
    measure_lists(arguments.skerry, arguments.only or LISTS, arguments.size, arguments.rounds)


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"setup_growth.py: {error}")
