import os
import shutil

import pytest

from tests.web.company import Evening

PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 60_000))
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    """For one module at a time, since Playwright holds the thread's event loop, which asyncio tests need."""
    from playwright.sync_api import expect, sync_playwright

    # The headless shell is the same engine, and opens a page for less than half the work.
    first = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = (first, "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "These tests need Chromium on the PATH, or its path in CHROMIUM."
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser, platform):
    """Opens a page with storage of its own. Afterwards it checks the console, the requests and the logs."""
    pages = []

    def open_page(path, *, site=platform.web, script=None, **options):
        page = browser.new_context(
            base_url=site, locale="en-US", reduced_motion="reduce", **options
        ).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.site, page.errors, page.sent = site, [], []
        page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
        page.on("pageerror", lambda error: page.errors.append(error.stack))
        page.on("request", lambda request: page.sent.append(request))
        if script:
            page.add_init_script(script)
        pages.append(page)
        page.goto(path)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    logs = "".join(log.read_text() for log in platform.logs.iterdir())
    for page in pages:
        assert page.errors == []
        tokens = {
            request.headers.get("authorization", "").removeprefix("Bearer").strip() for request in page.sent
        }
        addresses = " ".join(request.url for request in page.sent)
        assert not any(token in logs or token in addresses for token in tokens if token)
        assert all(request.url.startswith(page.site) for request in page.sent)
        assert not any(request.headers.get("referer") for request in page.sent)


@pytest.fixture
def arrange(platform):
    evenings = []

    def new_evening(**settings):
        evenings.append(Evening(platform, **settings))
        return evenings[-1]

    yield new_evening
    for evening in evenings:
        evening.end()
