"""The columns of island tables, under the names that people give them."""

import json

import pytest
from harness import skerry

ROWS = "Ash,-17.1,179.8\nLong Bay,-17.3,-179.9\n"
GEOGRAPHIC = [
    {"name": "Ash", "lon": 179.8, "lat": -17.1},
    {"name": "Long Bay", "lon": -179.9, "lat": -17.3},
]
PLANAR = [{"name": "Ash", "x": 1, "y": 2}, {"name": "Long Bay", "x": 3, "y": 4}]
NAMED = [{"name": "Ash"}, {"name": "Long Bay"}]


def check(folder, table, status=0, **migration):
    (folder / "islands.csv").write_text(table, encoding="utf-8")
    config = {
        "islands": {"table": "islands.csv"},
        "species": {"a": {"kind": "wright_fisher"}},
        "migration": {"topology": "distance"} | migration,
    }
    (folder / "config.json").write_text(json.dumps(config))
    return skerry("check", "config.json", status=status, cwd=folder)


def islands(result):
    return json.loads(result.stdout)["islands"]["table"]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Island,Latitude,Longitude\n" + ROWS, GEOGRAPHIC),
        ("name,Latitude,Longitude\n" + ROWS, GEOGRAPHIC),
        ("Fiji\n\nSite,lat,long\n" + ROWS, GEOGRAPHIC),
        ("island_name,Latitude (°N),Longitude (°E)\n" + ROWS, GEOGRAPHIC),
        ("locality,decimalLatitude,decimalLongitude\n" + ROWS, GEOGRAPHIC),
        ('"","lat_dd","lng"\n' + ROWS, GEOGRAPHIC),
        ('Island  Lat  Lon\nAsh  -17.1\t179.8 \n "Long Bay" -17.3 -179.9\n', GEOGRAPHIC),
        ("id,Island,Easting,Northing\n1,Ash,1,2\n2,Long Bay,3,4\n", PLANAR),
        ("name,x (km),y (km),island\nAsh,1,2,Viti\nLong Bay,3,4,Viti\n", PLANAR),
        ("name,x,y,Latitude,Longitude\nAsh,1,2,5,6\nLong Bay,3,4,7,8\n", PLANAR),
    ],
)
def test_the_usual_headings_are_read(table, expected, tmp_path):
    assert islands(check(tmp_path, table)) == expected


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Fiji\nIsla,Latitud,Longitud\n" + ROWS, 'the columns are "Isla", "Latitud", "Longitud"'),
        (
            "name,Latitude (°S),Longitude\n" + ROWS,
            'x and y; the columns are "name", "Latitude (°S)"',
        ),
        ("name,lat,long,lng\nAsh,1,2,3\n", "needs columns called lon and lat"),
        ("name,Latitude,Longitude\nAsh,17 S,179\n", 'islands.csv:2: column "Latitude": expected a'),
    ],
)
def test_a_refusal_names_the_columns(table, message, tmp_path):
    assert message in check(tmp_path, table, status=2).stderr


def test_positions_that_nothing_needs_do_not_stop_a_run(tmp_path):
    table = "name,Latitude,Longitude\n" + ROWS
    assert islands(check(tmp_path, table, topology="ring")) == GEOGRAPHIC
    result = check(tmp_path, table.replace("-17.3", "17.3 S"), topology="ring")
    assert islands(result) == NAMED
    assert 'warning: islands.csv:3: "17.3 S" is not a plain number' in result.stderr


def test_a_name_that_a_formula_failed_to_give_is_not_skipped_in_silence(tmp_path):
    result = check(tmp_path, "name,lat,lon\n" + ROWS + "#REF!,1,2\n")
    assert "warning: islands.csv:4: this row starts with a spreadsheet's error" in result.stderr


def test_a_lone_column_of_names_is_not_split_at_its_spaces(tmp_path):
    result = check(tmp_path, "Island name\nBig Ash\nLong Bay\n", topology="ring")
    assert islands(result) == [{"name": "Big Ash"}, {"name": "Long Bay"}]


@pytest.mark.parametrize(
    ("migration", "groups"),
    [({}, 3), ({"max_distance": 60}, 2), ({"max_distance": 200}, 1), ({"max_distance": 0}, None)],
)
def test_groups_that_distance_leaves_apart_are_warned_of(migration, groups, tmp_path):
    rows = "".join(f"at {x},{x},0\n" for x in (0, 1, 50, 51, 200, 201))
    said = check(tmp_path, "name,x,y\n" + rows, **migration).stderr
    if groups in (1, None):
        assert "warning" not in said
    else:
        assert f"warning: the islands fall into {groups} groups" in said
        assert "migration.max_distance" in said
