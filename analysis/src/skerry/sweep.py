"""A sweep folder."""

from __future__ import annotations

import json
import warnings
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skerry import _display, assays
from skerry._files import PathLike
from skerry._stack import Place, setting_configs, stack
from skerry._stats import Layout
from skerry.errors import NotRecordedError, SkerryError
from skerry.run import Run

_RUNS_AT_ONCE = 200  # which keeps a command line short


class Sweep:
    """A sweep as it stood when it was opened.

    `levels` has the values of each swept path, of `treatment` and of `replicate`, which lead the
    dimensions of `stats`. `runs` has a row for each task, with its `status` and `tick`.
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).resolve()
        self.design, tasks = _read_design(Path(folder))
        self.levels = _levels(self.design)
        places = _places(self.levels, tasks, self.folder)
        self.runs = tasks[["folder"]].assign(seed=tasks["seed"].astype("uint64"))
        for axis, (name, values) in enumerate(self.levels.items()):
            self.runs.insert(axis + 1, name, [values[place[axis]] for place in places])
        self._opened: dict[int, Run] = {}
        self.runs["status"] = self._open_runs(places)
        ticks = {task: run.tick for task, run in self._opened.items()}
        self.runs["tick"] = pd.Series(ticks, dtype="Int64")
        members = {places[task]: run.stats for task, run in self._opened.items()}
        self.stats = stack(members, self.levels)
        self._configs = setting_configs(members)

    def _open_runs(self, places: list[Place]) -> list[str]:
        layouts: dict[Place, Layout] = defaultdict(dict)
        statuses, errors = [], []
        for task, name in enumerate(self.runs["folder"]):
            status = "waiting"
            if (self.folder / name / "stats.h5").exists():
                try:
                    run = Run(self.folder / name, _layout=layouts[places[task][:-1]])
                    self._opened[task], status = run, run.status
                except SkerryError as error:
                    status = "unreadable"
                    errors.append(error)
            statuses.append(status)
        if errors and not self._opened:
            raise errors[0]
        if errors:
            left_out = _display.counted(len(errors), "run")
            warnings.warn(f"{left_out} left out; the first: {errors[0]}", stacklevel=4)
        return statuses

    def run(self, settings: Mapping[str, object] | None = None, **more: object) -> Run:
        """One run, as in run({"migration.probability": 0.01}, treatment="darwin", replicate=2).

        The replicate is 0 unless it is given.
        """
        chosen = {"replicate": 0, **(settings or {}), **more}
        tasks = self.runs
        for name, value in chosen.items():
            if name not in self.levels:
                raise SkerryError(f"{name} is not swept; these are: {', '.join(self.levels)}")
            if value not in self.levels[name]:
                raise SkerryError(f"{name} has no level {value!r}; it has: {self.levels[name]}")
            tasks = tasks[tasks[name] == value]
        if len(tasks) > 1:
            open_ = [name for name in self.levels if tasks[name].nunique() > 1]
            raise SkerryError(f"several runs fit; also choose {' and '.join(open_)}")
        if tasks.index[0] not in self._opened:
            raise NotRecordedError(f"task {tasks.index[0]} is {tasks['status'].iloc[0]}")
        return self._opened[tasks.index[0]]

    def assay(self, **options: object) -> pd.DataFrame:
        """Runs `skerry assay` on each finished run, and adds a column for each of `levels`."""
        finished = self.runs[self.runs["status"] == "finished"]
        if finished.empty:
            raise NotRecordedError("no run of the sweep has finished")
        folders = {str(self.folder / name): name for name in finished["folder"]}
        paths = list(folders)
        starts = range(0, len(paths), _RUNS_AT_ONCE)
        table = pd.concat(assays.assay(paths[i : i + _RUNS_AT_ONCE], **options) for i in starts)
        settings = finished[[*self.levels, "folder"]].rename(columns={"folder": "run"})
        return settings.merge(table.assign(run=table["run"].map(folders)), on="run")

    def _facts(self) -> dict[str, str]:
        counts = self.runs["status"].value_counts()
        facts = {"runs": ", ".join(f"{count:,} {status}" for status, count in counts.items())}
        return facts | {name: _display.some(values) for name, values in self.levels.items()}

    def __repr__(self) -> str:
        return _display.as_text(f"Sweep {self.folder}", self._facts())

    def _repr_html_(self) -> str:
        return _display.as_html(f"Sweep {self.folder}", self._facts(), self.stats)


def is_sweep(folder: PathLike) -> bool:
    return (Path(folder) / "runs.csv").is_file()


def _read_design(folder: Path) -> tuple[dict[str, Any], pd.DataFrame]:
    if (folder / "stats.h5").is_file():
        raise SkerryError(f"{folder} is a run; use skerry.open")
    if not is_sweep(folder):
        raise SkerryError(f"{folder} is not a sweep folder: it has no runs.csv")
    try:
        design = json.loads((folder / "sweep.json").read_text(encoding="utf-8"))
        tasks = pd.read_csv(
            folder / "runs.csv", usecols=["task", "folder", "seed"], dtype=str, na_filter=False
        )
        return design, tasks.set_index(tasks["task"].astype(int)).sort_index()
    except (OSError, ValueError) as error:
        raise SkerryError(f"cannot read the sweep in {folder}: {error}") from error


def _levels(design: dict[str, Any]) -> dict[str, list[Any]]:
    levels = {path: _labels(values) for path, values in design["grid"].items()}
    if design["treatments"]:
        levels["treatment"] = list(design["treatments"])
    return levels | {"replicate": list(range(design["replicates"]))}


def _labels(values: list[Any]) -> list[Any]:
    """Levels of one simple type stand for themselves; others are named by their JSON."""
    types = {float if type(value) is int else type(value) for value in values}
    if types in ({float}, {bool}, {str}):
        return values
    return [value if isinstance(value, str) else json.dumps(value) for value in values]


def _places(levels: dict[str, list[Any]], tasks: pd.DataFrame, folder: Path) -> list[Place]:
    """Each task's place among the levels. Tasks count over replicate, treatment, then grid."""
    slow = [name for name in ("replicate", "treatment") if name in levels]
    order = slow + [name for name in levels if name not in slow]
    shape = [len(levels[name]) for name in order]
    if tasks.index.tolist() != list(range(int(np.prod(shape)))):
        raise SkerryError(f"runs.csv and sweep.json in {folder} disagree; run skerry sweep again")
    indices = dict(zip(order, np.unravel_index(np.arange(len(tasks)), shape), strict=True))
    return list(zip(*(indices[name].tolist() for name in levels), strict=True))
