"""What every page is held to: it fits each screen, and axe finds nothing serious on it."""

from axe_playwright_python.sync_playwright import Axe

SCREENS = ((360, 640), (390, 844), (844, 390), (1366, 768), (1920, 1080))
_SPILLED = """() => {
    const scrolls = (part) =>
        part && (getComputedStyle(part).overflowX !== "visible" || scrolls(part.parentElement));
    return [...document.querySelectorAll("body *")]
        .filter((part) => part.getBoundingClientRect().right > innerWidth + 1)
        .filter((part) => !scrolls(part.parentElement))
        .slice(0, 3)
        .map((part) => `${part.localName}.${part.getAttribute("class")} ${part.textContent.slice(0, 30)}`);
}"""


def on_every_screen(page, script):
    """What `script` lists at each size of screen. The page is left at the size that it had."""
    before, found = page.viewport_size, []
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("document.fonts.ready.then(() => scrollTo(0, 0))")
        found += [f"{width}×{height}: {each}" for each in page.evaluate(script)]
    page.set_viewport_size(before)
    return found


def flaws(page):
    violations = Axe().run(page).response["violations"]
    serious = [
        f"{each['id']}: {node['html'][:200]}"
        for each in violations
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"]
    ]
    return serious + on_every_screen(page, _SPILLED)
