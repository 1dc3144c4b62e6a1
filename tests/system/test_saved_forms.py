"""Files give the same run however they were saved, or a message with file, line and cause."""

import json
import unicodedata

import pytest
from harness import Run, simulate, skerry

GENES = [
    {"gene": "half_life", "chemical": 3, "rate": 10},
    {"gene": "half_life", "chemical": 4, "rate": 100},
]
FILES = {
    "config.json": """{
  "ticks": 10,
  "islands": {"table": "islands.csv"},
  "habitats": {"dry": {}, "wet": {"climate": {"temperature": -2.5}}},
  "species": {
    "code": {"kind": "program", "founders": [
      {"count": 3, "genome": "code.txt"},
      {"count": 2, "file": "saved.jsonl", "islands": ["Española"]}]},
    "norn": {"kind": "biochem", "founders": {"count": 1, "genome": "norn.json"}}
  },
  "migration": {"file": "routes.csv", "interval": 1, "probability": 0.5},
  "output": {"every": 0}
}
""",
    "islands.csv": """name,lon,lat,map,habitat
Española,-89.68,-1.38,isle.map,dry
San Cristóbal,-89.43,-0.83,isle.map,wet
Pinta,-90.75,0.58,isle.map,dry
""",
    "routes.csv": """from,to,weight
Española,Pinta,0.5
Española,San Cristóbal,1.5
Pinta,San Cristóbal,2
Pinta,Española,0.25
""",
    "isle.map": "~....~\n..#...\n......\n~~....\n",
    "code.txt": "TO0 ENE\nREP\n",
    "saved.jsonl": """{"genome": {"code": "ENE REP"}, "traits": {"lifespan": 100}}
{"genome": {"code": "TO0 ENE ENE"}, "traits": {"lifespan": 50}}
""",
    "norn.json": json.dumps({"genes": GENES}, indent=1) + "\n",
}
SWEEP = """{
  "base": "config.json",
  "replicates": 1,
  "grid": {"migration.interval": [10], "migration.probability": [0.1, 0.2]},
  "treatments": {"été": {"ticks": 10, "migration.mortality": 0.5}}
}
"""


def in_reverse(value):
    if isinstance(value, dict):
        return {key: in_reverse(value[key]) for key in reversed(value)}
    return [in_reverse(item) for item in value] if isinstance(value, list) else value


def each_json(change):
    def form(name, text):
        parts = {"json": [text], "jsonl": text.splitlines()}.get(name.split(".")[1])
        return "".join(change(part) + "\n" for part in parts) if parts else text

    return form


def each_table(change, separator=","):
    def form(name, text):
        if not name.endswith(".csv"):
            return text
        rows = change([line.split(",") for line in text.splitlines()])
        return "".join(separator.join(row) + "\n" for row in rows)

    return form


def each_cell(change, separator=","):
    return each_table(lambda rows: [[change(cell) for cell in row] for row in rows], separator)


def only(wanted, change):
    return lambda name, text: change(text) if name == wanted else text


# Each takes a file's name and text, and gives other text, or bytes.
FORMS = {
    "byte_order_mark": lambda _, text: text.encode("utf-8-sig"),
    "utf_16": lambda _, text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf_16_unmarked": lambda _, text: text.encode("utf-16-be"),
    "windows_1252": lambda _, text: text.encode("cp1252"),
    "crlf": lambda _, text: text.replace("\n", "\r\n"),
    "cr": lambda _, text: text.replace("\n", "\r"),
    "no_final_newline": lambda _, text: text.rstrip("\n"),
    "empty_lines": lambda _, text: "\n" + text.replace("\n", " \n\n"),
    "comments": lambda _, text: "// first\n" + text.replace("\n", "\n// a, b; c\n"),
    "key_order": each_json(lambda text: json.dumps(in_reverse(json.loads(text)))),
    "indented": each_json(lambda text: json.dumps(json.loads(text), indent="\t")),
    "exponents": each_json(lambda text: text.replace("100", "1e2").replace("10", "1E+1")),
    "points": each_json(lambda text: json.dumps(json.loads(text, parse_int=float))),
    "one_list": only("saved.jsonl", lambda text: f"[{','.join(text.splitlines())}]"),
    "decimal_commas": each_cell(lambda c: c if "map" in c else c.replace(".", ","), ";"),
    "tabs": each_cell(str, "\t"),
    "quotes": each_cell(lambda cell: f'"{cell}"', ", "),
    "typeset_minus": each_cell(lambda cell: cell.replace("-", "\u2212")),
    "header_case": each_table(lambda rows: [[cell.upper() for cell in rows[0]], *rows[1:]]),
    "column_order": each_table(lambda rows: [row[::-1] for row in rows]),
    "extra_columns": each_table(lambda rows: [["note", *row, ""] for row in rows]),
    "title": each_table(lambda rows: [["Galápagos", "", ""], [""] * 3, *rows, [""] * 3]),
    "accents_apart": only("routes.csv", lambda text: unicodedata.normalize("NFD", text)),
    "other_case": only("config.json", lambda text: text.replace("Española", "ESPAÑOLA")),
}

# The file, what to replace in it and with what, and what the message must say.
FAULTS = [
    ("config.json", "0.5}", "0,5}", "config.json:11: a number cannot hold a comma"),
    ("config.json", '"ticks"', "“ticks”", "config.json:2: found smart quotes"),
    ("config.json", "{", "{\\rtf1", "config.json:1: this is rich text"),
    ("islands.csv", "name", "PK\3\4", "islands.csv:1: this is a workbook"),
    ("islands.csv", "-1.38", '"-1,380"', 'islands.csv:2: column "lat": "-1,380" could be read two'),
    ("islands.csv", "-1.38", "-1,38", "islands.csv:2: this row has 6 cells, but the header has 5"),
    ("islands.csv", "0.58", "0.58N", 'islands.csv:4: column "lat": expected a number'),
    ("islands.csv", "wet", "moist", "islands.csv:3: islands.table.San Cristóbal.habitat: unknown"),
    ("islands.csv", "Pinta", "Española", "islands.csv:4: islands.table: two islands are called"),
    ("islands.csv", "Pinta", '"Pin\nta"', "islands.csv:4: islands.table[2]: this name has a line"),
    ("islands.csv", "Pinta", "Total", 'islands.csv:4: the row "Total" looks like a total'),
    ("islands.csv", "lat,", "LON,", 'islands.csv:1: columns 2 and 3 are both named "lon"'),
    ("routes.csv", "1.5", '"1,500"', 'routes.csv:3: column "weight": "1,500" could be read two'),
    ("routes.csv", "Pinta,E", "Pinto,E", 'routes.csv:5: there is no island "Pinto"; did you mean'),
    ("isle.map", "..#...", "..#..", "isle.map:2: this row has 5 cells, but those above have 6"),
    ("isle.map", "......", "# flat", "isle.map:3: column 2: expected . (land), ~ (water) or # ("),
    ("code.txt", "REP", "RAP", 'code.txt:2: unknown mnemonic "RAP"'),
    ("saved.jsonl", "50}", '"50"}', "saved.jsonl:2: traits.lifespan: expected a number"),
    ("norn.json", "100", "1000", "norn.json:11: genes[1].rate: expected a whole number from 0 to"),
]


def save(folder, form=lambda _, text: text, files=FILES):
    for name, text in files.items():
        saved = form(name, text)
        (folder / name).write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    return folder / "config.json"


def outcome(run):
    return run.digest, (run.folder / "config.json").read_text()


def outcomes_of_sweep(folder, *form):
    save(folder)
    save(folder, *form, files={"sweep.json": SWEEP})
    notes = skerry("sweep", "sweep.json", "--out", "out", cwd=folder).stdout
    runs = folder.glob("out/*/replicate-0")
    return notes, {run.parent.name: outcome(Run(run)) for run in runs}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    return outcome(simulate(save(folder), folder / "run"))


@pytest.fixture(scope="module")
def plain_sweep(tmp_path_factory):
    return outcomes_of_sweep(tmp_path_factory.mktemp("plain_sweep"))[1]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_config_and_digest(form, plain, tmp_path):
    assert any(FORMS[form](name, text) != text for name, text in FILES.items())
    run = simulate(save(tmp_path, FORMS[form]), tmp_path / "run")
    assert outcome(run) == plain
    log = (run.folder / "run.log").read_text()
    assert log.count("read as Windows-1252") == (3 if form == "windows_1252" else 0)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("routes.csv", "1.5", "0.01"),
        ("isle.map", "#", "."),
        ("code.txt", "REP", "ENE"),
        ("saved.jsonl", "ENE ENE", "ENE REP"),
        ("norn.json", "100", "99"),
    ],
)
def test_the_digest_would_show_a_misread_file(name, old, new, plain, tmp_path):
    config = save(tmp_path, only(name, lambda text: text.replace(old, new)))
    assert simulate(config, tmp_path / "run").digest != plain[0]


@pytest.mark.parametrize("form", ["utf_16", "windows_1252", "comments", "key_order", "points"])
def test_every_form_of_a_sweep_gives_the_same_runs(form, plain_sweep, tmp_path):
    notes, runs = outcomes_of_sweep(tmp_path, FORMS[form])
    assert len(runs) == 2
    assert runs == plain_sweep
    assert ("sweep.json is not UTF-8" in notes) == (form == "windows_1252")


def test_counting_a_sweep_gives_its_notes_once_even_before_its_burn_in(tmp_path):
    save(tmp_path, FORMS["extra_columns"])
    (tmp_path / "sweep.json").write_text(json.dumps({**json.loads(SWEEP), "from": "later"}))
    result = skerry("sweep", "sweep.json", "--count", cwd=tmp_path, ranks=2)
    assert result.stdout == "2\n"
    assert result.stderr.count('islands.csv: the column "note" is not used') == 1


@pytest.mark.parametrize("name", ["NORN.JSON", "norn.txt"])
def test_a_json_genome_is_known_by_any_name(name, plain, tmp_path):
    config = save(tmp_path, only("config.json", lambda text: text.replace("norn.json", name)))
    (tmp_path / "norn.json").rename(tmp_path / name)
    assert simulate(config, tmp_path / "run").digest == plain[0]


@pytest.mark.parametrize(("name", "old", "new", "message"), FAULTS)
def test_what_is_unclear_is_refused_with_file_line_and_cause(name, old, new, message, tmp_path):
    save(tmp_path, only(name, lambda text: text.replace(old, new, 1)))
    assert message in skerry("check", "config.json", status=2, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("names", "island", "found"),
    [
        (["1", "2", "3"], "1", "1"),
        (["1", "2", "3"], 1, None),
        (["1", "2", "3"], "0", None),
        (["0", "1", "2"], 1, 1),
        (["Rum", "RUM", "Eigg"], "RUM", "RUM"),
        (["Rum", "RUM", "Eigg"], "rum", None),
    ],
)
def test_an_island_is_never_taken_for_another(names, island, found, tmp_path):
    config = {
        "islands": {"table": [{"name": name} for name in names]},
        "species": {"a": {"kind": "blocks", "founders": {"islands": [island]}}},
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    result = skerry("check", tmp_path / "config.json", status=2 if found is None else 0)
    if found is None:
        assert "config.json:1: species.a.founders.islands: " in result.stderr
    else:
        assert json.loads(result.stdout)["species"]["a"]["founders"]["islands"] == [found]
