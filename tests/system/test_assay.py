"""`skerry assay`: fair trials, one table on any ranks, and runs left as they were."""

import csv
import itertools

import pytest
import sampling
from harness import ROOT, simulate, skerry

COLUMNS = [
    "run",
    "tick",
    "species",
    "source_island",
    "source_habitat",
    "test_habitat",
    "learned",
    "repeat",
    "creatures",
    "survivors",
    "energy_gained",
    "meals",
    "poison_meals",
]
CONFIG = {
    "ticks": 2000,
    "islands": {"count": 2, "habitats": ["north", "south"]},
    "world": {"width": 32, "height": 32},
    "habitats": {
        "north": {},
        "south": {"plants": {"berry": {"energy": -60}, "nightshade": {"energy": 60}}},
    },
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"probability": 0},
    "output": {"every": 0},
    "checkpoint": {"archive": 1000},
}
NO_RABBITS = {"at": 0, "species": "rabbit", "kill": 1}
SMALL = {**CONFIG, "ticks": 20, "world": {"width": 12, "height": 12}}


@pytest.fixture(scope="module")
def evolved(tmp_path_factory):
    return simulate(CONFIG, tmp_path_factory.mktemp("assay") / "run").folder


def assay(*arguments, **how):
    lines = skerry("assay", *arguments, **how).stdout.splitlines()
    names = lines[0].split(",")
    assert [name for name in names if not name.startswith(("fed_", "harmed_"))] == COLUMNS
    return list(csv.DictReader(lines))


def total(rows, column):
    return sum(int(row[column]) for row in rows)


def poison_share(rows):
    return total(rows, "poison_meals") / total(rows, "meals")


def at_home(rows, home=True):
    return [row for row in rows if (row["source_habitat"] == row["test_habitat"]) == home]


@pytest.mark.sanitize
def test_every_island_meets_every_habitat_and_locals_do_better(evolved):
    rows = assay(evolved, "--repeats", 2)
    keys = [(row["source_habitat"], row["test_habitat"], row["repeat"]) for row in rows]
    assert keys == list(itertools.product(["north", "south"], ["north", "south"], "01"))
    assert {(row["tick"], row["learned"], row["creatures"]) for row in rows} == {
        ("2000", "forget", "128")
    }
    for habitat in ("north", "south"):
        here = [row for row in rows if row["test_habitat"] == habitat]
        assert poison_share(at_home(here)) < poison_share(at_home(here, False))
        assert total(at_home(here), "energy_gained") > total(at_home(here, False), "energy_gained")


def test_archived_checkpoints_show_innate_ability_growing(evolved):
    checkpoints = sorted(evolved.glob("checkpoints/*.h5"))
    rows = at_home(assay(*checkpoints, "--learned", "off", "--repeats", 1))
    assert [row["tick"] for row in rows] == ["0", "0", "1000", "1000", "2000", "2000"]
    assert poison_share(rows[4:]) < poison_share(rows[:2])


def test_what_was_learned_helps_and_so_does_learning(tmp_path):
    """With no heredity every genome is a founder's, so only learning can tell poison from food."""
    changes = {"ticks": 400, "species.grazer.heredity": False}
    run = simulate(CONFIG, tmp_path / "run", changes=changes).folder
    keep, forget, off = (
        poison_share(at_home(assay(run, "--learned", learned)))
        for learned in ("keep", "forget", "off")
    )
    assert keep < forget < off


def test_the_table_depends_on_the_seed_and_not_on_ranks(evolved, tmp_path):
    options = (evolved, evolved, "--sample", 20, "--duration", 30)
    alone = skerry("assay", *options).stdout
    assert skerry("assay", *options, "--out", tmp_path / "a.csv", ranks=5).stdout == ""
    assert (tmp_path / "a.csv").read_text() == alone
    skerry("assay", *options, "--out", tmp_path / "a.csv", "--seed", 1)
    assert (tmp_path / "a.csv").read_text() != alone


def test_the_run_is_left_as_it_was(evolved):
    def contents():
        return {path: path.read_bytes() for path in evolved.rglob("*") if path.is_file()}

    before = contents()
    assay(evolved, "--duration", 5)
    refusal = skerry("assay", evolved, "--out", evolved / "config.json", status=2)
    assert "is in the way" in refusal.stderr
    assert contents() == before


def test_energy_is_what_was_eaten_with_no_young_and_no_ceiling(tmp_path):
    """Living is free and every plant gives 60, so nearly all of each meal must show as gain."""
    grazer = {"kind": "blocks", "energy": {"upkeep": 0}}
    world = {"width": 12, "height": 12, "plants": {"berry": {"energy": 60}}}
    config = {"ticks": 0, "islands": {"count": 1}, "world": world, "species": {"grazer": grazer}}
    run = simulate(config, tmp_path / "run").folder
    for row in assay(run, "--sample", 4, "--duration", 400):
        assert (row["test_habitat"], row["survivors"], row["poison_meals"]) == ("world", "4", "0")
        assert 4 * 1000 < int(row["energy_gained"]) <= 60 * int(row["meals"])


def test_a_small_population_is_copied_up_to_the_sample_and_an_empty_one_gives_none(tmp_path):
    founders = {"species.grazer.founders": {"count": 3, "islands": [0]}}
    rows = assay(simulate(SMALL, tmp_path / "run", changes=founders).folder, "--sample", 50)
    assert [row["creatures"] for row in rows] == ["50"] * 6 + ["0"] * 6


def test_natives_leaves_out_those_born_elsewhere(tmp_path):
    swap = {"ticks": 1, "migration.interval": 1, "migration.probability": 1}
    run = simulate(SMALL, tmp_path / "run", changes=swap).folder
    assert total(assay(run, "--duration", 1), "creatures") == 12 * 18
    assert total(assay(run, "--duration", 1, "--natives"), "creatures") == 0


def test_habitats_are_as_events_left_them_even_one_that_no_island_has(tmp_path):
    events = [
        {"at": 5, "every": 100, "cycle": ["south", "north"]},
        {"at": 10, "set": {"habitats.north.plants.nightshade.energy": 60}},
    ]
    changes = {"events": events, "checkpoint.archive": 8}
    run = simulate(SMALL, tmp_path / "run", changes=changes).folder
    rows = assay(run / "checkpoints" / "tick-0000000008.h5", run, "--duration", 50)
    assert {row["source_habitat"] for row in rows} == {"south"}
    poisonous = {(r["tick"], r["test_habitat"]) for r in rows if r["poison_meals"] != "0"}
    assert poisonous == {("8", "north"), ("8", "south"), ("20", "south")}
    assert all(int(row["meals"]) > 0 for row in rows)


@pytest.mark.parametrize(
    ("path", "value", "warns"),
    [
        ("world.plants.berry.energy", 5, True),
        ("species.grazer.energy.upkeep", 9, True),
        ("world.plants.berry.energy", 60, False),
        ("migration.probability", 1, False),
    ],
)
def test_islands_of_one_habitat_that_differ_get_a_warning(path, value, warns, tmp_path):
    changes = {"islands.count": 3, "events": [{"at": 1, "islands": [2], "set": {path: value}}]}
    run = simulate(SMALL, tmp_path / "run", changes=changes).folder
    errors = skerry("assay", run, "--duration", 1, ranks=3 if value == 5 else None).stderr
    assert errors.count("made island_2 unlike island_0, but the habitat north") == warns
    assert errors.count("warning") == warns


def test_a_garden_has_the_map_of_its_habitat_s_first_island(tmp_path):
    (tmp_path / "small.map").write_text("..~\n.#.\n")
    (tmp_path / "large.map").write_text("....\n" * 5)
    table = [{"name": "a", "map": "large.map"}, {"name": "b", "map": "small.map"}, {"name": "c"}]
    islands = {"table": table, "habitats": ["north", "south"]}
    run = simulate({**SMALL, "islands": islands}, tmp_path / "run", "--ticks", 0).folder
    refusal = skerry("assay", run, "--sample", 5, status=2).stderr
    assert "do not fit on the 4 land cells of the habitat south" in refusal
    result = skerry("assay", run, "--duration", 1, "--repeats", 1)
    assert "their maps make c unlike a, but the habitat north" in result.stderr
    rows = [
        row for row in csv.DictReader(result.stdout.splitlines()) if row["source_island"] == "c"
    ]
    sizes = {row["test_habitat"]: int(row["creatures"]) for row in rows}
    assert sizes["south"] == 1 <= sizes["north"] <= 20 * 0.2


def test_a_sample_too_large_for_the_last_run_is_refused_before_any_trial(evolved, tmp_path):
    small = simulate(SMALL, tmp_path / "small").folder
    options = ("--sample", 200, "--repeats", 100000)
    result = skerry("assay", evolved, small, *options, status=2, timeout=60)
    assert "small: --sample: 200 creatures do not fit on the 144 land cells" in result.stderr


def test_an_unfinished_run_gets_a_warning(tmp_path):
    run = simulate(SMALL, tmp_path / "run", changes={"checkpoint.archive": 8}).folder
    (run / "checkpoints" / "tick-0000000020.h5").unlink()
    assert "at tick 16 of 20" in skerry("assay", run, "--duration", 1).stderr


def test_a_predator_is_tried_among_its_prey(tmp_path):
    config = ROOT / "configs" / "rabbits_and_foxes.json"
    run = simulate(config, tmp_path / "run", "--ticks", 0)
    lean = simulate(config, tmp_path / "lean", "--ticks", 0, changes={"events": [NO_RABBITS]})
    options = ("--species", "fox", "--sample", 10, "--repeats", 1)
    fed, starved = (total(assay(r.folder, *options), "energy_gained") for r in (run, lean))
    assert fed > starved
    errors = [skerry("assay", r.folder, *options, "--duration=1").stderr for r in (run, lean)]
    assert ["fox is tried without that prey" in text for text in errors] == [False, True]


@sampling.scenarios("blocks_sexual")
def test_no_kind_breeds_in_a_trial(scenario, tmp_path):
    run = simulate(scenario, tmp_path / "run", "--ticks", 50)
    if {one["kind"] for one in run.config["species"].values()} <= {"optimiser", "wright_fisher"}:
        assert "cannot be assayed" in skerry("assay", run.folder, status=2).stderr
        return
    for learned in ("keep", "off"):
        rows = assay(run.folder, "--learned", learned, "--sample", 6, "--repeats", 1)
        assert total(rows, "creatures") > 0
        assert all(int(row["survivors"]) <= int(row["creatures"]) for row in rows)


def test_each_placed_species_is_tried_unless_one_is_named(tmp_path):
    kinds = {"drifter": "wright_fisher", "goat": "blocks", "hare": "blocks"}
    species = {name: {"kind": kind} for name, kind in kinds.items()}
    run = simulate({**SMALL, "species": species}, tmp_path / "run").folder
    both = assay(run, "--duration", 20)
    assert [row["species"] for row in both] == ["goat"] * 12 + ["hare"] * 12
    assert assay(run, "--duration", 20, "--species", "hare") == both[12:]
    assert "cannot be assayed" in skerry("assay", run, "--species", "drifter", status=2).stderr


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--species", "grazr"], 'did you mean "grazer"'),
        (["--learned", "kep"], 'did you mean "keep"'),
        (["--sample", "2000"], "do not fit on the 1024 land cells"),
        (["--repeats", "0"], "--repeats: expected a whole number"),
        (["--seed=-1"], "--seed: expected a whole number"),
        (["absent"], "cannot read absent"),
        (["--out", "absent/table.csv"], "cannot write absent/table.csv"),
    ],
)
def test_bad_options_are_refused_and_no_table_is_printed(evolved, options, message, tmp_path):
    result = skerry("assay", evolved, *options, status=2, cwd=tmp_path)
    assert message in result.stderr
    assert result.stdout == ""
