"""The page, served by the real server."""

import io
import itertools
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from skimage.color import rgb2lab

import skerry
from skerry.watch import protocol
from skerry.watch.session import Session

from .view import AMBER, corners, picture

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture
def session(servers, grazers):
    return servers.enter_context(Session(grazers, 500, progress=False))


@pytest.fixture
def view(watch, session):
    return watch(session)


def cells_of(creatures, corner):
    return creatures[["x", "y"]].to_numpy(int) + corner


def test_the_map_shows_the_snapshot_going_on_and_going_back(view, session, grazers):
    view.press("i")
    corner, name = corners(session)[0], grazers.islands.index[0]
    for tick in (750, 250):
        view.go_to(tick)
        creatures, plants = grazers.snapshot(tick), grazers.cells(0, tick)["plant"].values
        expect(view["moment"]).to_have_text(f"tick {tick} · {len(creatures)} creatures")
        expected = plants.copy()
        here = creatures[creatures["island"] == name]
        expected[here["y"], here["x"]] = 2
        colours = view.colours_at(np.argwhere(np.ones_like(plants))[:, ::-1] + corner)
        shown = np.full(len(colours), -1)
        for thing, colour in enumerate([(0x47, 0x70, 0x3A), (0x67, 0x49, 0x7F), AMBER]):
            shown[abs(colours - colour).max(axis=1) < 10] = thing
        assert set(shown) == {-1, 0, 1, 2}
        assert shown.tolist() == expected.ravel().tolist()


def test_it_plays_both_ways_and_stops_at_the_ends(view):
    view.click("Step on")
    view.click("Step on")
    view.click("Step back")
    assert view.tick == 501
    before = picture(view.canvas)
    view.page.get_by_label("Speed", exact=True).select_option("5000")
    view.click("Play")
    view.expect_tick(1000)
    expect(view["moment"]).to_contain_text("the end of the run")
    expect(view.page.get_by_label("Play", exact=True)).to_be_visible()
    assert len(view["chart"].first.locator("polyline").get_attribute("points").split()) > 3
    view.click("Step on")
    expect(view["notice"]).to_contain_text("past the end of the recorded run")
    view.click("Play backwards")
    view.expect_tick(0)
    view.page.get_by_label("Tick", exact=True).fill("501")
    view.expect_tick(501)
    assert (picture(view.canvas) == before).all()


def test_pausing_holds_the_tick_while_creatures_glide(watch, session):
    view = watch(session, reduced_motion="no-preference")
    view.press("i", " ")
    view.page.wait_for_selector("canvas:not([data-tick='500'], [data-tick='501'])")
    view.press(" ")
    tick = view.tick
    view.press("+", "c")
    assert view.tick == tick > 501


def test_the_mouse_zooms_about_its_place_drags_and_picks(view, session, grazers):
    creatures = grazers.snapshot(500)
    one = creatures[creatures["island"] == grazers.islands.index[1]].iloc[[5]]
    cell, mouse, box = (
        cells_of(one, corners(session)[1]),
        view.page.mouse,
        view.canvas.bounding_box(),
    )
    start, scale = view.pixels_of(cell)[0], view.camera[1]
    x, y = (start + np.array([box["x"], box["y"]])).tolist()
    mouse.move(x, y)
    unzoomed = view.canvas.get_attribute("data-scale")
    mouse.wheel(0, -400)
    expect(view.canvas).not_to_have_attribute("data-scale", unzoomed)
    assert view.settle().camera[1] > 2 * scale
    assert view.pixels_of(cell)[0] == pytest.approx(start, abs=4)
    mouse.down()
    mouse.move(x + 30, y - 20)
    mouse.up()
    assert view.settle().pixels_of(cell)[0] - start == pytest.approx([30, -20], abs=4)
    assert view["heading"].count() == 0
    mouse.click(x + 30, y - 20)
    expect(view["heading"].locator("h3")).to_have_text(f"grazer {one.index[0]}")
    expect(view["whereabouts"]).to_contain_text(f"at {one['x'].item()}, {one['y'].item()},")
    assert view.settle().camera[0] == pytest.approx(cell[0] + 0.5)


def test_a_creature_is_followed_across_the_sea_and_back_in_time(watch, servers, sim):
    sim.step(9)
    before = sim.creatures()
    with sim.copy() as later:
        later.step(6)
        after = later.creatures()
    both = before.join(after.add_suffix("_after"), how="inner")
    migrant = both[both["island"] != both["island_after"]].iloc[0]
    origin, goal = migrant["island"], migrant["island_after"]
    session = servers.enter_context(Session(sim))
    view = watch(session)
    view.find(migrant.name)
    expect(view["whereabouts"]).to_contain_text(f"On {origin}")
    view.go_to(32)
    expect(view["whereabouts"]).to_contain_text(f"At sea from {origin} to {goal}")
    view.go_to(35)
    cell = np.array([migrant["x_after"], migrant["y_after"]])
    expect(view["whereabouts"]).to_contain_text(f"On {goal} at {cell[0]}, {cell[1]},")
    assert view.camera[0] == pytest.approx(corners(session)[int(goal[-1])] + cell + 0.5)
    expect(view["log"]).to_contain_text(re.compile(f"landed on {goal}.*put to sea for {goal}"))
    view.go_to(29)
    expect(view["whereabouts"]).to_contain_text(f"On {origin} at {migrant['x']}, {migrant['y']},")
    assert sim.tick == 29


def test_it_goes_on_to_a_dead_mother_and_to_her_young(view, grazers):
    view.go_to(520)  # when nobody is at sea
    with skerry.Simulation.load(grazers, 520, progress=False) as simulation:
        births, alive = grazers.lineage().set_index("id"), simulation.creatures().index
    mothers = births.loc[alive, "mother"]
    child, mother = next(
        pair for pair in mothers.items() if pair[1] in births.index.difference(alive)
    )
    view.find(child)
    view.click(f"mother {mother} †")
    expect(view["heading"].locator("h3")).to_have_text(f"grazer {mother}")
    assert view.tick == births.loc[mother, "tick"]
    view.go_to(births.loc[child, "tick"])
    view.press("y")
    expect(view["heading"].locator("h3")).to_have_text(f"grazer {child}")
    view.press("m")
    expect(view["heading"].locator("h3")).to_have_text(f"grazer {mother}")


def test_a_poke_says_that_it_has_left_the_run_and_can_be_undone(view, grazers):
    view.press(".")
    recorded = view["moment"].inner_text()
    view.press(",", "3", "Tab")
    view.page.keyboard.type("100\n")
    expect(view["moment"]).to_have_text("tick 501 · 0 creatures")
    expect(view["warning"]).to_contain_text("This has left the recorded run.")
    view.page.locator("[name=key]").select_option("migration.probability")
    view.page.get_by_label("Value").fill("lots")
    view.click("Set")
    expect(view.page.get_by_role("alert")).to_contain_text("migration.probability")
    view.click("Undo the pokes")
    expect(view["moment"]).to_have_text(recorded)
    assert view["notice"].count() == 0


def test_moving_the_sea_redraws_the_coast(watch, meadow):
    meadow["world"] = {
        "width": 30,
        "height": 24,
        "edges": "sea",
        "terrain": {"peak": 100, "water": 0.3},
    }
    view = watch(meadow | {"islands": {"count": 1}})

    def land():
        red, _, blue = picture(view.canvas).transpose(2, 0, 1)
        return (red > blue).sum()

    before = land()
    view.press("3")
    view.page.get_by_label("Level (m)").fill("60")
    view.click("Move the sea")
    expect(view["panel"]).to_contain_text("The sea, now at 60 m")
    assert 0 < land() < before / 2


def test_the_keys_move_the_map_time_and_the_followed_creature(view):
    view.press("i")
    middle, scale = view.camera
    view.press("+", "ArrowRight", "ArrowUp")
    assert view.camera[1] == pytest.approx(1.5 * scale)
    assert np.sign(view.camera[0] - middle).tolist() == [1, -1]
    view.press("]", ".", "c", "Enter")
    expect(view.page.get_by_label("Speed", exact=True)).to_have_value("30")
    expect(view.page.get_by_label("Colour by")).to_have_value("ancestry")
    expect(view.page.get_by_label("Colours")).to_have_text("founderswest")
    first = view["heading"].inner_text()
    view.press("n")
    assert (view.tick, view["heading"].inner_text() != first) == (501, True)
    view.press("Escape", "0", "Home")
    assert (view.tick, view["heading"].count(), view.camera[1] < scale) == (0, 0, True)
    view.press("End", "?")
    assert view.tick == 1000
    expect(view["keys"]).to_contain_text("play or pause")


def test_a_scale_grows_lighter_with_its_value(view, session, grazers):
    view.press("i")
    view.page.get_by_label("Colour by").select_option("energy")
    creatures = grazers.snapshot(500)
    here = creatures[creatures["island"] == grazers.islands.index[0]]
    lightness = view.settle().colours_at(cells_of(here, corners(session)[0]))[:, :2].sum(axis=1)
    assert here["energy"].corr(here["energy"] * 0 + lightness, method="spearman") > 0.95
    expect(view["ramp"]).to_be_visible()


def test_colours_stay_apart_for_the_colour_blind(view):
    colours = view.page.evaluate("import('./colours.js').then((all) => ({...all}))")
    bright = colours["CATEGORIES"] + colours["RAMP"]
    dull = colours["PLANTS"] + list(colours["GROUND"].values())
    view.page.evaluate(
        """(all) => document.body.replaceChildren(...all.map((colour) => {
            const swatch = document.createElement("div");
            swatch.style.cssText = `height: 4px; background: ${colour}`;
            return swatch;
        }))""",
        bright + dull,
    )
    browser = view.page.context.new_cdp_session(view.page)
    for vision in ("none", "protanopia", "deuteranopia", "tritanopia"):
        browser.send("Emulation.setEmulatedVisionDeficiency", {"type": vision})
        area = {"x": 0, "y": 0, "width": 4, "height": 4 * len(bright + dull)}
        seen = np.asarray(Image.open(io.BytesIO(view.page.screenshot(clip=area))))[2::4, 2, :3]
        lab = rgb2lab(seen)
        assert lab[: len(bright), 0].min() - lab[len(bright) :, 0].max() > 12, vision
        pairs = itertools.combinations(lab[: len(colours["CATEGORIES"])], 2)
        assert min(np.linalg.norm(a - b) for a, b in pairs) > 10, vision


def test_an_island_alone_says_for_how_long_it_is_exact(watch, grazers):
    view = watch(grazers, 0, 1)
    notice = view["notice"].inner_text()
    limit = int(re.fullmatch(r"Only =1\+1 is loaded. It is exact up to tick (\d+), .*", notice)[1])
    view.go_to(limit)
    assert view["warning"].count() == 0
    view.press(".")
    expect(view["warning"]).to_contain_text(f"It has not been exact since tick {limit}")


def test_names_stay_text(view, grazers):
    view.page.get_by_label("Colour by").select_option("birth_island")
    view.settle().canvas.focus()
    view.press("i", "Enter")
    names = grazers.islands.index.tolist()
    assert view.page.get_by_label("Colours").locator("li").all_inner_texts() == names
    expect(view["whereabouts"]).to_contain_text(f"On {names[0]} at")
    view.press("3")
    assert view.page.get_by_label("Where").first.locator("option").all_inner_texts()[1:] == names
    assert view.page.locator("script").count() == 1


def test_a_clip_is_saved(view):
    view.press("i", "4")
    view.page.locator("[name=subject]").select_option("view")
    view.page.get_by_label("Ticks", exact=True).fill("3")
    with view.page.expect_download() as download:
        view.page.get_by_label("Ticks", exact=True).press("Enter")
    assert download.value.suggested_filename == "skerry-500.gif"
    with Image.open(download.value.path()) as clip:
        assert clip.n_frames >= 3


def test_a_lost_server_is_reported_and_the_page_goes_on_when_it_is_back(view, trouble):
    view.page.context.set_offline(True)
    view.press(".")
    expect(view.page.get_by_role("alert")).to_contain_text("The server does not answer")
    view.page.context.set_offline(False)
    view.click("Try again")
    view.press(".")
    assert (view.tick, view["notice"].count()) == (501, 0)
    assert "ERR_INTERNET_DISCONNECTED" in trouble.pop()


def test_play_waits_for_a_run_that_is_still_going(watch, servers, meadow):
    class Going(Session):
        last = 3

        def reply(self, request):
            header, arrays = protocol.decode(super().reply(request))
            return protocol.encode(header | {"running": True, "last": self.last}, arrays)

    session = servers.enter_context(Going(meadow))
    view = watch(session)
    view.press(" ")
    view.expect_tick(3)
    session.last = 5
    view.expect_tick(5)
    expect(view["moment"]).to_contain_text("the run is still going, at tick 5")


def test_a_long_seek_shows_its_progress_and_can_be_stopped(watch, meadow):
    view = watch(meadow)
    view.page.keyboard.type("g1000000000\n")
    expect(view["seeking"]).to_contain_text("Going to tick 1,000,000,000")
    view.click("Stop")
    assert (0 < view.tick < 10**9, view["seeking"].count()) == (True, 0)


def test_a_vast_archipelago_is_discs_until_it_is_near(watch):
    config = {
        "ticks": 10,
        "islands": {"count": 64},
        "world": {"width": 180, "height": 180},
        "species": {"cell": {"kind": "program", "founders": {"count": 5}}},
    }
    view = watch(config)
    discs = (picture(view.canvas) == AMBER).all(axis=2).sum()
    view.press("Enter")
    assert (discs > 64 * 50, view["heading"].count()) == (True, 0)
    view.press("i", "Enter")
    expect(view["whereabouts"]).to_contain_text("On island_0")
