"""The best value of Rastrigin's function for equal evaluations, beside pygmo's islands:

    .venv/bin/python tests/benchmarks/rastrigin.py --plugin rastrigin.so --pygmo PYTHON

The plugin is examples/rastrigin, and PYTHON has pygmo. Each side has 30 genes and a ring of 8
islands of 32, with migration every 10 generations. Skerry's operators have their defaults. pygmo's
genetic algorithm (sga) and self-adaptive differential evolution (sade) have theirs, and then the
best of seven and of three settings on seeds 1 to 3. pygmo's migration is asynchronous, so its
figures vary a little from one time to the next.
"""

import argparse
import json
import math
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import skerry
from console import BUILT_SKERRY, executable, positive, show
from measure import BenchmarkError, cpu_seconds, pin

CONFIG = Path(__file__).resolve().parents[2] / "examples" / "rastrigin" / "config.json"
GENES, ISLANDS, SIZE, INTERVAL = 30, 8, 32, 10
GENERATIONS = (200, 600)
FIRST_SEED = 101

OURS: dict[str, dict[str, float]] = {
    "skerry": {},
    # Operators that drew genes to the middle of their range would find the usual optimum for free.
    "skerry, optimum off centre": {"low": -2.12, "high": 8.12},
}
THEIRS: dict[str, tuple[str, dict[str, Any]]] = {
    "pygmo sga": ("sga", {}),
    "pygmo sga, tuned": ("sga", {"crossover": "binomial", "cr": 0.5, "m": 1 / 30, "param_m": 20.0}),
    "pygmo sade": ("sade", {"memory": True, "ftol": 0, "xtol": 0}),
    "pygmo sade, tuned": ("sade", {"memory": True, "ftol": 0, "xtol": 0, "variant": 1}),
}

# By seed and then by budget: "best" and "evaluations", and for the last budget "seconds".
Searches = list[list[dict[str, float]]]


def budget(generations: int) -> int:
    return ISLANDS * SIZE * (generations + 1)


def search(command: list[Any], keys: dict[str, float], seed: int) -> list[dict[str, float]]:
    """Elites are not evaluated again, so the same evaluations last a few more generations."""
    settings: dict[str, object] = {f"species.point.optimiser.{k}": v for k, v in keys.items()}
    settings |= {"seed": seed, "ticks": GENERATIONS[-1] * SIZE // (SIZE - 1), "output.every": 1}
    settings["output.omit"] = '["*_hist"]'
    options = [f"--set={key}={value}" for key, value in settings.items()]
    with tempfile.TemporaryDirectory() as folder:
        seconds = cpu_seconds([*command, *options, "--out", "run", "--quiet"], Path(folder))
        stats = skerry.open(Path(folder) / "run").stats.isel(species=0)
        spent = stats["optimiser_evaluations"].sum("island").cumsum("tick").values
        best = stats["optimiser_best_fitness"].min("island").values
    rows = [(spent <= budget(generations)).sum() - 1 for generations in GENERATIONS]
    return [{"best": best[row], "evaluations": spent[row], "seconds": seconds} for row in rows]


def search_with_pygmo(python: Path, name: str, seeds: list[int]) -> tuple[str, Searches]:
    algorithm, options = THEIRS[name]
    task: dict[str, Any] = {
        "algorithm": algorithm,
        "options": options,
        "seeds": seeds,
        "generations": GENERATIONS,
    }
    task |= {"genes": GENES, "islands": ISLANDS, "size": SIZE, "interval": INTERVAL}
    script = Path(__file__).with_name("pygmo_rastrigin.py")
    ran = subprocess.run([python, script, json.dumps(task)], capture_output=True, check=False)
    if ran.returncode != 0:
        raise BenchmarkError(f"{script.name} failed:\n{ran.stderr.decode()[-2000:]}")
    told = json.loads(ran.stdout)
    return told["version"], told["searches"]


def median_with_interval(values: list[float]) -> str:
    """The interval lies between order statistics, and has at least 95% confidence."""
    count, ordered = len(values), sorted(values)
    outside = max(
        k
        for k in range(count // 2)
        if sum(math.comb(count, i) for i in range(k + 1)) <= 2**count / 40
    )
    low, high = ordered[outside], ordered[-1 - outside]
    return f"{statistics.median(values):9.2g} ({low:.2g} to {high:.2g})"


def report(found: dict[str, Searches]) -> None:
    for mark, generations in enumerate(GENERATIONS):
        print(f"\nbest value within {budget(generations):,} evaluations")
        for name, searches in found.items():
            if not all(
                0.99 < one[mark]["evaluations"] / budget(generations) <= 1 for one in searches
            ):
                raise BenchmarkError(f"{name} did not make the same number of evaluations")
            show(name, median_with_interval([one[mark]["best"] for one in searches]))
    print("\nCPU seconds for a search; Skerry's include starting and writing a row a generation")
    for name, searches in found.items():
        show(name, median_with_interval([one[-1]["seconds"] for one in searches]))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--plugin", type=Path, required=True, metavar="FILE", help="examples/rastrigin, built")
    add("--pygmo", type=executable, required=True, metavar="PYTHON")
    add("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    add("--seeds", type=positive, default=20, metavar="N", help="at least 6; default: 20")
    options = parser.parse_args()
    if options.seeds < 6:
        parser.error("an interval needs at least 6 seeds")
    seeds = list(range(FIRST_SEED, FIRST_SEED + options.seeds))
    command = [options.skerry, "run", CONFIG, "--plugin", options.plugin.absolute()]
    try:
        print(f"core {pin(None)}; median of {len(seeds)} seeds, with its 95% interval")
        found = {name: [search(command, keys, s) for s in seeds] for name, keys in OURS.items()}
        for name in THEIRS:
            version, found[name] = search_with_pygmo(options.pygmo, name, seeds)
        print(f"pygmo {version}")
        report(found)
    except (BenchmarkError, OSError, skerry.SkerryError) as error:
        parser.exit(1, f"rastrigin.py: {error}\n")


if __name__ == "__main__":
    main()
