"""What the benchmarks' command lines share: types of arguments, and the form of a figure."""

import argparse
import shutil
import statistics
from pathlib import Path

BUILT_SKERRY = Path(__file__).resolve().parents[2] / "build" / "skerry"


def executable(text: str) -> Path:
    if found := shutil.which(text):
        return Path(found).absolute()
    raise argparse.ArgumentTypeError(f"{text} is not a program")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def spread(values: list[float], unit: str) -> str:
    return f"{statistics.median(values):8.3f} {unit} ({min(values):.3f} to {max(values):.3f})"


def show(label: str, text: str) -> None:
    print(f"  {label:<42}{text}", flush=True)


def verdict(target: str, met: bool) -> str:
    return f"   target {target}: {'met' if met else 'MISSED'}"
