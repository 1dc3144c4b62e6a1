"""Finding and running the skerry program."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from skerry.errors import SkerryError

__all__ = ["call"]

_STOPPED_EARLY = 75


def locate() -> Path:
    """The program that SKERRY names, else the one on PATH, else the one built in the checkout."""
    if named := os.environ.get("SKERRY"):
        if found := shutil.which(named):
            return Path(found).absolute()
        raise SkerryError(f"SKERRY is set to {named}, which is not a program")
    # The package lies in the checkout if it was installed with --editable; else the user may.
    checkouts = [*Path(__file__).resolve().parents[3:4], Path.cwd(), *Path.cwd().parents]
    built = (
        top / "build" / "skerry" for top in checkouts if (top / "analysis/src/skerry").is_dir()
    )
    for candidate in ["skerry", *map(str, built)]:
        if found := shutil.which(candidate):
            return Path(found).absolute()
    raise SkerryError(
        "this needs the skerry program, which is not on PATH or in the checkout's build folder; "
        "build it (cmake -S . -B build && cmake --build build), or set SKERRY to its path"
    )


def lines(*arguments: object) -> Iterator[str]:
    """Runs a command, and gives its output as it comes."""
    command = [str(locate()), *map(str, arguments)]
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as messages:
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=messages,
            encoding="utf-8",
        ) as process:
            yield from process.stdout or ()
        if process.returncode not in (0, _STOPPED_EARLY):
            messages.seek(0)
            said = messages.read().strip()
            raise SkerryError(said or f"{command[0]} ended with status {process.returncode}")


def call(*arguments: object) -> str:
    """Runs a command, such as call("run", "config.json", "--out", "runs/a"), for its output."""
    return "".join(lines(*arguments))
