"""A clip shows the creatures where they were."""

import io

import av
import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.colors import to_rgb
from PIL import Image, ImageSequence
from watching import ask

import skerry
from skerry.__main__ import main
from skerry.plot import _style
from skerry.watch import clip
from skerry.watch.session import Session

CELL = 20
BLUE = np.round(255 * np.array(to_rgb(_style.BLUE)))


def pictures(file):
    with Image.open(file) as gif:
        return [np.asarray(one.convert("RGB")) for one in ImageSequence.Iterator(gif)]


def blue_cells(picture, width, height):
    left = (picture.shape[1] - width * CELL) // 2
    blue = (picture[: height * CELL, left : left + width * CELL] == BLUE).all(axis=2)
    rows, columns = np.nonzero(blue.reshape(height, CELL, width, CELL).any(axis=(1, 3)))
    return set(zip(columns, rows, strict=True))


def test_each_picture_has_the_creatures_of_its_tick(sim, tmp_path):
    before = sim.digest
    shown = pictures(clip(sim, tmp_path / "a.gif", 6, every=2, show="island_1"))
    assert (sim.digest, len(shown)) == (before, 4)
    for picture in shown:
        creatures = sim.creatures(1)
        assert blue_cells(picture, 16, 12) == set(zip(creatures["x"], creatures["y"], strict=True))
        sim.step(2)


def test_the_page_gets_a_window_of_an_island(sim):
    with Session(sim) as session:
        reply = ask(session, "clip", ticks=1, island=2, window=[3, 2, 8, 6])
        assert (reply["media_type"], ask(session)["tick"]) == ("image/gif", 20)
    inside = sim.creatures(2).query("3 <= x < 11 and 2 <= y < 8")
    expected = set(zip(inside["x"] - 3, inside["y"] - 2, strict=True))
    assert blue_cells(pictures(io.BytesIO(reply["file"]))[0], 8, 6) == expected != set()


def test_a_clip_follows_a_creature_to_another_island(sim, tmp_path):
    with Session(sim) as session:
        id = int(ask(session)["sea_id"][0])
    last = pictures(clip(sim, tmp_path / "a.gif", 5, tick=19, follow=id, window=[0, 0, 1, 1]))[-1]
    assert blue_cells(last, 1, 1) == {(0, 0)}


def test_the_command_writes_an_mp4_like_the_gif(grazers, tmp_path):
    for name in ("a.gif", "a.MP4"):
        words = ["watch", grazers.folder, "--clip", tmp_path / name, "--tick", 900, "--ticks", 4]
        assert main([*map(str, words), "--colour", "energy", "--show", "1"]) == 0
    with av.open(tmp_path / "a.MP4") as movie:
        frames = [frame.to_ndarray(format="rgb24") for frame in movie.decode(video=0)]
    stills = np.array(pictures(tmp_path / "a.gif"), float)
    assert len(frames) == len(stills) == 5
    for number, frame in enumerate(frames):
        assert abs(stills - frame).mean(axis=(1, 2, 3)).argmin() == number


def test_a_clip_says_when_an_island_alone_is_no_longer_exact(meadow, tmp_path):
    with pytest.warns(skerry.SkerryWarning, match="exact only to tick 13"):
        clip(meadow, tmp_path / "a.gif", 14, every=7, island=0)


def test_a_world_wider_than_the_picture_is_shrunk(meadow, tmp_path):
    meadow["islands"] = {"table": [{"name": f"at {x}", "x": x, "y": 0} for x in (0, 1, 900)]}
    assert pictures(clip(meadow, tmp_path / "a.gif", 1))[0].shape[1] <= 720


def test_a_long_key_goes_on_to_more_lines(meadow, tmp_path):
    meadow["islands"] = {"table": [{"name": f"the island numbered {n}"} for n in range(8)]}
    path = clip(meadow, tmp_path / "a.gif", 1, show=0, colour="birth_island")
    key = pictures(path)[0][12 * CELL :]
    for colour in _style.colours(8):
        assert (key == np.round(255 * np.array(to_rgb(colour)))).all(axis=2).sum() == 11 * 11


def test_a_scale_that_starts_with_the_founders_widens(meadow, tmp_path):
    window = np.array([0, 0, 16, 12])
    path = clip(meadow, tmp_path / "a.gif", 60, every=60, show=0, window=window, colour="age")
    with skerry.Simulation(meadow) as simulation:
        simulation.step(60)
        creatures = simulation.creatures(0)
    cells = pictures(path)[-1][: 12 * CELL, 40:-40].reshape(12, CELL, 16, CELL, 3)
    assert creatures["age"].between(10, 50).any()
    for one in creatures.itertuples():
        near = abs(cells[one.y, :, one.x] - 255 * np.array(colormaps["viridis"](one.age / 60)[:3]))
        assert near.max(axis=2).min() < 12


def test_a_clip_that_would_show_nobody_is_refused(neutral_config, tmp_path):
    with pytest.raises(skerry.SkerryError, match="would show nobody"):
        clip(neutral_config, tmp_path / "a.gif")
