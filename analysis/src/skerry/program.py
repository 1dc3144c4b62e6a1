"""Finding and running the skerry program."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from skerry import _threads
from skerry.errors import SkerryError

__all__ = ["call"]

_STOPPED_EARLY = 75
_SHARED = (["run"], ["resume"], ["sweep"])
_BUNDLED = Path(__file__).parent / "_engine" / "bin" / "skerry"

# What tells a process that it is one task of many.
_OF_A_TASK = re.compile(r"PMIX?_|SLURM_(PROCID$|STEP_?ID$|STEP_NUM_TASKS$)")
# mpirun adds dozens more, among the user's settings. Of those, only the ones for files still apply,
# and the count of tasks that share this node's cores.
_OF_MPIRUN = re.compile(
    r"(OMPI|PRTE)_(?!MCA_(io|fs|fbtl|fcoll|sharedfp)(_|$)|COMM_WORLD_LOCAL_SIZE)"
)


def locate() -> Path:
    """The program that SKERRY names; else the one in this package, on PATH, or in the checkout."""
    if named := os.environ.get("SKERRY"):
        if found := shutil.which(named):
            return Path(found).absolute()
        raise SkerryError(f"SKERRY is set to {named}, which is not a program")
    # The package lies in the checkout if it was installed with --editable; else the user may.
    checkouts = [*Path(__file__).resolve().parents[3:4], Path.cwd(), *Path.cwd().parents]
    built = (top / "build" / "skerry" for top in checkouts if _is_checkout(top))
    for candidate in [str(_BUNDLED), "skerry", *map(str, built)]:
        if found := shutil.which(candidate):
            return Path(found).absolute()
    raise SkerryError(
        "this needs the skerry program, which is not on PATH or in the checkout's build folder; "
        "install the whole of Skerry with pip (a wheel, or `pip install .` in the checkout), "
        "build it (cmake -S . -B build && cmake --build build), or set SKERRY to its path"
    )


def _is_checkout(folder: Path) -> bool:
    """Never within a run or a sweep, which may be someone else's."""
    marks = (
        place / name for place in (folder, *folder.parents) for name in ("stats.h5", "runs.csv")
    )
    return (folder / "analysis/src/skerry").is_dir() and not any(map(os.path.isfile, marks))


def _environment() -> dict[str, str]:
    """Ours, less what would make the program take itself for a rank of the job that we are in."""
    from skerry import _plugin_files  # which needs this module, to find the engine

    under_mpirun = "OMPI_COMM_WORLD_SIZE" in os.environ
    return (
        {
            name: value
            for name, value in os.environ.items()
            if not (_OF_A_TASK.match(name) or (under_mpirun and _OF_MPIRUN.match(name)))
        }
        | _threads.for_program()
        | _plugin_files.for_program()
    )


def lines(*arguments: object, plugins: bool = True) -> Iterator[str]:
    """Runs a command, and gives its output as it comes. Without plugins it may start far sooner."""
    from skerry import _host, _plugins  # which need this module, to find the engine

    words = [*map(str, arguments)]
    if words[:1] in _SHARED and "--count" not in words and _host.is_one_of_many():
        _host.perform(words)
        return
    command = [str(locate()), *words]
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as messages,
        _plugins.sent_along(_environment())
        if plugins
        else nullcontext(_environment() | {"SKERRY_PLUGINS": ""}) as environment,
    ):
        with subprocess.Popen(
            command,
            env=environment,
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
