"""Finding and loading the engine, and the declarations of skerry/sim.h and skerry/replay.h."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterator
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_int32, c_int64, c_size_t
from ctypes import c_void_p as c_pointer
from functools import cache
from pathlib import Path
from typing import Any

import skerry
from skerry import program
from skerry.errors import SkerryError

FILE = "libskerry_engine.so"
PROGRAM_FILE = "libskerry_program.so"
OK, STOPPED = 0, 75
WARNING = 1
ALL_ISLANDS = -1

_HOW_TO_GET = (
    "install the whole of Skerry with pip (a wheel, or `pip install .` at the top of the source), "
    "or build it (cmake -S . -B build && cmake --build build) and set SKERRY to build/skerry"
)

Message = ctypes.CFUNCTYPE(None, c_pointer, c_int, c_char_p)
Question = ctypes.CFUNCTYPE(c_bool, c_pointer)


class Error(ctypes.Structure):
    _fields_ = (("status", c_int), ("line", c_int), ("message", c_char * 2048))


class Listener(ctypes.Structure):
    _fields_ = (("message", Message), ("progress", c_pointer), ("context", c_pointer))


class Options(ctypes.Structure):
    _fields_ = (
        ("config", c_char_p),
        ("text", c_char_p),
        ("settings", POINTER(c_char_p)),
        ("setting_count", c_size_t),
    )


class ReplayOptions(ctypes.Structure):
    _fields_ = (
        ("config", POINTER(Options)),
        ("run", c_char_p),
        ("simulation", c_pointer),
        ("tick", c_int64),
        ("island", c_char_p),
        ("empty", c_bool),
    )


class SceneOptions(ctypes.Structure):
    _fields_ = (
        ("islands", POINTER(c_int32)),
        ("island_count", c_size_t),
        ("column", c_char_p),
        ("label", c_int32),
        ("cells", c_bool),
        ("relief", c_bool),
    )


class KnockoutOptions(ctypes.Structure):
    _fields_ = (
        ("species", c_char_p),
        ("id", c_int64),
        ("sample", c_int32),
        ("duration", c_int32),
        ("repeats", c_int32),
        ("seed", ctypes.c_uint64),
    )


class TreeOptions(ctypes.Structure):
    _fields_ = (
        ("run", c_char_p),
        ("species", c_char_p),
        ("tick", c_int64),
        ("parents", POINTER(c_char_p)),
        ("parent_count", c_size_t),
        ("should_stop", Question),
        ("context", c_pointer),
    )


class Array(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_char_p),
        ("rank", c_int),
        ("shape", c_size_t * 4),
        ("dimensions", c_char_p * 4),
        ("attributes", c_char_p),
        ("values", c_pointer),
    )


class Table(ctypes.Structure):
    _fields_ = (("attributes", c_char_p), ("count", c_size_t), ("arrays", POINTER(Array)))


_OUT, _ERROR, _LISTENER = POINTER(c_pointer), POINTER(Error), POINTER(Listener)

# Each function's result, and then its parameters.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "sk_simulation_create": (c_int, POINTER(Options), _LISTENER, _OUT, _ERROR),
    "sk_simulation_load": (c_int, c_char_p, c_int64, _LISTENER, _OUT, _ERROR),
    "sk_simulation_save": (c_int, c_pointer, c_char_p, c_bool, _ERROR),
    "sk_simulation_copy": (c_int, c_pointer, _OUT, _ERROR),
    "sk_simulation_free": (None, c_pointer),
    "sk_simulation_step": (c_int, c_pointer, c_int64, c_double, _ERROR),
    "sk_simulation_set_threads": (c_int, c_pointer, c_int32, _LISTENER, _ERROR),
    "sk_simulation_threads": (c_int32, c_pointer),
    "sk_simulation_set_end": (c_int, c_pointer, c_int64, _ERROR),
    "sk_simulation_apply": (c_int, c_pointer, c_char_p, _LISTENER, _ERROR),
    "sk_simulation_tick": (c_int64, c_pointer),
    "sk_simulation_population": (c_int64, c_pointer),
    "sk_simulation_digest": (c_int, c_pointer, c_char_p, _ERROR),
    "sk_simulation_statistics": (c_int, c_pointer, _OUT, _ERROR),
    "sk_simulation_creatures": (c_int, c_pointer, c_int32, _OUT, _ERROR),
    "sk_simulation_cells": (c_int, c_pointer, c_int32, _OUT, _ERROR),
    "sk_simulation_genes": (c_int, c_pointer, c_int32, _OUT, _ERROR),
    "sk_simulation_creature": (c_int, c_pointer, c_int64, _OUT, _ERROR),
    "sk_simulation_config": (c_int, c_pointer, _OUT, _ERROR),
    "sk_replay_open": (c_int, POINTER(ReplayOptions), _LISTENER, _OUT, _ERROR),
    "sk_replay_exact_until": (c_int64, c_pointer),
    "sk_replay_map": (c_int, c_pointer, _OUT, _ERROR),
    "sk_replay_scene": (c_int, c_pointer, POINTER(SceneOptions), _OUT, _ERROR),
    "sk_replay_follow": (c_int, c_pointer, c_int64, _OUT, _ERROR),
    "sk_replay_keep_pedigree": (c_int, c_pointer, c_char_p, _ERROR),
    "sk_replay_line": (c_int, c_pointer, c_int64, _OUT, _ERROR),
    "sk_replay_ancestors": (c_int, c_pointer, c_int64, _OUT, _ERROR),
    "sk_replay_genomes": (c_int, c_pointer, POINTER(c_int64), c_size_t, _OUT, _ERROR),
    "sk_replay_knockouts": (c_int, c_pointer, POINTER(KnockoutOptions), _OUT, _ERROR),
    "sk_replay_branch": (c_int, c_pointer, c_pointer, _ERROR),
    "sk_tree_sequence": (c_int, POINTER(TreeOptions), _OUT, _ERROR),
    "sk_plugin_load": (c_int, c_char_p, _ERROR),
    "sk_table_free": (None, c_pointer),
    "sk_text_free": (None, c_pointer),
}


def _places() -> Iterator[Path]:
    yield Path(__file__).parent / "_engine" / FILE
    try:
        folder = program.locate().resolve().parent
    except SkerryError as error:
        raise SkerryError(f"a Simulation needs the engine, {FILE}; {_HOW_TO_GET}") from error
    yield folder / FILE
    for pattern in ("lib*", "lib/*"):
        yield from sorted(folder.parent.glob(f"{pattern}/{FILE}"))
    raise SkerryError(
        f"a Simulation needs the engine, {FILE}, which is not with the program in {folder}; "
        f"{_HOW_TO_GET}"
    )


# Whether the program has handed this process to Python, for a plugin's sake.
is_host = False


def is_launched() -> bool:
    """Whether this is one of several tasks, counted as src/cli/process/environment.c does."""
    names = ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")
    tasks = next(filter(None, map(os.environ.get, names)), "1")
    return tasks.isdecimal() and int(tasks) > 1


def _whole_program() -> Path | None:
    folder = program.locate().resolve().parent
    installed = (f"{lib}/skerry/{PROGRAM_FILE}" for lib in ("lib*", "lib/*"))
    places = [folder / PROGRAM_FILE, *(path for at in installed for path in folder.parent.glob(at))]
    return next((path for path in places if path.is_file()), None)


def as_program() -> ctypes.CDLL:
    if not hasattr(library := engine(), "sk_program_main"):
        raise SkerryError(f"this needs {PROGRAM_FILE}, which is not with {program.locate()}")
    return library


def locate() -> Path:
    """The engine in this package, else the one that was built or installed with the program.

    A process that may become a rank takes the whole program, which has an engine in it.
    """
    if (is_host or is_launched()) and (whole := _whole_program()):
        return whole
    return next(path for path in _places() if path.is_file())


@cache
def engine() -> ctypes.CDLL:
    """Its functions release the interpreter's lock, so other threads run meanwhile."""
    path = locate()
    try:
        library = ctypes.CDLL(str(path))
        library.sk_version.restype = c_char_p
        # The declarations above hold for one version, and a wrong one would corrupt memory.
        if (version := library.sk_version().decode()) != skerry.__version__:
            raise SkerryError(
                f"the engine {path} is version {version}, but this package is "
                f"{skerry.__version__}; {_HOW_TO_GET}"
            )
        for name, (result, *parameters) in _FUNCTIONS.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, parameters
    except (OSError, AttributeError) as error:
        raise SkerryError(
            f"cannot load the engine: {error}. If it was built under conda or with modules, use a "
            f"Python from the same environment; otherwise {_HOW_TO_GET}"
        ) from error
    return library
