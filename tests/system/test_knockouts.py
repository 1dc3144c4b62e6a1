"""`skerry assay --knockouts` finds the parts that were planted to matter, and no others."""

import numpy as np
import pytest
from harness import simulate, skerry
from matplotlib.figure import Figure
from scipy import stats

from skerry import SkerryError, local_adaptation, plot, read_assay

KINDS = ("biochem", "blocks", "planner", "process", "program")
WORLD = {"version": 2, "ticks": 0, "islands": {"count": 2}, "world": {"width": 16, "height": 16}}
BRIEF = ("--sample", 4, "--duration", 12, "--repeats", 2)
SIDE = 8

# A place, a type, and the place and weight of its one connection.
VITAL = [
    ((0, 0), "plant_here", (1, 1), 1),
    ((1, 1), "eat", None, 0),
    ((3, 0), "bias", (4, 0), 1),
    ((4, 0), "neuron", (5, 0), 1),
    ((5, 0), "move", None, 0),
]
INERT = [((7, 0), "neuron", None, 0), ((7, 2), "energy", None, 0), ((0, 3), "bite", None, 0)]


def grid(parts):
    types, weights = ["nothing"] * SIDE**2, np.zeros((9, SIDE**2))
    for (x, y), kind, target, weight in parts:
        types[y * SIDE + x] = kind
        if target:
            plane = (y - target[1] + 1) * 3 + x - target[0] + 1
            weights[plane, target[1] * SIDE + target[0]] = weight
    return {"types": types, "weights": weights.tolist()}


def places(parts):
    return {y * SIDE + x for (x, y), *_ in parts}


def founded(folder, species, **changes):
    return simulate({**WORLD, "species": species}, folder / "run", changes=changes).folder


def knockouts(run, *options):
    out = run.parent / "table.csv"
    skerry("assay", run, "--knockouts", "--out", out, *options)
    return read_assay(out)


def rows(table, silenced):
    return table[table["silenced"] == silenced]


def planted(folder, parts, islands=1):
    grazer = {"kind": "blocks", "founders": {"genome": grid(parts), "count": 1}}
    return founded(folder, {"grazer": grazer}, **{"islands.count": islands})


@pytest.fixture(scope="module")
def five(tmp_path_factory):
    species = {kind: {"kind": kind, "founders": {"count": 2}} for kind in KINDS}
    return founded(tmp_path_factory.mktemp("five"), species)


@pytest.mark.sanitize
def test_the_planted_blocks_matter_and_the_idle_ones_change_nothing(tmp_path):
    table = knockouts(
        planted(tmp_path, VITAL + INERT), "--learned", "off", "--subjects", 1, "--sample", 8
    )
    parts = rows(table, "part").set_index("place")
    assert set(parts.index) == places(VITAL + INERT)
    assert set(parts.index[parts["matters"]]) == places(VITAL)
    idle = parts.loc[sorted(places(INERT))]
    assert idle[["effect", "error", "trials"]].drop_duplicates().values.tolist() == [[0, 0, 2]]
    intact = rows(table, "none").iloc[0]
    assert (intact["parts"], intact["parts_that_matter"]) == (8, 5)
    assert (intact["energy_gained"] + parts["effect"]).tolist() == pytest.approx(
        parts["energy_gained"].tolist(), abs=0.01
    )
    sorts = rows(table, "sort").set_index("sort")
    assert sorts["parts"].to_dict() == {"sensor": 3, "action": 3, "neuron": 2}
    assert sorts["parts_that_matter"].to_dict() == {"sensor": 2, "action": 2, "neuron": 1}
    assert sorts.loc["neuron", "effect"] == parts.loc[4, "effect"] < 0


def test_neurons_that_stand_in_for_each_other_matter_only_together(tmp_path):
    twins = [((3, 1), "bias", (4, 1), 1), ((4, 1), "neuron", (5, 0), 1)]
    table = knockouts(
        planted(tmp_path, VITAL + twins), "--learned", "off", "--subjects", 1, "--sample", 8
    )
    neurons = table[table["sort"] == "neuron"]
    assert not rows(neurons, "part")["matters"].any()
    assert rows(neurons, "sort")["matters"].all()


@pytest.mark.parametrize("islands", [30, pytest.param(1000, marks=pytest.mark.long)])
def test_a_part_that_only_reshuffles_luck_is_not_counted(tmp_path, islands):
    """A faint noise block beside a strong one changes every trial, but hardly how often it turns.

    Each island has its own streams.
    """
    turning = [((3, 5), "turn", None, 0), ((2, 5), "noise", (3, 5), 0.2)]
    jitter = [((4, 5), "noise", (3, 5), 0.01)]
    run = planted(tmp_path, VITAL + turning + jitter, islands)
    table = knockouts(run, "--learned", "off", "--subjects", 1, "--sample", 8, "--duration", 60)
    parts = rows(table, "part")
    idle, vital = (parts[parts["place"].isin(places(some))] for some in (jitter, VITAL))
    print(
        f"counted: {idle['matters'].sum()} of {len(idle)} idle parts, with a loss in",
        (idle["effect"] < 0).sum(),
    )
    print(f"and {vital['matters'].sum()} of {len(vital)} vital ones")
    assert (idle["error"] > 0).mean() > 0.8
    assert 0.2 < (idle["effect"] < 0).mean() < 0.8, "a rule by sign alone would count these"
    assert idle["matters"].mean() <= 0.004
    assert vital["matters"].mean() > 0.99


@pytest.mark.parametrize("repeats", [2, 5, 10, 31, 70])
def test_a_part_matters_when_students_test_says_so(five, repeats):
    options = ("--species", "blocks", "--sample", 3, "--duration", 30, "--repeats", repeats)
    tried = knockouts(five, *options).query("error > 0")
    chance = stats.t.cdf(tried["effect"] / tried["error"], repeats - 1)
    clear = (chance < 0.0009) | (chance > 0.001)
    assert clear.sum() > 10
    assert (tried["matters"] == (chance < 0.001))[clear].all()


@pytest.mark.parametrize(
    ("kind", "vital", "idle", "options"),
    [
        ("program", {"ENE"}, {"LFD"}, ("--sample", 4)),
        ("planner", {"physiological"}, {"programmatic"}, ("--sample", 8)),
        ("process", {"berry"}, {"drink", "flee"}, ("--sample", 8)),
        (
            "biochem",
            {"decision", "attention"},
            {"ageing to leave.old"},
            ("--sample", 3, "--duration", 80),
        ),
    ],
)
def test_each_kind_loses_by_its_vital_parts(tmp_path, kind, vital, idle, options):
    species = {"kind": kind}
    if kind == "program":
        species["founders"] = {"genome": "LFD TO0 NOP ENE"}
    run = founded(tmp_path, {"it": species}, **{"islands.count": 1})
    table = knockouts(run, "--subjects", 1, *options)
    parts = rows(table, "part")
    assert vital <= set(parts.loc[parts["matters"], "name"])
    assert idle <= set(parts.loc[parts["effect"] == 0, "name"])
    assert "NOP" not in set(parts["name"])
    if kind == "planner":
        assert rows(table, "sort")["meals"].tolist() == [0]


@pytest.mark.sanitize
def test_the_table_is_the_same_on_any_ranks_and_threads(five):
    command = ("assay", five, five, "--knockouts", "--subjects", 2, "--with", "program=3", *BRIEF)
    alone = skerry(*command).stdout
    assert {line.split(",")[2] for line in alone.splitlines()[1:]} == set(KINDS)
    assert skerry(*command, "--threads", 3).stdout == alone
    assert skerry(*command, "--threads", 2, ranks=3).stdout == alone


def test_subjects_are_different_creatures_of_their_island_and_more_only_add_to_them(five):
    few, many = (knockouts(five, "--species", "blocks", "--subjects", n, *BRIEF) for n in (1, 9))
    assert rows(many, "none").groupby("source_island")["creature"].nunique().tolist() == [2, 2]
    assert (many["creature"] % 2 == many["source_island"].str[-1].astype(int)).all()
    again = many[many["creature"].isin(few["creature"])].reset_index(drop=True)
    assert again.equals(few)


def test_a_creature_is_tried_in_its_own_habitat_and_a_large_island_costs_no_more(tmp_path):
    changes = {"islands.habitats": ["bare", "lush"], "world.width": 300, "world.height": 300}
    changes["habitats"] = {"lush": {}, "bare": {"plants": {"berry": {"rate": 0}}}}
    changes["world.plants"] = {"berry": {}}
    run = founded(tmp_path, {"it": {"kind": "blocks", "founders": {"count": 1}}}, **changes)
    intact = rows(knockouts(run, *BRIEF), "none").set_index("source_habitat")
    assert intact.loc["bare", "meals"] == 0 < intact.loc["lush", "meals"]
    refusal = skerry("assay", run, "--knockouts", "--sample", 1025, status=2).stderr
    assert "1025 creatures do not fit on the 1024 land cells" in refusal


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--knockouts", "--repeats", 1), "at least 2 --repeats"),
        (("--knockouts", "--learned", "keep"), "cannot take --learned keep"),
        (("--knockouts", "--subjects", 0), "--subjects"),
        (("--subjects", 2), "--subjects is for --knockouts"),
    ],
)
def test_options_that_cannot_work_are_refused(five, options, message):
    assert message in skerry("assay", five, *options, status=2).stderr


def test_it_is_drawn_and_is_not_mistaken_for_a_transplant(five):
    table = knockouts(five, "--subjects", 1, *BRIEF)
    for intact in rows(table, "none").itertuples():
        ax = plot.knockouts(table, intact.creature, ax=Figure().add_subplot())
        own = table[table["creature"] == intact.creature]
        assert len(ax.patches) == len(rows(own, "sort")) + min(intact.parts, 30)
        assert f"{intact.parts_that_matter} of {intact.parts} parts" in ax.get_title()
    for misuse in (local_adaptation, plot.transplant, plot.company):
        with pytest.raises(SkerryError, match="table of knockouts"):
            misuse(table)
    with pytest.raises(SkerryError, match="creature 999"):
        plot.knockouts(table, 999)


def test_the_plants_of_a_world_with_cues_have_columns_whatever_the_other_runs_have(tmp_path):
    def world(name, plants):
        (tmp_path / name).mkdir()
        return founded(tmp_path / name, {"it": {"kind": "blocks"}}, **{"world.plants": plants})

    cued = {"cues": ["red"], "rule": "red"}
    runs = [
        world("plain", {"apple": {}}),
        world("first", {"apple": cued, "bane": {"energy": -5}}),
        world("second", {"apple": {}, 'pear, "wild"': cued}),
    ]
    out, plants = tmp_path / "table.csv", ("apple", "bane", 'pear, "wild"')
    columns = [f"{end}_{plant}" for plant in plants for end in ("fed", "harmed")]
    for options in ((), ("--knockouts",)):
        skerry("assay", *runs, "--duration", 9, "--repeats", 2, *options, "--out", out, ranks=2)
        table = read_assay(out)
        assert list(table)[-6:] == columns
        sums = table.groupby("run", sort=False)[columns].sum(min_count=1)
        assert (sums > 0).values.tolist() == [[0] * 6, [1, 1, 0, 1, 0, 0], [1, 0, 0, 0, 1, 1]]
        assert sums.isna().sum(axis=1).tolist() == [6, 2, 2]
        counted = table[table["fed_apple"].notna()]
        for total, some in (("meals", columns), ("poison_meals", columns[1::2])):
            assert counted[some].sum(axis=1).tolist() == pytest.approx(
                counted[total].tolist(), 1e-4
            )
