"""The report's clip, opened from a file with no network."""

import shutil

import pytest
from playwright.sync_api import expect

import skerry
from skerry.report.clip import add_clip
from skerry.report.page import Page

from .view import AMBER, picture

pytestmark = pytest.mark.xdist_group("browser")


def clip_of(run):
    page = Page("", "")
    add_clip(page, run)
    return page.html()


def test_founders_move_beside_their_descendants(make, meadow, visit, tmp_path):
    run = make(meadow | {"islands": {"count": 1}})
    assert not run.snapshots
    (path := tmp_path / "page.html").write_text(clip_of(run))
    page = visit(path.as_uri(), offline=True)
    headings, slider = page.locator(".sk-sides p"), page.get_by_label("Time in the clip")
    first, last = run.stats["population"].values[[0, -1], 0, 0]
    expect(headings).to_have_text(
        [f"Founders · tick 0 · {first} creatures", f"Descendants · tick 200 · {last} creatures"]
    )
    expect(page.locator(".sk-evolved .sk-grid rect").first).to_be_visible()
    page.wait_for_selector("canvas[data-tick='200']")
    before = picture(page.locator("canvas").last)
    assert (before == AMBER).all(axis=2).any()
    slider.fill("50")
    with skerry.Simulation.load(run) as simulation:
        simulation.step(50)
        expect(headings.last).to_contain_text(f"tick 250 · {simulation.population} creatures")
    page.wait_for_selector("canvas[data-tick='250']")
    assert (picture(page.locator("canvas").last) != before).any()
    page.get_by_label("Play").click()
    expect(slider).not_to_have_value("50")


def test_a_large_island_is_cut_down_to_a_window(make, meadow, visit, tmp_path):
    meadow["world"] = {
        "width": 90,
        "height": 80,
        "edges": "sea",
        "terrain": {"peak": 100, "water": 0.3},
    }
    # Only the last island is peopled, so it is the one that is shown.
    run = make(
        meadow
        | {
            "ticks": 20,
            "migration": {"probability": 0},
            "events": [{"at": 20, "kill": 1, "islands": [0, 1]}],
        }
    )
    (path := tmp_path / "page.html").write_text(clip_of(run))
    assert path.stat().st_size < 1e6
    page = visit(path.as_uri(), offline=True)
    expect(page.locator("figcaption").last).to_contain_text("80 ticks on part of island_2")
    expect(page.get_by_label("Plants")).to_have_text("berrynightshade (poison)")
    page.wait_for_selector("canvas[data-tick='20']")
    assert (picture(page.locator("canvas").last) == AMBER).all(axis=2).any()


def test_a_run_that_cannot_be_lived_again_says_why(grazers, tmp_path):
    folder = shutil.copytree(grazers.folder, tmp_path / "run")
    for file in (folder / "checkpoints").iterdir():
        file.write_bytes(file.read_bytes()[:2000])
    html = clip_of(skerry.open(folder))
    assert ("The clip is left out: " in html, "<script" in html) == (True, False)


def test_a_run_with_nothing_to_see_has_no_clip(neutral, doomed):
    assert "Founders" not in clip_of(neutral) + clip_of(doomed)
