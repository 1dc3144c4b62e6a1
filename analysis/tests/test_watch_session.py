"""A Session shows what the run had at any tick, and leaves it alone."""

import json
import shutil
import warnings

import h5py
import harness
import numpy as np
import pytest
import sampling
from pinned import stored_runs
from watching import (
    arrive,
    ask,
    assert_shows_simulation,
    assert_shows_snapshot,
    digest,
    refusal,
)

import skerry
from skerry.watch import protocol, timeline
from skerry.watch import session as sessions
from skerry.watch.session import Session


@pytest.fixture
def eager(monkeypatch):
    """Copies are made, and seeks are cut short, as often as in a large world."""
    monkeypatch.setattr(timeline, "_SECONDS_BETWEEN_COPIES", 0)
    monkeypatch.setattr(timeline, "_WORK_A_COPY", 0)
    monkeypatch.setattr(sessions, "_SEEK_SECONDS", 0.0005)


def state_of(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}, harness.contents(folder)


@pytest.mark.parametrize("hurried", [False, True])
def test_a_frame_is_the_snapshot_forwards_and_backwards(grazers, request, hurried):
    if hurried:
        request.getfixturevalue("eager")
    before = state_of(grazers.folder)
    colours = ["species", "energy", "age", "speed", "birth_island", "ancestry_west", "generation"]
    with Session(grazers) as session:
        assert ask(session)["tick"] == 1000
        for tick, colour in zip([0, 250, 750, 500, 250, 1000, 0], colours, strict=True):
            frame = arrive(session, tick=tick, colour=colour)
            assert frame["tick"] == tick
            assert_shows_snapshot(frame, grazers)
        arrive(session, tick=253, follow=int(frame["id"][0]))
        assert_shows_snapshot(arrive(session, step=-3, islands=[0, 2]), grazers)
        ask(session, "poke", event={"kill": 0.5})
        ask(session, "clip", ticks=2)
        arrive(session, "restore")
        while (frame := ask(session, step=97, follow=int(frame["id"][1])))["tick"] < 1000:
            assert not frame["ended"]
        assert frame["ended"]
        assert digest(session) == harness.Run(grazers.folder).digest
    assert state_of(grazers.folder) == before


@pytest.mark.filterwarnings("ignore:the statistics will miss the end")
@sampling.scenarios()
def test_every_scenario_is_watched_as_it_runs(scenario):
    with skerry.Simulation(scenario) as simulation, Session(scenario) as session:
        world = ask(session, "world")
        simulation.step(12)
        arrive(session, tick=15, follow=int(simulation.creatures().index[0]))
        frame = arrive(session, tick=12, colour=world["colourings"][-1]["name"])
        assert_shows_simulation(frame, simulation)
        assert digest(session) == simulation.digest
        counts = simulation.creatures().groupby(["island", "species"], observed=False).size()
        np.testing.assert_array_equal(frame["population"], counts)


def test_the_world_names_things_and_keeps_islands_apart(grazers):
    with Session(grazers.folder) as session:
        world = ask(session, "world")
    assert world["islands"] == grazers.islands.index.tolist()
    assert world["labels"] == ["founders", "west"]
    assert (world["first"], world["last"], world["running"]) == (0, 1000, False)
    assert (np.diff(world["island_x"]) >= 20).all()  # the land is 20 cells wide
    assert world["island_y"][0] > world["island_y"][1]  # the second lies further north
    routes = sorted(zip(world["route_from"], world["route_to"], strict=True))
    assert routes == sorted(zip(*skerry.geography.route_ends(grazers.stats), strict=True))


def test_charts_and_travellers_are_the_statistics(grazers):
    with Session(grazers, 500) as session:
        frame, history = ask(session, colour="speed"), ask(session, "history")
        later = arrive(session, tick=504)
    row, chart = grazers.stats.sel(tick=500).sum("island"), frame["chart"]
    assert chart["population"] == row["population"].values.tolist()
    assert chart["plants"] == row["plants"].values.tolist()
    assert chart["at_sea"] == row["at_sea"].item() == len(frame["sea_id"]) > 0
    assert chart["energy"] == pytest.approx(row["energy_total"] / row["population"])
    assert chart["value"] == pytest.approx([grazers.snapshot(500)["speed"].mean()])
    assert set(frame["sea_progress"]) == {0}
    assert later["sea_progress"] == pytest.approx(0.4)
    assert not set(frame["sea_id"]) & set(frame["id"])
    assert frame["plant_energy"].tolist() == [60, -60, -60, 60] * 2
    np.testing.assert_array_equal(
        history["population"], grazers.stats["population"].sum("island").values.ravel()
    )


def test_ancestry_colours_by_the_largest_share(grazers):
    with Session(grazers, 250) as session:
        values = ask(session, colour="ancestry")["value"]
    np.testing.assert_array_equal(values, grazers.snapshot(250)["ancestry_west"] > 0.5)
    assert set(values) == {0, 1}


def test_a_long_seek_reports_progress_and_can_be_given_up(meadow, eager):
    with Session(meadow) as session:
        shares = [ask(session, tick=10**6)["seeking"]["progress"] for _ in range(3)]
        assert 0 < shares[0] < shares[1] < shares[2] < 0.5
        assert ask(session)["seeking"] is None
        assert arrive(session, tick=2)["tick"] == 2


def test_copies_are_bounded_in_number_and_in_bytes(meadow, eager, monkeypatch):
    with Session(meadow | {"output": {"every": 1, "snapshots": 1, "lineage": True}}) as session:
        line = session._timeline
        for _ in range(100):
            ask(session, step=3)
        ticks = sorted(copy.replay.tick for copy in line._copies)
        assert len(ticks) == timeline.MOST_COPIES
        assert np.diff(ticks)[0] > np.diff(ticks)[-1]
        monkeypatch.setattr(timeline, "MOST_BYTES", 3 * max(c.bytes for c in line._copies))
        ask(session, step=1)
        assert 0 < sum(copy.bytes for copy in line._copies) <= timeline.MOST_BYTES


def test_a_world_too_large_to_copy_in_play_keeps_one_copy_after_a_seek(meadow, eager, monkeypatch):
    monkeypatch.setattr(timeline, "_LARGEST_IN_PLAY", 0)
    monkeypatch.setattr(timeline, "MOST_BYTES", 0)
    with Session(meadow) as session:
        for _ in range(20):
            ask(session, step=5)
        assert session._timeline._copies == []
        for tick in (1500, 3000):
            session._timeline._copy_seconds = 0  # on a busy machine one may seem too slow to pay
            arrive(session, tick=tick)
            assert [copy.replay.tick for copy in session._timeline._copies] == [tick - 40]


def test_a_config_may_be_rewritten_while_it_is_watched(meadow, sim, tmp_path):
    (path := tmp_path / "config.json").write_text(json.dumps(meadow))
    with Session(path, 30) as session:
        path.write_text("{}")
        assert_shows_simulation(arrive(session, tick=20), sim)


def test_pokes_are_edits_of_a_copy_and_can_be_undone(meadow, eager):
    plain, poked = skerry.Simulation(meadow), skerry.Simulation(meadow)
    kill, change = {"kill": 0.5, "islands": [1]}, {"set": {"world.plants.berry.energy": -5}}
    with Session(meadow, 20) as session:
        assert ask(session, "poke", event=kill)["pokes"] == [{"at": 21} | kill]
        arrive(session, tick=30)
        assert set(ask(session, "poke", event=change)["plant_energy"]) == {-5, -60}
        for tick, event in ((20, kill), (30, change)):
            poked.step(tick - poked.tick)
            poked.apply(event)
        poked.step(10)
        arrive(session, tick=60)
        assert_shows_simulation(arrive(session, tick=40), poked)
        assert digest(session) == poked.digest
        assert len(arrive(session, tick=30)["pokes"]) == 1
        plain.step(30)
        assert digest(session) != plain.digest
        frame = arrive(session, "restore")
        assert (frame["pokes"], digest(session)) == ([], plain.digest)


def test_pokes_are_lived_again_when_no_copy_fits(grazers, monkeypatch):
    monkeypatch.setattr(timeline, "_LARGEST_IN_PLAY", 0)
    poked = skerry.Simulation.load(grazers, 890)
    poked.apply({"kill": 0.5})
    poked.step(20)
    with Session(grazers, 890) as session:
        ask(session, "poke", event={"kill": 0.5})
        arrive(session, tick=920)  # past a checkpoint, which must not be taken
        arrive(session, tick=910)
        assert digest(session) == poked.digest


def test_the_sea_can_be_moved():
    with Session(harness.ROOT / "tests/scenarios/sea.json") as session:
        before = ask(session, "ground")
        assert "world.sea_level" in (settings := ask(session, "settings")["settings"])
        assert "world.width" not in settings
        level = float(np.nanmedian(before["relief"][before["cells"] & protocol.WATER == 0]))
        frame = ask(session, "poke", event={"set": {"world.sea_level": level}})
        assert frame["chart"]["sea_level"] == level
        wet = [(one["cells"] & protocol.WATER > 0).sum() for one in (before, frame)]
        assert wet[0] < wet[1]
        np.testing.assert_array_equal(ask(session, "ground")["relief"], before["relief"])


def test_islands_cut_from_a_raster_lie_as_they_did_in_it():
    folder = harness.ROOT / "configs" / "ice_ages"
    with Session(folder.with_suffix(".json")) as session:
        world = ask(session, "world")
    headers = [skerry.geography.read_grid(folder / f"island_{i}.asc")[0] for i in range(8)]
    step, _, west, north = np.array([skerry._coasts._place(header) for header in headers]).T
    assert world["island_x"] == pytest.approx((west - west.min()) / step, abs=0.01)
    assert world["island_y"] == pytest.approx((north.max() - north) / step, abs=0.01)


def test_a_simulation_is_followed_but_never_changed(sim):
    before = sim.digest
    with Session(sim) as session:
        assert_shows_simulation(ask(session), sim)
        ask(session, "poke", event={"kill": 1})
        assert arrive(session, tick=3)["edition"] == 0
        assert (sim.tick, sim.digest) == (20, before)
        sim.apply({"kill": 0.5})
        sim.step(5)
        middle = sim.copy()
        sim.step(5)
        frame = ask(session)
        assert frame["edition"] == 1
        assert_shows_simulation(frame, sim)
        sim.close()
        assert_shows_simulation(arrive(session, tick=25), middle)


def test_past_its_end_a_run_goes_on_as_a_resume_would(grazers):
    resumed = skerry.Simulation.load(grazers)
    resumed.step(3)
    with Session(grazers) as session:
        assert not ask(session)["beyond"]
        frame = arrive(session, tick=1003)
    assert frame["beyond"]
    assert_shows_simulation(frame, resumed)


def test_a_run_that_is_still_going_is_followed(meadow, tmp_path):
    config = meadow | {"ticks": 10**7, "output": {"every": 5000}, "checkpoint": {"every": 2000}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    folder = tmp_path / "run"
    with harness.start("run", tmp_path / "config.json", "--out", folder, "--quiet") as running:
        try:
            harness.wait_until(lambda: harness.checkpoints(folder), "a checkpoint")
            with Session(folder) as session:
                first = ask(session)
                assert first["running"]
                assert ask(session, tick=10**8)["tick"] <= ask(session)["last"] < 10**7
                harness.wait_until(lambda: ask(session)["last"] > first["last"], "more ticks")
                running.terminate()
                running.wait()
                harness.wait_until(lambda: not ask(session)["running"], "the stop to be seen")
                arrive(session, tick=ask(session)["last"])
                assert digest(session) == harness.Run(folder).digest
        finally:
            running.kill()


def test_a_branch_goes_back_only_to_its_first_checkpoint(meadow, make):
    parent = make(meadow | {"ticks": 30})
    config = meadow | {"ticks": 60, "seed": 5, "output": {"snapshots": 20}}
    branch = make(config | {"checkpoint": {"every": 1000}}, "--from", parent.folder)
    first = min(branch.checkpoints)
    with Session(branch) as session:
        assert arrive(session, tick=0)["tick"] == first == ask(session)["first"]
        assert_shows_snapshot(arrive(session, tick=max(first, 40)), branch)
    with pytest.raises(skerry.SkerryError, match=f"first checkpoint is at tick {first}"):
        Session(branch, 0)


def test_a_checkpoint_can_be_watched_by_itself(grazers):
    with Session(grazers.checkpoints[1000]) as session:
        assert_shows_snapshot(ask(session), grazers)
        assert_shows_snapshot(arrive(session, tick=250), grazers)


def test_what_is_sound_in_a_damaged_run_is_used(grazers, tmp_path):
    folder = shutil.copytree(grazers.folder, tmp_path / "run")
    for path in [*harness.checkpoints(folder), folder / "stats.h5"]:
        path.write_bytes(path.read_bytes()[:3000])
    with Session(folder) as session:
        frame = arrive(session, tick=1000)
        assert_shows_snapshot(frame, grazers)
        assert any("starts from founders" in note for note in frame["notes"])
        assert any("without its statistics" in note for note in frame["notes"])
        assert ask(session, "history")["tick"].size == 0
    (folder / "config.json").write_text("{")
    with pytest.raises(skerry.SkerryError, match=r"config\.json:1: "):
        Session(folder)


def test_a_run_that_is_replaced_is_not_mixed_with_the_old(meadow, make):
    run = make(meadow | {"ticks": 30})
    with Session(run) as session:
        harness.simulate(meadow | {"ticks": 30, "seed": 2}, run.folder, "--force")
        assert "now holds another run" in refusal(session, tick=5)


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"type": "nothing"}, '"type" is'),
        ({"type": []}, '"type" is'),
        ({"tick": -1}, "cannot be negative"),
        ({"tick": 1e300}, "too large"),
        ({"tick": "5"}, "whole number"),
        ({"step": 0.5}, "whole number"),
        ({"step": float("nan")}, "whole number"),
        ({"step": 1, "tick": 3}, "only one of"),
        ({"step": 1, "islands": [3]}, "no island 3"),
        ({"step": 1, "islands": 0}, "a list"),
        ({"step": 1, "colour": "x"}, "no colouring 'x'"),
        ({"step": 1, "follow": {}}, "whole number"),
        ({"type": "poke", "event": {"kill": 7}}, "kill"),
        ({"type": "poke", "event": {"kill": float("nan")}}, "JSON"),
        ({"type": "poke", "event": {"set": {"world.width": 9}}}, "world.width"),
        ({"type": "poke", "event": {"kill": 1, "every": 1}}, "cannot have 'every'"),
        ({"type": "poke", "event": {"series": {"file": "curve.csv"}}}, '"kill" or "set"'),
        ({"type": "clip", "format": "avi"}, "gif or an mp4"),
        ({"type": "clip", "ticks": 10**6}, "make every 1,667"),
        ({"type": "clip", "window": [0, 0, 0, 5]}, "sides must be"),
        ({"type": "clip", "window": [16, 0, 5, 5], "island": 0}, "outside the map, of 16 by 12"),
        ({"type": "clip", "window": 5}, "four numbers"),
        ({"type": "clip", "ticks": 0}, "at least one tick"),
        ({"type": "clip", "follow": 10**9}, "no creature"),
    ],
)
def test_a_bad_request_is_explained_and_changes_nothing(sim, request_, words):
    with Session(sim) as session:
        assert words in refusal(session, **request_)
        assert (digest(session), ask(session)["pokes"]) == (sim.digest, [])
    assert "no longer" in refusal(session)


def test_what_cannot_be_watched_is_named(tmp_path, sweep):
    for path, words in [(tmp_path / "no", "no run or config"), (tmp_path, "not a run folder")]:
        with pytest.raises(skerry.SkerryError, match=words):
            Session(path)
    with pytest.raises(skerry.SkerryError, match="is a sweep; watch one of the runs in it"):
        Session(sweep.folder)


def test_an_island_alone_is_exact_until_it_misses_an_immigrant(meadow, make):
    migration = {"interval": 10, "probability": 0.5, "travel_time": 4}
    run = make(
        meadow
        | {"ticks": 40, "migration": migration, "output": {"snapshots": 1}}
        | {"checkpoint": {"every": 20, "keep": 3}}
    )

    def differs(simulation):
        whole = run.snapshot(simulation.tick)
        return not simulation.creatures().equals(whole[whole["island"] == "island_1"])

    # Those who set out at tick 20 are in the checkpoint, and those of tick 30 land at 34.
    alone = skerry.Simulation.load(run, 20, island="island_1")
    assert alone.exact_until == alone.copy().exact_until == 33
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for _ in range(13):
            alone.step()
            assert not differs(alone)
    assert alone.cells(1).equals(run.cells(1, 33))
    with pytest.warns(skerry.SkerryWarning, match="exact only to tick 33"):
        alone.step()
    assert differs(alone)
    for call, words in [
        (lambda: alone.stats, "no statistics"),
        (lambda: alone.cells(0), "not loaded"),
    ]:
        with pytest.raises(skerry.SkerryError, match=words):
            call()

    with Session(alone) as session:
        assert (ask(session)["exact_until"], arrive(session, tick=5)["islands"]) == (33, [1])
    assert skerry.plot.island(alone, 1).images

    with Session(run, 0, island=1) as session:
        assert ask(session, "world")["alone"] == 1
        for tick in range(1, 41):
            frame = ask(session, step=1)
            assert frame["exact_until"] == tick // 20 * 20 + 13
            if tick <= frame["exact_until"]:
                assert_shows_snapshot(frame, run)
        assert_shows_snapshot(arrive(session, tick=25), run)


def test_an_island_alone_is_all_that_is_read(meadow, make):
    run = make(meadow | {"ticks": 30})
    expected = skerry.Simulation.load(run).creatures(2)
    with h5py.File(run.checkpoints[30], "r+") as file:
        file["islands"][: file["index"][2, 0]] = 0
    assert skerry.Simulation.load(run, island=2).creatures().equals(expected)
    with pytest.raises(skerry.SkerryError, match="checksum"):
        skerry.Simulation.load(run.checkpoints[30], island=0)
    with pytest.raises(skerry.SkerryError, match="atlantis"):
        skerry.Simulation.load(run, island="atlantis")


def test_an_island_that_no_route_reaches_is_always_exact(meadow, tmp_path):
    (tmp_path / "routes.csv").write_text("from,to,weight\n0,1,1\n0,2,1\n")
    meadow["migration"] |= {"topology": "file", "file": str(tmp_path / "routes.csv")}
    whole = skerry.Simulation(meadow)
    whole.step(50)
    with Session(meadow, 50, island=0) as session:
        frame = ask(session)
    assert frame["exact_until"] is None
    assert_shows_simulation(frame, whole)


@pytest.mark.parametrize("folder", stored_runs("stopped"))
def test_runs_of_earlier_releases_are_lived_again_as_they_were(folder):
    stored = skerry.Simulation.load(folder)
    with Session(folder) as session:
        frame = arrive(session, tick=0)
        assert frame["tick"] < stored.tick
        while frame["tick"] < stored.tick:
            frame = ask(session, step=1)
    assert_shows_simulation(frame, stored)
