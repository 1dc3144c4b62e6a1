"""`skerry init` gives a copy of an example that works on its own, and spoils nothing."""

import json
import re
import shlex
import shutil

import pytest
from harness import PROGRAM, ROOT, contents, skerry

CONFIGS = sorted(ROOT.glob("configs/*.json"))
SWEEPS = sorted(ROOT.glob("configs/sweeps/*.json"))


def suggested(result):
    lines = result.stdout.partition("To run it:\n")[2].splitlines()
    return [shlex.split(line)[1:] for line in lines]


def test_each_example_is_listed_with_a_whole_sentence():
    rows = dict(re.findall(r"(?m)^  (\S+) +(.*)$", skerry("init").stdout))
    assert list(rows) == [path.stem for path in CONFIGS + SWEEPS]
    assert rows["galapagos"] == "Learning grazers on ten Galápagos islands."
    assert all(re.fullmatch(r"[A-Z].{10,}[.?]", text) for text in rows.values()), rows


@pytest.mark.parametrize("example", CONFIGS, ids=lambda path: path.stem)
def test_a_copied_config_is_the_same_experiment(example, tmp_path):
    skerry("init", example.stem, cwd=tmp_path)
    assert (tmp_path / example.name).read_bytes() == example.read_bytes()
    original = skerry("check", example.name, cwd=example.parent).stdout
    copied = skerry("check", example.name, cwd=tmp_path).stdout
    assert copied.replace(str(tmp_path), "") == original.replace(str(example.parent), "")


@pytest.mark.parametrize("example", SWEEPS, ids=lambda path: path.stem)
def test_a_copied_sweep_has_its_base(example, tmp_path):
    skerry("init", example.stem, "--out", tmp_path / "new")
    copied = skerry("sweep", tmp_path / "new" / example.name, "--count", "--quiet").stdout
    assert copied == skerry("sweep", example, "--count", "--quiet").stdout


@pytest.mark.sanitize
def test_only_the_files_of_that_example_come_with_it(tmp_path):
    skerry("init", "configs/galapagos.json", cwd=tmp_path)
    wanted = [ROOT / "configs" / "galapagos.json", *(ROOT / "configs" / "galapagos").iterdir()]
    assert {path.relative_to(tmp_path) for path in contents(tmp_path)} == {
        path.relative_to(ROOT / "configs") for path in wanted
    }


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*")), ids=lambda path: path.name)
def test_copied_code_comes_with_the_commands_to_run_it(example, tmp_path):
    assert example.name in skerry("init").stdout.partition("code of your own:")[2]
    *building, run = suggested(skerry("init", example.name, cwd=tmp_path))
    plugin = tmp_path / run[run.index("--plugin") + 1]
    assert (tmp_path / run[1]).exists()
    if building:
        assert f"skerry_add_plugin({plugin.stem} " in (tmp_path / "CMakeLists.txt").read_text()
    else:
        assert plugin.exists()


def test_the_suggested_command_runs(tmp_path):
    (command,) = suggested(skerry("init", "galapagos", "--out=-my $work's", cwd=tmp_path))
    skerry(*command, "--ticks", 1, cwd=tmp_path)
    assert (tmp_path / "-my $work's" / "runs" / "galapagos" / "stats.h5").exists()


@pytest.mark.sanitize
def test_a_sweep_brings_its_burn_in_and_branches_from_it_within_the_folder(tmp_path):
    burn_in, rescue = suggested(skerry("init", "rescue", "--out", "new", cwd=tmp_path))
    assert burn_in == ["sweep", "new/burn_in.json", "--out", "new/runs/burn_in"]
    assert rescue[:2] == ["sweep", "new/rescue.json"]
    comment, _, text = (tmp_path / "new" / "rescue.json").read_text().partition("\n")
    assert comment.startswith("// Evolutionary rescue")
    assert json.loads(text)["from"] == "runs/burn_in"


def test_nothing_is_written_if_any_file_would_be_replaced(tmp_path):
    (tmp_path / "galapagos").mkdir()
    (tmp_path / "galapagos" / "pinta.map").write_text("mine")
    before = contents(tmp_path)
    refusal = skerry("init", "galapagos", cwd=tmp_path, status=2).stderr
    assert "galapagos/pinta.map is in the way" in refusal
    assert contents(tmp_path) == before


def test_a_broken_link_is_not_replaced(tmp_path):
    (tmp_path / "rabbits.json").symlink_to("elsewhere")
    skerry("init", "rabbits", cwd=tmp_path, status=2)
    assert (tmp_path / "rabbits.json").is_symlink()


def test_two_examples_may_share_a_base(tmp_path):
    skerry("init", "gene_flow", cwd=tmp_path)
    wrote = re.findall(r"wrote (.*)", skerry("init", "migrant_memory", cwd=tmp_path).stdout)
    assert wrote == ["migrant_memory.json"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["galapogos"], 'did you mean "galapagos"?'),
        (["--out", "new"], "--out needs an EXAMPLE"),
        (["rabbits", "--out", "file"], "file is a file"),
    ],
)
def test_a_slip_is_named(arguments, message, tmp_path):
    (tmp_path / "file").touch()
    assert message in skerry("init", *arguments, cwd=tmp_path, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_about_gives_the_folder_of_the_job_scripts_or_says_why_not(tmp_path):
    assert skerry("about", "--jobs").stdout == f"{ROOT / 'jobs'}\n"
    lone = skerry("about", "--jobs", program=shutil.copy(PROGRAM, tmp_path), status=1)
    assert (lone.stdout, "the job scripts are not in" in lone.stderr) == ("", True)
    assert "not both" in skerry("about", "--jobs", "--cmake", status=2).stderr


def test_a_link_to_the_program_finds_the_examples_and_a_lone_copy_says_why_not(tmp_path):
    (tmp_path / "link").symlink_to(PROGRAM)
    assert skerry("init", program=tmp_path / "link").stdout == skerry("init").stdout
    lone = shutil.copy(PROGRAM, tmp_path / "lone")
    assert "copied without them" in skerry("init", program=lone, status=1).stderr
