import shutil
from contextlib import ExitStack

import harness
import pytest
from playwright.sync_api import expect, sync_playwright

from skerry.watch.server import Server
from skerry.watch.session import Session

from .view import PATIENCE, View


@pytest.fixture(scope="package")
def chromium():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    harness.need(program, "Chromium")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def trouble():
    """What no page may cause: errors, dialogs, and requests to anywhere but where it came from."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def visit(chromium, trouble):
    def visit(url, home=None, **options):
        options = {"viewport": {"width": 1000, "height": 620}, "reduced_motion": "reduce"} | options
        page = contexts.enter_context(chromium.new_context(**options)).new_page()
        page.set_default_timeout(PATIENCE)
        allowed = (home or url, "blob:", "data:")
        page.on("request", lambda asked: asked.url.startswith(allowed) or trouble.append(asked.url))
        page.on("console", lambda said: said.type == "error" and trouble.append(said.text))
        page.on("pageerror", lambda error: trouble.append(error.stack))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.goto(url)
        return page

    with ExitStack() as contexts:
        yield visit


@pytest.fixture
def servers():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def watch(servers, visit):
    """Opens the page on what a Session takes, or on a Session."""

    def watch(source, tick=None, island=None, **options):
        if not isinstance(source, Session):
            source = servers.enter_context(Session(source, tick, island, progress=False))
        return View(visit(servers.enter_context(Server(source)).url, **options)).settle()

    return watch
