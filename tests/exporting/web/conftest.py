"""A real browser, which opens only the files that a test has written."""

import shutil
from pathlib import Path

import pytest

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        pytest.skip("Web pages are tested in Chromium or Chrome, and neither is on the PATH.")
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens a file. Whatever a test then does, no script may fail and nothing but its files may be asked for."""
    tabs, problems = [], []

    def note_request(request):
        is_own_file = request.resource_type == "document" and request.url.startswith(Path.cwd().as_uri())
        if not is_own_file and not request.url.startswith("data:"):
            problems.append(request.url)

    def open_file(name, at="", size=(1280, 720), **device):
        tab = browser.new_page(viewport={"width": size[0], "height": size[1]}, **device)
        tabs.append(tab)
        tab.set_default_timeout(20_000)
        tab.on("pageerror", problems.append)
        tab.on("console", lambda message: problems.append(message.text))
        tab.on("request", note_request)
        tab.goto(Path(name).resolve().as_uri() + at)
        for frame in tab.frames:
            frame.wait_for_function("!document.querySelector('[data-packed]:not([ready])')")
        return tab

    yield open_file
    for tab in tabs:
        tab.close()
    assert problems == []
