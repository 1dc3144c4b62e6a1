"""Measures the Python package on large results: .venv/bin/python tests/benchmarks/analysis.py

It makes two real wright_fisher runs, which take over 3 GB of disk, and measures each job in a fresh
Python process. Memory is that process's peak, imports included.

  wide   1,000 islands by 10,000 rows, less the variables with a dimension of their own
  deep   100 islands of 1,000 for 100 generations: 10 million births and 100,000 survivors
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from console import BUILT_SKERRY, executable, positive, show, spread, verdict
from measure import BenchmarkError, cpu_seconds

OMITTED = ["allele_count", "meals_by_age", "poison_meals_by_age"]
OMITTED += [f"{name}_hist" for name in ("age", "generation", "parent_age", "dispersal")]

FRAME = """
import json, os, time
started = time.perf_counter()
import skerry, xarray
from measure import high_water_mark
xarray.DataArray([0])  # the first array makes xarray import dask, if that is installed
imported = time.perf_counter()
run = skerry.open("run")
opened = time.perf_counter()
{job}
figures = dict(imports=imported - started, opening=opened - imported)
figures |= dict(job=time.perf_counter() - opened, peak=high_water_mark(os.getpid()) / 1e6)
print(json.dumps(figures))
"""
PLOT = """
assert run.stats["population"].shape == (10_000, 1000, 1)
skerry.plot.populations(run).figure.savefig("populations.png")
"""
TREE = """
assert run.stats["births"].sum() == 10_000_000
tree = run.phylogeny()
assert len(tree.survivors) == 100_000
skerry.export.newick(tree, "tree.nwk")
skerry.export.phylogeny_csv(tree, "tree.csv")
"""


def config(islands: int, size: int, ticks: int, output: dict[str, object]) -> dict[str, object]:
    return {
        "ticks": ticks,
        "islands": {"count": islands},
        "world": {"width": 1, "height": 1, "plants": {}},
        "species": {"neutral": {"kind": "wright_fisher", "wright_fisher": {"size": size}}},
        "migration": {"topology": "ring", "probability": 0.05},
        "output": output,
    }


def measure(
    settings: dict[str, object], job: str, arguments: argparse.Namespace
) -> dict[str, list[float]]:
    """Each figure of FRAME, for each round."""
    with tempfile.TemporaryDirectory(dir=arguments.folder) as name:
        folder = Path(name)
        (folder / "config.json").write_text(json.dumps(settings))
        cpu_seconds([arguments.skerry, "run", "config.json", "--out", "run", "--quiet"], folder)
        rounds = []
        for _ in range(arguments.rounds):
            cpu_seconds([sys.executable, "-c", FRAME.format(job=job)], folder)
            rounds.append(json.loads((folder / "log").read_text().splitlines()[-1]))
    return {key: [figures[key] for figures in rounds] for key in rounds[0]}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    parser.add_argument("--folder", default=".", help="where to make the runs; default: this one")
    parser.add_argument("--rounds", type=positive, default=3, metavar="N", help="default: 3")
    arguments = parser.parse_args()
    here = str(Path(__file__).resolve().parent)
    paths = os.pathsep.join(filter(None, [here, os.environ.get("PYTHONPATH")]))
    os.environ.update(SKERRY=str(arguments.skerry), MPLBACKEND="agg", PYTHONPATH=paths)

    wide = measure(config(1000, 2, 9999, {"every": 1, "omit": OMITTED}), PLOT, arguments)
    print(f"1,000 islands by 10,000 rows; median and range of {arguments.rounds} rounds")
    show("imports", spread(wide["imports"], "s"))
    quick = statistics.median(wide["opening"]) < 1
    show("skerry.open", spread(wide["opening"], "s") + verdict("under 1 s", quick))
    show("plot the populations", spread(wide["job"], "s"))
    show("peak memory", spread(wide["peak"], "MB") + verdict("500 MB", max(wide["peak"]) <= 500))

    deep = measure(config(100, 1000, 100, {"every": 10, "lineage": True}), TREE, arguments)
    print("10 million births")
    show("the survivors' tree, as Newick and CSV", spread(deep["job"], "s"))
    show("peak memory", spread(deep["peak"], "MB") + verdict("2 GB", max(deep["peak"]) <= 2000))


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"analysis.py: {error}")
