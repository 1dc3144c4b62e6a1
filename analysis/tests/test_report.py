"""The report, in a real browser with no network."""

import shutil
import subprocess
import sys

import harness
import pytest
from playwright.sync_api import expect, sync_playwright

import skerry
from skerry.__main__ import main

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    harness.need(program, "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a file, and afterwards checks that the page asked for nothing and raised nothing."""
    context = browser.new_context(offline=True)
    page, trouble = context.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))

    def visit(path):
        allowed = (path.as_uri(), "data:", "blob:")
        page.on("request", lambda asked: asked.url.startswith(allowed) or trouble.append(asked.url))
        page.goto(path.as_uri())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        return page

    yield visit
    context.close()
    assert trouble == []


@pytest.fixture(scope="module")
def report(grazers, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "page.html"
    command = [sys.executable, "-m", "skerry", "report", grazers.folder, "--out", path]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == (f"Report: {path}\n", "")
    return path


def test_the_page_opens_with_what_happened(grazers, report, visit):
    page = visit(report)
    assert page.locator("h2").first.inner_text() == "What happened"
    totals = grazers.stats["population"].sum(["island", "species"]).values
    findings = page.locator("#findings").inner_text()
    assert f"from {totals[0]} to {totals[-1]}" in findings
    assert f"died out on 1 island: {grazers.islands.index[3]}" in findings
    pictures = " | ".join(page.locator("img").evaluate_all("all => all.map(image => image.alt)"))
    for subject in ("islands", "population", "by age", "learning rate", "Fst", "Muller", "tree"):
        assert subject in pictures


def test_the_slider_scrubs_through_the_snapshots(grazers, report, visit):
    page = visit(report)
    pictures = set()
    page.locator("#time").press("Home")
    for tick in grazers.snapshots:
        count = grazers.stats["population"].sel(tick=tick).sum().item()
        expect(page.locator("#moment")).to_have_text(f"tick {tick:,}: {count} creatures")
        pictures.add(page.locator("#picture").screenshot())
        page.locator("#time").press("ArrowRight")
    assert len(pictures) == len(grazers.snapshots)
    page.locator("#time").press("Home")
    page.locator("#play").click()
    expect(page.locator("#moment")).to_contain_text("tick 1,000", timeout=60_000)
    expect(page.locator("#play")).to_have_text("Play")


def test_names_stay_text(grazers, report, visit):
    page = visit(report)
    names = grazers.islands.index.tolist()
    page.locator("#colour").select_option("birth island")
    assert page.locator("#key span").all_inner_texts()[:4] == names
    assert page.locator("#scene span").all_inner_texts() == names
    assert page.locator("td:first-child").all_inner_texts() == names
    assert page.locator("script").count() == 4


def test_a_sweep_s_page_compares_its_settings(sweep, visit, tmp_path):
    page = visit(skerry.report.write(sweep.folder, tmp_path / "page.html"))
    findings = page.locator("#findings").inner_text()
    assert "12 of 12 runs finished" in findings
    means = skerry.fst(sweep).isel(tick=-1).mean(["replicate", "treatment"]).values.ravel()
    assert f"Fst fell with migration.probability from {means[0]:.3g} to {means[1]:.3g}" in findings
    assert "highest with treatment =large (240) and lowest with <b>small</b> (120)" in findings
    assert not page.locator("table").first.is_visible()
    page.get_by_text("Means at the end").click()
    assert page.locator("table").first.is_visible()
    assert page.locator("b").count() == 0


def test_an_extinct_island_alone_gets_a_page(doomed, tmp_path):
    text = skerry.report.write(doomed.folder, tmp_path / "page.html").read_text()
    assert "died out: the last lived at tick 29" in text


def test_a_run_with_no_rows_gets_a_page(grazers, altered):
    folder = altered(grazers, rows_done=0)
    assert main(["report", str(folder)]) == 0
    assert "No row of statistics is complete" in (folder / "report.html").read_text()


def test_what_was_omitted_is_left_out(make, neutral_config):
    omit = ["allele_count", "flow", "last_alive", "meals_by_age", "deaths_age", "generation_mean"]
    run = make(neutral_config | {"output": {"every": 30, "omit": omit}})
    text = skerry.report.write(run.folder).read_text()
    assert "The population went from 120 to" in text
    assert "Hudson" not in text


def test_the_command_fails_with_a_message(neutral, altered, tmp_path, capsys):
    assert main(["report", str(altered(neutral, format_version=3))]) == 2
    assert "format version 3" in capsys.readouterr().err
    out = tmp_path / "absent" / "out.csv"
    assert main(["export", "tidy_csv", str(neutral.folder), "--out", str(out)]) == 1
    assert f"cannot write {out}: No such file" in capsys.readouterr().err


def test_a_sweep_without_replication_says_what_it_cannot_show(make_sweep, neutral_config):
    design = {"replicates": 1, "grid": {"migration.probability": [0, 0.2]}}
    text = skerry.report.write(make_sweep(neutral_config, design)).read_text()
    assert "One replicate cannot show whether that is chance." in text
