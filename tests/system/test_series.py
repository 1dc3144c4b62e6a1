"""`series` events: a key follows a table, as such tables are published and saved."""

import json
import re

import numpy as np
import pytest
from harness import assert_same_run, simulate, skerry

SIZE = "species.a.wright_fisher.size"
CURVE = "time,size\n0,10\n4,50\n6,30\n"
FOLLOWED = [20, 20, 30, 40, 50, 40, 30, 30, 30]  # the founders, then a generation a tick


def config(folder, table, ticks=8, event=None, **series):
    (folder / "curve.txt").write_bytes(table if isinstance(table, bytes) else table.encode())
    return {
        "ticks": ticks,
        "islands": {"count": 3},
        "world": {"width": 1, "height": 1, "plants": {}},
        "species": {"a": {"kind": "wright_fisher", "wright_fisher": {"size": 20}}},
        "migration": {"probability": 0},
        "events": [
            {"at": 0, "series": {"file": "curve.txt", "set": SIZE} | series} | (event or {})
        ],
        "output": {"every": 1},
    }


def sizes(run, island=0):
    return run.stats["population"][:, island, 0].tolist()


def check(folder, settings, status):
    (folder / "config.json").write_text(json.dumps(settings))
    return skerry("check", folder / "config.json", status=status).stderr


def as_noaa_publishes():
    """Ages 0 to 8, with a short record of 100 - 10 x age and a long one of 200 - 20 x age."""
    lines = ["# Global Sea Level, a stack\t2016", "#---", "# pages 500\u2013504", "#"]
    lines.append("age_calkaBP\tshortPC1\tshortPC1_err\tlongPC1\tlongPC1_err\t")
    for age in range(9):
        short = f"{100 - 10 * age}.0\t5.23" if age <= 4 else "NaN\tNaN"
        lines.append(f"{age}\t{short}\t{200 - 20 * age}\t5.72\t")
    return "".join(f"{line}\r\n" for line in lines).encode("cp1252")


@pytest.mark.parametrize(
    ("event", "series", "expected"),
    [
        ({}, {}, FOLLOWED),
        ({}, {"between": "steps"}, [20, 10, 10, 10, 50, 50, 30, 30, 30]),
        ({"at": 2}, {"ticks_per_unit": 0.5}, [20, 20, 10, 30, 50, 30, 30, 30, 30]),
        ({"every": 4}, {}, [20, 10, 10, 10, 50, 50, 30, 30, 30]),
        ({"until": 3}, {}, [20, 20, 30, 40, 40, 40, 40, 40, 40]),
        ({}, {"from": 5, "to": 1.5}, [20, 50, 40, 30, 25, 25, 25, 25, 25]),
        ({}, {"scale": -1, "offset": 60}, [20, 40, 30, 20, 10, 20, 30, 30, 30]),
    ],
)
def test_the_key_follows_the_table(tmp_path, event, series, expected):
    run = simulate(config(tmp_path, CURVE, event=event, **series), tmp_path / "run")
    assert sizes(run) == expected


def test_a_step_falls_on_its_tick_despite_rounding(tmp_path):
    table = "t,size\n0,10\n0.07,30\n"  # 0.07 x 100 is a little over 7
    settings = config(tmp_path, table, between="steps", ticks_per_unit=100)
    assert sizes(simulate(settings, tmp_path / "run"))[6:] == [10, 30, 30]


@pytest.mark.parametrize(
    "table",
    [
        "0,10\n4,50\n6,30",
        "# time size\n 0.0e+00   1.0e+01\n4 50\n6\t30\n",
        "Sizes, as counted\n\ntime;size;note\n0;10,0;first\n4,0;50;\n6;30;last\n",
        '"","time","size"\n"1",0,10\n"2",4,50\n"3",6,30\n',
        "size,Year\n10,0\n50,4\n30,6\n",
        "age (ka),size\n6,10\n2,50\n0,30\n",
        "age,size\nka,head\n0,30\n2,50\n6,10\n",
        "Counted, by year\nsize,yr\n10,0\n50,4\n30,6\n",
        "step,creatures per generation\n0,10\n4,50\n6,30\n",
        "step,births/year\n0,10\n4,50\n6,30\n",
        "Sizes by age of the island\nsize year\n10 0\n50 4\n30 6\n",
        "AgeKa,size\n0,30\n2,50\n6,10\n",
        "# Title\r\n\r\n# Missing_Values: -999\r\n0 10\r\n4 50\r\n6 30\r\n7 -999.00\r\n",
        "yr BP\tsize\n0\t30\n2\t50\n6\t10\n",
        "year,size\n1990,NA\n2000,10\n2004,50\n2006,30\n2007,\n",
        CURVE.replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_the_form_of_the_table_changes_nothing(tmp_path, table):
    assert sizes(simulate(config(tmp_path, table), tmp_path / "run")) == FOLLOWED


def test_published_ages_run_toward_the_present_over_the_rows_that_have_values(tmp_path):
    table = as_noaa_publishes()
    long = simulate(config(tmp_path, table, column="longpc1"), tmp_path / "long")
    assert sizes(long)[1:] == list(range(60, 201, 20))
    settings = config(tmp_path, table, ticks_per_unit=2)
    short = simulate(settings, tmp_path / "short")
    assert sizes(short)[1:] == list(range(65, 101, 5))
    told = check(tmp_path, settings, 0)
    assert "from the time 4 at tick 0 to 0 at tick 8" in told
    assert 'column "shortPC1" is taken' in told
    assert "has no value for the time 8, so the series starts at 4" in told


def test_words_drive_choices_and_flags_as_set_does(tmp_path):
    key = "species.a.heredity"
    settings = config(tmp_path, "tick,on\n0,TRUE\n3,false\n6,1\n", set=key)
    (tmp_path / "who.csv").write_text("tick,who\n0,young\n4,random\n")
    settings["events"].append({"at": 0, "series": {"file": "who.csv", "set": "migration.choose"}})
    settings["migration"]["probability"] = 0.3
    settings["species"]["a"]["traits"] = {"dispersal": {"initial": 0.5, "variation": 0.2}}
    changes = [(3, key, False), (6, key, True), (0, "migration.choose", "young")]
    changes.append((4, "migration.choose", "random"))
    plain = settings | {"events": [{"at": at, "set": {k: v}} for at, k, v in changes]}
    assert_same_run(simulate(settings, tmp_path / "series"), simulate(plain, tmp_path / "set"))


@pytest.mark.sanitize
def test_a_resume_and_a_branch_go_on_along_the_curve(tmp_path):
    settings = config(tmp_path, CURVE, event={"islands": [1]})
    whole = simulate(settings, tmp_path / "whole")
    assert (sizes(whole, 0), sizes(whole, 1)) == ([20] * 9, FOLLOWED)
    part = simulate(settings, tmp_path / "part", "--ticks", 3)
    branch = simulate(settings, tmp_path / "branch", "--from", part.folder)
    assert sizes(branch, 1) == FOLLOWED[3:]
    (tmp_path / "curve.txt").unlink()
    assert (part.folder / "inputs" / "curve.txt").read_text() == CURVE
    assert_same_run(part.resume("--ticks", 8, ranks=2), whole)


@pytest.mark.parametrize(
    ("table", "series", "message"),
    [
        ("t,v\n0,1\n5,2\n3,3\n6,1\n", {}, "curve.txt:4: the times are out of order: 3 follows 5"),
        ("t,v\n0,1\n5,2\n5,3\n", {}, "curve.txt:4: the time 5 is also on line 3"),
        ("t,v\n0,1\n5,NaN\n6,3\n", {}, 'curve.txt:3: there is a gap: column "v" has no value'),
        ("t,v\n0,1\n5,\n6,3\n", {"from": 5.5}, "there is a gap"),
        ("t,v\n0,1\n,2\n6,3\n", {}, 'curve.txt:3: column "t": expected a number'),
        ("age,v\nyears,m\n0,1\n5,2\n", {}, "or line 2 has units, start it with #"),
        ("v,year\nm,-\n1,0\n2,5\n", {}, 'curve.txt:2: column "year": expected a number'),
        ("tick,who\nO,young\n5,random\n", {"set": "migration.choose"}, 'but found "O"'),
        ("t,v\n6,1\n0,2\n", {}, "say which way they run"),
        ("t,v\n0,1\n5,2,5\n", {}, "this row has 3 cells, but the table has 2"),
        ("t u v\n0 1 2\n5 2\n6 1 1\n", {}, "this row has 2 cells, but the table has 3"),
        ("t,v\n0,1\n5,2 m\n", {}, 'but found "2 m"'),
        ("t,v\n0,1\n5,-2\n", {}, f"curve.txt:3: this would make {SIZE} -2"),
        ("t,v\n0,NaN\n", {}, 'column "v" has no values'),
        ("t,v\n", {}, "expected rows that each have a time and a value"),
        ("", {}, "expected rows that each have a time and a value"),
        (CURVE, {"column": "depth"}, 'the columns are "time", "size"'),
        (CURVE, {"to": 7}, "has values only for times from 0 to 6"),
        (CURVE, {"set": "world.width"}, "series.set: world.width: this cannot change"),
        (CURVE, {"set": "migration.choose"}, 'migration.choose cannot be "10"'),
        (CURVE, {"set": "migration.choose", "between": "linear"}, "can only change in steps"),
    ],
)
def test_a_faulty_series_is_refused_with_its_cause(tmp_path, table, series, message):
    assert message in check(tmp_path, config(tmp_path, table, **series), 2)


def test_gaps_can_be_bridged_or_left_outside(tmp_path):
    table = "time,size\n0,10\n2,NaN\n4,50\n6,30\n"
    assert sizes(simulate(config(tmp_path, table, gaps="bridge"), tmp_path / "run")) == FOLLOWED
    assert "a gap" not in check(tmp_path, config(tmp_path, table, **{"from": 4}), 0)


def test_rows_that_an_even_table_has_lost_get_a_warning(tmp_path):
    table = "".join(f"{time},10\n" for time in (0, 1, 2, 3, 7, 8))
    told = check(tmp_path, config(tmp_path, table), 0)
    assert "curve.txt:5: there is a gap between the times 3 and 7" in told
    assert "a gap" not in check(tmp_path, config(tmp_path, table, gaps="bridge"), 0)


def test_an_edit_may_use_a_capacity_that_only_the_series_gives(tmp_path):
    settings = config(tmp_path, "0,1000\n4,2000\n", set="species.a.energy.capacity")
    settings |= {"species": {"a": {"kind": "blocks"}}, "world": {"width": 4, "height": 4}}
    settings["events"].append({"at": 6, "alter": {"energy": 2000}})
    check(tmp_path, settings, 0)
    settings["events"][1]["alter"]["energy"] = 2001
    assert "2001 is above energy.capacity, 2000" in check(tmp_path, settings, 2)


def test_a_clash_at_one_peak_of_a_long_curve_is_found_before_the_run(tmp_path):
    values = np.full(5000, 100)
    values[3217] = 800
    table = "".join(f"{time},{value}\n" for time, value in enumerate(values))
    settings = config(tmp_path, table, 50000, set="species.a.energy.initial", ticks_per_unit=10)
    settings["species"] = {"a": {"kind": "blocks", "energy": {"initial": 100, "capacity": 500}}}
    settings["world"] = {"width": 4, "height": 4}
    assert re.search(
        r"tick 321[67]\d on island_0: species.a.energy.initial", check(tmp_path, settings, 2)
    )


def test_a_number_for_no_value_is_a_gap_if_declared_and_otherwise_gets_a_warning(tmp_path):
    table, key = "0,10\n1,-999\n2,30\n", "world.sea_level"
    assert "curve.txt:2: -999 is taken as" in check(tmp_path, config(tmp_path, table, set=key), 0)
    declared = config(tmp_path, "# Missing value: -999\n" + table, set=key)
    assert "curve.txt:3: there is a gap" in check(tmp_path, declared, 2)
