"""Following a creature, in a Session and in a trace, tells what the records tell."""

from collections import Counter

import harness
import pandas as pd
import pytest
from watching import arrive, ask

import skerry
from skerry._replay import Replay
from skerry.watch.session import Session

KINDS = ["blocks", "program", "process", "planner", "biochem"]


@pytest.fixture(scope="module")
def family_config():
    return {
        "version": 2,
        "ticks": 400,
        "islands": {"count": 2},
        "world": {"width": 20, "height": 20},
        "species": {"grazer": {"kind": "blocks", "reproduction": "sexual"}},
        "migration": {"interval": 20, "probability": 0.1, "travel_time": 5},
        "checkpoint": {"every": 100, "keep": 9},
    }


@pytest.fixture(scope="module")
def log(make, family_config):
    lineage = make(family_config | {"output": {"lineage": True}}).lineage()
    return lineage if lineage.index.name == "id" else lineage.set_index("id")


@pytest.fixture(scope="module")
def unlogged(make, family_config):
    return make(family_config)


def test_one_goes_on_to_parents_and_young_without_a_lineage_log(unlogged, log):
    with Session(unlogged) as session:
        frame = ask(session, colour="generation")
        living, youngest = set(frame["id"]), int(frame["id"][frame["value"].argmax()])
        id, steps = youngest, 0
        while (followed := arrive(session, find=id, birth=True))["followed"]["mother"]:
            mother, father = (followed["followed"][key]["id"] for key in ("mother", "father"))
            assert [followed["tick"], mother, father] == log.loc[
                id, ["tick", "mother", "father"]
            ].tolist()
            assert followed["followed"]["mother"]["alive"] == (
                mother in {*followed["id"], *followed["sea_id"]}
            )
            child, id, steps = id, mother, steps + 1
        assert steps >= 2
        assert followed["tick"] == 0
        while (frame := ask(session, step=50, follow=id))["tick"] < 400:
            pass
        young = {one["id"]: one["alive"] for one in frame["followed"]["young"]}
        assert young.keys() == set(log.index[(log["mother"] == id) | (log["father"] == id)])
        assert young[child] == (child in living | set(frame["sea_id"]))
        assert arrive(session, find=youngest)["tick"] == 400


def test_the_search_for_one_who_never_was_ends_where_it_began(unlogged):
    with Session(unlogged, 350) as session:
        frame = arrive(session, find=10**9)
    assert (frame["tick"], frame["followed"]["state"]) == (350, "absent")
    assert frame["notes"] == ["no creature with id 1000000000 was born by tick 400"]


def test_a_creature_is_followed_across_the_sea_and_back_in_time(sim):
    with Session(sim) as session:
        frame = ask(session)
        id, origin, to = (int(frame[f"sea_{key}"][0]) for key in ("id", "from", "to"))
        assert arrive(session, tick=19, follow=id)["followed"]["creature"]["island"] == origin
        seen = [ask(session, step=1, follow=id)["followed"] for _ in range(5)]
        assert [one["state"] for one in seen] == ["sea"] * 4 + ["land"]
        assert [one["voyage"]["progress"] for one in seen[:4]] == [0, 0.25, 0.5, 0.75]
        told = [(one["tick"], one["what"], one["island"]) for one in seen[-1]["diary"]]
        assert told[-2:] == [(20, "sailed", to), (24, "landed", to)]
        sim.step(4)
        assert seen[-1]["creature"] == sim.creature(id)
        diary = arrive(session, tick=22, follow=id)["followed"]["diary"]
        assert [one["what"] for one in diary if one["tick"] >= 20][-1] == "sailed"
        assert Counter(one["what"] for one in diary)["sailed"] == 1


def test_a_followed_creature_dies_of_a_poke_and_lives_again(sim):
    with Session(sim) as session:
        id = int(ask(session)["id"][0])
        followed = ask(session, "poke", event={"kill": 1, "ids": [id]}, follow=id)["followed"]
        assert (followed["state"], followed["death"]["cause"]) == ("dead", "event")
        followed = arrive(session, "restore", follow=id)["followed"]
        assert (followed["state"], followed["death"]) == ("land", None)


@pytest.mark.parametrize("kind", KINDS)
def test_traces_add_up_to_the_statistics(kind):
    """Everyone is traced from birth, so the traces hold all that happens."""
    config = {
        "version": 2,
        "ticks": 24,
        "islands": {"count": 2},
        "world": {"width": 6, "height": 6, "plants": {"berry": {"rate": 0.2}}},
        "species": {"one": {"kind": kind, "founders": [{"count": 4}]}},
        "migration": {"interval": 8, "probability": 0.4, "travel_time": 3, "mortality": 0.3},
        "events": [{"at": 22, "kill": 0.5}],
        "output": {"every": 1},
    }
    sim = skerry.Simulation(config)
    before, founders = sim.digest, sim.creatures().index
    traces = {id: sim.trace(id, 24) for id in founders}
    assert (sim.tick, sim.digest) == (0, before)
    for _ in range(24):
        sim.step()
        living = sim.creatures()
        for id, trace in traces.items():
            row = trace.loc[sim.tick] if sim.tick in trace.index else None
            on_land = row is not None and not row["at_sea"] and pd.isna(row["death"])
            assert on_land == (id in living.index)
            if on_land:
                columns = ["island", "x", "y", "energy", "age"]
                assert row[columns].tolist() == living.loc[id, columns].tolist()
                assert row["action"] == sim.creature(id)["body"]["activity"]
                plant = sim.cells(row["island"])["plant"].values[row["y"], row["x"]]
                assert (row["underfoot"] == "berry") == (plant == 0)
        for id in {*living.index, *Replay(sim._handle).scene()["sea_id"]} - set(traces):
            traces[id] = sim.trace(id, 24 - sim.tick)
    rows, totals = pd.concat(traces.values()), sim.stats.sum()
    causes = rows["death"].value_counts()
    for cause in ("event", "starvation", "poison", "attack", "crowding"):
        assert causes.get(cause, 0) == totals[f"deaths_{cause}"]
    lost_newborn = totals["births"] + totals["introduced"] - len(traces)
    assert causes.get("lost_at_sea", 0) + lost_newborn == totals["lost_at_sea"]
    assert rows["meal"].str.count("berry|nightshade").sum() == totals["meals"]
    assert rows["bite"].sum() == rows["wound"].sum()
    assert rows["at_sea"].sum() == totals["at_sea"] > 0
    assert rows.filter(like="mind_").notna().any(axis=1).sum() == rows["x"].count()
    assert all(trace["death"][:-1].isna().all() for trace in traces.values())


def test_a_block_reads_what_the_trace_says_was_ahead(meadow):
    meadow["world"]["plants"] = {"berry": {"growth": "respawn", "density": 0.3}}
    sim = skerry.Simulation(meadow | {"islands": {"count": 1}})
    trace = pd.concat(
        sim.trace(id, 20).assign(before=lambda rows: rows["underfoot"].shift())[1:-1]
        for id in sim.creatures().index[:6]
    ).dropna(subset="mind_sense_plant_here_berry")
    sensed = trace["mind_sense_plant_here_berry"] == 1
    assert 0 < sensed.mean() < 1
    assert (sensed == (trace["before"] == "berry")).all()
    assert (trace.loc[trace["meal"].notna(), "meal_energy"] != 0).all()


def test_prey_are_meals_on_a_tiled_island_with_threads():
    config = {"islands.count": 1, "world.tile": 16, "output.every": 1}
    config |= {"world.width": 96, "species.fox.founders.islands": [0]}
    sim = skerry.Simulation(harness.ROOT / "configs/rabbits_and_foxes.json", config, threads=2)
    sim.step(150)
    with Session(sim) as session:
        while not ((frame := ask(session, step=1))["activity"] == 3).any():
            pass
        fox = int(frame["id"][frame["activity"] == 3][0])
        arrive(session, tick=frame["tick"] - 1, follow=fox)
        bite = ask(session, step=1, follow=fox)["followed"]["diary"][-1]
    sim.step(frame["tick"] - 1 - sim.tick)
    hunter, prey = (sim.trace(id, 1).iloc[-1] for id in (fox, bite["other"]))
    assert (hunter["meal"], hunter["action"]) == ("rabbit", "attacking")
    assert hunter["meal_energy"] == hunter["bite"] == prey["wound"] == bite["energy"] > 0


def test_one_who_finds_no_room_is_turned_away(meadow):
    meadow["islands"]["count"] = 2
    meadow["world"] |= {"terrain": {"peak": 100}, "edges": "sea"}
    meadow["migration"]["probability"] = 1
    sim = skerry.Simulation(meadow)
    sim.step(11)
    with Session(sim) as session:
        id = int(ask(session)["sea_id"][0])
    sim.apply({"set": {"world.sea_level": 1000}})
    trace = sim.trace(id, 50)
    assert trace["at_sea"].tolist() == [True, True, True, False]
    assert trace["death"][14] == "turned_away"


def test_what_cannot_be_traced_is_explained(sim, neutral_config):
    with pytest.raises(skerry.SkerryError, match="no creature with id 99999 is alive at tick 20"):
        sim.trace(99999, 5)
    with pytest.raises(skerry.SkerryError, match="cannot be negative"):
        sim.trace(0, -1)
    with pytest.raises(skerry.SkerryError, match="wright_fisher, which has no senses"):
        skerry.Simulation(neutral_config).trace(0, 5)
