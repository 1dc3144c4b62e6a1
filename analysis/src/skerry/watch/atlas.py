"""What does not change in the world that is watched: its names, and where its islands lie."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skerry import _coasts, geography, snapshots
from skerry._replay import Replay
from skerry.errors import SkerryError
from skerry.watch.protocol import WATER, Arrays, Colouring, Species

_MOST_COASTS, _MOST_ROUTES = 100, 20_000
_SEA_BETWEEN = 0.4  # of the longest island, where the islands have no places of their own
_OF_THE_BODY = ("age", "energy", "generation")


class Atlas:
    def __init__(self, replay: Replay) -> None:
        table = replay.map()
        self._attrs = table.attrs
        self._arrays = {name: array.values for name, array in table.arrays.items()}
        self.config = replay.config
        self.islands, self.species, self.plants, self.labels, self.traits = (
            snapshots.names(table.attrs, what)
            for what in ("island", "species", "plant", "label", "trait")
        )
        self.activities: list[str] = table.attrs["activities"]
        self.has_relief: bool = table.attrs["has_elevation"]
        self.sizes = np.column_stack([self._arrays["width"], self._arrays["height"]])
        self.loaded: list[int] = np.flatnonzero(self.sizes[:, 0]).tolist()
        self.alone = self.loaded[0] if len(self.loaded) < len(self.islands) else None
        self.corners, self.hubs = self._lay_out(replay)
        self.colourings = {one["name"]: one for one in self._colourings()}

    def arrays(self) -> Arrays:
        routes = slice(None if len(self._arrays["route_to"]) <= _MOST_ROUTES else 0)
        return {
            "island_x": self.corners[:, 0].astype(np.int32),
            "island_y": self.corners[:, 1].astype(np.int32),
            "island_width": self.sizes[:, 0],
            "island_height": self.sizes[:, 1],
            "hub_x": self.hubs[:, 0].astype(np.float32),
            "hub_y": self.hubs[:, 1].astype(np.float32),
            "route_from": self._arrays["route_from"][routes],
            "route_to": self._arrays["route_to"][routes],
        }

    def described_species(self) -> list[Species]:
        return [
            {
                "name": name,
                "kind": about["kind"],
                "placed": about["placed"],
                "config": self.config["species"][name] | {"founders": None},
                "settings": self.config["species"][name].get(about["kind"], {}),
                "names": about["names"],
            }
            for name, about in zip(self.species, self._attrs["species"], strict=True)
        ]

    def _colourings(self) -> list[Colouring]:
        shares = [f"ancestry_{label}" for label in self.labels if len(self.labels) > 1]
        body = [*_OF_THE_BODY, *["taxon"] * self._attrs["has_taxa"]]
        found: list[Colouring] = [
            {"name": "species", "group": "species", "names": self.species},
            {"name": "ancestry", "group": "ancestry", "names": self.labels},
            {"name": "birth_island", "group": "ancestry", "names": self.islands},
        ]
        found += [{"name": name, "group": "ancestry", "names": []} for name in shares]
        found += [{"name": name, "group": "body", "names": []} for name in body]
        found += [{"name": name, "group": "trait", "names": []} for name in self.traits]
        return found

    def column(self, colour: object) -> tuple[str, int]:
        """The column and label that a scene takes, for a colouring."""
        if not isinstance(colour, str) or colour not in self.colourings:
            known = ", ".join(self.colourings)
            raise SkerryError(f"there is no colouring {colour!r}; there are: {known}")
        if self.colourings[colour]["group"] == "ancestry" and colour.startswith("ancestry_"):
            return "ancestry", self.labels.index(colour.removeprefix("ancestry_"))
        return colour, -1

    def grids(self, values: NDArray[Any], islands: list[int]) -> list[NDArray[Any]]:
        """A scene's `cells` or `relief`, cut into those islands'."""
        shapes = self.sizes[islands, ::-1]
        parts = np.split(values, np.cumsum(shapes.prod(axis=1))[:-1]) if islands else []
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

    def _lay_out(self, replay: Replay) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        table = geography.island_table(self.config, self.islands)
        sides = np.sqrt(self._arrays["cells"])[:, None]
        sizes = np.where(self.sizes > 0, self.sizes, sides)
        is_whole = self.alone is None
        if is_whole and (true := self._as_in_their_raster(replay, table)):
            return true
        points = geography.positions(table, self.config["migration"])
        are_placed = geography.has_positions(table)
        if len(np.unique(points, axis=0)) < len(points):
            points, are_placed = geography.positions(table[[]], {"topology": "ring"}), False
        if is_whole and are_placed and len(table) <= _MOST_COASTS:
            cells = self.grids(replay.scene(self.loaded, cells=True)["cells"], self.loaded)
            maps = [np.where(grid & WATER, geography.WATER, geography.LAND) for grid in cells]
            cell = geography.fitting_cell_size(points, maps)
        else:
            cell = _least_gap(points) / (sizes.max() * (1 + _SEA_BETWEEN))
        # Two islands that all but touch must not push the rest past what the page can count.
        cell = max(cell, float(np.ptp(points, axis=0).max()) / 1e7)
        centres = (points - points.mean(axis=0)) / cell * [1, -1]
        corners = (centres - sizes / 2).round().astype(np.int64)
        corners -= corners.min(axis=0)
        return corners, corners + sizes / 2

    def _as_in_their_raster(
        self, replay: Replay, table: pd.DataFrame
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]] | None:
        files = table["elevation"]
        if len(files) > _coasts.MOST_RELIEFS or files.isna().any() or not files.is_unique:
            return None
        if any(name not in self._arrays for name in files):
            return None
        headers = [geography.read_header(self._arrays[name].tobytes()) for name in files]
        if not all("nrows" in header for header in headers):
            return None
        grids = self.grids(replay.scene(self.loaded, relief=True)["relief"], self.loaded)
        if not (frame := _coasts._frame(table, tuple(headers), tuple(grids))):
            return None
        corners = frame.corners - frame.corners.min(axis=0)
        middles = corners + np.array([_coasts.middle(grid) for grid in grids])
        return corners[:, ::-1], middles[:, ::-1]


def _least_gap(points: NDArray[np.float64]) -> float:
    """Along the axis on which they lie further apart; among many, as a sample shows it."""
    gaps = (abs(points - point).max(axis=1) for point in points[:: len(points) // 200 + 1])
    least = min(gap[gap > 0].min(initial=np.inf) for gap in gaps)
    return float(least) if np.isfinite(least) else 1.0
