"""Whatever the program accepted, however it was saved and in whichever locale."""

import json
import os
import subprocess
import sys

import harness
import numpy as np
import pytest

import skerry
from skerry.plot.chart import Layout

COAST = np.array([[1, 1, 1, 1], [1, 0, 0, 2], [0, 0, 0, 1]])
ROWS = "~~~~\n~..#  \n\n...~\t\n"
TABLE = "Our islands\nname;lon;lat;map\n# a note\nÎle;-91,25;0,5;côte.map\nNA;-90,5;1;côte.map\n"
CONFIG = {
    "ticks": 2,
    "islands": {"table": "islands.csv"},
    "species": {"snail": {"kind": "wright_fisher", "wright_fisher": {"size": 4}}},
    "output": {"every": 2},
}


def run_in(folder, encoding="utf-8", mark="", newline="\n", comment="é"):
    files = {
        "côte.map": f"// {comment} .~\n{ROWS}",
        "islands.csv": TABLE,
        "config.json": f"// {comment}\n{json.dumps(CONFIG)}",
    }
    for name, text in files.items():
        (folder / name).write_bytes((mark + text.replace("\n", newline)).encode(encoding))
    harness.skerry("run", folder / "config.json", "--out", folder / "run", "--quiet")
    return skerry.open(folder / "run")


# In UTF-16 the first two hold the bytes of line ends. Python's splitlines breaks at the others.
AWKWARD = "Ċč\u2028\x85\f"


@pytest.mark.parametrize(
    ("encoding", "mark", "newline", "comment"),
    [
        ("utf-8", "", "\r", AWKWARD),
        ("utf-8", "\ufeff", "\r\n", AWKWARD),
        ("utf-16-le", "\ufeff", "\r\n", AWKWARD),
        ("utf-16-le", "", "\n", AWKWARD),
        ("utf-16-be", "\ufeff", "\n", AWKWARD),
        ("utf-16-be", "", "\r", AWKWARD),
        ("cp1252", "", "\r\n", "é…"),
    ],
)
def test_islands_and_coasts_do_not_depend_on_the_form(tmp_path, encoding, mark, newline, comment):
    run = run_in(tmp_path, encoding, mark, newline, comment)
    assert run.islands["lon"].to_dict() == {"Île": -91.25, "NA": -90.5}
    np.testing.assert_array_equal(Layout.of(run).maps, [COAST, COAST])


def test_a_map_that_ends_as_dos_ended_files_is_read(tmp_path):
    (tmp_path / "a.map").write_bytes(ROWS.encode() + b"\x1a")
    np.testing.assert_array_equal(skerry.geography.read_map(tmp_path / "a.map"), COAST)


def test_names_work_in_a_locale_that_has_only_ascii(tmp_path):
    folder = tmp_path / "étude"
    folder.mkdir()
    run = run_in(folder)
    script = (
        "import sys, skerry, skerry.__main__, skerry.plot.chart\n"
        "run = skerry.open(sys.argv[1])\n"
        "print(skerry.plot.chart.Layout.of(run).maps[0].tolist())\n"
        "print(len(run.creatures(run.islands.index[0])))\n"
        "sys.exit(skerry.__main__.main(['report', sys.argv[1]]))"
    )
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = subprocess.run(
        [sys.executable, "-c", script, run.folder],
        env=harness.environment(ascii_only),
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    page = run.folder / "report.html"
    count = run.stats["population"][-1, 0].item()
    assert result.stdout.splitlines() == [str(COAST.tolist()), str(count), f"Report: {page}"]
    assert "<td>Île</td>" in page.read_text(encoding="utf-8")


def test_a_folder_whose_name_is_not_utf_8_gets_a_page(tmp_path):
    folder = run_in(tmp_path).folder.rename(tmp_path / os.fsdecode(b"\xe9tude"))
    assert "<h1>?tude</h1>" in skerry.report.write(folder).read_text(encoding="utf-8")
