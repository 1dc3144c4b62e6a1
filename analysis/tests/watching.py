"""Asking a Session as the page does."""

import numpy as np

from skerry.watch import protocol


def ask(session, type="frame", **request):
    """Gives the reply, with its arrays among its members."""
    header, arrays = protocol.decode(session.reply({"type": type, **request}))
    assert "error" not in header, header["error"]
    return header | arrays


def refusal(session, type="frame", **request):
    return protocol.decode(session.reply({"type": type, **request}))[0]["error"]


def arrive(session, type="frame", **request):
    """Goes on asking until a seek is over. The last frame gets the notes of all."""
    view = {key: request[key] for key in ("islands", "colour", "follow") if key in request}
    if "find" in request:
        view["follow"] = request["find"]
    frame = ask(session, type, **request)
    notes = frame["notes"]
    while frame["seeking"]:
        frame = ask(session, **view | frame["seeking"]["request"])
        notes += frame["notes"]
    return frame | {"notes": notes}


def digest(session):
    return session._timeline.replay.handle.digest()


def assert_shows(frame, creatures, cells_of):
    """The frame has just these creatures of a snapshot, and those islands' cells."""
    creatures = creatures[creatures["island"].cat.codes.isin(frame["islands"])]
    shown = creatures[creatures["x"] >= 0]
    np.testing.assert_array_equal(frame["id"], shown.index)
    np.testing.assert_array_equal(
        np.repeat(frame["islands"], frame["counts"]), shown["island"].cat.codes
    )
    np.testing.assert_array_equal(frame["x"], shown["x"])
    np.testing.assert_array_equal(frame["y"], shown["y"])
    np.testing.assert_array_equal(frame["species"], shown["species"].cat.codes)
    values = shown[frame["colour"]]
    np.testing.assert_array_equal(
        frame["value"], values.cat.codes if values.dtype == "category" else values
    )
    grids = [cells_of(island) for island in frame["islands"]]
    terrain, plant = (
        np.concatenate([grid[name].values.ravel() for grid in grids])
        for name in ("terrain", "plant")
    )
    cells = frame["cells"]
    np.testing.assert_array_equal((cells & protocol.PLANT).astype(int) - 1, plant)
    np.testing.assert_array_equal(cells & protocol.WATER > 0, terrain == 1)
    np.testing.assert_array_equal(cells & protocol.ROCK > 0, terrain == 2)


def assert_shows_snapshot(frame, run):
    tick = frame["tick"]
    assert_shows(frame, run.snapshot(tick), lambda island: run.cells(island, tick))


def assert_shows_simulation(frame, simulation):
    assert frame["tick"] == simulation.tick
    assert_shows(frame, simulation.creatures(), simulation.cells)
