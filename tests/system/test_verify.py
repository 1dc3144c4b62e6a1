"""`skerry verify` finds each fault that is planted in a plugin, and passes one with none."""

import json
import re

import pytest
from harness import ROOT, Run, assert_same_run, checkpoints, simulate, skerry
from plugins import compile_one

pytestmark = pytest.mark.xdist_group("plugins")


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    return compile_one("faulty", tmp_path_factory.mktemp("faulty") / "faulty.so", "-g")


def ants(fault):
    """They are too few for a run to think threads worth its while."""
    islands, count = (1, 300) if fault == "shared_by_island" else (4, 40)
    species = {"kind": "faulty", "founders": {"count": count}, "faulty": {"fault": fault}}
    return {
        "ticks": 20,
        "islands": {"count": islands},
        "world": {"width": 40, "height": 40},
        "species": {"ant": species},
    }


def verify(plugin, fault, place, **how):
    (place / "config.json").write_text(json.dumps(ants(fault)))
    result = skerry("verify", "config.json", "--plugin", plugin, cwd=place, **how)
    assert [path.name for path in place.iterdir()] == ["config.json"]
    return result


@pytest.mark.sanitize
def test_a_field_that_is_lost_to_no_effect_is_only_a_warning(faulty, tmp_path):
    result = verify(faulty, "none", tmp_path)
    assert "loses `doodle` in the mind of ant (faulty), though" in result.stderr
    assert result.stdout.count("the same") == 5
    assert "not compared" in result.stdout


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("forgets", "it loses `clock` in the mind of ant (faulty). Add"),
        ("forgets_within", "it loses `past.last_way` in the mind of ant (faulty). Add"),
        ("global", "when the same run is made again"),
        ("settings", "lasts from tick to tick outside the minds"),
        ("shared", "differ on several threads"),
        ("shared_by_island", "when threads share an island"),
    ],
)
def test_a_fault_is_named(fault, said, faulty, tmp_path):
    assert said in verify(faulty, fault, tmp_path, status=1).stderr


def test_a_field_that_is_cut_from_the_starter_is_named(tmp_path):
    source = (ROOT / "examples" / "plugin" / "plugin.c").read_text()
    (tmp_path / "cut.c").write_text(re.sub(r'SK_VISIT\(codec, "resting".*', "", source))
    plugin = compile_one(tmp_path / "cut", tmp_path / "cut.so", "-g")
    words = ("verify", ROOT / "examples" / "plugin" / "config.json", "--ticks", 20)
    said = skerry(*words, "--plugin", plugin, cwd=tmp_path, status=1).stderr
    assert said in (ROOT / "docs" / "plugins.md").read_text()
    assert "loses `resting`" in said


def test_a_range_that_is_too_narrow_is_named(faulty, tmp_path):
    said = verify(faulty, "range", tmp_path, status=1).stderr
    assert "would not read back: clock: expected a number from 0 to 20" in said


def test_a_run_ends_before_it_replaces_a_good_checkpoint_by_one_out_of_range(faulty, tmp_path):
    config = ants("range") | {"checkpoint": {"every": 2}, "migration": {"probability": 0}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    words = ("run", "config.json", "--plugin", faulty, "--out", "run")
    assert "would not read back: clock" in skerry(*words, cwd=tmp_path, status=1).stderr
    # A stride is 9 at most, so a clock cannot pass 20 in two ticks.
    assert checkpoints(tmp_path / "run")[-1].stem.endswith("002")
    skerry("creatures", tmp_path / "run", "--plugin", faulty)


def test_a_config_that_uses_none_of_the_plugins_is_refused(faulty, tmp_path):
    (tmp_path / "config.json").write_text('{"species": {"moth": {"kind": "wright_fisher"}}}')
    said = skerry("verify", "config.json", "--plugin", faulty, cwd=tmp_path, status=2).stderr
    assert 'uses nothing of the plugin "faulty"' in said


def test_what_only_ranks_show_is_found_with_ranks(faulty, tmp_path):
    said = verify(faulty, "process", tmp_path, status=1, ranks=2, timeout=60).stderr
    assert said.count("resumed on 2 ranks") == 1


def test_without_debugging_information_a_field_is_given_by_its_place(tmp_path):
    plugin = compile_one("faulty", tmp_path / "bare.so")
    (tmp_path / "here").mkdir()
    said = verify(plugin, "forgets_within", tmp_path / "here", status=1).stderr
    assert "it loses bytes 8 to " in said
    assert "build with -g" in said


def test_it_says_what_it_had_no_way_to_compare(tmp_path):
    config = {"islands": {"count": 1}, "species": {"moth": {"kind": "wright_fisher"}}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    lines = skerry("verify", "config.json", "--ticks", 4, cwd=tmp_path).stdout.splitlines()
    skipped = [line.split()[0] for line in lines if "not compared" in line]
    assert skipped == ["threads", "tiles", "ranks"]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_hook_that_fails_on_one_rank_leaves_a_good_checkpoint(threads, faulty, tmp_path):
    config = ants("fails") | {"checkpoint": {"every": 10}}
    config["species"]["ant"]["founders"]["count"] = 400
    whole = simulate(config, tmp_path / "whole", "--plugin", faulty)
    words = ("run", tmp_path / "whole.json", "--plugin", faulty, "--threads", threads)
    how = {"ranks": 2, "status": 1, "env": {"FAULTY_FAILS": "1"}, "timeout": 60}
    assert "the ants of island 3 are lost" in skerry(*words, "--out", tmp_path / "a", **how).stderr
    assert checkpoints(tmp_path / "a")[-1].stem.endswith("010")
    assert_same_run(Run(tmp_path / "a").resume("--plugin", faulty), whole)
