"""Kinds of mind that are written in Python."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from skerry import _plugins
from skerry.errors import SkerryError

Floats = NDArray[np.float32]

_Value = TypeVar("_Value", bool, int, float, str)

# JSON has no infinity, and the engine's whole numbers have 32 bits.
_LARGEST = {int: 2**31 - 1, float: 1e30}


@dataclass(frozen=True)
class Parameter(Generic[_Value]):
    """A key of a Mind or a fitness. Its type is its default's, so write 1.0 for a real number.

    Text needs `choices`. Events may change reals and flags, or whatever is marked `live`. The
    others stay as they are in a branch too, and so may decide a mind's sizes.
    """

    default: _Value
    help: str = ""
    low: float = -math.inf
    high: float = math.inf
    choices: Sequence[str] = ()
    live: bool | None = None

    def __post_init__(self) -> None:
        if isinstance(self.default, np.generic):
            object.__setattr__(self, "default", self.default.item())
        default, form = self.default, type(self.default)
        if form not in (bool, int, float, str):
            raise SkerryError(f"a Parameter is a bool, int, float or str, not a {form.__name__}")
        if not isinstance(self.help, str):
            raise SkerryError("a Parameter takes its default, its help as text, then low and high")
        if isinstance(default, str) or self.choices:
            names = () if isinstance(self.choices, str) else self.choices
            if default not in names or not all(isinstance(name, str) for name in names):
                raise SkerryError(f"choices must be a list of texts that has {default!r}")
        elif not isinstance(default, bool):
            low, high = max(self.low, -_LARGEST[form]), min(self.high, _LARGEST[form])
            if not low <= default <= high:
                raise SkerryError(f"the default, {default}, is not from {low:g} to {high:g}")
            object.__setattr__(self, "low", low)
            object.__setattr__(self, "high", high)

    def __get__(self, mind: object, owner: type | None = None) -> _Value:
        return self.default


class Observations(NamedTuple):
    """What the creatures of one species on one island sense in a tick: a row for each."""

    cells: Floats
    """By creature, row, column and channel, as 0 or 1. It is in the middle, facing row 0."""
    energy: Floats
    age: Floats
    meal: Floats
    """The energy that it ate in the last tick; negative for poison."""
    wound: Floats
    light: Floats
    temperature: Floats


class Mind:
    """The base of a kind: `class Walker(skerry.Mind, name="walker")`.

    Without a name, a class is only a base for others. Raise `version` when saved creatures would
    no longer mean the same. The engine makes an instance for each set of parameters.
    """

    # src/python/mind.h has these in the same order.
    view = Parameter(1, "How many cells it sees in each direction.", 0, 7)
    variation = Parameter(0.5, "Standard deviation of the founders' genes about 0.", 0, 1e6)
    gene_mutation = Parameter(0.1, "Chance that one gene mutates at a birth.", 0, 1)
    gene_step = Parameter(0.1, "Standard deviation of a gene's mutation.", 0, 1e6)
    step_cost = Parameter(0.5, "Energy for trying one step.", 0, 1000)
    bite_cost = Parameter(2.0, "Energy for trying a bite.", 0, 1000)
    bite_energy = Parameter(30, "What a bite takes from its victim.", 0, 30000, live=True)

    actions = ("eat", "turn", "bite", "move")
    genome_size = 0
    learned_size = 0
    channels: tuple[str, ...]
    """The names along the last axis of `Observations.cells`."""
    mutation: float
    """The species' setting, which scales all mutation."""

    def __init_subclass__(cls, name: str | None = None, version: str | int = 1) -> None:
        from skerry import _mind_bridge

        super().__init_subclass__()
        if name is None:
            return
        if cls.act is Mind.act:
            raise SkerryError(f"{cls.__name__} needs act(self, seen, genome, learned, random)")
        definition = _mind_bridge.Definition(cls, name, str(version), _parameters(cls))
        _plugins.add(name, _mind_bridge.install, definition)

    def __setattr__(self, name: str, value: object) -> None:
        if vars(self).get("_is_set_up"):
            raise AttributeError(
                f"cannot set self.{name} after setup: one instance serves many islands and is not "
                "saved, so whatever must be remembered belongs in `learned`"
            )
        super().__setattr__(name, value)

    def setup(self) -> None:
        """May set `genome_size`, `learned_size` and any constants, from parameters and channels."""

    def act(
        self, seen: Observations, genome: Floats, learned: Floats, random: np.random.Generator
    ) -> ArrayLike:
        """Gives a row of `actions` for each creature, and may change `learned` in place."""
        raise NotImplementedError

    def found(self, random: np.random.Generator) -> ArrayLike:
        """Gives one founder's genome."""
        return random.normal(0, self.variation, self.genome_size)

    def mutate(self, genome: Floats, random: np.random.Generator) -> ArrayLike:
        """Gives one child's genome, from the one that it inherited."""
        struck = random.random(genome.shape) < self.gene_mutation * self.mutation
        return genome + struck * random.normal(0, self.gene_step, genome.shape)

    def acquired(self, genome: Floats, learned: Floats) -> ArrayLike:
        """For `learning.inherit_acquired`: what one parent has learned, as a change of genome."""
        raise NotImplementedError


_RESERVED = {"channels", "mutation", *vars(Mind)}


def _parameters(mind: type[Mind]) -> dict[str, Parameter[Any]]:
    """Those of the bases come first. A plain value in a subclass is a new default."""
    found: dict[str, Parameter[Any]] = {}
    for owner in [Mind, *(base for base in reversed(mind.__mro__) if base is not Mind)]:
        for name, value in vars(owner).items():
            if isinstance(value, Parameter):
                if owner is not Mind and name in _RESERVED:
                    raise SkerryError(
                        f"{owner.__name__}.{name}: every Mind has this name; choose another"
                        + f", or give a new default as {name} = {value.default!r}" * (name in found)
                    )
                found[name] = value
            elif name in found:
                found[name] = _with_default(found[name], value, f"{owner.__name__}.{name}")
    return found


def _with_default(parameter: Parameter[Any], value: Any, where: str) -> Parameter[Any]:
    form = type(parameter.default)
    value = value.item() if isinstance(value, np.generic) else value
    value = float(value) if form is float and type(value) is int else value
    if type(value) is not form:
        raise SkerryError(f"{where}: expected a value of type {form.__name__}, not {value!r}")
    try:
        return replace(parameter, default=value)
    except SkerryError as error:
        raise SkerryError(f"{where}: {error}") from None
