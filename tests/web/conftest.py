import json
import os
import shutil

import pytest

from tests.web.company import Evening
from tests.web.pages import GUARD_MS

PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 60_000))
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Keeps each notice and announcement, which the page drops after a few seconds, and alters the page's timers.
OVERSEE = """
    window.told = { notices: [], voice: [] };
    const keep = ({ target, addedNodes }) =>
        told[target.id].push(...[...addedNodes].map((line) => line.textContent));
    document.addEventListener("readystatechange", () => {
        const listener = new MutationObserver((changes) => changes.forEach(keep));
        for (const list of document.querySelectorAll("#notices, #voice"))
            listener.observe(list, { childList: true });
    }, { once: true });
    for (const name of ["setTimeout", "setInterval"]) {
        const set = window[name];
        window[name] = (task, ms, ...more) => set(task, window.waits[ms] ?? ms, ...more);
    }
"""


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
    """Opens a page with storage of its own. Afterwards it checks the console, the requests and the logs.

    `waits` gives other lengths for the page's timers, by their own in milliseconds. Unless it says otherwise
    a control is guarded for only an instant, since a test would sit out the guard at nearly every press.
    """
    pages = []

    def open_page(path, *, site=platform.web, relay=None, script=None, waits=None, **options):
        site = relay.url if relay else site
        context = browser.new_context(base_url=site, locale="en-US", reduced_motion="reduce", **options)
        context.add_init_script(f"window.waits = {json.dumps({GUARD_MS: 0} | (waits or {}))}; {OVERSEE}")
        page = context.new_page()

        def note(line):
            # The browser itself reports each connection that a relay cuts.
            if line.type == "error" and not (relay and "net::ERR_" in line.text):
                page.errors.append(line.text)

        page.set_default_timeout(PATIENCE_MS)
        page.site, page.errors, page.sent = site, [], []
        page.on("console", note)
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
