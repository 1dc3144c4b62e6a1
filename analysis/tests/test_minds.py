"""Minds in Python, in a live simulation: what they sense and do, and how they fail."""

import gc
import os
import pickle
import signal

import numpy as np
import pytest

import skerry
from skerry import Mind, Parameter, Simulation, SkerryError, _plugins

EAT, TURN, BITE, MOVE = range(4)
AROUND = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]


@pytest.fixture(autouse=True)
def forget_minds(monkeypatch):
    """Or the commands of all later tests would carry them."""
    monkeypatch.setattr(_plugins, "_defined", {})


def config(kind, world=None, count=60, islands=1, **species):
    return {
        "version": 2,
        "ticks": 40,
        "islands": {"count": islands},
        "world": {"width": 16, "height": 16, **(world or {})},
        "species": {"a": {"kind": kind, "founders": {"count": count}, **species}},
        "output": {"every": 10},
    }


def resting(genome):
    return np.zeros((len(genome), 4))


class Grazer(Mind):
    """Counts its meals."""

    genome_size, learned_size = 6, 1
    boldness = Parameter(1.0, "Scales its turns.", 0, 4)

    def act(self, seen, genome, learned, random):
        learned[:, 0] += seen.meal != 0
        actions = resting(genome)
        actions[:, EAT] = seen.cells[:, 1, 1, self.channels.index("plant:berry")]
        actions[:, TURN] = self.boldness * (random.normal(size=len(genome)) + genome[:, 0])
        actions[:, MOVE] = 1
        return actions


@pytest.fixture
def grazer():
    class Named(Grazer, name="grazing"):
        pass

    return config("grazing", breeding={"energy": 220})


def minds(sim):
    return [sim.creature(id) for id in sim.creatures().index]


def watcher(name, view=1):
    """Defines a mind that rests, and whose genome is its serial number. Gives what it is shown."""
    shown, serials = [], iter(range(10**6))

    class Watcher(Mind, name=name):
        genome_size = 1

        def found(self, random):
            return [next(serials)]

        def act(self, seen, genome, learned, random):
            shown.append((self.channels, seen, genome))
            return resting(genome)

    return shown, {name: {"view": view}}


def world_offset(heading, right, ahead):
    """Slides a place in the view around its ring."""
    k = max(abs(right), abs(ahead))
    ring = [(x, -k) for x in range(-k, k)] + [(k, y) for y in range(-k, k)]
    ring += [(-x, -y) for x, y in ring]
    return ring[(ring.index((right, -ahead)) + heading * k) % (8 * k)] if k else (0, 0)


@pytest.mark.parametrize("edges", ["wrap", "sea"])
def test_a_view_shows_the_cells_around_and_turns_with_the_creature(edges):
    shown, keys = watcher("viewing", view=2)
    still = {"growth": "respawn", "density": 0.3, "lifespan": 0}
    plants = {"berry": still, "nut": still}
    sim = Simulation(config("viewing", {"edges": edges, "plants": plants}, **keys))
    sim.step()
    channels, seen, genome = shown[0]
    assert channels[-5:] == ("blocked", "kin", "stranger", "prey", "threat")
    plant, creatures = sim.cells(0)["plant"], minds(sim)
    taken = {(one["x"], one["y"]) for one in creatures}
    for one in creatures:
        view = seen.cells[list(genome[:, 0]).index(one["genome"]["genes"][0])]
        for row, column in np.ndindex(5, 5):
            dx, dy = world_offset(one["body"]["heading"], column - 2, 2 - row)
            x, y = one["x"] + dx, one["y"] + dy
            x, y = (x % 16, y % 16) if edges == "wrap" else (x, y)
            expected = {"blocked", "kin"} if (x, y) in taken and (dx or dy) else set()
            if not (0 <= x < 16 and 0 <= y < 16):
                expected = {"blocked"}
            elif (type := plant.values[y, x]) >= 0:
                expected.add(channels[type])
            assert {channels[i] for i in np.flatnonzero(view[row, column])} == expected
    assert {one["body"]["heading"] for one in creatures} == set(range(8))
    assert (seen.energy == 200).all()


def test_other_species_are_told_apart():
    shown, keys = watcher("watchful", view=3)
    setting = config("watchful", eats=["b"], **keys)
    others = {"kind": "blocks", "founders": {"count": 20}}
    setting["species"] |= {"b": others, "c": others | {"eats": ["a"]}, "d": others}
    Simulation(setting).step()
    occupants = np.unique(shown[0][1].cells[..., -4:].reshape(-1, 4), axis=0).tolist()
    assert occupants == [[0, 0, 0, 0], [0, 1, 0, 0], [0, 1, 0, 1], [0, 1, 1, 0], [1, 0, 0, 0]]


def test_a_mind_that_reads_the_cues_never_breaks_the_rule():
    class Reader(Mind, name="reading"):
        def act(self, seen, genome, learned, random):
            names = ("plant:nut", "cue:red", "cue:tall")
            nut, red, tall = (seen.cells[..., self.channels.index(name)] for name in names)
            assert (np.maximum(red, tall) <= nut).all()
            actions = resting(genome)
            actions[:, EAT] = red[:, 1, 1] - tall[:, 1, 1]
            actions[:, TURN], actions[:, MOVE] = random.normal(size=len(genome)), 1
            return actions

    def meals(rule):
        nut = {"growth": "respawn", "density": 0.3, "cues": ["tall", "red"], "rule": rule}
        sim = Simulation(config("reading", {"plants": {"berry": {}, "nut": nut}}))
        sim.step(40)
        return int(sim.stats["meals"].sum()), int(sim.stats["poison_meals_by_age"].sum())

    eaten, harmful = meals("red and not tall")
    assert eaten > 10
    assert harmful == 0
    eaten, harmful = meals("tall or not red")
    assert eaten == harmful > 10


def test_a_creature_turns_and_then_moves_as_told():
    class Walker(Mind, name="walking"):
        def act(self, seen, genome, learned, random):
            return [[0, -1.3, 0, 0.1]]

    sim = Simulation(config("walking", count=1, traits={"speed": {"initial": 2}}))
    before = sim.creature(0)
    sim.step()
    after, heading = sim.creature(0), (before["body"]["heading"] - 1) % 8
    assert after["body"]["heading"] == heading
    moved = [(after[axis] - before[axis]) % 16 for axis in "xy"]
    assert moved == [2 * step % 16 for step in AROUND[heading]]
    assert before["energy"] - after["energy"] == 2


def test_a_bite_wounds_and_feeds():
    shown, _ = watcher("bitten")

    class Biter(Mind, name="biting"):
        def act(self, seen, genome, learned, random):
            actions = resting(genome)
            actions[:, BITE] = seen.cells[:, 0, 1, self.channels.index("prey")]
            return actions

    setting = config("biting", eats=["b"], biting={"bite_energy": 7, "bite_cost": 0})
    setting["species"]["b"] = {"kind": "bitten", "founders": {"count": 60}}
    sim = Simulation(setting)
    sim.step()
    gained = sim.creatures().query("species == 'a'")["energy"].sum() - 60 * 199
    sim.step()
    assert shown[1][1].wound.sum() == gained > 0
    assert gained % 7 == 0


def test_what_is_learned_is_kept_unless_learning_is_off(grazer):
    sim = Simulation(grazer, {"species.a.breeding.maturity": 1000})
    sim.step(40)
    assert sum(one["learned"]["values"][0] for one in minds(sim)) > 20
    sim = Simulation(grazer, {"species.a.learning.enabled": False})
    sim.step(40)
    assert sim.stats["meals"].sum() > 20
    assert (sim.stats["grazing_learned"] == 0).all()


def families(sim):
    by_id = {one["id"]: one for one in minds(sim)}
    found = [
        [one, *(by_id.get(one[key]) for key in ("mother", "father"))] for one in by_id.values()
    ]
    return [family for family in found if family[1]]


def genes(creature):
    return np.array(creature["genome"]["genes"])


@pytest.mark.parametrize("through_super", [False, True])
def test_genes_mutate_as_the_keys_say(through_super):
    class Mutant(Grazer, name="mutant"):
        genome_size, gene_step = 200, 3

        if through_super:

            def mutate(self, genome, random):
                return super().mutate(genome, random)

    sim = Simulation(config("mutant", breeding={"energy": 150}, mutation=2))
    assert np.std([genes(one) for one in minds(sim)]) == pytest.approx(0.5, rel=0.05)
    sim.step(2)
    changes = np.array([genes(child) - genes(mother) for child, mother, _ in families(sim)])
    assert (changes != 0).mean() == pytest.approx(0.2, rel=0.1)
    assert changes[changes != 0].std() == pytest.approx(3, rel=0.1)


def test_a_child_has_each_gene_of_one_parent(grazer):
    changes = {"reproduction": "sexual", "mutation": 0, "breeding.energy": 150}
    sim = Simulation(grazer, {f"species.a.{key}": value for key, value in changes.items()})
    sim.step()
    children, mothers, fathers = np.array([list(map(genes, f)) for f in families(sim)]).swapaxes(
        0, 1
    )
    assert ((children == mothers) | (children == fathers)).all()
    assert 0.4 < (children == mothers).mean() < 0.6


def test_a_class_may_found_mutate_and_pass_on_in_its_own_way(grazer):
    class Own(Mind, name="own"):
        genome_size, learned_size = 2, 1

        def found(self, random):
            return [10, 20]

        def mutate(self, genome, random):
            return genome + np.array([1, 0])

        def acquired(self, genome, learned):
            return [0, learned[0]]

        def act(self, seen, genome, learned, random):
            learned += 8
            return resting(genome)

    sim = Simulation(config("own", breeding={"energy": 150}, learning={"inherit_acquired": 0.5}))
    sim.step()
    found = {(*genes(child), *child["learned"]["values"]) for child, *_ in families(sim)}
    assert found == {(11, 24, 0)}
    with pytest.raises(SkerryError, match=r"inherit_acquired: .* needs a method acquired"):
        Simulation(grazer, {"species.a.learning.inherit_acquired": 1})


def test_parameters_are_keys_that_events_can_change():
    heard = []

    class Keyed(Mind, name="keyed"):
        rate = Parameter(0.5, "A rate.", 0, 1)
        hidden = Parameter(3, low=1)
        shy = Parameter(False)
        rule = Parameter("hebb", choices=["oja", "hebb"])

        def setup(self):
            self.genome_size = self.hidden + self.shy

        def act(self, seen, genome, learned, random):
            heard.append((self.rate, genome.shape[1], self.shy, self.rule))
            return resting(genome)

    sim = Simulation(config("keyed", keyed={"hidden": 5}), {"species.a.keyed.rule": "oja"})
    sim.step()
    sim.apply({"set": {"species.a.keyed.rate": 0.25}})
    sim.step()
    assert heard == [(0.5, 5, False, "oja"), (0.25, 5, False, "oja")]
    assert sim.config["species"]["a"]["keyed"]["gene_step"] == 0.1
    for key, value, message in [
        ("rate", 2, "0 to 1"),
        ("rat", 1, '"rate"'),
        ("hidden", 2, "hidden"),
        ("shy", True, "cannot change during a run"),
    ]:
        with pytest.raises(SkerryError, match=message):
            sim.apply({"set": {f"species.a.keyed.{key}": value}})


def test_copies_saves_and_threads_have_the_same_future(grazer, tmp_path):
    big = {"world.width": 70, "world.height": 70, "islands.count": 2, "world.tile": 16}
    big |= {"species.a.founders.count": 600, "migration.interval": 5, "migration.travel_time": 3}
    sim = Simulation(grazer, big | {"migration.probability": 0.05}, threads=1)
    sim.step(16)
    sim.save(tmp_path / "run")
    others = [sim.copy(), Simulation.load(tmp_path / "run"), pickle.loads(pickle.dumps(sim))]
    sim.step(15)
    for threads, other in zip([1, 2, 2], others, strict=True):
        other.threads = threads
        other.step(15)
        assert other.digest == sim.digest
    assert sim.stats["immigrants"].sum() > 0 < sim.stats["births"].sum()


def test_migrants_bring_what_they_learned():
    class Counter(Mind, name="counting"):
        learned_size = 1

        def act(self, seen, genome, learned, random):
            learned += 1
            return resting(genome)

    moving = {"interval": 5, "probability": 0.3, "travel_time": 0}
    sim = Simulation(config("counting", islands=2) | {"migration": moving})
    sim.step(12)
    table = sim.creatures()
    assert (table["island"] != table["birth_island"]).sum() > 10
    assert {one["learned"]["values"][0] for one in minds(sim)} == {12}


def test_creatures_can_be_altered_and_added(grazer):
    sim = Simulation(grazer)
    sim.alter(3, genome={"genes": [1, 2, 3, 4, 5, 6]}, learned={"values": [70]})
    sim.step()
    sim.add(3)
    sim.step()
    marked = [one for one in minds(sim) if list(genes(one)) == [1, 2, 3, 4, 5, 6]]
    assert [one["learned"]["values"][0] >= 70 for one in marked] == [True, True]
    with pytest.raises(SkerryError, match="has 2 values, but the mind's class has 6"):
        sim.alter(3, genome={"genes": [1, 2]})


def test_a_class_defined_again_serves_only_later_simulations(grazer, tmp_path):
    first = Simulation(grazer)
    expected = first.copy()
    expected.step(10)
    first.save(tmp_path / "run")

    class Again(Grazer, name="grazing"):
        genome_size = 7

    later = first.copy()
    later.step(10)
    assert later.digest == expected.digest
    assert len(genes(Simulation(grazer).creature(0))) == 7
    with pytest.raises(SkerryError, match="has 6 values, but the mind's class has 7"):
        Simulation.load(tmp_path / "run")


def test_arrays_that_are_kept_stay_as_they_were(grazer):
    kept = []

    class Keeper(Grazer, name="keeping"):
        def act(self, seen, genome, learned, random):
            actions = super().act(seen, genome, learned, random)
            kept.extend((array, array.copy()) for array in (seen.cells, genome, learned))
            return actions

    sim, plain = Simulation(config("keeping", breeding={"energy": 220})), Simulation(grazer)
    for one in (sim, plain):
        one.step(30)
    assert minds(sim)[-1]["learned"] == minds(plain)[-1]["learned"]
    assert list(sim.creatures()["energy"]) == list(plain.creatures()["energy"])
    sim.close()
    gc.collect()
    Simulation(grazer).step(10)
    assert all((array == copy).all() for array, copy in kept)


def test_the_arrays_that_setup_makes_are_constants():
    shared = np.zeros(3)

    class Counting(Grazer, name="counting"):
        def setup(self):
            self.calls = shared

        def act(self, seen, genome, learned, random):
            self.calls[0] += 1

    with pytest.raises(SkerryError, match="read-only"):
        Simulation(config("counting")).step()
    assert shared.flags.writeable

    class Reservoir(Grazer, name="reservoir"):
        seeded = Parameter(True)

        def setup(self):
            self.weights = np.random.default_rng(1 if self.seeded else None).normal(size=4)

    Simulation(config("reservoir")).step()
    with pytest.raises(SkerryError, match=r"self\.weights differs each time"):
        Simulation(config("reservoir", reservoir={"seeded": False}))


def spoil(actions, column, value):
    actions[2, column] = value
    return actions


FAULTS = {
    r"shape \(60, 3\), not \(60, 4\)": lambda self, genome, *_: np.zeros((60, 3)),
    r"shape \(4,\), not \(60, 4\)": lambda *_: np.zeros(4),
    "it returned None": lambda *_: None,
    "type complex128": lambda self, genome, *_: resting(genome) * 1j,
    "is no array": lambda *_: [[1], [1, 2]],
    '"turn" is NaN in row 2': lambda self, genome, *_: spoil(resting(genome), TURN, np.nan),
    '"move" is infinite': lambda self, genome, *_: spoil(resting(genome), MOVE, np.inf),
    r"learned\[2, 0\] is NaN": lambda self, genome, learned, _: resting(spoil(learned, 0, np.nan)),
    "read-only": lambda self, genome, *_: spoil(genome, 0, 1),
    "belongs in `learned`": lambda self, *_: setattr(self, "calls", 1),
    "does not implement spawning": lambda self, genome, learned, random: random.spawn(2),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_ends_the_step_with_its_cause(cause):
    class Faulty(Grazer, name="faulty"):
        def act(self, seen, *rest):
            return FAULTS[cause](self, *rest)

    sim = Simulation(config("faulty"))
    with pytest.raises(SkerryError, match=f"^a on island 0 at tick 1: .*{cause}"):
        sim.step()
    with pytest.raises(SkerryError, match="cannot be used"):
        sim.step()


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("method", ["setup", "found", "act", "mutate"])
def test_an_exception_comes_out_with_its_traceback(method, threads):
    def fail(*_):
        raise ZeroDivisionError("no luck")

    type("Raising", (Grazer,), {method: fail}, name="raising")
    setting = config("raising", {"width": 70, "height": 70}, 600, 2, breeding={"energy": 150})
    with pytest.raises(
        SkerryError, match=f"Raising.{method} raised ZeroDivisionError: no luck"
    ) as e:
        Simulation(setting, threads=threads).step(20)
    assert e.value.__cause__.__traceback__.tb_frame.f_code is fail.__code__


@pytest.mark.parametrize("threads", [1, 2])
def test_a_mind_cannot_use_its_own_simulation_but_may_use_another(grazer, threads):
    other = Simulation(grazer)

    class Nosy(Grazer, name="nosy"):
        def act(self, *arguments):
            return other.tick + sim.tick

    sim = Simulation(config("nosy", {"width": 70, "height": 70}, 600, 2), threads=threads)
    with pytest.raises(SkerryError, match="cannot be used by code that it calls") as raised:
        sim.step()
    assert raised.value.__cause__.__traceback__.tb_next.tb_frame.f_locals["self"] is sim


def test_a_knockout_sets_one_gene_to_zero():
    class Eater(Mind, name="eating"):
        genome_size = 3

        def found(self, random):
            return [1, 1, 1]

        def act(self, seen, genome, learned, random):
            actions = resting(genome)
            actions[:, EAT], actions[:, MOVE] = genome[:, 1], 1
            return actions

    sim = Simulation(config("eating", {"plants": {"berry": {}}}))
    table = sim.assay(duration=40, repeats=2, sample=1, knockouts=True)
    effects = table.query("silenced == 'part'").groupby("name")["effect"].mean()
    assert effects["genome[1]"] < effects["genome[0]"] == effects["genome[2]"] == 0


def test_a_bad_genome_is_refused():
    class Bad(Grazer, name="bad"):
        def mutate(self, genome, random):
            return genome * np.nan

    with pytest.raises(SkerryError, match=r"Bad\.mutate: gene 0 is nan"):
        Simulation(config("bad", breeding={"energy": 150})).step()


def test_ctrl_c_stops_at_a_tick_and_a_second_breaks_in(grazer):
    presses = []

    class Slow(Grazer, name="grazing"):
        def act(self, *arguments):
            while presses:
                os.kill(os.getpid(), presses.pop())
            return super().act(*arguments)

    sim, twin = Simulation(grazer), Simulation(grazer)
    presses.append(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        sim.step(10**9, progress=False)
    twin.step(sim.tick)
    assert sim.digest == twin.digest
    presses.extend([signal.SIGINT] * 3)
    with pytest.raises(KeyboardInterrupt):
        sim.step()
    assert len(presses) == 1


@pytest.mark.parametrize(
    ("name", "members", "message"),
    [
        ("blocks", {}, "blocks"),
        ("my mind", {}, "letter"),
        ("x", {"act": Mind.act}, "needs act"),
        ("x", {"view": 9}, r"X\.view: the default, 9, is not from 0 to 7"),
        ("x", {"view": 1.5}, "type int"),
        ("x", {"view": Parameter(2)}, "view = 2"),
        ("x", {"setup": lambda self: setattr(self, "view", 3)}, r"changed self\.view"),
        ("x", {"genome_size": -1}, "genome_size cannot be negative"),
        ("x", {"learned_size": 2.5}, "learned_size must be a whole number"),
    ],
)
def test_a_bad_class_is_refused(name, members, message):
    def use():
        type("X", (Grazer,), members, name=name)
        Simulation(config(name))

    with pytest.raises(SkerryError, match=message):
        use()


def test_the_program_gets_classes_that_are_in_no_file(grazer, tmp_path):
    run = skerry.simulate(grazer, tmp_path / "run", progress=False)
    sim = Simulation(grazer)
    sim.step(40)
    assert Simulation.load(run).digest == sim.digest
    trials = sim.assay(duration=20, repeats=1, sample=10)
    assert trials["meals"].sum() > 0
