"""What every page is held to: it fits each screen, and axe finds nothing serious on it."""

from axe_playwright_python.base import AXE_SCRIPT

PHONES = ((360, 640), (390, 844), (844, 390))
SCREENS = (*PHONES, (1366, 768), (1920, 1080))
# A page hears of its new size only with the next frame.
_SETTLE = """async () => {
    await document.fonts.ready;
    await new Promise(requestAnimationFrame);
    scrollTo(0, 0);
}"""
_SERIOUS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"], selectors: false });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
}"""
_SPILLED = """() => {
    const scrolls = (part) =>
        part && (getComputedStyle(part).overflowX !== "visible" || scrolls(part.parentElement));
    return [...document.querySelectorAll("body *")]
        .filter((part) => part.getBoundingClientRect().right > innerWidth + 1)
        .filter((part) => !scrolls(part.parentElement))
        .slice(0, 3)
        .map((part) => `${part.localName}.${part.getAttribute("class")} ${part.textContent.slice(0, 30)}`);
}"""


def on_every_screen(page, script, screens=SCREENS):
    """What `script` lists at each size of screen. The page is left at the size that it had."""
    before, found = page.viewport_size, []
    for width, height in screens:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate(_SETTLE)
        found += [f"{width}×{height}: {each}" for each in page.evaluate(script)]
    page.set_viewport_size(before)
    return found


def flaws(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(_SERIOUS) + on_every_screen(page, _SPILLED)
