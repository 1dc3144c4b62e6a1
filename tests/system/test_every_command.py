"""Each command once, with every kind and record. tests/sanitize.sh checks these for leaks."""

import csv
import json

from harness import ROOT, simulate, skerry

EVERYTHING = ROOT / "tests" / "stored" / "config.json"


def test_run_resume_branch_and_read(tmp_path):
    run = simulate(EVERYTHING, tmp_path / "run", ranks=2).resume("--ticks", 60)
    branch = simulate(EVERYTHING, tmp_path / "branch", "--from", run.folder, "--ticks", 70)
    assert len(branch.creatures()) == branch.inspect()["population"] > 0


def test_verify(tmp_path):
    said = skerry("verify", EVERYTHING, "--ticks", 6, cwd=tmp_path, ranks=2).stdout
    assert "the same on 1 and on 2" in said
    assert not any(tmp_path.iterdir())


def test_check_sweep_and_assay(tmp_path):
    assert "species" in json.loads(skerry("schema").stdout)["properties"]
    skerry("run", EVERYTHING, "--set", "species.grazer.mutation=-1", status=2)
    assert json.loads(skerry("check", ROOT / "configs" / "galapagos.json").stdout)["ticks"] > 0
    (tmp_path / "sweep.json").write_text(json.dumps({"base": str(EVERYTHING), "replicates": 2}))
    skerry("sweep", tmp_path / "sweep.json", "--out", tmp_path / "out")
    runs = sorted((tmp_path / "out").glob("*/replicate-*"))
    table = skerry("assay", *runs, "--species", "grazer", "--sample", 2, "--duration", 5).stdout
    assert len({row["run"] for row in csv.DictReader(table.splitlines())}) == 2
