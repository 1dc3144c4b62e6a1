"""Founding a run with creatures that `skerry creatures` saved from another."""

import json

import pytest
import sampling
from harness import assert_same_run, simulate, skerry

KEPT = ("genome", "traits", "markers", "learned")


def essence(creatures, parts=KEPT):
    return sorted(json.dumps([creature[part] for part in parts]) for creature in creatures)


def save(path, creatures):
    path.write_text("".join(json.dumps(creature) + "\n" for creature in creatures))
    return str(path)


def config(founders, ticks=0, **species):
    return {
        "ticks": ticks,
        "islands": {"count": 1},
        "world": {"width": 16, "height": 16},
        "species": {"grazer": {"kind": "blocks", "founders": founders, **species}},
    }


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    run = simulate(config({}, ticks=200), tmp_path_factory.mktemp("saved") / "run")
    return run.creatures()[:6]


@sampling.scenarios("niches", "blocks_sexual")
def test_each_saved_creature_of_every_kind_comes_back_once_with_a_new_life(scenario, tmp_path):
    first = simulate(scenario, tmp_path / "first", "--ticks", 35)
    names = first.config["species"]
    everyone = first.creatures()
    chosen = [[c for c in everyone if c["species"] == name][:5] for name in names]
    before = [creature for group in chosen for creature in group]
    file = save(tmp_path / "saved.jsonl", before)
    changes = {
        f"species.{name}.founders": {"file": file, "count": len(group), "islands": [0]}
        for name, group in zip(names, chosen, strict=True)
    }
    second = simulate(scenario, tmp_path / "second", "--ticks", 0, changes=changes)
    after = second.creatures()
    assert essence(after, ("species", *KEPT)) == essence(before, ("species", *KEPT))
    assert len({c["id"] for c in after}) == len(after)
    assert {(c["age"], c["generation"], c["mother"]) for c in after} == {(0, 0, None)}
    second.resume("--ticks", 20)


def test_a_larger_group_has_each_equally_often_and_the_species_may_be_renamed(saved, tmp_path):
    file = save(tmp_path / "saved.jsonl", [c | {"species": "elder"} for c in saved])
    run = simulate(config({"file": file, "count": 18}), tmp_path / "run")
    assert essence(run.creatures()) == essence(saved * 3)


def test_a_line_needs_only_a_genome_and_its_lifespan_follows_its_trait(saved, tmp_path):
    line = {"genome": saved[0]["genome"], "traits": {"lifespan": 77}}
    file = save(tmp_path / "saved.jsonl", [line])
    for creature in simulate(config({"file": file, "count": 2}), tmp_path / "run").creatures():
        assert creature["learned"]["weights"] == line["genome"]["weights"]
        assert creature["body"]["lifespan"] == 77


def test_an_introduction_survives_the_loss_of_its_file(saved, tmp_path):
    group = {"species": "grazer", "count": 6, "file": "saved.jsonl"}
    base = config({"count": 0}, ticks=9) | {"events": [{"at": 5, "introduce": group}]}
    save(tmp_path / "saved.jsonl", saved)
    whole = simulate(base, tmp_path / "whole")
    part = simulate(base, tmp_path / "part", "--ticks", 3)
    (tmp_path / "saved.jsonl").unlink()
    assert essence(whole.creatures(), ["genome"]) == essence(saved, ["genome"])
    assert_same_run(part.resume("--ticks", 9), whole)


def test_without_heredity_each_child_is_one_of_the_saved(saved, tmp_path):
    founders = {"file": save(tmp_path / "saved.jsonl", saved)}
    run = simulate(config(founders, ticks=300, heredity=False), tmp_path / "run")
    children = [c for c in run.creatures() if c["generation"] > 0]
    drawn = set(essence(children, ["genome", "traits"]))
    assert len(drawn) > 1
    assert drawn <= set(essence(saved, ["genome", "traits"]))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda c: json.dumps(c)[:-9], "saved.jsonl:3: "),
        (lambda c: json.dumps({"traits": c["traits"]}), "saved.jsonl:3: genome: missing"),
        (lambda c: json.dumps(c | {"traits": {"sped": 1}}), "saved.jsonl:3: traits.sped: unknown"),
        (lambda c: json.dumps(c | {"traits": {"speed": -1}}), "saved.jsonl:3: traits.speed"),
        (lambda c: json.dumps(c | {"markers": ["01", "10"]}), "expected 64 characters"),
        (lambda c: json.dumps(c | {"learned": {"weights": []}}), "saved.jsonl:3: learned.weights"),
        (lambda c: "[1]", "saved.jsonl:3: expected an object"),
    ],
)
def test_a_bad_line_is_refused_with_its_number(spoil, message, saved, tmp_path):
    (tmp_path / "saved.jsonl").write_text(f"{json.dumps(saved[0])}\n\n{spoil(saved[1])}\n")
    assert message in refusal({"file": "saved.jsonl"}, tmp_path)


def refusal(founders, folder):
    (folder / "config.json").write_text(json.dumps(config(founders)))
    return skerry("check", folder / "config.json", status=2).stderr


def test_a_file_that_does_not_say_whom_to_found_is_refused(saved, tmp_path):
    empty = save(tmp_path / "empty.jsonl", [])
    others = save(tmp_path / "others.jsonl", [saved[0] | {"species": name} for name in "ab"])
    assert "holds no creatures" in refusal({"file": empty}, tmp_path)
    assert "holds a and b, but no grazer" in refusal({"file": others}, tmp_path)
    assert "missing.jsonl" in refusal({"file": "missing.jsonl"}, tmp_path)
    assert "not both" in refusal({"file": others, "genome": saved[0]["genome"]}, tmp_path)


def test_lines_of_a_species_that_the_config_lacks_are_skipped_with_a_note(saved, tmp_path):
    def told(*names):
        file = save(tmp_path / "saved.jsonl", [saved[0] | {"species": name} for name in names])
        (tmp_path / "config.json").write_text(json.dumps(config({"file": file})))
        return skerry("check", tmp_path / "config.json").stderr

    assert 'saved.jsonl:2: the config has no species "Grazer"' in told("grazer", "Grazer")
    assert "skipped" not in told("renamed", "renamed")
