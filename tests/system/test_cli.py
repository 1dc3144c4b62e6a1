"""The commands as a person meets them: help, output, progress and the files that they leave."""

import contextlib
import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import termios

import pytest
from harness import Run, command_line, environment, simulate, skerry

CONFIG = {
    "ticks": 40,
    "islands": {"count": 2},
    "world": {"width": 12, "height": 12},
    "species": {"grazer": {"kind": "blocks"}, "hopper": {"kind": "blocks"}},
    "output": {"every": 20},
}
OPTIONS = {
    "init": "--out",
    "run": "--out --seed --ticks --set --from --max-wall --force --resume --quiet",
    "resume": "--ticks --max-wall --quiet",
    "check": "--set",
    "inspect": "--json",
    "creatures": "--island --species --id",
}
SMALL = ["--ticks", 40, "--set", "world.width=12", "--set", "world.height=12"]
PROGRESS = r"tick 40/40  population \d+  \S+ steps/s  \S+ left"

pytestmark = pytest.mark.xdist_group("cli")
alone_and_under_mpirun = pytest.mark.parametrize("ranks", [None, 2], ids=["alone", "mpirun"])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return simulate(CONFIG, tmp_path_factory.mktemp("cli") / "run")


def test_the_overview_lists_the_commands_and_exit_statuses():
    overview = skerry("--help").stdout
    assert set(re.findall(r"^  (\w+) ", overview, re.MULTILINE)) >= set(OPTIONS)
    assert "75 stopped" in overview
    assert skerry(status=2).stderr.startswith(overview)
    assert re.fullmatch(r"skerry \d+\.\d+\.\d+\n", skerry("--version").stdout)


@pytest.mark.parametrize("command", OPTIONS)
def test_help_describes_every_option(command):
    text = skerry(command, "--help").stdout
    assert text.startswith(f"usage: skerry {command} ")
    assert set(re.findall(r"^  (--\S+) .*\w", text, re.MULTILINE)) >= set(OPTIONS[command].split())
    assert skerry("help", command).stdout == text


def test_help_is_printed_once_under_mpirun():
    assert skerry("run", "--help", ranks=3).stdout == skerry("run", "-h").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rnu"], 'did you mean "run"?'),
        (["inspect"], "needs RUN"),
        (["inspect", "nowhere"], "nowhere"),
        (["check", "a.json", "b.json"], 'did not expect "b.json"'),
        (["run", "--out"], "--out needs a value"),
        (["run", "--out", "--force"], "--out needs a value"),
        (["run", "--force=yes"], "--force takes no value"),
        (["run", "--seed", "1", "--seed", "2"], "--seed is given twice"),
    ],
)
def test_bad_usage_says_what_is_wrong(arguments, message, tmp_path):
    assert message in skerry(*arguments, status=2, cwd=tmp_path).stderr
    assert not any(tmp_path.iterdir())


def test_check_prints_the_config_that_a_run_stores_and_creates_nothing(run, tmp_path):
    result = skerry("check", run.folder.with_suffix(".json"), cwd=tmp_path)
    assert json.loads(result.stdout) == run.config
    assert "memory: " in result.stderr
    assert "disk: " in result.stderr
    assert not any(tmp_path.iterdir())


def test_check_applies_settings(run):
    result = skerry("check", run.folder / "config.json", "--set=ticks=7")
    assert json.loads(result.stdout) == {**run.config, "ticks": 7}


def test_inspect_reads_a_folder_or_a_checkpoint(run):
    found = run.inspect()
    assert (found["status"], found["tick"]) == ("finished", 40)
    assert found["population"] == run.stats["population"][-1].sum()
    assert re.fullmatch("[0-9a-f]{16}", found["digest"])
    (checkpoint,) = (run.folder / "checkpoints").iterdir()
    assert re.search(f"digest +{found['digest']}", skerry("inspect", checkpoint).stdout)


@pytest.mark.sanitize
def test_creatures_lists_everyone_once_and_agrees_with_the_statistics(run):
    creatures = run.creatures()
    assert len({c["id"] for c in creatures}) == len(creatures) == run.stats["population"][-1].sum()
    assert sum(c["energy"] for c in creatures) == run.stats["energy_total"][-1].sum()
    promised = "species island birth_island age energy generation traits genome learned state"
    assert all(set(c) >= set(promised.split()) for c in creatures)


def test_creatures_can_be_picked_by_island_species_and_id(run):
    everyone = run.creatures()
    picked = [c for c in everyone if (c["island"], c["species"]) == (1, "hopper")]
    assert run.creatures("--island", 1, "--species", "hopper") == picked
    assert run.creatures("--island", "island_1", "--species", "hopper") == picked
    assert run.creatures("--id", picked[0]["id"]) == picked[:1]
    refused = skerry("creatures", run.folder, "--species", "hoper", status=2)
    assert 'did you mean "hopper"?' in refused.stderr


def test_a_printed_genome_founds_exact_copies(run, tmp_path):
    genome = run.creatures("--species", "grazer")[0]["genome"]
    changes = {"ticks": 0, "species.grazer.founders": {"count": 2, "genome": genome}}
    copies = simulate(CONFIG, tmp_path / "run", changes=changes).creatures("--species", "grazer")
    assert [creature["genome"] for creature in copies] == [genome] * 4


@alone_and_under_mpirun
def test_force_replaces_the_run_and_keeps_the_user_s_files(run, ranks, tmp_path):
    folder = simulate(CONFIG, tmp_path / "run", "--seed", 9, "--ticks", 60).folder
    kept = [folder / "notes.txt", folder / "checkpoints" / "favourite.h5"]
    for path in kept:
        path.write_text("mine")
    assert simulate(CONFIG, folder, "--force", ranks=ranks).inspect() == run.inspect()
    assert [path.read_text() for path in kept] == ["mine", "mine"]
    assert len(list((folder / "checkpoints").iterdir())) == 2


@pytest.mark.parametrize("ranks", [None, 3])
def test_by_default_each_rank_has_an_island_and_each_run_a_new_folder(ranks, tmp_path):
    for _ in range(2):
        assert "one island for each rank" in skerry("run", *SMALL, ranks=ranks, cwd=tmp_path).stdout
    first, second = map(Run, (tmp_path / "runs").iterdir())
    assert first.config["islands"]["count"] == first.stats["population"].shape[1] == (ranks or 1)
    assert first.digest == second.digest


def on_terminal(arguments, ranks, columns=100, kind="xterm"):
    """All that a command writes to a pseudo-terminal."""
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    with subprocess.Popen(
        command_line(arguments, ranks),
        env=environment({"TERM": kind}),
        stdin=subprocess.DEVNULL,
        stdout=device,
        stderr=device,
    ) as process:
        os.close(device)
        shown = b""
        with contextlib.suppress(OSError):  # how a terminal says that the last writer has gone
            while piece := os.read(screen, 4096):
                shown += piece
    os.close(screen)
    assert process.returncode == 0, shown
    return shown.decode()


@alone_and_under_mpirun
def test_progress_on_a_terminal_is_a_bar_that_is_erased_at_the_end(ranks, tmp_path):
    shown = on_terminal(["run", *SMALL, "--out", tmp_path], ranks)
    assert re.search(rf"\r\[#+\] {PROGRESS}\x1b\[K\r\x1b\[K", shown), shown
    assert "\x1b" not in (tmp_path / "run.log").read_text()


@alone_and_under_mpirun
def test_the_bar_fits_a_narrow_terminal(ranks, tmp_path):
    shown = on_terminal(["run", *SMALL, "--out", tmp_path], ranks, columns=30)
    assert max(map(len, re.findall(r"\r([^\r\n]*)\x1b\[K", shown))) == 29


def test_a_dumb_terminal_gets_plain_lines(tmp_path):
    shown = on_terminal(["run", *SMALL, "--out", tmp_path], None, kind="dumb")
    assert re.search(PROGRESS, shown)
    assert "\x1b" not in shown


@alone_and_under_mpirun
def test_progress_in_a_log_is_plain_lines(ranks, tmp_path):
    with (tmp_path / "log").open("wb") as log:
        command = command_line(["run", *SMALL, "--out", tmp_path / "run"], ranks)
        env = environment({"TERM": "xterm"})
        subprocess.run(command, env=env, stdin=subprocess.DEVNULL, stdout=log, check=True)
    written = (tmp_path / "log").read_bytes().decode()
    assert len(re.findall(f"^{PROGRESS}$", written, re.MULTILINE)) == 1
    assert not set(written) & set("\r\x1b")


@alone_and_under_mpirun
def test_a_run_ends_with_the_time_of_each_phase_and_its_digest(ranks, tmp_path):
    printed = skerry("run", *SMALL, "--out", tmp_path, ranks=ranks).stdout
    for text in (printed, (tmp_path / "run.log").read_text()):
        rows = re.findall(r"([a-z]+) +([\d.]+) +([\d.]+) +([\d.]+) +([\d.]+)%", text)
        phases = {name: [float(figure) for figure in figures] for name, *figures in rows}
        assert len(phases) == len(rows)
        assert set(phases) >= {"islands", "migration", "waiting", "statistics", "checkpoints"}
        assert all(least <= mean <= most for least, mean, most, _ in phases.values())
        assert sum(share for *_, share in phases.values()) == pytest.approx(100, abs=0.5)
        assert Run(tmp_path).digest in text


def test_quiet_prints_only_warnings(tmp_path):
    starving = ["--set", "species.grazer.energy.initial=1", "--set", "world.plants={}"]
    result = skerry("run", *SMALL, *starving, "--out", tmp_path, "--quiet")
    assert result.stdout == ""
    assert result.stderr.startswith("skerry: warning: ")


def test_a_config_from_standard_input_gets_a_folder_that_is_no_option(tmp_path):
    command = command_line(["run", "-", "--quiet"])
    subprocess.run(
        command, input=json.dumps(CONFIG), text=True, env=environment(), cwd=tmp_path, check=True
    )
    (folder,) = (tmp_path / "runs").iterdir()
    assert folder.name.startswith("config-")
    assert Run(folder).config["ticks"] == CONFIG["ticks"]
