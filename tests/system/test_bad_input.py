"""Bad input gives one clear message and status 2 on any number of ranks, and touches nothing."""

import pytest
from harness import simulate, skerry

GOOD = """{
  "ticks": 5,
  "world": {"width": 8, "height": 8},
  "species": {"grazer": {"kind": "blocks", "mutation": 1}}
}"""

# What to replace in the config and with what, then what the message must say.
BAD_CONFIGS = {
    "misspelt_key": (
        '"mutation"',
        '"mutaton"',
        'config.json:4: species.grazer.mutaton: unknown key; did you mean "mutation"?',
    ),
    "wrong_type": ("5", '"five"', "config.json:2: ticks: expected a whole number from 0 to"),
    "out_of_range": ('"width": 8', '"width": 0', "config.json:3: world.width: expected a whole"),
    "repeated_key": ('"height"', '"width"', "config.json:3: "),
    "cut_short": ("}}\n}", "", "config.json:4: "),
    "missing_map": (
        '"width": 8',
        '"map": "atlantis.map"',
        "config.json:3: world.map: cannot read atlantis.map: No such file",
    ),
    "bad_map": ('"width": 8', '"map": "bad.map"', "world.map: bad.map:2: "),
}
BAD_ARGUMENTS = {
    "missing_config": (["nowhere.json"], "cannot read nowhere.json: No such file"),
    "misspelt_option": (["config.json", "--tikcs", "3"], 'did you mean "--ticks"?'),
    "misspelt_setting": (["config.json", "--set", "world.widht=9"], 'did you mean "width"?'),
    "bad_seed": (["config.json", "--seed", "-1"], "command line: seed: expected a whole number"),
    "bad_time": (["config.json", "--max-wall", "soon"], "--max-wall: expected a time"),
}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(params=[1, 3], ids=["1_rank", "3_ranks"])
def refusal(request, tmp_path):
    """Runs `skerry run` in a folder that has a config, and gives the one line that refuses it."""
    (tmp_path / "config.json").write_text(GOOD)
    (tmp_path / "bad.map").write_text("...\n.?.\n")

    def run(*arguments, env=None):
        before = contents(tmp_path)
        result = skerry("run", *arguments, ranks=request.param, status=2, cwd=tmp_path, env=env)
        assert contents(tmp_path) == before
        assert result.stdout == ""
        (line,) = result.stderr.splitlines()
        assert line.startswith("skerry: error: ")
        return line

    return run


@pytest.mark.parametrize("case", BAD_CONFIGS)
def test_a_bad_config_is_refused_with_its_line(refusal, case, tmp_path):
    good, bad, message = BAD_CONFIGS[case]
    (tmp_path / "config.json").write_text(GOOD.replace(good, bad))
    assert message in refusal("config.json", "--out", "new/run")


@pytest.mark.parametrize("case", BAD_ARGUMENTS)
def test_bad_arguments_are_refused(refusal, case):
    arguments, message = BAD_ARGUMENTS[case]
    assert message in refusal(*arguments)


def test_an_unknown_kernel_is_refused(refusal):
    assert 'did you mean "avx2"?' in refusal("config.json", env={"SKERRY_SIMD": "avx3"})


@pytest.mark.sanitize
def test_a_used_folder_is_refused(refusal, tmp_path):
    simulate(tmp_path / "config.json", tmp_path / "used")
    message = refusal("config.json", "--out", "used")
    assert "used already holds a run" in message
    assert "--force" in message


def test_force_with_a_bad_config_keeps_the_old_run(refusal, tmp_path):
    simulate(tmp_path / "config.json", tmp_path / "used")
    assert "ticks: expected" in refusal("config.json", "--out", "used", "--force", "--ticks", "x")


def test_a_file_is_no_run_folder(refusal):
    assert "bad.map is a file" in refusal("config.json", "--out", "bad.map")


def test_force_does_not_overwrite_the_user_s_own_config(refusal):
    assert "config.json is in the way" in refusal("config.json", "--out", ".", "--force")
