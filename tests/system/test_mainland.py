"""A mainland, its immigrants and their taxa."""

import json
from itertools import pairwise

import h5py
import numpy as np
import pytest
from harness import assert_ledgers_balance, assert_same_run, simulate, skerry
from random_config.species import thriving_species
from scipy import optimize


def config(mainland, ticks=1, size=50, **species):
    return {
        "ticks": ticks,
        "islands": {"count": 1},
        "world": {"width": 1, "height": 1, "plants": {}},
        "species": {
            "a": {"kind": "wright_fisher", "wright_fisher": {"size": size}, "mainland": mainland}
            | species
        },
        "migration": {"probability": 0},
        "output": {"every": 1, "snapshots": 1},
    }


def snapshot(run, tick):
    (path,) = (p for p in (run.folder / "snapshots").iterdir() if int(p.stem[5:]) == tick)
    with h5py.File(path) as file:
        return {name: data[()] for name, data in file.items()}


def founders(folder, mainland, size=50_000, **species):
    return snapshot(simulate(config(mainland, 0, size, **species), folder / "run"), 0)


def assert_drawn_by(taxa, abundances):
    shares = np.asarray(abundances) / np.sum(abundances)
    counts = np.bincount(taxa, minlength=len(shares))
    errors = np.sqrt(len(taxa) * shares * (1 - shares))
    assert np.all(abs(counts - len(taxa) * shares) <= 4.5 * errors)


def refusal(folder, settings, *options):
    (folder / "config.json").write_text(json.dumps(settings))
    return skerry("check", folder / "config.json", *options, status=2).stderr


@pytest.mark.parametrize(
    "table",
    [
        "name,abundance,dispersal\nwren,6,0.25\ndodo,0,0.5\ncrow,2,0.75\n",
        "Census of 1990\nDispersal;Species;Count\n0,25;wren;60\n0,5;dodo;0\n0,75;crow;20\n",
        "taxon  frequency dispersal\nwren  0.75 .25\ndodo 0 .5\ncrow 0.25 .75\n",
    ],
)
def test_a_table_gives_abundances_and_traits(tmp_path, table):
    (tmp_path / "pool.csv").write_text(table)
    drawn = founders(tmp_path, {"taxa": "pool.csv"}, 4000)
    assert_drawn_by(drawn["taxon"], [3, 0, 1])
    np.testing.assert_array_equal(drawn["dispersal"], (drawn["taxon"] + 1) / 4)


def log_series(count, alpha):
    n = np.arange(1, 200_000)
    passed = np.cumsum(alpha * (1 - np.exp(-count / alpha)) ** n / n)
    return n[np.searchsorted(passed, np.arange(count) + 0.5)][::-1]


@pytest.mark.parametrize(
    ("mainland", "abundances"),
    [
        ({"taxa": 30, "alpha": 6}, log_series(30, 6)),
        ({"taxa": 20, "alpha": 2.5}, log_series(20, 2.5)),
        ({"taxa": 12, "abundances": "geometric", "ratio": 0.7}, 0.7 ** np.arange(12)),
        ({"taxa": 7, "abundances": "even"}, np.ones(7)),
    ],
)
def test_founders_are_drawn_from_the_distribution(tmp_path, mainland, abundances):
    assert_drawn_by(founders(tmp_path, mainland)["taxon"], abundances)


def test_a_sample_of_the_largest_log_series_has_fishers_alpha(tmp_path):
    taxa = founders(tmp_path, {"taxa": 100_000})["taxon"]
    richness = len(np.unique(taxa))
    alpha = optimize.brentq(lambda a: a * np.log1p(len(taxa) / a) - richness, 1, 1e6)
    assert alpha == pytest.approx(10_000, rel=0.03)


def test_lognormal_abundances_have_their_sigma(tmp_path):
    taxa = founders(tmp_path, {"taxa": 300, "abundances": "lognormal", "sigma": 0.7})["taxon"]
    assert np.log(np.bincount(taxa)).std() == pytest.approx(0.7, rel=0.15)


def test_spread_traits_are_the_taxons_own_whatever_the_seed(tmp_path):
    mainland = {"taxa": 400, "abundances": "even", "trait_spread": {"dispersal": 0.1}}
    settings = config(mainland, 0, 8000, traits={"dispersal": {"initial": 0.5}})
    means = []
    for seed in (1, 2):
        drawn = snapshot(simulate(settings | {"seed": seed}, tmp_path / str(seed)), 0)
        means.append(np.unique(np.column_stack([drawn["taxon"], drawn["dispersal"]]), axis=0))
    np.testing.assert_array_equal(*means)
    assert len(means[0]) == 400
    assert (means[0][:, 1].mean(), means[0][:, 1].std()) == pytest.approx((0.5, 0.1), abs=0.02)


def test_arrivals_fall_with_distance_and_follow_events(tmp_path):
    settings = config({"immigrants": 30, "propagule": 3}, 400, 5)
    distances = np.array([0, 50, 250])
    settings["islands"] = {
        "table": [{"name": f"at{d}", "mainland_distance": int(d)} for d in distances]
    }
    settings["events"] = [{"at": 301, "islands": [1], "set": {"species.a.mainland.immigrants": 0}}]
    stats = simulate(settings, tmp_path / "run", changes={"output.snapshots": 0}).stats
    arrivals = stats["mainland_arrivals"][..., 0]
    landings = 300 * 10 * np.exp(-distances / 100)
    assert np.all(abs(arrivals[:301].sum(axis=0) / 3 - landings) < 4.5 * np.sqrt(landings))
    assert not (arrivals % 3).any()
    assert arrivals[301:].any(axis=0).tolist() == [True, False, True]
    np.testing.assert_array_equal(stats["introduced"][1:], stats["mainland_arrivals"][1:])


def test_colonisations_and_extinctions_are_those_of_every_tick(tmp_path):
    settings = config({"taxa": 200, "immigrants": 3}, 20, 30)
    settings |= {"islands": {"count": 2}, "migration": {"probability": 0.1}}
    run = simulate(settings, tmp_path / "run")
    shots = [snapshot(run, tick) for tick in range(21)]
    sets = [set(), *(set(shot["taxon"][shot["island"] == 1]) for shot in shots)]
    pairs = list(pairwise(sets))
    assert run.stats["richness"][:, 1, 0].tolist() == [len(now) for _, now in pairs]
    assert run.stats["colonisations"][:, 1, 0].tolist() == [len(now - was) for was, now in pairs]
    assert run.stats["extinctions"][:, 1, 0].tolist() == [len(was - now) for was, now in pairs]
    thinned = {"output.every": 2, "output.thin": {"after": 4, "every": 10}}
    sparse = simulate(settings, tmp_path / "sparse", changes=thinned)
    assert_ledgers_balance(sparse.stats)
    assert sparse.stats["extinctions"].sum() == run.stats["extinctions"].sum() > 0


def sexual_species(kind):
    """The scenarios' own, which breed within a short run."""
    found = [one for one in thriving_species() if one["kind"] == kind and "mainland" not in one]
    species = next((one for one in found if one.get("reproduction") == "sexual"), found[0])
    return {key: value for key, value in species.items() if key not in ("eats", "founders")}


@pytest.mark.parametrize("kind", ["blocks", "process", "planner", "biochem", "wright_fisher"])
def test_taxa_are_inherited_and_do_not_interbreed(tmp_path, kind):
    """Each taxon's founders have their own label, which a hybrid would have in part."""
    groups = [{"label": f"t{t}", "creatures": [{"taxon": t}] * 25} for t in (0, 1)]
    own = {"reproduction": "sexual", "founders": groups, "mainland": {"taxa": 2, "immigrants": 0}}
    if kind == "wright_fisher":
        own["wright_fisher"] = {"size": 300, "loci": {"x": {}}}
    settings = {
        "ticks": {"wright_fisher": 10, "biochem": 1500}.get(kind, 500),
        "islands": {"count": 2},
        "labels": ["t0", "t1"],
        "world": {"width": 12, "height": 12, "terrain": {"water": 0.1}},
        "species": {"a": sexual_species(kind) | own},
        "migration": {"interval": 5, "probability": 0.02},
    }
    settings["world"]["plants"] = {"berry": {"energy": 300, "rate": 0.05}}
    young = [one for one in simulate(settings, tmp_path / "run").creatures() if one["generation"]]
    assert {one["taxon"] for one in young} == {0, 1}
    assert all(one["ancestry"][one["taxon"]] == 1 for one in young)
    assert any(one["father"] not in (None, one["mother"]) for one in young)


def test_a_father_is_drawn_by_fitness_within_the_taxon(tmp_path):
    """Nine in ten parents are of another taxon, so most fathers are drawn again."""
    kinds = [(0, [0, 0], 50), (0, [1, 1], 50), (1, [0, 0], 900)]
    listed = [{"taxon": t, "genome": {"x": x}} for t, x, count in kinds for _ in range(count)]
    settings = config({"taxa": 2, "immigrants": 0}, founders={"creatures": listed})
    settings["species"]["a"]["wright_fisher"] = {"size": 20_000, "loci": {"x": {"selection": 2}}}
    young = simulate(settings, tmp_path / "run").creatures()
    fathers = np.array([one["father"] for one in young if one["taxon"] == 0])
    assert fathers.max() < 100
    assert (fathers >= 50).mean() == pytest.approx(0.75, abs=4.5 * np.sqrt(0.1875 / len(fathers)))


def placed(mainland, ticks, side=6):
    settings = config(mainland, ticks)
    settings["world"] = {"width": side, "height": side}
    settings["species"] = {"a": {"kind": "blocks", "founders": [], "mainland": mainland}}
    return settings


@pytest.mark.sanitize
def test_a_flood_of_immigrants_fills_the_land_and_no_more(tmp_path):
    run = simulate(placed({"immigrants": 1e6, "propagule": 5, "label": "far"}, 3), tmp_path / "run")
    assert run.stats["mainland_arrivals"][:2, 0, 0].tolist() == [0, 36]
    assert run.stats["ancestry"][-1, 0, 0].tolist() == [0, 1]
    assert_ledgers_balance(run.stats)


def test_a_propagule_lands_together(tmp_path):
    mainland = {"taxa": 100_000, "abundances": "even", "immigrants": 30, "propagule": 2}
    shot = snapshot(simulate(placed(mainland, 1, 200), tmp_path / "run"), 1)
    places = np.column_stack([shot["x"], shot["y"]])[np.argsort(shot["taxon"])]
    gaps = abs(places[::2] - places[1::2])
    assert len(gaps) > 5
    assert np.minimum(gaps, 200 - gaps).max() <= 5


def test_saved_creatures_keep_their_taxa_and_events_can_see_and_alter_them(tmp_path):
    first = simulate(config({"taxa": 500}, 0), tmp_path / "first")
    (tmp_path / "saved.jsonl").write_text(skerry("creatures", first.folder).stdout)
    settings = config({"taxa": 500, "immigrants": 0}, founders={"file": "saved.jsonl"})
    settings["events"] = [{"at": 1, "when": {"richness": {"above": 5}}, "alter": {"taxon": 499}}]
    second = simulate(settings | {"seed": 2}, tmp_path / "second")
    assert sorted(snapshot(second, 0)["taxon"]) == sorted(snapshot(first, 0)["taxon"])
    assert set(snapshot(second, 1)["taxon"]) == {499}


def test_a_resume_needs_no_table_and_a_branch_balances_from_its_first_row(tmp_path):
    (tmp_path / "pool.csv").write_text("abundance\n" + "1\n2\n" * 20)
    settings = config({"taxa": "pool.csv", "immigrants": 2}, 9)
    whole = simulate(settings, tmp_path / "whole")
    part = simulate(settings, tmp_path / "part", "--ticks", 4)
    branch = simulate(settings, tmp_path / "branch", "--from", part.folder)
    assert_ledgers_balance(branch.stats)
    assert branch.stats["richness"][0] == whole.stats["richness"][4]
    (tmp_path / "other.json").write_text(json.dumps(config({"taxa": 39}, 9)))
    options = ("--from", part.folder, "--out", tmp_path / "other")
    told = skerry("run", tmp_path / "other.json", *options, status=2).stderr
    assert "as many taxa as its parent run, 40" in told
    (tmp_path / "pool.csv").unlink()
    assert_same_run(part.resume("--ticks", 9), whole)


def test_an_assay_gets_no_immigrants(tmp_path):
    settings = placed({"immigrants": 5}, 20, 12)
    run = simulate(settings, tmp_path / "run")
    skerry("assay", run.folder, "--sample", 3, "--out", tmp_path / "assay.csv")
    table = np.genfromtxt(tmp_path / "assay.csv", delimiter=",", names=True)
    assert np.all(table["survivors"] <= table["creatures"])


def test_a_species_without_a_mainland_has_no_taxon(tmp_path):
    settings = config({}, 1)
    settings["species"]["b"] = {"kind": "wright_fisher", "wright_fisher": {"size": 3}}
    run = simulate(settings, tmp_path / "both")
    assert snapshot(run, 1)["taxon"][-3:].tolist() == [-1] * 3
    assert "taxon" not in run.creatures("--species", "b")[0]
    del settings["species"]["a"]
    alone = simulate(settings, tmp_path / "alone")
    assert "richness" not in alone.stats
    assert "taxon" not in snapshot(alone, 1)


@pytest.mark.parametrize(
    ("mainland", "message"),
    [
        ({"taxa": 100_001}, "mainland.taxa: expected a whole number from 1 to 100000"),
        ({"sigma": 1}, "sigma: this does not go with abundances of log_series"),
        ({"taxa": "pool.csv", "alpha": 3}, "does not go with a table of taxa"),
        ({"alpha": 2}, "with 1000 taxa this must be at least 10"),
        ({"trait_spread": {"dispersl": 1}}, 'did you mean "dispersal"'),
        ({"distance_scale": 5}, "every island needs a mainland_distance"),
    ],
)
def test_a_faulty_mainland_is_refused_with_its_cause(tmp_path, mainland, message):
    assert message in refusal(tmp_path, config(mainland))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,size\na,1\n", 'no row has a column called "abundance"; the columns are "name"'),
        ("abundance\n", "expected 1 to 100000 taxa"),
        ("abundance\n0\n0\n", "every abundance is 0"),
        ("abundance\n1\n-2\n", 'pool.csv:3: column "abundance": expected a number from 0'),
        ("abundance,dispersal\n1,0.5\n2,7\n", 'pool.csv:3: column "dispersal"'),
        ("name,abundance\na,1\nb,\n", "the cell is empty"),
        ("name,abundance\na,1\nb,2\nTotal,3\n", "looks like a total"),
        ("count,Common name\n1,a\n2,b\n3,Total\n", 'pool.csv:4: the row "Total" looks like'),
        ("name,abundance\na,1\na,2\n", '"a" is also on line 2'),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(tmp_path, table, message):
    (tmp_path / "pool.csv").write_text(table)
    assert message in refusal(tmp_path, config({"taxa": "pool.csv"}))


@pytest.mark.parametrize(
    "heading", ["Mainland Distance", "mainland.distance", "Distance to mainland (km)"]
)
def test_distances_are_found_under_their_usual_headings(tmp_path, heading):
    table, path = tmp_path / "islands.csv", tmp_path / "config.json"
    path.write_text(json.dumps(config({}) | {"islands": {"table": table.name}}))
    table.write_text(f"name,{heading}\nnear,3\nfar,90.5\n")
    islands = json.loads(skerry("check", path).stdout)["islands"]["table"]
    assert [island["mainland_distance"] for island in islands] == [3, 90.5]
    table.write_text(f"name,{heading}\nnear,3\nfar,unknown\n")
    assert "so the islands have no mainland_distance" in skerry("check", path).stderr


def test_distances_are_given_for_every_island_or_for_none(tmp_path):
    table = [{"name": "near", "mainland_distance": 3}, {"name": "unknown"}]
    assert "every island needs" in refusal(tmp_path, config({}) | {"islands": {"table": table}})


@pytest.mark.sanitize
def test_an_island_that_a_series_drowns_loses_its_taxa_and_is_settled_again(tmp_path):
    (tmp_path / "sea.csv").write_text("tick,metres\n0,0\n10,0\n15,200\n20,0\n")
    settings = placed({"immigrants": 3}, 30, 10)
    settings["world"]["terrain"] = {"peak": 100, "water": 0.2}
    settings["events"] = [{"at": 0, "series": {"file": "sea.csv", "set": "world.sea_level"}}]
    whole = simulate(settings, tmp_path / "whole")
    assert (whole.stats["richness"][[10, 15, 30], 0, 0] > 0).tolist() == [True, False, True]
    assert whole.stats["mainland_arrivals"][15] == 0
    assert_ledgers_balance(whole.stats)
    assert_same_run(
        simulate(settings, tmp_path / "part", "--ticks", 15).resume("--ticks", 30), whole
    )


def test_a_drowned_island_gets_no_immigrants_that_need_no_cell(tmp_path):
    settings = config({"immigrants": 20}, 6)
    settings["world"] |= {"width": 4, "height": 4, "terrain": {"peak": 100}}
    settings["events"] = [
        {"at": 2, "set": {"world.sea_level": 200}},
        {"at": 5, "set": {"world.sea_level": 0}},
    ]
    stats = simulate(settings, tmp_path / "run").stats
    assert stats["population"][:, 0, 0].tolist() == [50, 50, 0, 0, 0, 50, 50]
    assert not stats["mainland_arrivals"][2:5].any()
    assert_ledgers_balance(stats)


def test_a_branch_that_gains_a_mainland_is_told_what_its_parent_needs(tmp_path):
    settings = config({})
    (tmp_path / "branch.json").write_text(json.dumps(settings | {"ticks": 2}))
    del settings["species"]["a"]["mainland"]
    options = ("--from", simulate(settings, tmp_path / "parent").folder, "--out", tmp_path / "b")
    told = skerry("run", tmp_path / "branch.json", *options, status=2).stderr
    assert "cannot gain a mainland" in told
