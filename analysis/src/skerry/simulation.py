"""A live simulation, in this process's memory."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

import pandas as pd
import xarray as xr

from skerry import (
    _arguments,
    _display,
    _edits,
    _ending,
    _genotypes,
    _library,
    _plugin_files,
    _threads,
    _trace,
    geography,
    snapshots,
)
from skerry._arguments import Config, Settings, whole
from skerry._edits import Chosen
from skerry._files import PathLike
from skerry._handle import Handle
from skerry._plugin_files import Plugins
from skerry._progress import Progress
from skerry._replay import Replay
from skerry._scratch import Scratch
from skerry._select import find
from skerry._stats import table_stats
from skerry.errors import SkerryError, SkerryWarning, warn
from skerry.lineage import Phylogeny
from skerry.run import Run

if TYPE_CHECKING:
    from skerry.watch.widget import Widget

# How long a step keeps Ctrl-C, the progress bar and other threads' calls waiting.
_SLICE_SECONDS = 0.1
# Python's locks are not fair: without a pause, the thread that steps would take its lock back.
_PAUSE_SECONDS = 0.0002

_Value = TypeVar("_Value")


class Simulation:
    """All the islands of one experiment, to step, look at, edit, copy and save.

    `config` is a dict, whose files are named from the working folder, or the path of a file.
    `settings` change it as --set does: {"migration.probability": 0.05}. The results are those of
    `skerry run`, bit for bit, on any number of ranks and `threads`. `plugins` are files for
    `load_plugin`.
    """

    def __init__(
        self,
        config: Config,
        settings: Settings | None = None,
        *,
        threads: int | None = None,
        plugins: Plugins = (),
    ) -> None:
        _threads.count(threads)
        _plugin_files.load(plugins)
        options = _arguments.options(config, settings)
        self._prepare()
        self._handle.start(self._engine.sk_simulation_create, options)
        self.threads = threads

    def _prepare(self, beside: Handle | None = None) -> None:
        self._handle = Handle(beside)
        self._engine = self._handle.engine
        self._kept: dict[str, Any] = {}
        self._kept_for = (0, 0)

    @classmethod
    def _empty(cls, beside: Handle | None = None) -> Simulation:
        simulation = cls.__new__(cls)
        simulation._prepare(beside)
        return simulation

    @classmethod
    def load(
        cls,
        run: Run | PathLike,
        tick: int | None = None,
        island: str | int | None = None,
        *,
        progress: bool = True,
        threads: int | None = None,
        plugins: Plugins = (),
    ) -> Simulation:
        """A run as it was at its newest checkpoint, or at any `tick`.

        It reads the checkpoint before that tick, and lives the rest again. With `island` it reads
        only that one, and none of the records: see `exact_until`.
        """
        folder = _arguments.path(run.folder if isinstance(run, Run) else run, "the run")
        wanted = -1 if tick is None else whole(tick, "the tick")
        _plugin_files.load(plugins)
        simulation = cls._empty()
        if island is None:
            simulation._handle.start(simulation._engine.sk_simulation_load, folder, wanted)
        else:
            simulation._handle = Replay.open(folder, wanted, island).handle
        simulation.threads = threads
        if tick is not None:
            if simulation.tick > wanted:
                raise SkerryError(
                    f"{os.fsdecode(folder)} starts at tick {simulation.tick}, after tick {wanted}"
                )
            simulation.step(wanted - simulation.tick, progress=progress)
        return simulation

    def step(self, n: int = 1, *, progress: bool = True) -> None:
        """Goes on by `n` ticks, past the config's `ticks` if need be.

        A long step shows a progress bar. Ctrl-C stops it at a tick, from which it can go on.
        """
        total = whole(n, "the number of ticks")
        self._kept = {}
        if (limit := self.exact_until) is not None and self.tick <= limit < self.tick + total:
            warn(f"the island is alone, so it is exact only to tick {limit}", SkerryWarning)
        if not (left := self._handle.step(total, _SLICE_SECONDS)):
            return
        with Progress(progress) as bar:
            while left:
                time.sleep(_PAUSE_SECONDS)
                left = self._handle.step(left, _SLICE_SECONDS)
                bar.show(total - left, total, self.population)

    @property
    def tick(self) -> int:
        return self._handle.number(self._engine.sk_simulation_tick)

    @property
    def population(self) -> int:
        """The number of creatures on land."""
        return self._handle.number(self._engine.sk_simulation_population)

    @cached_property
    def exact_until(self) -> int | None:
        """For an island loaded alone, the last tick at which it cannot have missed an immigrant."""
        return Replay(self._handle).exact_until

    @property
    def threads(self) -> int:
        """How many threads a step may use. Set it to a number, or to None for the default."""
        return self._handle.number(self._engine.sk_simulation_threads)

    @threads.setter
    def threads(self, threads: int | None) -> None:
        alone = threads is None and _threads.yields_to_processes()
        self._handle.set_threads(1 if alone else _threads.count(threads))

    @property
    def status(self) -> str:
        """`live` or `closed`."""
        return "closed" if self._handle.closed else "live"

    @property
    def digest(self) -> str:
        """The hash of the whole state, as `skerry inspect` gives it."""
        return self._handle.digest()

    @property
    def config(self) -> dict[str, Any]:
        """A copy of the resolved config, with every edit among its events."""
        return self._handle.json(self._engine.sk_simulation_config)

    @property
    def stats(self) -> xr.Dataset:
        """The statistics so far, as `Run.stats` has them. Later steps do not change the result."""
        return self._until_changed("stats", self._read_stats).copy(deep=False)

    def _read_stats(self) -> xr.Dataset:
        table = self._handle.table(self._engine.sk_simulation_statistics)
        stats = table_stats(table)
        for variable in stats.data_vars.values():
            # Every reader gets these same arrays until the next step.
            variable.values.flags.writeable = False
        _ending.mark(stats, [(int(row), self.tick) for row in stats["tick"].values[-1:]])
        return stats

    def _until_changed(self, name: str, make: Callable[[], _Value]) -> _Value:
        with self._handle.lock:
            state = (self.tick, os.getpid())
            if state != self._kept_for:
                self._kept, self._kept_for = {}, state
            kept = self._kept
            if name not in kept:
                kept[name] = make()
            return cast("_Value", kept[name])

    def _edition(self) -> object:
        """The same object, until it is stepped or edited."""
        return self._until_changed("edition", object)

    @cached_property
    def _island_names(self) -> list[str]:
        return self._names("island")

    def _names(self, what: str) -> list[str]:
        return snapshots.names(Replay(self._handle).map().attrs, what)

    @property
    def islands(self) -> pd.DataFrame:
        """Each island's position, if it has one, and its habitat and map as the run starts."""
        return geography.island_table(self.config, self._island_names)

    def _island(self, island: str | int) -> int:
        chosen = island if isinstance(island, str) else whole(island, "an island's number")
        return find(chosen, self._island_names, "island")

    def _table(self, function: Any, island: int) -> tuple[dict[str, Any], dict[str, Any]]:
        table = self._handle.table(function, island)
        return {name: array.values for name, array in table.arrays.items()}, table.attrs

    def creatures(self, island: str | int | None = None) -> pd.DataFrame:
        """The creatures on land, by id, as `Run.snapshot` gives them."""
        number = _library.ALL_ISLANDS if island is None else self._island(island)
        return snapshots.creature_table(*self._table(self._engine.sk_simulation_creatures, number))

    def genotypes(
        self, species: str | None = None, island: str | int | None = None
    ) -> xr.DataArray:
        """One species' alleles by id, side and locus, as `Run.genotypes` gives them."""
        number = _library.ALL_ISLANDS if island is None else self._island(island)
        return _genotypes.table(*self._table(self._engine.sk_simulation_genes, number), species)

    def cells(self, island: str | int) -> xr.Dataset:
        """An island's `terrain`, `plant` and any `elevation`, as `Run.cells` gives them."""
        table = self._table(self._engine.sk_simulation_cells, self._island(island))
        return snapshots.cell_grids(*table, [0])[0]

    def creature(self, id: int | pd.Series[Any]) -> dict[str, Any]:
        """One creature on land, with its mind, as `skerry creatures` prints it."""
        return self._handle.json(self._engine.sk_simulation_creature, _edits.id_of(id))

    def trace(self, id: int | pd.Series[Any], ticks: int, *, progress: bool = True) -> pd.DataFrame:
        """A creature's senses, actions and meals, now and at each of the next `ticks`.

        It ends early at the creature's death. A copy is stepped, so the simulation stays as it is.
        """
        count = whole(ticks, "the number of ticks")
        return _trace.trace(self._handle, _edits.id_of(id), count, progress)

    def watch(self) -> Widget:
        """A live map for a notebook. It plays a copy, and catches up when this is changed."""
        try:
            from skerry.watch.widget import Widget
        except ModuleNotFoundError as error:
            raise SkerryError(
                f"watching in a notebook needs {error.name}; pip install anywidget"
            ) from error
        return Widget(self)

    def apply(self, event: Mapping[str, Any] | str) -> None:
        """Adds an event, as a dict or as JSON. Without `at`, it happens as the next tick starts."""
        if isinstance(event, str):
            text = _arguments.text(event, "the event")
        elif isinstance(event, Mapping):
            text = _arguments.as_json(event, "the event")
        else:
            raise SkerryError(f"an event is a dict, not a {type(event).__name__}")
        with self._handle.lock:
            self._kept = {}
            self._handle.apply(text)

    def remove(self, creatures: Chosen) -> None:
        """Kills these creatures as the next tick starts."""
        self._apply_to(creatures, {"kill": 1})

    def alter(
        self, creatures: Chosen, fields: Mapping[str, Any] | None = None, **more: object
    ) -> None:
        """Gives these creatures new values as the next tick starts.

        The fields are any that `creature` gives: alter(ids, energy=100, traits={"speed": 0.5}).
        """
        if not isinstance(fields, Mapping | None):
            raise SkerryError(f"the fields are a dict, not a {type(fields).__name__}")
        self._apply_to(creatures, {"alter": {**(fields or {}), **more}})

    def _apply_to(self, creatures: Chosen, event: dict[str, Any]) -> None:
        ids = _edits.ids_of(creatures)
        with self._handle.lock:
            chosen = _edits.on_land(self.creatures(), ids)
            if ids:
                self.apply(_edits.narrowed(event, chosen))

    def add(
        self, creatures: Chosen, island: str | int | None = None, species: str | None = None
    ) -> None:
        """Adds creatures as the next tick starts, each with an id of its own.

        Give dicts as `creature` does, whole or in part; the table of `Run.creatures`; or living
        creatures, to be copied. `island` and `species` are by default each one's own.
        """
        number = None if island is None else self._island(island)
        trial = self._empty(self._handle)
        with self._handle.lock:
            config = self.config
            records = _edits.records(creatures, config, self.creature)
            events = _edits.introductions(records, config, self._island, number, species)
            if len(events) > 1:
                # So that all are added, or none.
                self._handle.copy_to(trial._handle)
                with trial:
                    for event in events:
                        trial.apply(event)
            for event in events:
                self.apply(event)

    def copy(self) -> Simulation:
        """A simulation with the same past and, until either is edited, the same future."""
        twin = self._empty()
        self._handle.copy_to(twin._handle)
        return twin

    def __copy__(self) -> Simulation:
        return self.copy()

    def __deepcopy__(self, _: object) -> Simulation:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[..., Simulation], tuple[object, ...]]:
        saved = self._saved()
        return _unpickle, (saved.scratch.pack(), saved.config["ticks"])

    def save(self, folder: PathLike, force: bool = False) -> Run:
        """Writes a run folder, which `skerry resume` takes on. `force` replaces a run there."""
        path = _arguments.path(folder, "the folder")
        self._handle.save(path, _arguments.flag(force, "force"))
        return Run(os.fsdecode(path))

    def _saved(self) -> _SavedRun:
        return self._until_changed("saved", lambda: _SavedRun(self))

    def lineage(self) -> pd.DataFrame:
        """The lineage log so far, if the config has `output.lineage`."""
        return self._saved().lineage()

    def phylogeny(self, species: str | None = None, tick: int | None = None) -> Phylogeny:
        """The maternal lines of those alive now, or at an earlier snapshot."""
        return self._saved().phylogeny(species, tick)

    def assay(self, **options: Any) -> pd.DataFrame:
        """Runs `skerry assay` on the creatures as they are now."""
        return self._saved().assay(**options)

    def close(self) -> None:
        """Frees its memory now, rather than when it is no longer referred to."""
        with self._handle.lock:
            self._handle.close()
            self._kept = {}

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _facts(self) -> dict[str, str]:
        with self._handle.lock:
            config, tick, population = self.config, self.tick, self.population
        facts = {
            "tick": f"{tick:,} of {config['ticks']:,}",
            **_display.setting(config, self._island_names),
            "population": f"{population:,}",
        }
        due = [event for event in config.get("events", []) if event["at"] == tick + 1]
        if due:
            facts["next tick"] = _display.counted(len(due), "event")
        return facts

    def __repr__(self) -> str:
        try:
            return _display.as_text("Simulation", self._facts())
        except SkerryError as error:
            return f"Simulation ({error})"

    def _repr_html_(self) -> str | None:
        try:
            facts, stats = self._facts(), self.stats
        except SkerryError:  # it is closed, or has no statistics
            return None
        return _display.as_html("Simulation", facts, stats, _display.population_lines(stats))


class _SavedRun(Run):
    """A simulation in a temporary folder, which lasts as long as this does."""

    def __init__(self, simulation: Simulation) -> None:
        self.scratch = Scratch()
        end = simulation.config["ticks"]
        simulation._handle.save_briefly(os.fsencode(self.scratch.folder), end)
        super().__init__(self.scratch.folder)
        self.config["ticks"] = end
        self.stats.attrs["config"] = json.dumps(self.config, indent=2, ensure_ascii=False)
        if self.status != "finished":
            self.status = "live"


def _unpickle(files: dict[str, bytes], end: int) -> Simulation:
    scratch = Scratch()
    scratch.unpack(files)
    simulation = Simulation.load(scratch.folder)
    simulation._handle.call(simulation._engine.sk_simulation_set_end, end)
    return simulation
