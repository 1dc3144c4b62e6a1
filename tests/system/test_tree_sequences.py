"""A tree sequence is the genealogy that the engine really had, however the run was carried out."""

import json
import shutil
import signal
import subprocess
import sys

import h5py
import msprime
import numpy as np
import pytest
import sanitized
import tskit
from harness import ROOT, command_line, environment, simulate, stated, wait_until
from harness import skerry as command
from records import damage, read_file, segments

import skerry
from skerry import export
from skerry.__main__ import main

TREES = ROOT / "tests" / "scenarios" / "trees.json"
MAPPED = ["alga", "moth", "rabbit"]
BORN, INTRODUCED, REWRITTEN, TAKEN_OVER = range(4)
END = 150


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """With a snapshot of every tick, so that nearly everyone who was introduced is in one."""
    folder = tmp_path_factory.mktemp("trees") / "run"
    return simulate(TREES, folder, changes={"output.snapshots": 1})


@pytest.fixture(scope="module")
def run(made):
    return skerry.open(made.folder)


@pytest.fixture(scope="module")
def sequences(run):
    return {name: sanitized.tree_sequence(run.folder, name) for name in MAPPED}


@pytest.fixture
def copied(run, tmp_path):
    ignored = shutil.ignore_patterns("snapshots")
    return shutil.copytree(run.folder, tmp_path / "copy", ignore=ignored)


def column(sequence, name):
    return sequence.individuals_metadata[name]


def assert_same(ours, theirs):
    ours.tables.assert_equals(theirs.tables, ignore_provenance=True)


def assert_all_same(results, sequences):
    for name, sequence in sequences.items():
        assert_same(export.tree_sequence(results, name), sequence)


# What was passed on.


def markers_of(run, sequence):
    """The markers' bases; and by id, the haplotypes of the living and of the introduced."""
    entered = column(sequence, "tick")[column(sequence, "origin") == INTRODUCED]
    known = {}
    for tick in {END, *entered.tolist()}:
        genes = run.genotypes(sequence.metadata["species"], tick)
        known |= dict(zip(genes["id"].values.tolist(), genes.values, strict=True))
    starts = np.array([one["start"] for one in sequence.metadata["chromosomes"]])
    return starts[genes["chromosome"].values] + genes["base"].values, known


@pytest.mark.parametrize("species", MAPPED)
def test_the_living_have_the_markers_of_the_founders_that_the_trees_give(species, run, sequences):
    sequence = sequences[species]
    bases, known = markers_of(run, sequence)
    ids, origins = column(sequence, "id"), column(sequence, "origin")
    samples = sequence.samples()
    real = np.array([known[ids[node // 2]][node % 2] for node in samples])
    tree, compared = sequence.first(), 0
    for marker, base in enumerate(bases):
        tree.seek(base)
        for root in tree.roots:
            assert origins[root // 2] == INTRODUCED
            alleles = set(real[list(tree.samples(root)), marker])
            # A moth that is introduced breeds and dies within the tick.
            if ids[root // 2] in known:
                alleles.add(known[ids[root // 2]][root % 2, marker])
                compared += tree.num_samples(root)
            assert len(alleles) == 1, (marker, root)
    assert compared > real.size / 2
    assert 0 < real.mean() < 1
    assert len({row.tobytes() for row in real}) > 2


def test_the_run_has_every_way_into_a_genealogy(run, sequences):
    """Or the tests here would hold less than they seem to."""
    rabbits, log = sequences["rabbit"], run.lineage().set_index("id")
    ticks, origins = column(rabbits, "tick"), column(rabbits, "origin")
    assert {0, 90} < set(ticks[origins == INTRODUCED])
    assert rabbits.individual(5).metadata["tick"] == ticks[5]
    assert 60 in column(sequences["moth"], "tick")[column(sequences["moth"], "origin") == 1]
    assert (log["origin"] == "rewritten").any()
    assert run.stats["at_sea"].sel(tick=130, species="rabbit").sum() > 0
    assert rabbits.sequence_length > 2**32
    # Nobody is at sea at the end of ticks 7, 8 and 9 of each ten.
    fathers, islands = column(rabbits, "father"), column(rabbits, "birth_island")
    posthumous = elsewhere = 0
    for tick in range(29, END, 10):
        homes = run.snapshot(tick - 1)["island"].cat.codes
        born = (origins == BORN) & (ticks == tick)
        places = homes.reindex(fathers[born], fill_value=-1)
        posthumous += (places < 0).sum()
        elsewhere += ((places >= 0) & (places != islands[born])).sum()
    assert min(posthumous, elsewhere) > 0


def tables_of_whole_log(folders, species, length, tick):
    """A node for each haplotype that ever was, read as docs/output.md says. Gives their ids too."""
    rows = []
    for path in sorted(path for folder in folders for path in folder.glob("lineage/*.h5")):
        log, attributes = read_file(path)
        gametes = np.split(log["breakpoints"], np.cumsum(log["breakpoint_counts"])[:-1])
        wanted = log["species"] == json.loads(attributes["species_names"]).index(species)
        for i in np.flatnonzero(wanted & (log["origin"] != REWRITTEN) & (log["tick"] <= tick)):
            date = max(0, log["tick"][i] - (log["origin"][i] == INTRODUCED))
            rows.append((log["id"][i], log["mother"][i], log["father"][i], date, gametes[2 * i :]))
    first_node = {row[0]: 2 * number for number, row in enumerate(rows)}
    tables = tskit.TableCollection(length)
    for _, mother, father, date, gametes in rows:
        for side, parent in enumerate((mother, father)):
            child = tables.nodes.add_row(time=tick - date)
            if mother >= 0 > father:
                tables.edges.add_row(0, length, first_node[mother] + side, child)
            ends = [0, *gametes[side], length] if father >= 0 else []
            for k in range(len(ends) - 1):
                if ends[k] < ends[k + 1]:
                    tables.edges.add_row(ends[k], ends[k + 1], first_node[parent] + k % 2, child)
    return tables, np.array(list(first_node))


def named_edges(edges, ids):
    parents, children = (2 * ids[nodes // 2] + nodes % 2 for nodes in (edges.parent, edges.child))
    return sorted(zip(parents, children, edges.left, edges.right, strict=True))


def assert_tskit_agrees(sequence, folder):
    species, tick = sequence.metadata["species"], sequence.metadata["tick"]
    tables, ids = tables_of_whole_log([folder], species, sequence.sequence_length, tick)
    ours = column(sequence, "id")
    alive = np.isin(ids, ours[: sequence.num_samples // 2]).repeat(2)
    times = dict(zip(ids, tables.nodes.time[::2], strict=True))
    tables.sort()
    tables.simplify(np.flatnonzero(alive), keep_input_roots=True, filter_nodes=False)
    tables.edges.squash()  # simplify leaves those of the roots in pieces
    assert named_edges(sequence.tables.edges, ours) == named_edges(tables.edges, ids)
    assert sequence.nodes_time[::2].tolist() == [times[id_] for id_ in ours]


@pytest.mark.parametrize("tick", [0, 60, END])
@pytest.mark.parametrize("species", MAPPED)
def test_tskit_simplifies_the_whole_log_to_the_same_edges(species, tick, run):
    assert_tskit_agrees(export.tree_sequence(run, species, tick), run.folder)


def test_so_it_does_after_a_bottleneck_on_a_long_map(tmp_path):
    """One ancestor then has thousands of tracts."""
    changes = {
        "ticks": 12,
        "species.moth.chromosomes": [{"morgans": 8, "length": 500}] * 3,
        "species.moth.founders": {"count": 1},
        "species.moth.wright_fisher.size": 40,
        "events": [],
    }
    run = skerry.open(simulate(TREES, tmp_path / "run", changes=changes).folder)
    assert_tskit_agrees(export.tree_sequence(run, "moth"), run.folder)


# What the file says.


@pytest.mark.parametrize("tick", [97, 130])
@pytest.mark.parametrize("species", MAPPED)
def test_the_samples_are_those_on_land(species, tick, run):
    sequence, alive = export.tree_sequence(run, species, tick), run.snapshot(tick)
    alive = alive[alive["species"] == species].sort_values(["island", "id"])
    assert column(sequence, "id")[: sequence.num_samples // 2].tolist() == alive.index.tolist()
    assert sequence.samples().tolist() == list(range(2 * len(alive)))
    for number, name in enumerate(run.islands.index):
        assert sequence.population(number).metadata["name"] == name
        assert len(sequence.samples(number)) == 2 * (alive["island"] == name).sum()
    assert sequence.time_units == ("generations" if species == "moth" else "ticks")


def test_individuals_are_as_the_log_has_them(run, sequences):
    sequence, log = sequences["rabbit"], run.lineage()
    ids = column(sequence, "id")
    log = log[log["species"] == "rabbit"].set_index("id").loc[ids]
    for name in ("mother", "father", "tick"):
        assert column(sequence, name).tolist() == log[name].tolist()
    assert column(sequence, "birth_island").tolist() == log["island"].cat.codes.tolist()
    parents, kept = (
        sequence.tables.individuals.parents,
        log[["mother", "father"]].to_numpy().ravel(),
    )
    np.testing.assert_array_equal(parents >= 0, np.isin(kept, ids))
    np.testing.assert_array_equal(ids[parents[parents >= 0]], kept[parents >= 0])
    assert 0 < (parents >= 0).mean() < 1


def test_the_command_writes_a_file_that_says_where_it_came_from(run, sequences, tmp_path):
    words = ("export", "trees", run.folder, "--out", tmp_path / "a.trees", "--species", "rabbit")
    command(*words, env={"SKERRY_PYTHON": sys.executable})
    sequence = tskit.load(tmp_path / "a.trees")
    assert_same(sequence, sequences["rabbit"])
    record = json.loads(sequence.provenance(0).record)
    tskit.validate_provenance(record)
    assert record["config"] == run.config
    assert sequence.metadata["chromosomes"][1] == {"start": 2e9, "end": 4e9, "morgans": 1}
    assert main([*map(str, words), "--tick", "65"]) == 0
    assert_same(tskit.load(tmp_path / "a.trees"), export.tree_sequence(run, "rabbit", 65))


@pytest.mark.parametrize("species", MAPPED)
def test_msprime_recapitates_and_mutates_it(species, sequences):
    tables = sequences[species].dump_tables()
    tables.nodes.time /= 1 if species == "moth" else 20
    tables.time_units = "generations"
    sequence = tables.tree_sequence()
    demography = msprime.Demography.from_tree_sequence(sequence, initial_size=5)
    demography.migration_matrix[:] = 0.1 * (1 - np.eye(3))
    rates = msprime.RateMap(**sequence.metadata["recombination_map"])
    whole = msprime.sim_ancestry(
        initial_state=sequence,
        demography=demography,
        recombination_rate=rates,
        start_time=sequence.max_root_time,
        random_seed=1,
    )
    assert {tree.num_roots for tree in whole.trees()} == {1}
    assert whole.nodes_time[sequence.num_nodes :].min() > sequence.max_root_time
    assert msprime.sim_mutations(whole, 1 / whole.sequence_length, random_seed=1).diversity() > 0


@pytest.mark.parametrize(
    ("islands", "names"),
    [
        (["San Cristóbal", "7", "=1+1"], ["San_Cristóbal", "island_7", "_1_1"]),
        (["a b", "a-b", "c"], ["island_0", "island_1", "island_2"]),
    ],
)
def test_msprime_takes_any_island_s_name(islands, names):
    table = [{"name": name} for name in islands]
    sequence = export.tree_sequence(
        skerry.Simulation(TREES, {"islands": {"table": table}, "events": []}), "moth"
    )
    populations = msprime.Demography.from_tree_sequence(sequence, initial_size=5).populations
    assert [(one.name, one.description) for one in populations] == [
        *zip(names, islands, strict=True)
    ]


# However it was run.


def test_logging_breakpoints_changes_no_digest(made, tmp_path):
    plain = simulate(TREES, tmp_path / "run", changes={"output.trees": False})
    assert plain.digest == made.digest
    assert not segments(plain)


@pytest.mark.sanitize
def test_ranks_threads_and_resumes_change_no_table(sequences, tmp_path):
    other = simulate(TREES, tmp_path / "run", "--ticks", 0, ranks=2)
    other = other.resume("--ticks", 43, "--threads", 3).resume("--ticks", END, ranks=3)
    assert segments(other)[:2] == [(0, 0), (1, 43)]
    for name, sequence in sequences.items():
        assert_same(sanitized.tree_sequence(other.folder, name), sequence)


def test_a_killed_run_gives_its_trees_so_far_and_resumes_to_the_same(tmp_path):
    killed = simulate(TREES, tmp_path / "run", "--ticks", 0, changes={"output.every": 0})
    words = command_line(["resume", killed.folder, "--ticks", 10**6, "--quiet"])
    with subprocess.Popen(words, env=environment()) as process:
        wait_until(lambda: len(segments(killed)) >= 3, "three segments")
        process.kill()
    so_far = export.tree_sequence(skerry.open(killed.folder), "moth")
    reached = so_far.metadata["tick"]
    killed.resume("--ticks", reached + 20)
    unbroken = skerry.open(simulate(TREES, tmp_path / "whole", "--ticks", reached + 20).folder)
    assert_same(so_far, export.tree_sequence(unbroken, "moth", reached))
    wanted = {name: export.tree_sequence(unbroken, name) for name in ("moth", "rabbit")}
    assert_all_same(skerry.open(killed.folder), wanted)


def test_a_simulation_keeps_its_trees_through_copies_saves_and_loads(run, sequences, tmp_path):
    sim = skerry.Simulation(TREES, threads=2)
    sim.step(43)
    twin = sim.copy()
    twin.step(40)
    loaded = skerry.Simulation.load(twin.save(tmp_path / "saved"))
    loaded.step(END - loaded.tick)
    assert_all_same(loaded, sequences)
    assert_all_same(skerry.Simulation.load(run, END), sequences)
    sim.apply({"kill": 0.5})
    sim.step(5)
    assert_tskit_agrees(export.tree_sequence(sim, "rabbit"), sim.save(tmp_path / "edited").folder)


def test_a_checkpoint_by_itself_gives_up_its_trees(run):
    with pytest.warns(skerry.SkerryWarning, match="trees is now off"):
        sim = skerry.Simulation.load(run.checkpoints[END])
    with pytest.raises(skerry.NotRecordedError, match="trees asks for them"):
        export.tree_sequence(sim, "moth")


# Branches.


@pytest.fixture(scope="module")
def branches(run, tmp_path_factory):
    """The first leaves its parent before that ended, with some unborn and some at sea."""
    folder = tmp_path_factory.mktemp("branches")
    first = simulate(TREES, folder / "a", "--from", run.checkpoints[130], "--ticks", 160)
    second = simulate(TREES, folder / "b", "--from", first.folder, "--ticks", 180, "--seed", 9)
    return skerry.open(first.folder), skerry.open(second.folder)


@pytest.mark.parametrize("species", ["moth", "rabbit"])
def test_a_branch_s_roots_are_those_that_it_took_over(species, branches):
    sequence = export.tree_sequence(branches[0], species)
    origins = column(sequence, "origin")
    roots = {root for tree in sequence.trees() for root in tree.roots}
    assert {origins[root // 2] for root in roots} - {INTRODUCED} == {TAKEN_OVER}
    assert set(sequence.nodes_time[::2][origins == TAKEN_OVER]) == {30}
    assert not branches[0].lineage()["id"].isin(column(sequence, "id")[origins == TAKEN_OVER]).any()


@pytest.mark.parametrize("species", MAPPED)
def test_a_branch_goes_on_into_its_parents(species, run, branches, tmp_path):
    first, second = branches
    words = ["export", "trees", second.folder, "--out", tmp_path / "a", "--species", species]
    assert main([*map(str, [*words, "--from", first.folder, "--from", run.folder])]) == 0
    (tmp_path / "lineage").mkdir()
    earlier = sorted(run.folder.glob("lineage/*"))[:2]
    for path in (*earlier, *first.folder.glob("lineage/*"), *second.folder.glob("lineage/*")):
        shutil.copy(path, tmp_path / "lineage")
    assert_tskit_agrees(tskit.load(tmp_path / "a"), tmp_path)


def test_only_the_true_parent_is_taken(run, branches, tmp_path):
    first, second = branches
    other = simulate(TREES, tmp_path / "other", "--seed", 5, "--ticks", 130)
    plain = simulate(TREES, tmp_path / "plain", "--ticks", 130, changes={"output.trees": False})
    for results, parents, message in [
        (first, other.folder, "is not the branch's parent: its digest at tick 130"),
        (first, plain.folder, "plain did not log its breakpoints"),
        (first, tmp_path / "absent", "absent"),
        (second, run, "no checkpoint at tick 160"),
        (first, [run, run], "is no branch"),
    ]:
        with pytest.raises(skerry.SkerryError, match=message):
            export.tree_sequence(results, "moth", parents=parents)


# Faults.


def segment(folder, number):
    return sorted(folder.glob("lineage/*.h5"))[number]


def change_value(name, by=1):
    def change(folder):
        with h5py.File(segment(folder, 1), "r+") as file:
            values = file[name][()]
            values.flat[values.size // 2] += by
            file[name][...] = values

    return change


def take_from_another_run(folder):
    other = simulate(TREES, folder.with_name("other"), "--seed", 5, "--ticks", 65)
    shutil.copy(segment(other.folder, 0), folder / "lineage")


WRONG_SUM = "0130.h5 is damaged, or from another run: its checksum is wrong"
LOSSES = {
    "the first": (lambda f: segment(f, 0).unlink(), "lacks the lineage of ticks 0 to 65"),
    "a gap": (lambda f: segment(f, 1).unlink(), "lacks the lineage of ticks 66 to 130"),
    "the last": (lambda f: segment(f, 2).unlink(), "lacks the lineage of ticks 131 to 150"),
    "all": (lambda f: shutil.rmtree(f / "lineage"), "lacks the lineage of ticks 0 to 150"),
    "cut short": (lambda f: damage(segment(f, 1)), "0130.h5: truncated"),
    "a breakpoint": (change_value("breakpoints"), WRONG_SUM),
    "a father": (change_value("father"), WRONG_SUM),
    "a count": (change_value("breakpoint_counts", 10**6), "0130.h5 is damaged"),
    "an island": (change_value("island", 10**6), "0130.h5 is damaged"),
    "foreign": (take_from_another_run, "0065.h5 is damaged, or from another run"),
    "the checkpoint": (lambda f: damage(max(f.glob("checkpoints/*"))), "0150.h5: truncated"),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_damaged_or_missing_file_is_named_and_nothing_is_written(loss, copied, capsys):
    spoil, message = LOSSES[loss]
    spoil(copied)
    out = copied.with_name("old.trees")
    out.write_text("old")
    assert main(["export", "trees", str(copied), "--out", str(out), "--species", "moth"]) == 2
    assert message in capsys.readouterr().err
    assert out.read_text() == "old"


def test_a_simulation_does_not_load_a_damaged_log(copied):
    change_value("breakpoints")(copied)
    with pytest.raises(skerry.SkerryError, match=WRONG_SUM):
        skerry.Simulation.load(copied)


def test_what_has_no_trees_is_told_why(run, tmp_path):
    for arguments, message in [
        (["drifter"], "drifter has no `chromosomes`"),
        ([], "choose one with species="),
        (["moth", 151], "at tick 151; the nearest is at 150"),
        (["moth", -1], "cannot be negative"),
    ]:
        with pytest.raises(skerry.SkerryError, match=message):
            export.tree_sequence(run, *arguments)
    sim = skerry.Simulation(TREES)
    sim.apply({"kill": 1})
    sim.step()
    with pytest.raises(skerry.NotRecordedError, match="no moth is alive at tick 1"):
        export.tree_sequence(sim, "moth")
    said = command("run", "--set", "output.trees=true", "--out", tmp_path / "a", status=2).stderr
    assert "output.trees: a tree sequence runs along chromosomes, and no species has any" in said
    assert not (tmp_path / "a").exists()


def test_without_tskit_it_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "tskit", None)
    with pytest.raises(skerry.SkerryError, match="pip install tskit"):
        export.tree_sequence(run, "moth")


def test_ctrl_c_stops_it_before_the_next_segment(copied, monkeypatch):
    """Had it gone on, the damage would be the cause of what is raised."""
    damage(segment(copied, 2))
    engine = skerry._library.engine()
    statuses, real = [], engine.sk_tree_sequence

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        statuses.append(real(*arguments))

    monkeypatch.setattr(engine, "sk_tree_sequence", interrupted)
    with pytest.raises(KeyboardInterrupt):
        export.tree_sequence(skerry.open(copied), "moth")
    assert statuses == [skerry._library.STOPPED]


def test_check_foresees_the_log(tmp_path):
    moth = {"kind": "wright_fisher", "chromosomes": [{"morgans": 3}] * 4}
    config = {"ticks": 20, "islands": {"count": 1}, "species": {"moth": moth}}
    made = simulate(config | {"output": {"trees": True}}, tmp_path / "run")
    notes = command("check", made.folder / "config.json").stderr
    foreseen = int(notes.split("disk: about ")[1].split(" bytes of lineage for each birth")[0])
    real = sum(path.stat().st_size for path in made.folder.glob("lineage/*")) / 20_000
    assert foreseen == pytest.approx(real, rel=0.03)

    def memory(trees):
        changes = ("species.moth.wright_fisher.size=1000000", f"output.trees={trees}")
        said = command("check", made.folder / "config.json", *(f"--set={one}" for one in changes))
        return stated(said.stderr, "memory: {} over all")[0]

    assert memory("true") - memory("false") > 0.9 * foreseen * 1e6
