"""Between a fitness function and the engine's half of it, which is src/python/fitness.c."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_double, c_int, c_uint32, c_uint64, c_void_p
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from skerry import _arguments, _callbacks
from skerry._bridge import Generators, Key, Value, key_of, register, store, summary, value_of
from skerry.minds import Parameter

# Bits are no booleans, which NumPy would add as a logical or.
DTYPES = {"real": np.float64, "integer": np.int64, "bit": np.int64}
_BY_TYPE = list(DTYPES.values())

# The engine never forgets a plugin.
_described: list[ctypes.Structure] = []


class Definition(NamedTuple):
    function: Callable[..., Any]
    name: str
    version: str
    defaults: dict[str, object]
    parameters: dict[str, Parameter[Any]]
    draws: bool


class _Fitness(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("version", c_char_p),
        ("help", c_char_p),
        ("keys", POINTER(Key)),
        ("key_count", c_uint32),
        ("presets", POINTER(c_char_p)),
        ("preset_count", c_uint32),
        ("evaluate", c_void_p),
    )


class _Genomes(ctypes.Structure):
    _fields_ = (
        ("count", c_uint32),
        ("length", c_uint32),
        ("type", c_int),
        ("genes", POINTER(c_double)),
        ("settings", POINTER(Value)),
        ("random", POINTER(c_uint64)),
    )


def install(library: ctypes.CDLL, definition: Definition) -> None:
    function, name, version, defaults, parameters, _ = definition
    # Nothing that is stored depends on a key, so events may change any.
    keys = [
        key_of(key, replace(one, live=one.live is not False, help=one.help or f"{name}'s {key}."))
        for key, one in parameters.items()
    ]
    presets = [
        text
        for key, value in defaults.items()
        for text in (key.encode(), _arguments.as_json(value, f"the default of {key}"))
    ]
    evaluate = functools.partial(_evaluate, definition, Generators())
    description = _Fitness(
        _arguments.text(name, "a fitness function's name"),
        _arguments.text(version, "a fitness function's version"),
        _arguments.text(
            summary(function.__doc__) or "A fitness function in Python.", "a docstring"
        ),
        (Key * len(keys))(*keys),
        len(keys),
        (c_char_p * len(presets))(*presets),
        len(defaults),
        ctypes.cast(_callbacks.callback(name, evaluate, c_void_p, c_void_p), c_void_p),
    )
    _described.append(description)
    register(library.sk_python_register_fitness, description)


def _evaluate(definition: Definition, generators: Generators, batch_at: int, out_at: int) -> None:
    batch = _Genomes.from_address(batch_at)
    arguments: dict[str, Any] = {}
    for place, (name, parameter) in enumerate(definition.parameters.items()):
        arguments[name] = value_of(parameter, batch.settings[place])
    if definition.draws:
        arguments["random"] = generators.take(batch.random[0])
    # A copy, which the function may change or keep.
    genomes = np.empty((batch.count, batch.length))
    ctypes.memmove(genomes.ctypes.data, batch.genes, genomes.nbytes)
    result = definition.function(genomes.astype(_BY_TYPE[batch.type], copy=False), **arguments)
    if definition.draws:
        generators.give_back(arguments["random"])
    fitness: Any = np.empty(batch.count)
    store(result, fitness, "; it gets a row for each genome, and gives a number for each row")
    ctypes.memmove(out_at, fitness.ctypes.data, fitness.nbytes)
