"""`when` and `series` as edits of a live simulation."""

import harness

import skerry

SIZE = "species.a.wright_fisher.size"
CONFIG = {
    "islands": {"count": 2},
    "world": {"width": 1, "height": 1, "plants": {}},
    "species": {"a": {"kind": "wright_fisher", "wright_fisher": {"size": 20}}},
    "migration": {"probability": 0},
    "output": {"every": 1},
}


def sizes(sim):
    return sim.stats["population"].isel(tick=-1, species=0).values.tolist()


def test_what_a_test_has_set_survives_edits_copies_and_saves(tmp_path):
    sim = skerry.Simulation(CONFIG)
    sim.apply({"every": 1, "times": 1, "when": {"population": {"below": 15}}, "set": {SIZE: 12}})
    sim.step(2)
    sim.apply({"islands": [1], "set": {SIZE: 5}})
    sim.step(2)
    assert sizes(sim) == [20, 12]
    sim.apply({"label": "new"})
    sim.save(tmp_path / "run")
    twins = [sim.copy(), skerry.Simulation.load(tmp_path / "run")]
    for one in (sim, *twins):
        one.step(3)
        assert (sizes(one), one.digest) == ([20, 12], sim.digest)
    assert harness.Run(tmp_path / "run").resume("--ticks", 7).digest == sim.digest


def test_an_applied_series_starts_at_the_next_tick_and_is_kept(tmp_path):
    (tmp_path / "curve.csv").write_text("time,size\n0,10\n4,50\n")
    sim = skerry.Simulation(CONFIG)
    sim.step(2)
    sim.apply({"series": {"file": str(tmp_path / "curve.csv"), "set": SIZE}})
    (tmp_path / "curve.csv").unlink()
    sim.step(2)
    assert sizes(sim) == [20, 20]
    sim.save(tmp_path / "run")
    loaded = skerry.Simulation.load(tmp_path / "run")
    loaded.step(2)
    assert sizes(loaded) == [40, 40]
