"""Route files, and migrants keeping to the routes across ranks."""

import json

import numpy as np
import pytest
from harness import assert_same_run, simulate, skerry

CONFIG = {
    "ticks": 10,
    "islands": {"table": [{"name": "Ay"}, {"name": "Bé"}, {"name": "Sea Rock"}]},
    "world": {"width": 1, "height": 1, "plants": {}},
    "species": {"a": {"kind": "wright_fisher", "wright_fisher": {"size": 400}}},
    "migration": {"file": "routes.csv", "probability": 0.5},
    "output": {"every": 10},
}

LIST = "from,to,weight\nAy,Bé,1.5\nAy,Sea Rock,4.5\nBé,Sea Rock,2\n"

SAME_ROUTES = {
    "numbers": "from,to,weight\n1,2,2\n0,2,4.5\n0,1,1.5\n",
    "spreadsheet": "\ufeffRoutes;;\r\nWeight;To;From\r\n1,5;Bé;Ay\r\n4,5;2;Ay\r\n2;2;Bé\r\n;;\r\n",
    "bare matrix": "0,1.5,4.5\n0,0,2\n0,0,0\n",
    "matrix with a diagonal": "0.9,1.5,4.5\n0,,2\n0,0,1\n",
    "matrix with a title": "Routes\n0\t1.5\t4.5\n0\t0\t2\n0\t0\t0\n",
    "matrix with a heading": "Sea Rock,Ay,Bé\n0,0,0\n4.5,0,1.5\n2,0,0\n",
    "matrix with row names": "Bé,0,0,2\nAy,1.5,0,4.5\nSea Rock,0,0,0\n",
    "matrix from pandas": ",0,1,2\n0,0,1.5,4.5\n1,0,0,2\n2,0,0,0\n",
    "matrix from R": '"Ay","Bé","Sea Rock"\n"Ay",0,1.5,4.5\n"Bé",0,0,2\n"Sea Rock",0,0,0\n',
    "matrix in two orders": "from,Sea Rock,Ay,Bé\nBé,2,0,0\nAy,4.5,0,1.5\nSea Rock,0,0,0\n",
    "matrix among other columns": (
        "AY,km2,Bé,,Sea Rock,note\n0,1,1.5,Ay,4.5,big\n0,2,0,Bé,2,\n0,0,0,Sea Rock,0,\n"
    ),
    "matrix with its names last": "Ay,Bé,Sea Rock,\n0,0,2,Bé\n0,1.5,4.5,Ay\n0,0,0,Sea Rock\n",
    "matrix counted from 1": '"","1","2","3"\n"1",0,1.5,4.5\n"2",0,0,2\n"3",0,0,0\n',
    "matrix counted in another order": ",3,1,2\n2,2,0,0\n1,4.5,0,1.5\n3,0,0,0\n",
    "matrix counted in decimals": ",1.0,2.0,3e0\n1.0,0,1.5,4.5\n2.0,0,0,2\n3.0,0,0,0\n",
    "matrix with R's headings": "V1,V2,V3\nNA,1.5,4.5\n0,-2,2\n0,0,-\n",
    "matrix with numbered rows": '"",Ay,Bé,Sea Rock\n1,0,1.5,4.5\n2,0,0,2\n3,0,0,0\n',
    "matrix with spaces": "  0  1,5  4,5 \n  0  0 \t2\n  0  0    0\n",
    "matrix from write.table": '"V1" "V2" "V3"\n"1" 0 1.5 4.5\n"2" 0 0 2\n"3" 0 0 0\n',
    "matrix as R prints it": "     [,1] [,2] [,3]\n[1,] 0 1.5 4.5\n[2,] 0 0 2\n[3,] 0 0 0\n",
    "list with spaces": 'from to weight\nAy Bé 1.5\nAy "Sea Rock" 4.5\nBé 2 2\n',
    "list from a graph": LIST.replace("from,to", "Source,Target"),
    "list with routes to itself": LIST + "Ay,Ay,0.7\nBé,Bé,NA\n",
    "names that read the same": (
        "from,to,weight\nay,Be\u0301,1.5\nAy,Sea\u00a0Rock,4.5\nBÉ,sea rock,2\n"
    ),
}


def write(folder, routes, **more):
    (folder / "routes.csv").write_bytes(routes.encode())
    (folder / "config.json").write_text(json.dumps(CONFIG | more))
    return folder / "config.json"


def flows(stats):
    ends = zip(stats["route_from"].tolist(), stats["route_to"].tolist(), strict=True)
    return dict(zip(ends, stats["flow"].sum(axis=0).tolist(), strict=True))


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("listed")
    run = simulate(write(folder, LIST), folder / "run", ranks=3)
    (folder / "routes.csv").unlink()
    return run


def test_migrants_keep_to_one_way_routes_by_weight(listed):
    flow = flows(listed.stats)
    assert flow.keys() == {(0, 1), (0, 2), (1, 2)}
    expected = np.array([500, 1500, 2000])
    assert (abs([flow[0, 1], flow[0, 2], flow[1, 2]] - expected) < 4 * np.sqrt(expected)).all()
    assert listed.stats["emigrants"][:, 2].sum() == 0


def test_the_run_folder_keeps_the_route_file(listed, tmp_path):
    assert_same_run(simulate(listed.folder / "config.json", tmp_path / "again"), listed)


@pytest.mark.parametrize("form", SAME_ROUTES)
def test_every_form_of_file_gives_the_same_run(form, listed, tmp_path):
    assert_same_run(simulate(write(tmp_path, SAME_ROUTES[form]), tmp_path / "run"), listed)


def test_a_route_listed_as_closed_can_be_opened(tmp_path):
    events = [{"at": 10, "routes": [{"from": 2, "to": 0, "weight": 1}]}]
    run = simulate(write(tmp_path, "from,to,weight\n2,0,0\n", events=events), tmp_path / "run")
    assert 160 < flows(run.stats)[2, 0] < 240


@pytest.mark.parametrize(
    ("routes", "message"),
    [
        ("from,to\nAy,Bé\nAy,Sea Rok\n", 'routes.csv:3: there is no island "Sea Rok"'),
        ("from,to\n0,3\n", "routes.csv:2: there is no island 3"),
        ("from,to,weight\n0,1,-1\n", "routes.csv:2: expected a weight from 0"),
        ("from,to,weight\n0,1,nan\n", "routes.csv:2:"),
        ("from,to,weight\n0,1,1\n1,0,\n", "routes.csv:3: column 3 needs a weight"),
        ("from,to\n0,1\n1,0\nAy,Bé\n", "routes.csv:4: the route from Ay to Bé is also on line 2"),
        ("#N/A,1,1\n1,0,1\n1,1,0\n", "routes.csv:1: this row starts with a spreadsheet's error"),
        ("a,b\n0,1\n", 'not 2 rows of 2 cells; the columns are "a", "b"'),
        ("0 1 1\n1 0 -1\n1 1 0\n", "routes.csv:2: expected a weight from 0"),
        ("0,1,NA\n1,0,1\n1,1,0\n", "routes.csv:1: column 3: expected a number"),
        ("9,1,2,3\n1,0,1,2\n2,1,0,1\n3,2,1,0\n", "there is no island 3"),
        (",Bé,Ay,Sea Rock\n1,0,1,1\n2,1,0,1\n3,1,1,0\n", "its rows are only numbered"),
        ("0,1,1\n1,0,-1\n1,1,0\n", "routes.csv:2: expected a weight from 0"),
        ("0,1,1\n1\n1,1,0\n", "routes.csv:2: column 3 needs a weight"),
        ("0,1\n1,0\n", "a matrix of 3 by 3 weights, not 2 rows of 2"),
        ("0,1,1\n1,2,1\n2,0,1\n", "could be a list of routes or a matrix"),
        ("0,1,2\n1,2,1\n2,0,1\n1,0,1\n", "could be a list of routes or a matrix"),
        ("Ay,Ay,Bé\n0,1,1\n1,0,1\n1,1,0\n", "Ay names two columns"),
        ("", "not 0 rows"),
        ("from,to,weight\n", "no routes below the header"),
        ("from,to\n,1\n", "routes.csv:2: column 1 needs an island"),
        ("from,to\nAy,Be\n", 'there is no island "Be"'),
    ],
)
def test_a_bad_route_file_is_refused_before_anything_is_made(routes, message, tmp_path):
    result = skerry("run", write(tmp_path, routes), "--out", tmp_path / "run", status=2)
    assert message in result.stderr
    assert not (tmp_path / "run").exists()


def test_a_row_of_sums_does_not_become_an_island(tmp_path):
    (tmp_path / "islands.csv").write_text("name,x,y\nAy,1,1\nBé,2,2\nTotal,3,3\n")
    config = write(tmp_path, LIST, islands={"table": "islands.csv"})
    assert "islands.csv:4: the row" in skerry("check", config, status=2).stderr


def test_what_is_not_used_is_pointed_out(tmp_path):
    config = write(tmp_path, "from,to,wieght\n0,1,5\n")
    assert 'the column "wieght" is not used' in skerry("check", config).stderr
    ring = skerry("check", config, "--set", "migration.topology=ring")
    assert "migration.file is not used" in ring.stderr


def test_dispersal_evolves_in_a_wright_fisher_species(tmp_path):
    species = {"kind": "wright_fisher", "traits": {"dispersal": {"initial": 0.5, "variation": 0.2}}}
    base = CONFIG | {"ticks": 30, "species": {"a": species}}
    means = {}
    for mortality in (0, 1):
        migration = {"choose": "evolved", "mortality": mortality}
        run = simulate(base | {"migration": migration}, tmp_path / str(mortality))
        means[mortality] = run.stats["dispersal_mean"][-1].mean()
    assert means[1] < 0.1 < 0.4 < means[0]
