"""`skerry assay --with` adds predators or rivals to the trials."""

import pandas as pd
import pytest
from harness import PROGRAM, simulate, skerry
from matplotlib.figure import Figure

import skerry as package

CONFIG = {
    "version": 2,
    "ticks": 0,
    "islands": {"count": 2, "habitats": ["north", "south"]},
    "world": {"width": 20, "height": 20},
    "habitats": {"north": {}, "south": {}},
    "species": {
        "grazer": {"kind": "blocks", "founders": {"count": 20}},
        "goat": {"kind": "planner", "founders": {"count": 40}},
        "fox, red": {
            "kind": "process",
            "eats": ["grazer"],
            "traits": {"speed": {"initial": 1.5}},
            "founders": {"count": 6, "islands": [1]},
        },
        "dodo": {"kind": "blocks", "founders": {"count": 0}},
        "moth": {"kind": "wright_fisher"},
    },
}
FOX = "fox, red"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return simulate(CONFIG, tmp_path_factory.mktemp("company") / "run").folder


@pytest.fixture
def assay(folder, monkeypatch):
    monkeypatch.setenv("SKERRY", str(PROGRAM))
    run = package.open(folder)
    return lambda **options: run.assay(species="grazer", sample=20, duration=100, **options)


def test_predators_kill_and_rivals_take_the_food(assay):
    alone, hunted, crowded = assay(), assay(with_=FOX), assay(with_="goat")
    assert list(hunted) == [*alone, "with", "others", "killed"]
    assert (hunted["killed"] > 0).all()
    assert (hunted["survivors"] <= 20 - hunted["killed"]).all()
    assert (hunted["survivors"] < alone["survivors"]).all()
    assert (crowded["killed"] == 0).all()
    assert (crowded["energy_gained"] < alone["energy_gained"]).all()


def test_they_are_as_dense_as_where_they_live_unless_a_count_is_given(assay):
    """The north has no foxes, and so gets those of the south."""
    assert set(assay(with_=FOX)["others"]) == {6}
    both = assay(with_=["goat=3", FOX])
    assert set(zip(both["with"], both["others"], strict=True)) == {("fox, red and goat", 9)}
    assert set(assay(with_="goat=100000", repeats=1)["others"]) == {380}


def test_a_species_that_has_died_out_is_warned_of_and_changes_no_trial(folder, assay):
    warnings = skerry("assay", folder, "--with", "dodo", "--duration", 1, "--quiet").stderr
    assert "no island has any dodo, so none is added" in warnings
    alone, table = assay(), assay(with_="dodo")
    assert table[list(alone)].equals(alone)
    assert set(table["others"]) == {0}


@pytest.mark.sanitize
def test_the_table_is_the_same_on_any_ranks_and_threads(folder):
    command = ("assay", folder, "--with", FOX, "--with", "goat=5", "--duration", 20)
    alone = skerry(*command).stdout
    assert ",goat,island_0,north,north,forget,0,50,50," in alone
    assert skerry(*command, "--threads", 2, ranks=3).stdout == alone


@pytest.mark.parametrize(
    ("added", "message"),
    [
        (["gaot"], "goat"),
        (["goat=0"], "a whole number from 1"),
        (["goat="], "a whole number from 1"),
        (["goat=2.5"], "a whole number from 1"),
        (["goat", "goat=2"], "names goat twice"),
        (["moth"], "does not live on the land"),
        (["grazer"], "grazer is the species that is tried"),
    ],
)
def test_what_cannot_be_added_is_refused(folder, added, message):
    options = [word for name in added for word in ("--with", name)]
    assert message in skerry("assay", folder, "--species", "grazer", *options, status=2).stderr


def test_assays_in_different_company_are_drawn_and_measured_apart(assay):
    alone, hunted = assay(), assay(with_=FOX)
    table = pd.concat([alone, hunted])
    ax = package.plot.company(table, "survivors", "test_habitat", ax=Figure().add_subplot())
    expected = [part.groupby("test_habitat")["survivors"].mean() / 20 for part in (alone, hunted)]
    assert [bar.get_height() for bar in ax.patches] == pytest.approx(pd.concat(expected).tolist())
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["alone", f"with {FOX}"]
    assert package.local_adaptation(table)["with"].tolist() == ["", FOX]
    with pytest.raises(package.SkerryError, match="no species was added"):
        package.plot.company(alone)
    with pytest.raises(package.SkerryError, match="by must be a column"):
        package.plot.company(table, by="with")
    for draw in (package.plot.company, package.plot.knockouts):
        with pytest.raises(package.SkerryError, match="table of"):
            draw(None)
