"""What the bridges to minds and to fitness functions share: keys, random streams and results."""

from __future__ import annotations

import ctypes
import inspect
import json
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_int32
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import NDArray

from skerry import _arguments, _library
from skerry.errors import SkerryError
from skerry.minds import Floats, Parameter

_TYPES = {int: "whole", float: "real", bool: "flag", str: "whole"}


class Value(ctypes.Union):
    _fields_ = (("whole", c_int32), ("real", c_double), ("flag", c_bool))


class Key(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("preset", c_char_p),
        ("help", c_char_p),
        ("type", c_int),
        ("live", c_bool),
        ("low", c_double),
        ("high", c_double),
        ("choices", POINTER(c_char_p)),
    )


def key_of(name: str, parameter: Parameter[Any]) -> Key:
    form = type(parameter.default)
    choices = [_arguments.text(choice, f"a choice of {name}") for choice in parameter.choices]
    low, high = (parameter.low, parameter.high) if form in (int, float) else (0, 0)
    return Key(
        name.encode(),
        json.dumps(parameter.default).encode(),
        _arguments.text(parameter.help or f"The mind's {name}.", f"the help of {name}"),
        list(_TYPES).index(form),
        form in (float, bool) if parameter.live is None else bool(parameter.live),
        low,
        high,
        (c_char_p * (len(choices) + 1))(*choices) if choices else None,
    )


def value_of(parameter: Parameter[Any], stored: Value) -> Any:
    value = getattr(stored, _TYPES[type(parameter.default)])
    return parameter.choices[value] if parameter.choices else value


def summary(docstring: str | None) -> str:
    """Its first paragraph, on one line."""
    return " ".join(inspect.cleandoc(docstring or "").split("\n\n")[0].split())


def register(call: Callable[..., int], description: ctypes.Structure) -> None:
    error = _library.Error()
    if call(ctypes.byref(description), ctypes.byref(error)):
        raise SkerryError(error.message.decode(errors="replace"))


class _NoSeeds(ISeedSequence):
    """With NumPy's own, `spawn` would give streams that depend on the calls that came before."""

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> NDArray[Any]:
        return np.zeros(n_words, dtype)


class Generators:
    """Making a generator takes ten times as long as seeding one, so they are used again."""

    def __init__(self) -> None:
        self._idle: list[np.random.Generator] = []

    def take(self, seed: int) -> np.random.Generator:
        try:
            random = self._idle.pop()
        except IndexError:
            random = np.random.Generator(np.random.PCG64(_NoSeeds()))  # type: ignore[arg-type]
        random.bit_generator.state = {
            "bit_generator": "PCG64",
            "state": {"state": seed << 64 | seed, "inc": seed << 1 | 1},
            "has_uint32": 0,
            "uinteger": 0,
        }
        return random

    def give_back(self, random: np.random.Generator) -> None:
        self._idle.append(random)


def store(result: Any, target: Floats, advice: str = "") -> None:
    """Strictly, since NumPy would spread one row over all, and take None for NaN."""
    try:
        values = np.asarray(result)
    except (TypeError, ValueError, RuntimeError) as error:
        raise SkerryError(f"what it returned is no array: {error}") from None
    if values.dtype.kind not in "biuf":
        what = "None" if result is None else f"values of type {values.dtype}"
        raise SkerryError(f"it returned {what}, not real numbers of shape {target.shape}")
    if values.shape != target.shape:
        raise SkerryError(f"it returned the shape {values.shape}, not {target.shape}{advice}")
    target[...] = values
