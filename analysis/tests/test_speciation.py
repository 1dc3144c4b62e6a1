"""Biospecies are followed through origins, extinctions and fusions that are known."""

import dendropy
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from matplotlib.colors import to_rgb
from planted import finches, flock, reshape
from test_any_results import pixels

import skerry
from skerry import plot

# Four islands drift apart. Then 1 and 2 change their beaks, 3 copies 2 and goes beyond, 1 dies out,
# and 2 goes back to the first beak.
EVENTS = [
    reshape(12, 1, -2),
    reshape(22, 2, 2),
    reshape(22, 3, 2),
    reshape(32, 3, 4),
    {"at": 42, "islands": [1], "kill": 1},
    reshape(52, 2, 0),
    {"at": 1, "islands": [0], "set": {"species.finch.wright_fisher.size": 400}},
    {"at": 1, "islands": [2], "set": {"species.finch.wright_fisher.size": 90}},
]
RADIATION = finches([flock(0, 60, range(4))], 4, size=60, ticks=60, every=5, events=EVENTS)


def follow(config):
    sim = skerry.Simulation(config)
    sim.step(config["ticks"])
    return skerry.follow_biospecies(sim)


def rows(history):
    return history.table.astype(object).fillna(0).values.tolist()


@pytest.fixture(scope="module")
def run(make):
    return make(RADIATION)


@pytest.fixture(scope="module")
def history(run):
    return skerry.follow_biospecies(run)


def test_origins_extinctions_and_fusions_are_dated_and_placed(history):
    assert rows(history) == [
        [0, 0, "island_0", 60, "living", 0],
        [1, 15, "island_1", 40, "extinct", 0],
        [1, 25, "island_2", 50, "fused", 1],
        [3, 35, "island_3", 60, "living", 0],
    ]
    assert history.stats["count"].values.tolist() == [1, 1, 1, 2, 2, 3, 3, 4, 4, 3, 3, 2, 2]
    assert history.stats["richness"].sel(tick=45).values.tolist() == [1, 0, 1, 1]
    assert history.stats["endemics"].sel(tick=25).values.tolist() == [1, 1, 0, 0]
    assert history.at(35).table["beak_mean"].round().to_dict() == {1: 0, 2: -2, 3: 2, 4: 4}


def test_the_newick_tree_has_those_forks_and_tips(history):
    assert history.newick() == "(((B1:35,(B3:15,B4:25):10):10,B2:25):15);"
    tree = dendropy.Tree.get(data=history.newick(), schema="newick")
    ends = {tip.taxon.label: tip.distance_from_root() for tip in tree.leaf_nodes()}
    assert ends == {f"B{number}": last for number, last in history.table["last"].items()}


def test_ranks_and_a_live_simulation_give_the_same(history, make):
    for other in (skerry.follow_biospecies(make(RADIATION, ranks=3)), follow(RADIATION)):
        pd.testing.assert_frame_equal(other.table, history.table)
        pd.testing.assert_frame_equal(other.populations, history.populations)
        pd.testing.assert_series_equal(other.at(35).members, history.at(35).members)
        xr.testing.assert_identical(other.stats, history.stats)
        for draw in (plot.branching, plot.biospecies_tree, plot.biospecies_map):
            np.testing.assert_array_equal(pixels(draw, other), pixels(draw, history))


def test_a_simulation_is_followed_up_to_the_present_and_may_go_on():
    sim = skerry.Simulation(RADIATION)
    sim.step(13)
    history = skerry.follow_biospecies(sim)
    sim.step(20)
    assert (history.ticks, history.at().count, history.at(10).count) == ([0, 5, 10, 13], 2, 1)
    assert skerry.find_biospecies(sim, tick=25).count == 3


@pytest.mark.parametrize(("markers", "beaks"), [(64, [2, 0]), (0, [0, 2])])
def test_markers_keep_identity_when_two_swap_their_beaks(markers, beaks):
    events = [reshape(82, 0, 2), reshape(82, 1, 0)]
    founders = [flock(0, 41), flock(2, 40, [1])]
    config = finches(founders, 2, 40, 85, 20, events, markers={"count": markers})
    history = follow(config)
    assert history.table["fate"].tolist() == ["living", "living"]
    assert history.at().table["beak_mean"].round().tolist() == beaks


def test_one_that_wavers_at_the_threshold_does_not_flicker():
    gaps = [0.58, 0.66, 0.58, 0.66, 0.56, 0.66, 0.3]
    events = [reshape(tick, 1, gap) for tick, gap in enumerate(gaps, 1)]
    history = follow(finches([flock(0, 50, [0, 1], 0)], 2, 50, 7, 1, events))
    alone = [skerry.find_biospecies(history._run, tick=tick).count for tick in history.ticks]
    assert alone == [1, 1, 2, 1, 2, 1, 2, 1]
    assert history.stats["count"].values.tolist() == [1, 1, 2, 2, 2, 2, 2, 1]
    assert history.table["fate"].tolist() == ["living", "fused"]


def test_a_split_or_a_fusion_that_is_soon_undone_is_no_event():
    beaks = {10: 2, 11: 0, 15: 2, 22: 0, 23: 2}
    events = [reshape(tick, 1, beak) for tick, beak in beaks.items()]
    history = follow(finches([flock(0, 30, [0, 1, 2])], 3, 20, 30, 1, events))
    assert rows(history)[1:] == [[1, 15, "island_1", 30, "living", 0]]
    assert history.stats["count"].values.tolist() == [1] * 15 + [2] * 7 + [1] + [2] * 8
    assert history.at(10).table["creatures"].to_dict() == {1: 60}


@pytest.mark.parametrize("arrival", [0, 10])
def test_founders_and_newcomers_count_however_soon_they_fuse(arrival):
    strangers = flock(2, 20, [1])
    arrive = {"at": arrival, "introduce": {"species": "finch", **strangers}}
    founders, events = ([], [arrive]) if arrival else ([strangers], [])
    events.append({"at": arrival + 1, "set": {"species.finch.mating.choosiness": 0}})
    history = follow(finches([flock(0, 30), *founders], 2, 30, 30, 1, events))
    assert rows(history)[1:] == [[0, arrival, "island_1", arrival, "fused", 1]]
    assert history.stats["count"].sel(tick=arrival) == 2


def test_one_that_dips_below_the_smallest_keeps_its_number():
    size = "species.finch.wright_fisher.size"
    events = [{"at": at, "islands": [1], "set": {size: n}} for at, n in ((2, 5), (4, 50))]
    history = follow(finches([flock(0, 60), flock(2, 50, [1])], 2, 50, 6, 1, events))
    assert history.populations.query("biospecies == 2")["creatures"].min() == 5
    assert history.table["fate"].tolist() == ["living", "living"]


def test_newcomers_have_no_parent():
    events = [{"at": 12, "introduce": {"species": "finch", **flock(3, 50, [1])}}]
    history = follow(finches([flock(0, 50)], 2, 50, 20, 5, events))
    assert rows(history)[1] == [0, 15, "island_1", 20, "living", 0]
    assert history.newick() == "(B1:20,B2:20);"


def test_two_on_one_island_fuse_when_mothers_stop_choosing():
    events = [{"at": 6, "set": {"species.finch.mating.choosiness": 0}}]
    history = follow(finches([flock(0, 400), flock(2, 300)], 1, 700, 8, 1, events))
    assert history.stats["count"].values.tolist() == [2] * 6 + [1] * 3
    assert rows(history)[1] == [0, 0, "island_0", 5, "fused", 1]


def test_one_of_two_on_an_island_that_is_killed_is_extinct():
    sim = skerry.Simulation(finches([flock(0, 400), flock(1, 300)], 1, 700, 8, 4))
    sim.step(5)
    sim.remove(sim.creatures().query("beak > 0.5"))
    sim.step(3)
    assert skerry.follow_biospecies(sim).table["fate"].tolist() == ["living", "extinct"]


def test_fst_on_one_island_is_that_of_the_same_groups_on_two():
    sim = skerry.Simulation(finches([flock(0, 41), flock(2, 40, [1])], 3, 40, 30))
    sim.step(30)
    apart = skerry.pairwise_fst(sim)[0, 0, 1].item()
    assert skerry.find_biospecies(sim).fst().empty
    moved = [sim.creature(id) for id in sim.creatures().index]
    together = skerry.Simulation(finches([{"creatures": moved}]))
    assert skerry.find_biospecies(together).fst().values.tolist() == [
        ["island_0", 1, 2, pytest.approx(apart)]
    ]
    assert apart > 0.1


def colour_at(ax, tick, value):
    mesh = ax.collections[0]
    corners = mesh.get_coordinates()
    row = np.searchsorted(corners[:, 0, 1], value) - 1
    return mesh.get_array()[row, np.searchsorted(corners[0, :, 0], tick) - 1].tolist()


def test_branches_are_drawn_where_they_are_and_in_their_own_colours(history, run):
    white = pytest.approx([1, 1, 1])
    for source in (history, run, run.stats):
        ax = plot.branching(source, "beak")
        assert colour_at(ax, 5, -2) == white
        assert colour_at(ax, 30, -2) != white
        assert colour_at(ax, 50, -2) == white
        assert colour_at(plot.branching(source, "beak", island=0), 30, 0) != white
    pies = plot.biospecies_map(history, 35).patches
    colours = [pie.get_facecolor()[:3] for pie in pies if pie.get_fill()]
    tree = [
        tuple(band.get_facecolor()[0, :3]) for band in plot.biospecies_tree(history).collections
    ]
    assert colours == tree
    assert len(set(colours)) == 4
    assert colour_at(plot.branching(history), 30, 0) == pytest.approx(to_rgb(colours[0]), abs=0.01)


def test_plots_name_what_is_wrong(history, run):
    for source in (history, run, run.stats):
        with pytest.raises(skerry.NotRecordedError, match=r"no trait 'bill'; there are: .*beak"):
            plot.branching(source, "bill")
    with pytest.raises(skerry.SkerryError, match="name the trait"):
        plot.branching(run.stats)
    with pytest.raises(skerry.NotRecordedError, match="the nearest is at 10"):
        plot.biospecies_map(history, 11)
    for draw in (plot.biospecies_tree, plot.biospecies_map, plot.biospecies_threshold):
        with pytest.raises(skerry.SkerryError, match="follow_biospecies gave, not Run"):
            draw(run)


def test_a_world_that_dies_out_is_followed_and_drawn():
    history = follow(finches([flock(0, 20)], 1, 20, 4, 1, [{"at": 2, "kill": 1}]))
    assert rows(history) == [[0, 0, "island_0", 1, "extinct", 0]]
    for draw in (plot.branching, plot.biospecies_tree, plot.biospecies_threshold):
        assert draw(history).has_data()
    assert plot.biospecies_map(history).get_title() == "0 biospecies at tick 4"


def test_the_report_tells_the_story(run, make, tmp_path):
    page = skerry.report.write(run, tmp_path / "a.html").read_text()
    assert "the count is 2, with at most 1 on one island and 1 endemic." in page
    assert "went from 1 to 2 by tick 60, and was 4 at its highest.</li>" in page
    assert "3 arose by splitting, 1 died out and 1 fused" in page
    assert 'alt="The tree of biospecies"' in page
    page = skerry.report.write(make(RADIATION | {"output": {"every": 5}}), tmp_path / "b.html")
    assert "set output.snapshots" in page.read_text()
    assert "by which mates are chosen" in page.read_text()
