"""Times the example network on one core, beside PufferLib Ocean's Snake.

Usage: network.py [--snake PROGRAM] [--skerry PROGRAM]

Both have about 1,000 agents, which see 11x11 cells, and have 8 hidden units and 4 outputs. Snake's
share one network of floats, and do not breed. Ours each have their own, of bytes, which is also
recurrent; they breed and mutate, plants grow, and the run writes its statistics and a checkpoint.
PROGRAM steps snake.h with puffernet.h's layers, and prints agent_steps=N.
The two take turns. Figures are medians, and the ratio has its range.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import h5py

from measure import BenchmarkError, cpu_seconds, pin

ROOT = Path(__file__).resolve().parents[2]
TICKS, REPEATS = 4000, 7
SETTINGS = {
    "ticks": TICKS,
    "islands.count": 1,
    "world.width": 77,
    "world.height": 77,
    "species.walker.network.radius": 5,
}


def build(skerry: Path, folder: Path) -> Path:
    package = subprocess.check_output([skerry, "about", "--cmake"], text=True).strip()
    source = ROOT / "examples" / "network"
    cpu_seconds(["cmake", "-S", source, "-B", "build", f"-Dskerry_DIR={package}"], folder)
    cpu_seconds(["cmake", "--build", "build"], folder)
    return folder / "build" / "network.so"


def our_rate(skerry: Path, plugin: Path, folder: Path) -> tuple[float, float]:
    """Creature-steps a CPU second of the whole process, and the mean population."""
    settings = [f"--set={key}={json.dumps(value)}" for key, value in SETTINGS.items()]
    config = ROOT / "examples" / "network" / "config.json"
    words = ["--plugin", str(plugin), "--out", "run", "--force", *settings]
    seconds = cpu_seconds([skerry, "run", config, *words], folder)
    with h5py.File(folder / "run" / "stats.h5") as stats:
        steps = float(stats["creature_steps"][()].sum())
    return steps / seconds, steps / TICKS


def snake_rate(program: Path, folder: Path) -> float:
    seconds = cpu_seconds([program], folder)
    result = re.search(r"^agent_steps=(\d+)$", (folder / "log").read_text(), re.MULTILINE)
    if not result:
        raise BenchmarkError(f"{program} did not print agent_steps=N")
    return int(result[1]) / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--snake", type=Path)
    parser.add_argument("--skerry", type=Path, default=ROOT / "build" / "skerry")
    options = parser.parse_args()
    skerry = options.skerry.absolute()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        plugin = build(skerry, folder)
        pin(None)
        ours, theirs = [], []
        for _ in range(REPEATS):
            ours.append(our_rate(skerry, plugin, folder))
            theirs.append(snake_rate(options.snake.absolute(), folder) if options.snake else 0)
    rates, (population, *_) = zip(*ours, strict=True)
    rate = statistics.median(rates)
    print(f"network  {rate / 1e6:.2f} M creature-steps a second, with {population:.0f} creatures")
    if options.snake:
        print(f"Snake    {statistics.median(theirs) / 1e6:.2f} M agent-steps a second")
        ratios = sorted(ours / snake for ours, snake in zip(rates, theirs, strict=True))
        print(f"ratio    {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})")


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
