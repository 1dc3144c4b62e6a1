"""A program that links the library may set a locale. It changes nothing that is read or stored."""

import json
import shutil
import subprocess

import pytest
from harness import PROGRAM, Run, assert_same_run, need, skerry

# As in Turkish: a decimal comma, and I is not the capital of i.
DEFINITION = """
LC_CTYPE
toupper (<U0061>,<U0041>)
tolower (<U0041>,<U0061>)
END LC_CTYPE
LC_NUMERIC
decimal_point "<U002C>"
thousands_sep "<U002E>"
grouping 3
END LC_NUMERIC
"""
CONFIG = {
    "ticks": 5,
    "islands": {"table": "islands.csv"},
    "world": {"width": 6, "height": 6},
    "species": {"a": {"kind": "blocks", "mutation": 1.5e-40}},
    "migration": {"topology": "distance", "max_distance": 20.5, "probability": 0.25, "interval": 2},
}
TABLE = "ISLAND,LATITUDE,LONGITUDE\na,0.5,1.25\nb,0.55,1.25\nc,30.5,1.25\nd,30.55,1.25\n"


@pytest.fixture
def in_locale(tmp_path):
    """Arguments for `skerry` that run it in that locale."""
    need(shutil.which("localedef"), "glibc's localedef")
    characters = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    (tmp_path / "ascii").write_text(f"CHARMAP\n{characters}END CHARMAP\n")
    (tmp_path / "definition").write_text(DEFINITION)
    # Its status tells of the categories that are left out.
    command = ["localedef", "--force", "--quiet", "-f", "./ascii", "-i", "./definition", "./odd"]
    subprocess.run(command, cwd=tmp_path, check=False)
    variables = {"SKERRY_FAULT": "locale 0 0 /", "LOCPATH": str(tmp_path), "LC_ALL": "odd"}
    return {"program": PROGRAM.with_name("skerry_faulty"), "env": variables, "cwd": tmp_path}


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    (tmp_path / "islands.csv").write_text(TABLE)


def test_a_config_is_read_and_remarked_on_alike(in_locale, tmp_path):
    plain = skerry("check", "config.json", cwd=tmp_path)
    local = skerry("check", "config.json", **in_locale)
    assert "max_distance is 20.5" in plain.stderr
    assert local.stderr == "a half is 0,5\n" + plain.stderr
    assert local.stdout == plain.stdout


def test_a_run_is_the_same(in_locale, tmp_path):
    skerry("run", "config.json", "--out", "plain", cwd=tmp_path)
    assert "a half is 0,5" in skerry("run", "config.json", "--out", "local", **in_locale).stderr
    assert_same_run(Run(tmp_path / "local"), Run(tmp_path / "plain"))
    stored = [(tmp_path / run / "config.json").read_text() for run in ("plain", "local")]
    assert stored[0] == stored[1]
