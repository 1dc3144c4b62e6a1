"""Going to any tick, by living it again from a checkpoint or from one of a few copies in memory."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from skerry._arguments import as_json
from skerry._replay import LATEST, Replay
from skerry.errors import SkerryError
from skerry.watch.sources import Source

MOST_COPIES = 12
MOST_BYTES = 160e6  # of all the copies, unless there is only one
# A larger copy would stall the picture, so it is made only near the end of a long seek.
_LARGEST_IN_PLAY = 120e6
_TICKS_TO_STEP_BACK = 40
_SECONDS_A_BYTE = 3e-9  # of a copy, until one has been timed
# A copy is made after this much stepping, and after ten times as long as a copy takes.
_SECONDS_BETWEEN_COPIES, _WORK_A_COPY = 0.1, 10


@dataclass(frozen=True, eq=False)
class Poke:
    tick: int  # after which it happens
    event: dict[str, Any]


@dataclass(eq=False)
class _State:
    replay: Replay
    start: int  # the tick of the source's state that it comes from
    pokes: tuple[Poke, ...] = ()
    bytes: float = 0


class Timeline:
    """`on_jump` hears of each replay that takes the place of the present one."""

    def __init__(self, source: Source, tick: int | None, on_jump: Callable[[Replay], None]) -> None:
        self.source, self._on_jump = source, on_jump
        self.pokes: tuple[Poke, ...] = ()
        self._copies: list[_State] = []
        # Seconds of stepping since the last copy, and what that was when one last proved too large.
        self._work = self._tried = 0.0
        self._copy_seconds = self._tick_seconds = 0.0
        self._now = self._opened(LATEST if tick is None else tick)

    @property
    def replay(self) -> Replay:
        return self._now.replay

    @property
    def tick(self) -> int:
        return self._now.replay.tick

    @property
    def first(self) -> int:
        return min([self.tick, *self.source.starts()[:1], *(c.replay.tick for c in self._copies)])

    def start_over(self) -> None:
        """At the source's latest state, forgetting all else."""
        self.pokes, self._copies = (), []
        self._jump(self._opened(LATEST))

    def close(self) -> None:
        for state in [self._now, *self._copies]:
            state.replay.close()

    def poke(self, event: dict[str, Any], notes: list[str]) -> None:
        """It happens as the next tick starts. A bad one changes nothing."""
        self.replay.handle.apply(as_json(event, "the poke"), notes)
        self.pokes = self._now.pokes = (*self._now.pokes, Poke(self.tick, event))

    def undo_pokes(self, tick: int) -> None:
        """Those that would happen after this tick."""
        self.pokes = tuple(poke for poke in self.pokes if poke.tick < tick)

    def go(self, target: int, seconds: float) -> bool:
        """Goes toward a tick for about so long, and says whether it got there."""
        self.undo_pokes(target)
        self.start_before(target)
        if self.tick < (shortly_before := target - _TICKS_TO_STEP_BACK):
            if not self._live_for(shortly_before, seconds):
                return False
            if self._work > max(_SECONDS_BETWEEN_COPIES, self._copy_seconds):
                self._keep_copy(math.inf)
        return self._live_for(target, seconds)

    def play(self, target: int, seconds: float) -> None:
        """Goes forwards, toward a tick, for about so long."""
        self.start_before(target)
        self._live_for(target, seconds)

    def _live_for(self, target: int, seconds: float) -> bool:
        end = time.monotonic() + seconds
        while self.tick < target:
            self.live(target, max(end - time.monotonic(), 1e-6))
            if time.monotonic() >= end:
                break
        return self.tick == target

    def start_before(self, target: int) -> None:
        """Takes the state from which that tick is soonest reached."""
        latest = min([target, *(poke.tick for poke in self.pokes)])
        start = max((at for at in self.source.starts() if at <= latest), default=None)
        usable = [one for one in [self._now, *self._copies] if self._leads_to(one, target, start)]
        best = max(usable, key=lambda one: one.replay.tick, default=None)
        if best is None and start is None:
            raise SkerryError(f"it cannot go back before tick {self.first:,}")
        if start is not None and (best is None or self._is_worth_opening(start, best)):
            opened = self._opened(start)
            if best is None or opened.replay.tick > best.replay.tick:
                self._jump(opened)
                return
        if best and best is not self._now:
            self._jump(_State(best.replay.copy(), best.start, best.pokes))

    def earlier_starts(self) -> Iterator[int]:
        """The ticks before this one from which it could start, the latest first."""
        now = self.tick
        ticks = {*self.source.starts(), *(copy.replay.tick for copy in self._copies)}
        return (at for at in sorted(ticks, reverse=True) if at < now)

    def live(self, target: int, seconds: float) -> None:
        """Steps toward a tick, with any pokes that lie on the way, but never jumps."""
        now = self._now
        if self._work - self._tried >= max(
            _SECONDS_BETWEEN_COPIES, _WORK_A_COPY * self._copy_seconds
        ):
            self._keep_copy(_LARGEST_IN_PLAY)
        for poke in self.pokes[len(now.pokes) :]:
            if poke.tick > self.tick:
                target = min(target, poke.tick)
                break
            now.replay.handle.apply(as_json(poke.event, "the poke"), [])
            now.pokes += (poke,)
        before, began = self.tick, time.monotonic()
        now.replay.step(target - before, seconds)
        spent = time.monotonic() - began
        self._work += spent
        self._tick_seconds = spent / max(1, self.tick - before)

    def _leads_to(self, state: _State, target: int, start: int | None) -> bool:
        tick, made = state.replay.tick, len(state.pokes)
        if tick > target or state.pokes != self.pokes[:made]:
            return False
        # An island alone is put right by each checkpoint.
        limit = state.replay.exact_until
        if limit is not None and target > limit and start is not None and start > state.start:
            return False
        return all(poke.tick >= tick for poke in self.pokes[made:])

    def _is_worth_opening(self, start: int, best: _State) -> bool:
        """Playing goes on through a checkpoint, so that a diary has no gap."""
        saved = start - best.replay.tick
        slow = saved * self._tick_seconds > max(2 * self._open_seconds, _SECONDS_BETWEEN_COPIES)
        return saved > 1 and (slow or not self._tick_seconds)

    def _opened(self, tick: int) -> _State:
        began = time.monotonic()
        replay = self.source.open(tick)
        self._open_seconds = time.monotonic() - began
        return _State(replay, replay.tick)

    def _jump(self, state: _State) -> None:
        self._now.replay.close()
        self._now, self._work, self._tried = state, 0, 0
        self._on_jump(state.replay)

    def _keep_copy(self, largest: float) -> None:
        now, began = self._now, time.monotonic()
        size = float(now.replay.scene()["bytes"][0])
        if size > largest:
            self._copy_seconds = max(self._copy_seconds, size * _SECONDS_A_BYTE)
            self._tried = self._work
            return
        self._work = self._tried = 0
        while self._copies and (
            len(self._copies) >= MOST_COPIES
            or size + sum(copy.bytes for copy in self._copies) > MOST_BYTES
        ):
            self._copies.remove(spare := self._least_useful())
            spare.replay.close()
        # The engine refuses one that would not fit in memory.
        with suppress(SkerryError):
            self._copies.append(_State(now.replay.copy(), now.start, now.pokes, size))
        self._copy_seconds = time.monotonic() - began

    def _least_useful(self) -> _State:
        """Copies are to lie close together near the present, and ever wider apart away from it."""
        for copy in self._copies:
            if copy.pokes and copy.pokes != self.pokes[: len(copy.pokes)]:
                return copy
        ordered = sorted(self._copies, key=lambda copy: copy.replay.tick)
        ticks = [self.first, *(copy.replay.tick for copy in ordered)]
        gaps = [later - earlier for earlier, later in pairwise(ticks)]
        losses = [gap / (1 + abs(self.tick - at)) for gap, at in zip(gaps, ticks[1:], strict=True)]
        return ordered[losses.index(min(losses))]
