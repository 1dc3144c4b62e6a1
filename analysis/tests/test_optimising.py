"""Fitness functions in Python, in a live simulation, and the genomes that they lead to."""

import numpy as np
import pytest

import skerry
from skerry import _plugins
from skerry._comparison import Comparison
from skerry.report.sweep_page import _measures

KEYS = "species.a.optimiser"


@pytest.fixture(autouse=True)
def forget_definitions(monkeypatch):
    monkeypatch.setattr(_plugins, "_defined", {})


def search(name, ticks=1, events=(), **keys):
    species = {"a": {"kind": "optimiser", "optimiser": {"fitness": name, "size": 20} | keys}}
    config = {"version": 2, "islands": {"count": 3}, "species": species, "events": list(events)}
    config |= {"world": {"width": 1, "height": 1, "plants": {}}, "output": {"every": 1}}
    simulation = skerry.Simulation(config | {"migration": {"probability": 0.3}})
    simulation.step(ticks)
    return simulation


def test_the_best_is_the_best_that_the_function_ever_saw():
    seen = []

    @skerry.fitness(goal="minimise", length=3, low=-10, high=10)
    def bowl(genomes, centre=0.0):
        costs = ((genomes - centre) ** 2).sum(axis=1)
        seen.extend(zip(costs, genomes.tolist(), strict=True))
        return costs

    simulation = search("bowl", 60, bowl={"centre": 7})
    best = skerry.best(simulation)
    assert (best["fitness"], best["genes"].tolist()) == min(seen)
    np.testing.assert_allclose(best["genes"], 7, atol=0.05)
    there = simulation.stats["optimiser_best_fitness"].sel(island=best["island"])
    assert there[-1] == best["fitness"]
    assert simulation.stats["optimiser_evaluations"].sum() == len(seen)


def test_keys_and_genes_keep_their_types_and_events_change_keys():
    calls = []
    sides = skerry.Parameter("left", choices=["left", "right"])

    @skerry.fitness(genes="bit", length=4)
    def typed(genomes, count=2, share=0.5, flag=False, side=sides):
        calls.append((genomes.dtype, count, share, flag, side))
        return genomes.sum(axis=1)

    changes = {f"{KEYS}.typed.count": 5, f"{KEYS}.typed.side": "right"}
    table = skerry.genomes(search("typed", 3, [{"at": 2, "set": changes}], typed={"flag": True}))
    assert calls[0] == (np.int64, 2, 0.5, True, "left")
    assert calls[-1] == (np.int64, 5, 0.5, True, "right")
    assert table["fitness"].tolist() == sorted(map(sum, table["genes"]), reverse=True)


def test_genomes_are_read_beside_a_mind_in_python():
    class Idle(skerry.Mind, name="idle"):
        def act(self, seen, genome, learned, random):
            return np.zeros((len(genome), 4))

    species = {"a": {"kind": "optimiser"}, "b": {"kind": "idle"}}
    simulation = skerry.Simulation({"islands": {"count": 1}, "species": species})
    simulation.step(1)
    best = skerry.best(simulation)
    assert best["fitness"] == pytest.approx(best["genes"].sum())


def test_only_an_optimiser_s_report_shows_fitness(make, tmp_path):
    species = {"a": {"kind": "optimiser"}, "b": {"kind": "wright_fisher"}}
    run = make({"ticks": 4, "islands": {"count": 2}, "species": species, "output": {"every": 1}})
    page = skerry.report.write(run, tmp_path / "report.html").read_text()
    assert "a: fitness" in page
    assert "b: fitness" not in page


def test_a_report_compares_runs_by_the_best_on_any_island():
    runs = {f"size {size}": search("sum", 3, goal="minimise", size=size) for size in (4, 40)}
    measures = dict(_measures(Comparison(runs)))
    ends = measures["best fitness"].sel(tick=3).values.ravel().tolist()
    assert ends == [skerry.best(run)["fitness"] for run in runs.values()]


def test_a_line_of_descent_through_elites_has_their_true_genomes():
    simulation = search("sum", 0, mutations=10, tournament=1)
    bests = {}
    for _ in range(4):
        simulation.step(2)
        bests |= skerry.genomes(simulation)["genes"].to_dict()
    line = skerry.line_of_descent(simulation, int(skerry.best(simulation).name))
    known = [one for one in map(line.creature, range(len(line))) if one["id"] in bests]
    assert len(known) == 4
    for one in known:
        assert one["genome"]["genes"] == bests[one["id"]].tolist()


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda genomes: genomes, r"shape \(20, 10\), not \(20,\)"),
        (lambda genomes: genomes.sum(), r"shape \(\), not \(20,\); it gets a row for each"),
        (lambda _: None, "returned None"),
        (lambda genomes: genomes[:, 0] * np.nan, r"gave NaN on island \d at tick 1, .* \[0\.\d+, "),
        (lambda genomes: genomes[:, 0] - np.inf, "gave infinity"),
        (lambda genomes: -genomes[:, 0], "needs 0 or more"),
        (lambda _: {}["lost"], "KeyError: 'lost'"),
    ],
)
def test_a_faulty_function_gives_its_cause(function, message):
    skerry.fitness(name="faulty")(function)
    with pytest.raises(skerry.SkerryError, match=f"fitness function faulty .*{message}"):
        search("faulty", selection="proportional")


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (lambda genomes: genomes, {}, "needs a name"),
        (lambda: 0, {"name": "f"}, "first argument"),
        (lambda genomes, data: genomes + data, {"name": "f"}, "data is a key, so needs a default"),
        (lambda genomes, data=(): genomes + data, {"name": "f"}, "not a tuple. Let .* data"),
        (lambda genomes: genomes, {"name": "f", "lenght": 3}, 'did you mean "length"'),
        (lambda genomes: genomes, {"name": "size"}, "has a key of this name"),
        (lambda genomes: genomes, {"name": "sum"}, '"sum"'),
    ],
)
def test_a_bad_definition_is_refused(function, options, message):
    with pytest.raises(skerry.SkerryError, match=message):
        skerry.fitness(**options)(function)


def test_what_cannot_be_given_is_explained(neutral):
    with pytest.raises(skerry.SkerryError, match="no species of the optimiser kind"):
        skerry.best(neutral)
    with pytest.raises(skerry.NotRecordedError, match="evaluated yet"):
        skerry.best(search("sum", 0))
    with pytest.raises(skerry.NotRecordedError, match="none of the species"):
        skerry.best(search("sum", 2, [{"at": 1, "kill": 1}]))
    with pytest.raises(skerry.SkerryError, match="cannot be assayed"):
        search("sum").assay()
