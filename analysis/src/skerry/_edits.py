"""The events that add, remove and alter chosen creatures."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from skerry._arguments import whole
from skerry._display import some
from skerry.creatures import trait_column
from skerry.errors import SkerryError

Creature = Mapping[str, Any]
# Ids; a table of creatures, its index or one of its rows; or what Simulation.creature gave.
Chosen = int | Iterable[int] | pd.DataFrame | Creature | Iterable[Creature]

_GENES = ("markers", "loci", "trait_loci", "incompatibilities")
# What a copy takes from a row of Run.creatures, besides its traits.
_OF_A_ROW = ("species", "island", "age", "energy", "sex", *_GENES, "genome", "learned")


def ids_of(chosen: Any) -> list[int]:
    """Each once, in the order given."""
    return list(dict.fromkeys(map(id_of, listed(chosen))))


def id_of(creature: Any) -> int:
    if _is_row(creature):
        creature = creature.get("id", creature.name)
    elif isinstance(creature, Mapping):
        if "id" not in creature:
            raise SkerryError("a dict that stands for a creature needs its id")
        creature = creature["id"]
    return whole(creature, "a creature's id")


def listed(chosen: Any) -> list[Any]:
    """An item for each creature: an id, a row or a dict."""
    if isinstance(chosen, pd.DataFrame):
        if "id" in chosen:
            return list(chosen["id"])
        if chosen.index.name != "id":
            raise SkerryError("a table of creatures needs id as its index or as a column")
        return list(chosen.index)
    if _is_row(chosen) or isinstance(chosen, Mapping | str | bytes):
        return [chosen]
    if isinstance(chosen, pd.Series) and chosen.index.name == "id":
        raise SkerryError(
            "a column of a table of creatures might mean its values or its index; "
            "give column.index, column.values, or table[mask]"
        )
    try:
        items = iter(chosen)
    except TypeError:
        return [chosen]
    return list(items)


def _is_row(value: object) -> bool:
    return isinstance(value, pd.Series) and "species" in value.index


def on_land(living: pd.DataFrame, ids: list[int]) -> pd.DataFrame:
    """Their rows. An event would pass over any other id in silence."""
    places = living.index.get_indexer(pd.Index(ids, dtype="int64"))
    if absent := [number for number, place in zip(ids, places, strict=True) if place < 0]:
        raise SkerryError(
            f"no creature on land has the id {some(absent)}; "
            "one that is dead or at sea cannot be edited"
        )
    return living.iloc[places]


def narrowed(event: dict[str, Any], chosen: pd.DataFrame) -> dict[str, Any]:
    """New values are checked against every species and island that their event reaches."""
    event = event | {"ids": chosen.index}
    if "alter" in event:
        event["species"] = chosen["species"].unique().tolist()
        if "x" in event["alter"]:
            event["islands"] = chosen["island"].cat.codes.unique()
    return event


def records(
    creatures: Any, config: dict[str, Any], read: Callable[[Any], Creature]
) -> list[dict[str, Any]]:
    """Each as `skerry creatures` prints it. A copy leaves its place to the original."""
    if isinstance(creatures, pd.DataFrame) and "genome" in creatures:
        creatures = [row for _, row in creatures.iterrows()]
    found = []
    for one in listed(creatures):
        if isinstance(one, Mapping):
            found.append(dict(one))
        elif _is_row(one) and "genome" in one:
            found.append(_from_row(one, config))
        else:
            found.append({k: v for k, v in read(one).items() if k not in ("x", "y")})
    return found


def _from_row(row: pd.Series[Any], config: dict[str, Any]) -> dict[str, Any]:
    values = {
        name: row.get(trait_column(one, name))
        for one in config["species"].values()
        if one["kind"] == row.get("kind", one["kind"])
        for name in (*one.get("traits", ()), *one.get("own_traits", ()))
    }
    record = {key: row[key] for key in _OF_A_ROW if key in row and _is_known(row[key])}
    if _is_known(row.get("taxon")):
        record["taxon"] = int(row["taxon"])
    return record | {"traits": {name: v for name, v in values.items() if _is_known(v)}}


def _is_known(value: object) -> bool:
    """In a table of several species, what one lacks is NaN."""
    return value is not None and not (isinstance(value, float) and value != value)


def introductions(
    found: list[dict[str, Any]],
    config: dict[str, Any],
    number_of: Callable[[Any], int],
    island: int | None,
    species: str | None,
) -> list[dict[str, Any]]:
    """An event for each island and species."""
    groups: dict[tuple[int, str], list[dict[str, Any]]] = {}
    for record in found:
        own_island, own_species = record.pop("island", None), record.pop("species", None)
        name = own_species if species is None else species
        if name is None:
            name = _the_only(list(config["species"]), "species")
        if not isinstance(name, str):
            raise SkerryError(f"a species is given by its name, not by a {type(name).__name__}")
        place = own_island if island is None else island
        if place is None:
            place = _the_only(range(config["islands"]["count"]), "island")
        groups.setdefault((number_of(place), name), []).append(record)
    return [
        {"introduce": {"species": name, "creatures": group}, "islands": [number]}
        for (number, name), group in groups.items()
    ]


def _the_only(choices: Sequence[Any], what: str) -> Any:
    if len(choices) > 1:
        raise SkerryError(f"there is more than one {what}; choose one with {what}=")
    return choices[0]
