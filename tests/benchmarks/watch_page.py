"""Measures the page of `skerry watch`: .venv/bin/python tests/benchmarks/watch_page.py

Headless Chromium, with no GPU, plays against the real command at 60 ticks a second, which is one
tick a frame and the most frames that the page will draw. Times are by the clock, so the machine
should be idle. The first picture is timed from the command's start, with the browser already open.
"""

import argparse
import contextlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from console import positive, show, spread, verdict
from measure import BenchmarkError

HERE = Path(__file__).resolve().parent
GALAPAGOS = HERE.parents[1] / "configs" / "galapagos.json"
CROWD = {
    "version": 2,
    "ticks": 1000,
    "islands": {"count": 16},
    "world": {"width": 230, "height": 230},
    "species": {"grazer": {"kind": "blocks", "founders": {"count": 7000}}},
    "migration": {"topology": "grid", "interval": 20, "probability": 0.002, "travel_time": 10},
}
PARTS = ("first", "galapagos", "crowd", "heap")
MOST_SECONDS, LEAST_CREATURES, MOST_GROWTH = 2, 100_000, 1.1
SETTLED = ".sk-app[aria-busy=false] canvas[aria-busy=false]"


@contextlib.contextmanager
def watching(browser: Browser, config: Path, *options: str) -> Iterator[tuple[Page, float]]:
    """The page, and the seconds that its first picture took."""
    command = [sys.executable, "-m", "skerry", "watch", str(config), "--no-browser", *options]
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.add_init_script(path=HERE / "watch_page.js")
        start = time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                said = server.stdout.readline() if server.stdout else ""
                if not (address := re.search(r"http\S+", said)):
                    raise BenchmarkError(f"the command printed no address: {said}")
                page.goto(address[0], wait_until="commit")
                page.wait_for_function("() => window.drawn > 0")
                yield page, time.monotonic() - start
            finally:
                server.terminate()


def press(page: Page, *keys: str) -> None:
    for key in keys:
        page.wait_for_selector(SETTLED)
        page.keyboard.press(key)


def creatures(page: Page) -> int:
    return int(page.inner_text(".sk-moment").split(" · ")[1].split()[0].replace(",", ""))


def show_rate(page: Page, label: str, seconds: int, target: int) -> int:
    """Gives the least number of creatures, of those before and after."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def reading() -> tuple[float, int, float]:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        work = next(one["value"] for one in metrics if one["name"] == "TaskDuration")
        return time.monotonic(), page.evaluate("window.drawn"), work

    press(page, " ")
    count, before = creatures(page), reading()
    page.wait_for_timeout(1000 * seconds)
    elapsed, frames, work = (now - then for now, then in zip(reading(), before, strict=True))
    page.keyboard.press(" ")
    count, rate = min(count, creatures(page)), frames / elapsed
    cost = f"{1000 * work / max(frames, 1):.1f} ms of the page's thread each, {count:,} creatures"
    show(label, f"{rate:8.1f} frames a second ({cost}){verdict(str(target), rate >= target)}")
    return count


def first_picture(browser: Browser, repeats: int) -> None:
    times = []
    for _ in range(repeats):
        with watching(browser, GALAPAGOS) as (_, seconds):
            times.append(seconds)
    met = sorted(times)[len(times) // 2] <= MOST_SECONDS
    show("the first picture", spread(times, "s") + verdict(f"{MOST_SECONDS} s", met))


def galapagos(browser: Browser, seconds: int) -> None:
    with watching(browser, GALAPAGOS, "--tick", "300") as (page, _):
        press(page, "]", "]")
        show_rate(page, "the Galápagos, whole", seconds, 30)
        press(page, "i", "Enter")
        show_rate(page, "close up, with a mind at work", seconds, 30)


def crowd(browser: Browser, seconds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (config := Path(folder) / "crowd.json").write_text(json.dumps(CROWD))
        with watching(browser, config) as (page, _):
            press(page, "]", "]")
            if show_rate(page, "a crowd, all in view", seconds, 10) < LEAST_CREATURES:
                raise BenchmarkError(f"the crowd fell below {LEAST_CREATURES:,}")


def heap(browser: Browser, minutes: int) -> None:
    """It plays on, and every few seconds goes to another island and follows a creature there.

    Chromium's own objects are shown apart. They grow by about 300 bytes a frame, since it keeps a
    record of each request while a debugger, such as Playwright, is attached.
    """
    with watching(browser, GALAPAGOS, "--tick", "300") as (page, _):
        devtools, sizes, others = page.context.new_cdp_session(page), [], []
        press(page, "]", "]", " ")
        for _ in range(minutes):
            for key in ["i", "Enter", "c", "1", "0"] * 4:
                page.keyboard.press(key)
                page.wait_for_timeout(3000)
            devtools.send("HeapProfiler.collectGarbage")
            usage = devtools.send("Runtime.getHeapUsage")
            sizes.append((usage["usedSize"] + usage["backingStorageSize"]) / 1e6)
            others.append(usage["embedderHeapUsedSize"] / 1e6)
        frames = page.evaluate("window.drawn")
    half = len(sizes) // 2
    flat = verdict("flat", max(sizes[half:]) <= MOST_GROWTH * max(sizes[: half or 1]))
    listed = " ".join(f"{size:.1f}" for size in sizes)
    show("the page's heap, by the minute", f"{listed} MB, over {frames:,} frames{flat}")
    show("Chromium's own objects", f"{' '.join(f'{size:.1f}' for size in others)} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--seconds", type=positive, default=10, help="for each rate")
    parser.add_argument("--minutes", type=positive, default=10, help="for the heap")
    parser.add_argument("--repeats", type=positive, default=5, help="of the first picture")
    options = parser.parse_args()
    parts = {
        "first": (first_picture, options.repeats),
        "galapagos": (galapagos, options.seconds),
        "crowd": (crowd, options.seconds),
        "heap": (heap, options.minutes),
    }
    program = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        for name in options.only or PARTS:
            measure, amount = parts[name]
            measure(browser, amount)


if __name__ == "__main__":
    main()
