"""Fitness functions in Python for the optimiser kind, and the genomes that a run has found."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable
from typing import Any, TypeVar, overload

import numpy as np
import pandas as pd

from skerry import _fitness_bridge, _plugins, creatures, program
from skerry._files import native
from skerry._one import One, only_run
from skerry._select import find
from skerry.errors import NotRecordedError, SkerryError
from skerry.minds import Parameter

_Function = TypeVar("_Function", bound=Callable[..., Any])


@overload
def fitness(function: _Function, /) -> _Function: ...
@overload
def fitness(
    *, name: str | None = None, version: str | int = 1, **defaults: object
) -> Callable[[_Function], _Function]: ...
def fitness(
    function: _Function | None = None,
    /,
    *,
    name: str | None = None,
    version: str | int = 1,
    **defaults: object,
) -> Any:
    """Offers a function to configs, as `optimiser.fitness`: `@skerry.fitness(length=30)`.

    It takes an array with a row for each genome, and gives a number for each. An argument called
    `random` gets a NumPy generator. Its other arguments need defaults, and are its config keys.
    `defaults` are for the keys of `optimiser`. Raise `version` when its values change.
    """

    def offer(function: _Function) -> _Function:
        if not callable(function):
            raise SkerryError(f"a fitness is a function, not {function!r}; give a name as name=")
        called = getattr(function, "__name__", None) if name is None else name
        if not isinstance(called, str) or called == "<lambda>":
            raise SkerryError('this fitness function needs a name, as in name="cost"')
        keys, draws = _arguments_of(function, called)
        definition = _fitness_bridge.Definition(
            function, called, str(version), defaults, keys, draws
        )
        _plugins.add(called, _fitness_bridge.install, definition)
        return function

    return offer if function is None else offer(function)


def _arguments_of(function: Callable[..., Any], name: str) -> tuple[dict[str, Any], bool]:
    """Its keys, and whether it takes `random`."""
    arguments = list(inspect.signature(function).parameters.values())
    if not arguments:
        raise SkerryError(f"{name} must take the genomes as its first argument")
    keys: dict[str, Parameter[Any]] = {}
    for argument in arguments[1:]:
        default = argument.default
        if argument.name == "random" or argument.kind in (
            argument.VAR_KEYWORD,
            argument.VAR_POSITIONAL,
        ):
            continue
        if default is argument.empty:
            raise SkerryError(f"{name}: the argument {argument.name} is a key, so needs a default")
        try:
            keys[argument.name] = default if isinstance(default, Parameter) else Parameter(default)
        except SkerryError as error:
            raise SkerryError(
                f"{name}: the argument {argument.name} is a key: {error}. Let the function find "
                "any data in a variable outside it"
            ) from None
    return keys, any(argument.name == "random" for argument in arguments[1:])


def genomes(run: One, species: str | None = None, tick: int | None = None) -> pd.DataFrame:
    """An optimiser's creatures on land, by id and best first: `fitness`, `genes` and `island`.

    They come from a checkpoint, by default the newest, and the fitness function is not needed.
    """
    run = only_run(run)
    name = _optimiser_in(run.config, species)
    settings = run.config["species"][name]["optimiser"]
    dtype = _fitness_bridge.DTYPES[settings["genes"]]
    words = ("creatures", run._checkpoint(tick), native(f"--species={name}"))

    def read(plugins: bool) -> list[tuple[Any, ...]]:
        return [
            (
                it["id"],
                it["state"].get("fitness"),
                np.array(it["genome"]["genes"], dtype),
                it["island"],
            )
            for it in map(json.loads, program.lines(*words, plugins=plugins))
        ]

    try:
        rows = read(plugins=False)
    except SkerryError:  # another species, or an event, may need one
        rows = read(plugins=True)
    table = pd.DataFrame(rows, columns=["id", "fitness", "genes", "island"]).set_index("id")
    table["fitness"] = table["fitness"].astype(float)
    table["island"] = creatures.named(table["island"], run.islands.index.tolist())
    return table.sort_values("fitness", ascending=settings["goal"] == "minimise", kind="stable")


def best(run: One, species: str | None = None, tick: int | None = None) -> pd.Series[Any]:
    """The first row of `genomes`."""
    table = genomes(run, species, tick)
    if table.empty:
        raise NotRecordedError("none of the species is on land")
    if table["fitness"].isna().all():
        raise NotRecordedError("no genome has been evaluated yet; that happens in the first tick")
    return table.iloc[0]


def _optimiser_in(config: dict[str, Any], species: str | None) -> str:
    names: list[str] = [
        name for name, one in config["species"].items() if one["kind"] == "optimiser"
    ]
    if not names:
        raise SkerryError("there is no species of the optimiser kind")
    if species is None and len(names) > 1:
        raise SkerryError(f"choose one with species=; there are: {', '.join(names)}")
    return names[find(0 if species is None else species, names, "optimiser species")]
