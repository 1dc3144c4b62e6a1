"""Any valid config, watched in any order, is at each tick what the run was."""

import json
import random

import pytest
import sampling
from harness import PROGRAM, simulate, skerry
from random_config import valid_config

from skerry import Simulation
from skerry.watch import protocol, timeline
from skerry.watch.session import Session

pytestmark = pytest.mark.filterwarnings("ignore::skerry.SkerryWarning")


def arrive(session, request):
    while request:
        frame, arrays = protocol.decode(session.reply(request))
        assert "error" not in frame, frame["error"]
        request = frame["seeking"] and request | frame["seeking"]["request"]
    return frame, arrays


@sampling.seeds(everyday=3, in_all=60)
def test_seeking_following_and_undone_pokes_leave_the_run_s_bits(seed, tmp_path, monkeypatch):
    monkeypatch.setenv("SKERRY", str(PROGRAM))
    monkeypatch.setattr(timeline, "_SECONDS_BETWEEN_COPIES", 0)
    run = simulate(
        valid_config(json.loads(skerry("schema").stdout), seed, tmp_path), tmp_path / "run"
    )
    chance, end, follow = random.Random(seed), run.config["ticks"], None
    with Session(run.folder) as session:
        world = protocol.decode(session.reply({"type": "world"}))[0]
        for tick in [*(chance.randint(0, end) for _ in range(4)), end]:
            view = {"colour": chance.choice(world["colourings"])["name"], "follow": follow}
            arrive(session, {"type": "poke", "event": {"kill": 0.3}} | view)
            session.reply({"type": "restore"} | view)
            _, arrays = arrive(session, {"type": "frame", "tick": tick} | view)
            with Simulation.load(run.folder, tick) as truth:
                assert session._timeline.replay.handle.digest() == truth.digest
            follow = chance.choice([*arrays["id"][:5], *arrays["sea_id"][:5], 0])
        assert session._timeline.replay.handle.digest() == run.digest

    island = chance.randrange(len(world["islands"]))
    with Simulation.load(run.folder, 0, island=island) as alone:
        alone.step(end if alone.exact_until is None else min(end, alone.exact_until))
        with Simulation.load(run.folder, alone.tick) as truth:
            assert alone.creatures().equals(truth.creatures(island))
