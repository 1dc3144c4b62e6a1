"""A run's past, lived again from its start and through the runs that it branched from."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from skerry import _arguments
from skerry._files import PathLike
from skerry._one import One, only_one
from skerry._progress import Progress
from skerry._replay import Replay
from skerry.errors import NotRecordedError, SkerryError, SkerryWarning, warn
from skerry.run import Run
from skerry.simulation import Simulation

Parents = Sequence[Run | PathLike] | Run | PathLike

# How long a step keeps Ctrl-C and the progress bar waiting.
_SLICE_SECONDS = 0.1


class History:
    """From `start` to `end`. Replays are checked against a stored state, the witness."""

    def __init__(self, run: One, tick: int | None, parents: Parents) -> None:
        self.run = only_one(run)
        listed = [parents] if isinstance(parents, Run | str | os.PathLike) else parents
        self._legs = [_Leg(one) for one in (*map(_parent, reversed(listed)), self.run)]
        for earlier, later in zip(self._legs, self._legs[1:], strict=False):
            if later.branched_at is None:
                raise SkerryError(f"{later.name} is not a branch, so {earlier.name} is no parent")
        newest = self._legs[-1]
        self.config = newest.empty.config
        self.start = self._legs[0].first_tick()
        self.end = newest.default_end if tick is None else _arguments.whole(tick, "the tick")
        if self.end > newest.reached:
            raise NotRecordedError(
                f"{newest.name} has reached only tick {newest.reached:,}, not tick {self.end:,}"
            )
        ends = [leg.branched_at or 0 for leg in self._legs[1:]]
        if self.start > min([self.end, *ends]):
            raise NotRecordedError(
                f"{self._legs[0].name} is a branch, with no state before tick {self.start:,}; "
                "give the run that it branched from in parents="
            )
        self._witness: tuple[int, str] | None = None

    def warn_if_partial(self) -> None:
        if (oldest := self._legs[0]).branched_at is not None:
            warn(
                f"{oldest.name} is a branch, so this goes back only to tick {self.start:,}; "
                "to go further, give the run that it branched from in parents=",
                SkerryWarning,
            )

    def look_at_end(self, ids: Sequence[int] = ()) -> list[dict[str, Any]] | None:
        """Takes the digest of the latest stored state. If that is the end's, finds creatures."""
        state = self._legs[-1].latest_state(self.end)
        if state is None:
            return None
        with closing(state):
            self._witness = state.tick, state.handle.digest()
            return list(state.genomes(ids)["living"]) if state.tick == self.end else None

    @contextmanager
    def replays(self, progress: bool) -> Iterator[tuple[Rerun, Rerun]]:
        """Two, which share a progress bar. Each takes memory only while it is in use."""
        with Progress(progress) as bar:
            first, second = (Rerun(self, bar, turn) for turn in range(2))
            with closing(first), closing(second):
                yield first, second


class Rerun:
    def __init__(self, history: History, bar: Progress, turn: int) -> None:
        self._history, self._bar, self._turn = history, bar, turn
        self._ahead = history._legs[1:]
        self._replay: Replay | None = None

    @property
    def replay(self) -> Replay:
        if self._replay is None:
            self._replay = self._history._legs[0].open(self._history.start)
        return self._replay

    def close(self) -> None:
        if self._replay is not None:
            self._replay.close()

    def go_to(self, tick: int) -> Replay:
        replay, witness = self.replay, self._history._witness
        while self._ahead and (fork := self._ahead[0].branched_at or 0) < tick:
            self._step_to(fork)
            self._branch(self._ahead.pop(0))
        if witness and replay.tick < witness[0] <= tick:
            self._step_to(witness[0])
            if replay.handle.digest() != witness[1]:
                raise SkerryError(
                    f"living {self._history._legs[-1].name} again did not give its state at tick "
                    f"{witness[0]:,}; its config, or the code of a plugin, has changed since"
                )
        self._step_to(tick)
        return replay

    def _branch(self, leg: _Leg) -> None:
        try:
            self.replay.branch(leg.empty)
        except SkerryError as error:
            raise SkerryError(f"{leg.name} was given the wrong parent: {error}") from None

    def _step_to(self, tick: int) -> None:
        replay, start = self.replay, self._history.start
        span = self._history.end - start
        while replay.tick < tick:
            replay.step(tick - replay.tick, _SLICE_SECONDS)
            self._bar.show(self._turn * span + replay.tick - start, 2 * span, replay.population)


class _Leg:
    """One run of a chain of branches."""

    def __init__(self, run: One) -> None:
        self._run = run
        if isinstance(run, Simulation):
            self.name = "the simulation"
            if not Replay(run._handle).map().arrays["width"].values.all():
                raise SkerryError("this needs all the islands, but one was loaded alone")
            self.empty = Replay.open(run._handle, empty=True)
            self.default_end = self.reached = self.empty.tick
            self._states = [self.reached]
        else:
            self.name = str(run.folder)
            if not (run.folder / "config.json").is_file():
                raise NotRecordedError(f"{self.name} has no config.json, so it cannot be replayed")
            self.empty = Replay.open(os.fsencode(run.folder), empty=True)
            self._states = list(run.checkpoints)
            self.default_end = max(self._states, default=run.tick or 0)
            self.reached = max(self.default_end, run.tick or 0)
        self.branched_at: int | None = self.empty.config.get("parent", {}).get("tick")

    def first_tick(self) -> int:
        return 0 if self.branched_at is None else min(self._states)

    def open(self, tick: int) -> Replay:
        if isinstance(self._run, Run):
            return Replay.open(os.fsencode(self._run.folder), tick)
        is_present = tick == self.reached
        return Replay.open(self._run._handle if is_present else self.empty.handle, tick)

    def latest_state(self, tick: int) -> Replay | None:
        """Not the one from which it starts, which would prove nothing."""
        usable = [at for at in self._states if (self.branched_at or 0) < at <= tick]
        return self.open(max(usable)) if usable else None


def _parent(given: Run | PathLike) -> Run:
    if isinstance(given, Run):
        return given
    return Run(os.fsdecode(_arguments.path(given, "a parent")))
