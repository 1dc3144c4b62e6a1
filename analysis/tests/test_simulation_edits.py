"""Adding, removing and altering chosen creatures."""

import json

import harness
import numpy as np
import pytest

from skerry import Simulation, SkerryError


@pytest.fixture
def pair(meadow):
    """Two species of different kinds, with nobody about to leave or die."""
    species = meadow["species"] | {"drifter": {"kind": "wright_fisher"}}
    return Simulation(meadow | {"species": species})


def grazers(sim, island=0):
    return sim.creatures(island).query("species == 'grazer'")


def newcomers(sim):
    """Steps once, and gives the grazers that were not there before."""
    before = sim.creatures().index
    sim.step()
    return sim.creatures().drop(before, errors="ignore").query("species == 'grazer'")


def test_a_creature_is_as_the_program_prints_it(sim, tmp_path):
    printed = harness.Run(sim.save(tmp_path / "run").folder).creatures()
    assert [sim.creature(number) for number in sim.creatures().index] == printed
    assert sim.creature(sim.creatures().iloc[3]) == printed[3]


FORMS = {
    "table": lambda _, table: table,
    "table with a column": lambda _, table: table.reset_index(),
    "index": lambda _, table: table.index,
    "array": lambda _, table: table.index.to_numpy(),
    "set": lambda _, table: set(table.index),
    "repeats": lambda _, table: [*table.index, *table.index],
    "rows": lambda _, table: (row for _, row in table.iterrows()),
    "dicts": lambda sim, table: [sim.creature(number) for number in table.index],
}


@pytest.mark.parametrize("form", FORMS)
def test_the_chosen_are_removed_as_the_next_tick_starts(pair, form):
    before = grazers(pair)
    pair.remove(FORMS[form](pair, before.iloc[:3]))
    assert len(grazers(pair)) == len(before)
    pair.step()
    assert set(before.index) - set(grazers(pair).index) == set(before.index[:3])
    pair.step(9)
    assert pair.stats["deaths_event"].sum() == 3


def test_one_is_chosen_by_its_id_or_row_and_none_by_nothing(pair):
    before = grazers(pair)
    pair.remove(before.iloc[:0])
    pair.alter([], energy=1)
    pair.add([])
    assert pair.config["events"] == []
    pair.remove(before.index[0])
    pair.remove(before.iloc[1])
    assert [event["ids"] for event in pair.config["events"]] == [[i] for i in before.index[:2]]


def test_only_the_chosen_are_altered_whatever_other_species_there_are(pair):
    before = grazers(pair)
    donor = pair.creature(before.index[-1])
    pair.alter(before.iloc[:2], {"age": 100}, traits={"sight": np.float32(2.5)})
    pair.alter(before.index[2], genome=donor["genome"], markers=donor["markers"])
    pair.step()
    after = grazers(pair).loc[before.index]
    assert after["age"].tolist() == [101, 101, *before["age"][2:] + 1]
    assert after["sight"].tolist() == [2.5, 2.5, *before["sight"][2:]]
    changed = pair.creature(before.index[2])
    assert (changed["genome"], changed["markers"]) == (donor["genome"], donor["markers"])


def test_creatures_are_added_from_dicts_ids_and_a_runs_table(pair, tmp_path):
    saved = pair.save(tmp_path / "run").creatures().query("kind == 'blocks'").iloc[:2]
    originals = [pair.creature(number) for number in saved.index]
    for given in (saved, saved.index, grazers(pair).iloc[:2], originals):
        twin = pair.copy()
        twin.add(given, island="island_2")
        added = newcomers(twin)
        assert added["island"].tolist() == ["island_2"] * 2
        for number, original in zip(added.index, originals, strict=True):
            for part in ("genome", "traits", "markers"):
                assert twin.creature(number)[part] == original[part]


def test_a_part_of_a_creature_is_enough_and_its_own_island_the_default(pair):
    pair.add([{"age": 50, "island": 1}, {"age": 70, "island": "island_2"}], species="grazer")
    added = newcomers(pair)
    assert added[["island", "age"]].values.tolist() == [["island_1", 51], ["island_2", 71]]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda s: s.remove([0, 10**6]), "no creature on land has the id 1000000;"),
        (lambda s: s.alter(10**6, energy=5), "no creature on land"),
        (lambda s: s.add(10**6), "1000000"),
        (lambda s: s.remove(s.creatures()["energy"] > 0), r"table\[mask\]"),
        (lambda s: s.remove((s.creatures()["energy"] > 0).values), "whole number"),
        (lambda s: s.remove(s.creatures().reset_index(drop=True)), "needs id"),
        (lambda s: s.remove("12"), "not a str"),
        (lambda s: s.alter(grazers(s), enrgy=5), "enrgy"),
        (lambda s: s.add({}, 0, np.zeros(2)), "by its name"),
        (lambda s: s.add({}, island=0), "species="),
        (lambda s: s.add({}, species="grazer"), "island="),
        (lambda s: s.add([{"island": 0}, {"island": 1, "age": -1}], species="grazer"), "age"),
    ],
)
def test_a_bad_edit_is_refused_whole(pair, edit, message):
    with pytest.raises(SkerryError, match=message):
        edit(pair)
    assert pair.config["events"] == []


def test_one_at_sea_is_refused(meadow):
    sim = Simulation(meadow, {"migration.probability": 1, "migration.mortality": 0})
    sim.step(9)
    leaving = sim.creatures().index[0]
    sim.step()
    assert sim.stats["at_sea"][-1].sum() > 0
    with pytest.raises(SkerryError, match="at sea"):
        sim.remove(leaving)


@pytest.mark.parametrize("key", ["file", "genome"])
def test_a_file_is_read_afresh_though_a_stored_one_has_its_name(sim, key, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "inputs" / "saved.jsonl"
    file.parent.mkdir()
    event = {"introduce": {"species": "grazer", "count": 1, key: "inputs/saved.jsonl"}}
    creatures = map(sim.creature, sim.creatures().index[:2])
    texts = [json.dumps(one.get(key, one)) for one in creatures]
    for text in texts:
        file.write_text(text)
        sim.apply(event)
    file.unlink()
    sim.apply(event)
    run = sim.save("run")
    stored = [(run.folder / one["introduce"][key]).read_text() for one in run.config["events"]]
    assert stored == [*texts, texts[0]]
