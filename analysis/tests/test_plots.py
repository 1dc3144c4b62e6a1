import harness
import numpy as np
import pytest
import xarray as xr
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from PIL import Image

import skerry
from skerry import plot
from skerry.plot.chart import Layout

PLOTS = {
    "archipelago": plot.archipelago,
    "populations": plot.populations,
    "trait": lambda run, ax: plot.trait(run, "age", ax=ax),
    "deaths": plot.deaths,
    "migration": plot.migration,
    "poison": plot.poison,
    "poison_by_age": plot.poison_by_age,
    "fst_matrix": plot.fst_matrix,
    "ancestry": plot.ancestry,
    "muller": plot.muller,
    "phylogeny": lambda run, ax: plot.phylogeny(run.phylogeny(), ax=ax),
}

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "error::UserWarning", "ignore::skerry.LinkedMarkersWarning"
)


def drawn(draw, *arguments):
    ax = Figure(layout="constrained").add_subplot()
    assert draw(*arguments, ax=ax) is ax
    ax.figure.draw_without_rendering()
    return ax


@pytest.fixture(scope="module")
def thousand(make, neutral_config):
    changes = {"islands.count": 1000, "species.neutral.wright_fisher.size": 4, "ticks": 10}
    return make(neutral_config, changes=changes | {"species.neutral.markers.count": 8})


@pytest.mark.parametrize("name", PLOTS)
@pytest.mark.parametrize("run", ["doomed", "thousand"])
def test_a_plot_stays_legible_with_one_dead_island_or_a_thousand(name, run, request):
    ax = drawn(PLOTS[name], request.getfixturevalue(run))
    assert ax.has_data() or ax.texts
    assert len(ax.get_legend().texts if ax.get_legend() else []) <= 10
    assert len(ax.texts) + len(ax.get_xticklabels()) <= 30
    assert ax.get_position().width > 0.5


def test_populations_are_a_line_an_island_or_else_their_spread(grazers, thousand):
    ax = plot.populations(grazers)
    lines = np.transpose([line.get_ydata() for line in ax.lines])
    np.testing.assert_array_equal(lines, grazers.stats["population"].squeeze())
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("time (ticks)", "population (creatures)")
    median = plot.populations(thousand).lines[0].get_ydata()
    np.testing.assert_array_equal(median, thousand.stats["population"].median("island").squeeze())


def test_one_chosen_island_is_one_line(grazers):
    stats = grazers.stats.isel(island=1)
    (line,) = plot.populations(stats).lines
    np.testing.assert_array_equal(line.get_ydata(), stats["population"].squeeze())


def test_the_pooled_share_of_poison_is_in_the_legend(grazers):
    names = [text.get_text() for text in drawn(plot.poison, grazers).get_legend().texts]
    assert names == ["pooled", *(t.get_text() for t in plot.populations(grazers).legend_.texts)]


def test_a_muller_plot_without_clades_says_so(thousand):
    assert drawn(plot.muller, thousand).texts[0].get_text().startswith("no clade has")


def test_the_wrong_thing_to_draw_is_named(neutral, sweep):
    for draw, arguments, message in [
        (plot.archipelago, [sweep], "one run, .* not Sweep"),
        (plot.muller, [sweep], "one run, .* not Sweep"),
        (plot.archipelago, [neutral, neutral.stats["population"]], "choose one tick"),
        (plot.phylogeny, [neutral], "a tree, .* not Run"),
        (plot.populations, ["runs/a"], "a run, .* not str"),
        (plot.replicates, [skerry.fst(neutral)], "shows a sweep"),
    ]:
        with pytest.raises(skerry.SkerryError, match=message):
            draw(*arguments)


def test_the_galapagos_lie_at_their_true_scale_and_places(make):
    run = make(harness.ROOT / "configs/galapagos.json", "--ticks", 1)
    layout = Layout.of(run)
    assert layout.cell_size == 0.5
    where = dict(zip(run.islands.index, layout.points, strict=True))
    np.testing.assert_allclose(where["Pinta"] - where["Española"], [-121.2, 219.6], atol=0.2)


def test_the_widest_arc_is_the_busiest_route(grazers):
    values = grazers.stats["speed_mean"].isel(tick=-1)
    ax = drawn(plot.archipelago, grazers, values)
    (arcs,) = (item for item in ax.collections if isinstance(item, LineCollection))
    widest = arcs.get_segments()[np.argmax(arcs.get_linewidths())]
    busiest = grazers.stats.isel(route=grazers.stats["flow"].sum("tick").values.argmax())
    ends = grazers.islands.index.get_indexer(
        [busiest["route_from"].item(), busiest["route_to"].item()]
    )
    np.testing.assert_allclose(widest[[0, -1]], Layout.of(grazers).points[ends], atol=1e-9)


def test_an_animation_has_a_frame_for_each_snapshot_with_every_creature(grazers, tmp_path):
    plot.animation(grazers, "=1+1", "speed").save(tmp_path / "a.gif", writer="pillow", dpi=30)
    with Image.open(tmp_path / "a.gif") as image:
        assert image.n_frames == len(grazers.snapshots) == 5
    picture = plot.island(grazers, "=1+1", 500).images[0].get_array()
    there = grazers.snapshot(500).query("island == '=1+1'")
    blue = np.argwhere((picture == [0x3F, 0x90, 0xDA]).all(axis=2))
    assert sorted(map(tuple, blue)) == sorted(zip(there["y"], there["x"], strict=True))


def test_a_transplant_matrix_has_sources_in_rows(grazers):
    table = grazers.assay(sample=10, duration=30, repeats=1)
    cell = table.query("source_habitat == 'north' and test_habitat == 'south'")
    values = drawn(plot.transplant, table).images[0].get_array()
    assert values[0, 1] == pytest.approx(cell["energy_gained"].sum() / cell["creatures"].sum())
    assert drawn(plot.transplant, table, "meals", "source_island").images[0].get_size() == (4, 2)


def test_replicates_are_drawn_as_their_mean(sweep):
    values = skerry.fst(sweep).sel(treatment="=large")
    means = values.mean("replicate").squeeze()
    np.testing.assert_allclose(drawn(plot.replicates, values).lines[1].get_ydata(), means[1])
    last = drawn(plot.replicates, values.isel(tick=-1))
    np.testing.assert_allclose(last.lines[-1].get_ydata(), means[:, -1])
    with pytest.raises(skerry.SkerryError, match=r"sweep\.run"):
        plot.populations(sweep)


def test_a_vast_interval_does_not_flatten_the_figure():
    values = xr.DataArray([[0, 1], [0.5, 0.6]], {"level": [1, 2], "replicate": [0, 1]})
    assert drawn(plot.replicates, values).get_ylim() == (-0.25, 1.25)


def test_a_block_s_weight_lies_on_the_side_of_its_source(grazers):
    creature = grazers.creatures(0).sort_values("age").iloc[-1]
    innate, change = (image.get_array() for image in drawn(plot.mind, grazers, creature).images)
    x, y, east = 2, 1, 5
    born, now = (creature[part]["weights"][east][8 * y + x] for part in ("genome", "learned"))
    assert innate[3 * y + 1, 3 * x + 2] == born != 0
    assert change[3 * y + 1, 3 * x + 2] == now - born


def one_of(kind, make):
    config = {"ticks": 20, "islands": {"count": 1}, "world": {"width": 16, "height": 16}}
    run = make(config | {"species": {"it": {"kind": kind}}})
    creature = run.creatures().iloc[0]
    return creature, drawn(plot.mind, run, creature)


def test_a_program_is_listed_in_order(make):
    creature, ax = one_of("program", make)
    assert [text.get_text().split()[1] for text in ax.texts] == creature["genome"]["code"].split()


def test_a_process_s_priorities_are_bars(make):
    creature, ax = one_of("process", make)
    priorities = list(creature["learned"]["priorities"].values())
    assert [bar.get_width() for bar in ax.containers[1]][: len(priorities)] == priorities


def test_a_planner_s_needs_are_a_table(make):
    creature, ax = one_of("planner", make)
    row = [label.get_text() for label in ax.get_yticklabels()].index("safety")
    assert ax.images[0].get_array()[row].tolist() == creature["learned"]["weights"]["safety"]


def test_a_reaction_network_runs_from_reactants_to_products(make):
    creature, ax = one_of("biochem", make)
    reactions = [gene for gene in creature["genome"]["genes"] if gene["gene"] == "reaction"]
    assert len(ax.lines[0].get_xdata()) == len(reactions) > 0
    across = {text.get_text(): text.get_position()[0] for text in ax.texts}
    assert across["starch"] < across["glucose"] < across["carbon dioxide"]


def test_a_creature_without_a_mind_is_refused(make):
    with pytest.raises(skerry.NotRecordedError, match="no mind"):
        one_of("wright_fisher", make)
