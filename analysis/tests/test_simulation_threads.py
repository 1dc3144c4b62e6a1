"""A Simulation beside Ctrl-C, other threads, the garbage collector and fork."""

import gc
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from harness import wait_until

import skerry
from skerry import Simulation, SkerryError, _handle

ENDLESS = 10**9


@pytest.fixture
def slow(meadow):
    """Sparse rows, so that an endless step is not refused for lack of memory."""
    return meadow | {"ticks": ENDLESS, "output": {"every": 10**7}}


def digest_at(config, tick):
    fresh = Simulation(config)
    fresh.step(tick, progress=False)
    return fresh.digest


@contextmanager
def stepping(sim):
    """Another thread steps it, until it is closed."""
    with ThreadPoolExecutor(1) as pool:
        step = pool.submit(sim.step, ENDLESS, progress=False)
        try:
            wait_until(lambda: sim.tick > 0, "the first ticks")
            yield
        finally:
            sim.close()
        with pytest.raises(SkerryError, match="closed"):
            step.result()


def test_ctrl_c_stops_at_a_tick_from_which_it_goes_on(slow):
    """The signal comes from another thread, which must therefore run during the step."""
    sim = Simulation(slow)

    def interrupt():
        wait_until(lambda: sim.tick > 0, "the first ticks")
        os.kill(os.getpid(), signal.SIGINT)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(interrupt)
        with pytest.raises(KeyboardInterrupt):
            sim.step(ENDLESS, progress=False)
    sim.step(3)
    assert sim.digest == digest_at(slow, sim.tick)


def test_ctrl_c_during_a_message_is_not_lost():
    before = signal.getsignal(signal.SIGINT)
    reached = []

    def call():
        with _handle._listening() as listener:
            signal.raise_signal(signal.SIGINT)
            listener.message(None, 0, b"a note")
            reached.append("the end of the call")

    with pytest.raises(KeyboardInterrupt):
        call()
    assert reached
    assert signal.getsignal(signal.SIGINT) is before


def test_python_runs_during_one_call_of_the_engine(tmp_path, meadow):
    """The engine waits to read its config, which only another thread can give it."""
    os.mkfifo(tmp_path / "config.json")
    with ThreadPoolExecutor(1) as pool:
        made = pool.submit(Simulation, tmp_path / "config.json")
        (tmp_path / "config.json").write_text('{"species": {"a": {"kind": "wright_fisher"}}}')
        assert made.result().tick == 0


def test_the_steps_of_several_threads_add_up(meadow, monkeypatch):
    monkeypatch.setattr(skerry.simulation, "_SLICE_SECONDS", 1e-4)
    sim = Simulation(meadow)

    def work(ticks):
        sim.step(ticks, progress=False)
        assert sim.stats.sizes["tick"] > 0
        assert sim.creatures().index.is_unique
        sim.copy().step()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(1, 25)))
    assert sim.tick == 300
    assert sim.digest == digest_at(meadow, 300)


def test_it_can_be_watched_copied_and_closed_while_another_thread_steps(slow):
    sim = Simulation(slow)
    with stepping(sim):
        twin = sim.copy()
        wait_until(lambda: sim.tick > twin.tick, "more ticks")
    assert twin.digest == digest_at(slow, twin.tick)


def test_it_lives_while_a_thread_steps_it_and_is_freed_after(meadow, monkeypatch):
    engine, freed = skerry._library.engine(), []
    free = engine.sk_simulation_free
    monkeypatch.setattr(engine, "sk_simulation_free", lambda it: (freed.append(1), free(it)))
    gate = threading.Event()

    def work(sim):
        gate.wait()
        sim.step(200)
        return sim.digest, len(freed)

    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(work, Simulation(meadow))
        gate.set()
        while not result.done():
            gc.collect()
    assert len(freed) == 1
    assert result.result() == (digest_at(meadow, 200), 0)


def in_a_fork(work):
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(work()), daemon=True)
    child.start()
    theirs.close()
    assert ours.poll(120), "the child hangs"
    result = ours.recv()
    child.join()
    return result


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_during_a_step_gets_a_whole_simulation(slow):
    sim = Simulation(slow)
    with stepping(sim):
        tick, digest = in_a_fork(lambda: (sim.step(5), sim.tick, sim.digest)[1:])
    assert digest == digest_at(slow, tick)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_leaves_its_parents_simulation_and_files_alone(meadow):
    sim = Simulation(meadow, {"output.lineage": True})
    founders = len(sim.lineage())
    assert in_a_fork(lambda: (sim.step(200), len(sim.lineage()), sim.close())[1]) > founders
    assert (sim.tick, len(sim.lineage())) == (0, founders)
