"""What the report says and shows cannot be misread."""

import re

import numpy as np
import pytest
import xarray as xr
from matplotlib.colors import to_hex, to_rgb

from skerry import plot
from skerry.plot._style import PALETTE
from skerry.report.findings import findings
from skerry.report.sweep_findings import _comparisons

CROWDED = {
    "ticks": 205,
    "islands": {"count": 3},
    "world": {"width": 6, "height": 6},
    "species": {"grazer": {"kind": "blocks", "energy": {"upkeep": 0}, "founders": {"count": 36}}},
    "migration": {"interval": 10, "probability": 0.2, "travel_time": 15, "mortality": 0.01},
    "output": {"every": 5},
}


def sentence(run, words):
    return next((one for one in findings(run) if words in one), "")


@pytest.mark.filterwarnings("ignore:a clonal species")
@pytest.mark.parametrize("omit", [[], ["at_sea", "turned_away"]])
def test_those_who_put_to_sea_add_up(make, omit):
    run = make(CROWDED | {"output": {"every": 5, "omit": omit}})
    text = sentence(run, "put to sea")
    left, *fates = (int(count.replace(",", "")) for count in re.findall(r"\d[\d,]*", text))
    assert left == sum(fates) == run.stats["emigrants"].sum()
    assert ("not recorded" if omit else "still under way") in text


@pytest.mark.filterwarnings("ignore:a clonal species")
@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ([], False),
        (["migration.choose=evolved"], True),
        (["species.grazer.traits.dispersal.cost=0.1"], True),
        (['events=[{"at": 100, "set": {"migration.choose": "evolved"}}]'], True),
    ],
)
def test_the_summary_names_a_trait_only_if_it_has_an_effect(make, settings, named):
    grazer = {
        "kind": "blocks",
        "learning": {"enabled": False},
        "traits": {"dispersal": {"mutation": 0.3}, "learning_rate": {"mutation": 0.5}},
    }
    config = CROWDED | {"world": {"width": 24, "height": 24}, "species": {"grazer": grazer}}
    run = make(config, *(word for setting in settings for word in ("--set", setting)))
    text = sentence(run, "trait means")
    assert "speed" in text
    assert ("dispersal" in text) == named
    assert "learning rate" not in text


def test_the_map_s_key_names_the_busiest_route(neutral):
    most = neutral.stats["flow"].sum("tick").max().item()
    names = [text.get_text() for text in plot.archipelago(neutral).get_legend().texts]
    assert f"busiest route: {most} landings" in names


def test_clades_do_not_have_the_islands_colours(neutral):
    colours = {to_hex(area.get_facecolor()[0]) for area in plot.muller(neutral).collections}
    assert len(colours) > 3
    assert not colours & set(PALETTE)


def planted(effect):
    """Three rates, given out of order, by two treatments, with a little noise."""
    coords = {"rate": [0.5, 0.0, 0.1], "treatment": ["a", "b"], "replicate": range(6)}
    noise = xr.DataArray(np.random.default_rng(1).normal(0, 0.01, (3, 2, 6)), coords)
    return noise + effect(noise["rate"], noise["treatment"] == "b")


def test_numbers_have_shades_in_their_order_and_names_have_hues():
    values = planted(lambda rate, _: rate).expand_dims(tick=[0, 1])
    lines = plot.replicates(values).lines
    colours = np.array([to_rgb(line.get_color()) for line in lines]).reshape(3, 2, 3)
    assert (colours.sum(-1).argsort(0) == [[0], [2], [1]]).all()
    red, blue = colours[..., 0], colours[..., 2]
    assert ((red > blue) == [False, True]).all()


@pytest.mark.parametrize(
    ("effect", "said"),
    [
        (lambda rate, _: 10 + 2 * rate, "At the end, size rose with rate from 10 to 11."),
        (lambda _, b: 10 + b, "At the end, size was highest with treatment b (11) and lowest"),
        (lambda rate, _: 10 + (rate == 0.1), "At the end, size was highest with rate 0.1 (11)"),
        (lambda rate, b: 10 + (rate - 0.2) * (2 * b - 1), "Some settings differ, though no"),
        (lambda *_: 10, "The settings' 95% intervals overlap in: size."),
    ],
)
def test_a_sweep_s_summary_says_which_factor_mattered(effect, said):
    assert next(_comparisons({"size": planted(effect)})).startswith(said)
