"""What the numbers of a route file mean: weights, rates or distances."""

import json
import shutil

import numpy as np
import pytest
from harness import Run, assert_same_run, simulate, skerry

SIZE, TICKS = 500, 20
CONFIG = {
    "ticks": TICKS,
    "islands": {"count": 3},
    "world": {"width": 1, "height": 1, "plants": {}},
    "species": {"a": {"kind": "wright_fisher", "wright_fisher": {"size": SIZE}}},
    "output": {"every": 10},
}
RATES = "0,0.1,0.3\n0.005,0,0\n0,1,0\n"
DISTANCES = "0,3,4\n3,0,5\n4,5,0\n"


def write(folder, routes, events=(), islands=3, **migration):
    (folder / "routes.csv").write_text(routes)
    config = CONFIG | {"islands": {"count": islands}, "events": events}
    config["migration"] = {"file": "routes.csv", **migration}
    (folder / "config.json").write_text(json.dumps(config))
    return folder / "config.json"


def warnings(config, *options):
    lines = skerry("check", config, *options).stderr.splitlines()
    return "\n".join(line for line in lines if line.startswith("skerry: warning: "))


def assert_rates(stats, row, rates):
    """The ten departures up to a row sent each route its share of its source."""
    ends = zip(stats["route_from"].tolist(), stats["route_to"].tolist(), strict=True)
    flows = dict(zip(ends, stats["flow"][row].tolist(), strict=True))
    assert flows.keys() == rates.keys()
    for route, rate in rates.items():
        tries = 10 * SIZE
        assert abs(flows[route] - tries * rate) <= 4 * np.sqrt(tries * rate * (1 - rate)), route


def reroute(at, *rates, **more):
    routes = [{"from": 0, "to": to, "weight": rate} for to, rate in rates]
    return {"at": at, "routes": routes, **more}


@pytest.fixture(scope="module")
def by_rates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rates")
    config = write(folder, RATES, [reroute(11, (1, 0), (2, 0.7))], values="rates")
    return simulate(config, folder / "run")


def test_a_rate_is_each_creatures_chance_of_that_route_until_an_event_changes_it(by_rates):
    others = {(1, 0): 0.005, (2, 1): 1}
    assert_rates(by_rates.stats, 1, {(0, 1): 0.1, (0, 2): 0.3} | others)
    assert_rates(by_rates.stats, 2, {(0, 1): 0, (0, 2): 0.7} | others)


def test_a_run_by_rates_records_no_probability_and_so_repeats_without_a_warning(by_rates):
    assert "probability" not in by_rates.config["migration"]
    assert warnings(by_rates.folder / "config.json") == ""


def test_a_branch_has_its_own_rates(by_rates, tmp_path):
    config = write(tmp_path, "from,to,rate\n0,1,0.5\n2,0,0.02\n", values="rates")
    branch = simulate(config, tmp_path / "run", "--from", by_rates.folder, "--ticks", TICKS + 10)
    assert_rates(branch.stats, -1, {(0, 1): 0.5, (2, 0): 0.02})


@pytest.mark.parametrize(
    "routes",
    [
        "0.6,0.1,0.3\n0.005,0.995,0\n0,1,0\n",
        "-0.4,0.1,0.3\n0.005,-0.005,0\n0,1,-1\n",
        "from,to,m\n0,0,0.6\n0,1,0.1\n0,2,0.3\n1,0,0.005\n2,1,1\n",
        ",from,to,km,Probability\n1,0,1,9,0.1\n2,0,2,9,0.3\n3,1,0,9,0.005\n4,2,1,9,1\n",
    ],
)
def test_every_form_of_rates_gives_the_same_run(routes, by_rates, tmp_path):
    config = write(tmp_path, routes, by_rates.config["events"], values="rates")
    assert_same_run(simulate(config, tmp_path / "run"), by_rates)


@pytest.mark.parametrize(
    ("routes", "events", "message"),
    [
        ("0,10,30\n1,0,0\n0,1,0\n", [], "routes.csv:1: expected a rate from 0 to 1, not 10"),
        ("0,0.6,0.5\n1,0,0\n0,1,0\n", [], "the rates out of island_0 add up to 1.1,"),
        (RATES, [reroute(5, (1, 0.8))], "at tick 5 the rates out of island_0 add up to 1.1,"),
        (
            RATES,
            [reroute(2, (1, 0.6), every=6), reroute(3, (1, 0)), reroute(4, (2, 0.5))],
            "at tick 8 the rates out of island_0 add up to 1.1,",
        ),
        ("from,to\n0,1\n", [], 'no column holds the rates, so call one "rate"; the columns are "'),
        ("from,to,km\n0,1,0.5\n", [], "no column holds the rates"),
        ("from,to,a,b\n0,1,0.5,0.2\n", [], "several columns could hold the rates"),
    ],
)
def test_what_cannot_be_rates_is_refused(routes, events, message, tmp_path):
    config = write(tmp_path, routes, events, values="rates")
    assert message in skerry("check", config, status=2).stderr


def test_rates_may_add_up_to_one_once_all_of_a_ticks_events_are_done(tmp_path):
    events = [reroute(5, (1, 0.9)), reroute(5, (2, 0.1)), reroute(6, (1, 0.9), every=1)]
    config = write(tmp_path, RATES, events, values="rates")
    assert "checked only up to tick" in skerry("check", config, "--set", "ticks=2e9").stderr


@pytest.mark.parametrize(
    ("migration", "change", "message"),
    [
        ({"probability": 0.1}, {}, "migration.probability is not used"),
        ({"choose": "evolved"}, {}, "the rates only share them out"),
        ({}, {"migration.probability": 0}, "events[0] changes migration.probability, which is not"),
        ({}, {"migration.choose": "evolved"}, "events[0] makes creatures leave by their dispersal"),
    ],
)
def test_a_setting_at_odds_with_rates_is_warned_of(migration, change, message, tmp_path):
    events = [{"at": 1, "species": "a", "set": change}]
    config = write(tmp_path, RATES, events, values="rates", **migration)
    assert message in warnings(config)
    assert warnings(config, "--set", "migration.topology=ring") == ""


@pytest.fixture(scope="module")
def by_position(tmp_path_factory):
    places = zip("abc", [0, 3, 0], [0, 0, 4], strict=True)
    config = CONFIG | {"migration": {"topology": "distance", "probability": 0.5}}
    config["islands"] = {"table": [{"name": name, "x": x, "y": y} for name, x, y in places]}
    return simulate(config, tmp_path_factory.mktemp("position") / "run")


@pytest.mark.parametrize(
    "routes",
    [
        DISTANCES,
        "0\n3,0\n4,5,0\n",
        "0,3,4\n0,0,5\n0,0,0\n",
        "NA,NA,NA\n3,NA,NA\n4,5,NA\n",
        "from,to,Distance (km),rate\n0,1,3,1\n1,0,3,1\n0,2,4,1\n2,0,4,1\n1,2,5,1\n2,1,5,1\n",
    ],
)
def test_distances_give_the_run_that_positions_do(routes, by_position, tmp_path):
    config = write(tmp_path, routes, values="distances", probability=0.5)
    run = simulate(config, tmp_path / "run")
    assert run.config["migration"]["distance_scale"] == 10 / 3
    for name in ("route_from", "route_to", "flow"):
        np.testing.assert_array_equal(run.stats[name], by_position.stats[name])


def test_a_triangle_without_its_diagonal_is_not_taken_for_a_matrix(tmp_path):
    config = write(tmp_path, "     1    2\n2 1200\n3 4800 4700\n", values="distances")
    assert "a triangle needs its diagonal" in skerry("check", config, status=2).stderr


@pytest.mark.parametrize("header", ["from,too,weight", "form,to,weight", "start,end,weight"])
@pytest.mark.parametrize("rows", [1, 2, 3])
def test_a_list_with_a_misspelt_header_is_told_the_right_one(header, rows, tmp_path):
    routes = "\n".join([header, *["0,1,0.5", "1,2,0.5", "2,0,0.5"][:rows]])
    assert '"from" and "to"' in skerry("check", write(tmp_path, routes), status=2).stderr


def test_a_distance_that_is_too_long_or_not_given_is_no_route(tmp_path):
    routes = "0,1,Inf,9\n1,0,2,NA\nInf,2,0,3\n9,NA,3,0\n"
    config = write(tmp_path, routes, islands=4, values="distances", max_distance=3)
    stats = simulate(config, tmp_path / "run").stats
    assert stats["route_from"].tolist() == [1, 0, 2, 1, 3, 2]
    assert stats["route_to"].tolist() == [0, 1, 1, 2, 2, 3]


@pytest.mark.parametrize(
    ("routes", "message"),
    [
        (RATES, "look like rates"),
        ("0.9,0.1,0\n0.1,0.8,0.1\n0,0.1,0.9\n", "look like rates"),
        ("from,to,weight\n0,1,0.1\n1,2,0.001\n", "look like rates"),
        (DISTANCES, "look like distances"),
        ("0,0,0\n1200,0,0\n48000,47000,0\n", "look like distances"),
        ("from,to,weight\n0,1,900\n1,0,900\n1,2,70\n2,1,70\n", "look like distances"),
        ("from,to,probability\n0,1,0.9\n0,2,0\n", 'the column "probability" is not used'),
        ("from,to,\n0,1,9\n0,2,1\n", 'the column "" is not used'),
    ],
)
def test_numbers_that_do_not_look_like_weights_are_warned_of_until_declared(
    routes, message, tmp_path
):
    config = write(tmp_path, routes)
    said = warnings(config)
    assert message in said
    assert "migration.values" in said
    assert warnings(config, "--set", "migration.values=weights") == ""


@pytest.mark.parametrize(
    "routes",
    [
        "0,1,1\n1,0,1\n1,1,0\n",
        "0,2,1\n1,0,1\n4,1,0\n",
        "0,0.33,0.66\n0.5,0,0.5\n1,0,0\n",
        "0,0.01,0.01\n0.02,0,0\n0.005,0.015,0\n",
        ",from,to,note\n1,0,1,ferry\n2,1,2,raft\n",
        "from,to,weight\n0,1,1\n1,2,0\n",
    ],
)
def test_plain_weights_are_not_warned_of(routes, tmp_path):
    assert warnings(write(tmp_path, routes)) == ""


def test_a_guess_is_shown_despite_quiet_and_changes_nothing(tmp_path):
    config = write(tmp_path, RATES)
    assert "look like rates" in skerry("run", config, "--out", tmp_path / "a", "--quiet").stderr
    declared = simulate(config, tmp_path / "b", changes={"migration.values": "weights"})
    assert_same_run(Run(tmp_path / "a"), declared)


def test_a_lone_column_of_numbers_counts_once_values_are_declared(tmp_path):
    config = write(tmp_path, "from,to,probability\n0,1,0.9\n0,2,0\n", probability=0.5)
    assert_rates(simulate(config, tmp_path / "a").stats, 1, {(0, 1): 0.25, (0, 2): 0.25})
    declared = simulate(config, tmp_path / "b", changes={"migration.values": "weights"})
    assert_rates(declared.stats, 1, {(0, 1): 0.5, (0, 2): 0})


@pytest.mark.parametrize(
    ("routes", "migration", "message"),
    [
        ("0.9,0.3,0\n0.1,0.7,0.2\n0,0,0.8\n", {"values": "rates"}, "backward rates"),
        ("0,0,4\n0,0,5\n4,5,0\n", {"values": "distances"}, "a 0 in a matrix is no route"),
        ("from,to,km\n0,1,3\n1,2,4\n", {"values": "distances"}, "goes one way only"),
        (DISTANCES, {"values": "distances", "max_distance": 3}, "2 groups with no route"),
        (DISTANCES, {"values": "distances", "distance_scale": 0.005, "max_distance": 9}, "second"),
        ("from,to\n1,2\n2,1\n", {}, "2 groups with no route between them, as island_0 and isl"),
        ("from,to\n0,1\n#N/A,0\n1,2\n", {}, "routes.csv:3: this row starts with a spreadsheet's"),
        (",1,2\n1,,3\n2,4,\n", {}, "may be the headings of a matrix for 2 islands"),
        ("0,2,1,0\n0,2,1,0\n1,1,0,1\n2,0,1,1\n", {}, "may be a matrix for 4 islands"),
    ],
)
def test_a_doubtful_file_is_warned_of(routes, migration, message, tmp_path):
    assert message in warnings(write(tmp_path, routes, **migration))


@pytest.mark.parametrize("labels", [(1, 2, 3), (0, 1, 2)])
def test_headings_are_not_taken_for_the_routes_of_one_more_island(labels, tmp_path):
    routes = '"","{0}","{1}","{2}"\n"{0}",0,2,1\n"{1}",1,0,1\n"{2}",4,1,0\n'.format(*labels)
    refusal = skerry("check", write(tmp_path, routes, islands=4), status=2).stderr
    assert "routes.csv:1: the first row and column are the headings of a matrix for 3" in refusal


def test_a_run_that_took_headings_for_routes_goes_on_as_it_began(tmp_path):
    """Only the first release started such a run, so its folder is put together here."""
    bare = write(tmp_path, "0,1,2,3\n1,0,2,1\n2,1,0,1\n3,4,1,0\n", islands=4)
    whole = simulate(bare, tmp_path / "whole")
    old = shutil.copytree(whole.folder, tmp_path / "old")
    (old / "inputs" / "routes.csv").write_text(",1,2,3\n1,0,2,1\n2,1,0,1\n3,4,1,0\n")
    assert "so they are read as routes" in warnings(old / "config.json")
    again = simulate(old / "config.json", tmp_path / "again", "--ticks", 7)
    assert_same_run(again.resume("--ticks", TICKS), whole)


def test_a_sweep_whose_routes_are_refused_says_how_its_runs_go_on(tmp_path):
    base = write(tmp_path, "0,1,2,3\n1,0,2,1\n2,1,0,1\n3,4,1,0\n", islands=4)
    (tmp_path / "sweep.json").write_text(json.dumps({"base": base.name}))
    command = ("sweep", tmp_path / "sweep.json", "--out", tmp_path / "out")
    skerry(*command)
    (tmp_path / "routes.csv").write_text(",1,2,3\n1,0,2,1\n2,1,0,1\n3,4,1,0\n")
    refusal = skerry(*command, status=2).stderr
    assert "mend the file, or the number of islands" in refusal
    assert "`skerry resume` finishes any as it began" in refusal
